"""transformers_reference.py FOLDER [--pieces-only] < SENTENCES

Prints what bert_probe.cpp prints, from transformers.
"""

import json
import sys
from collections import defaultdict

from transformers import AutoModelForTokenClassification, AutoTokenizer, BatchEncoding


def first_piece_scores(folder: str, encoded: BatchEncoding) -> dict[int, list[float]]:
    import torch

    torch.set_num_threads(1)
    model = AutoModelForTokenClassification.from_pretrained(folder, dtype=torch.float32).eval()
    by_length = defaultdict(list)
    for index, pieces in enumerate(encoded["input_ids"]):
        by_length[len(pieces)].append(index)
    scores = {}
    for batch in by_length.values():
        with torch.inference_mode():
            logits = model(torch.tensor([encoded["input_ids"][index] for index in batch])).logits
        for index, rows in zip(batch, logits, strict=True):
            words = encoded.word_ids(index)
            firsts = [words.index(word) for word in sorted(set(words) - {None})]
            scores[index] = rows[firsts].flatten().tolist()
    return scores


def main(folder: str, *options: str) -> None:
    lines = sys.stdin.buffer.read().decode().removesuffix("\n").split("\n")
    tokenizer = AutoTokenizer.from_pretrained(folder, add_prefix_space=True)
    encoded = tokenizer([line.split("\t") for line in lines], is_split_into_words=True)
    scores = {} if options else first_piece_scores(folder, encoded)
    for index, pieces in enumerate(encoded["input_ids"]):
        print(json.dumps({"pieces": pieces[1:-1], "scores": scores.get(index, [])}))


main(*sys.argv[1:])
