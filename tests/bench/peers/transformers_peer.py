"""Time BERT in PyTorch, a sentence at a time, on the words of a column file, cut up beforehand.

python transformers_peer.py FILE
"""

import json
import os
import sys
from pathlib import Path

import torch
from common import read_columns, timed
from huggingface_hub import snapshot_download
from transformers import AutoModelForTokenClassification, AutoTokenizer, logging

logging.set_verbosity_error()
logging.disable_progress_bar()
torch.set_num_threads(1)

folder = Path(os.environ.get("TRELLIS_CHECKPOINTS", ""), "bert-base-NER").resolve()
if not folder.is_dir():
    folder = snapshot_download(
        "dslim/bert-base-NER", allow_patterns=["*.json", "vocab.txt", "model.safetensors"]
    )
model = AutoModelForTokenClassification.from_pretrained(folder).eval()
sentences = [[row[0] for row in rows] for rows in read_columns(sys.argv[1])]
numbers = AutoTokenizer.from_pretrained(folder)(sentences, is_split_into_words=True)["input_ids"]
inputs = [torch.tensor([pieces]) for pieces in numbers]

with torch.inference_mode():
    for pieces in inputs[:10]:
        model(pieces)
    with timed() as tagging:
        for pieces in inputs:
            model(pieces).logits.argmax(-1)
print(json.dumps({"folder": str(folder), "words": sum(map(len, sentences)), "tagging": tagging}))
