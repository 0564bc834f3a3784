"""transformers_classifier.py FOLDER COPY

Saves a pretrained checkpoint anew, in shards, with two added tokens and a seeded classifier, so
that it has scores to compare.
"""

import sys

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer


def main(folder: str, copy: str) -> None:
    torch.manual_seed(1)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    tokenizer.add_tokens(["e-mail", "中国人"])
    model = AutoModelForTokenClassification.from_pretrained(folder, num_labels=9)
    model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    # Scores then span several units, as those of a trained classifier do.
    torch.nn.init.normal_(model.classifier.weight, std=0.2)
    tokenizer.save_pretrained(copy)
    model.save_pretrained(copy, max_shard_size="200MB")


main(*sys.argv[1:])
