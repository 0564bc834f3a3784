"""Make a BERT checkpoint into int8 models for ONNX Runtime, as its own manual advises.

python onnx_export.py NAME FILE FOLDER

FOLDER gets `checkpoint`, which Trellis can import; `plain.onnx` and `fused.onnx`; and
`sentences.json`, the words and piece numbers of each sentence of the column file FILE.
"""

import contextlib
import json
import logging
import os
import sys
import warnings
from pathlib import Path

import torch
import transformers
from common import read_columns
from huggingface_hub import snapshot_download
from onnx import TensorProto
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model

warnings.simplefilter("ignore")
logging.disable()
transformers.logging.disable_progress_bar()

name, file, out = sys.argv[1], sys.argv[2], Path(sys.argv[3])
source = Path(os.environ.get("TRELLIS_CHECKPOINTS", ""), name.split("/")[1])
if not source.is_dir():
    source = snapshot_download(name, allow_patterns=["*.json", "vocab.txt", "model.safetensors"])

# A checkpoint without a classifier gets a random one, which takes as long as any other.
torch.manual_seed(1)
types = ["MISC", "PER", "ORG", "LOC"]
labels = dict(enumerate(["O", *(f"{prefix}-{each}" for each in types for prefix in "BI")]))
model = transformers.AutoModelForTokenClassification.from_pretrained(
    source, id2label=labels, attn_implementation="eager"
).eval()
tokenizer = transformers.AutoTokenizer.from_pretrained(source)
model.save_pretrained(out / "checkpoint")
tokenizer.save_pretrained(out / "checkpoint")

sentences = [[row[0] for row in rows] for rows in read_columns(file)]
pieces = tokenizer(sentences, is_split_into_words=True)["input_ids"]
(out / "sentences.json").write_text(json.dumps({"words": sentences, "pieces": pieces}))

floats, fused_floats = out / "floats.onnx", out / "fused-floats.onnx"
with contextlib.redirect_stdout(sys.stderr):
    torch.onnx.export(
        model,
        (torch.tensor(pieces[:1]),),
        floats,
        input_names=["pieces"],
        dynamic_axes={"pieces": {0: "batch", 1: "length"}},
        opset_version=17,
        dynamo=False,
    )
fused = optimize_model(
    str(floats), "bert", model.config.num_attention_heads, model.config.hidden_size
)
fused.save_model_to_file(str(fused_floats))
for given, made in ((floats, "plain.onnx"), (fused_floats, "fused.onnx")):
    quantize_dynamic(given, out / made, extra_options={"DefaultTensorType": TensorProto.FLOAT})
    given.unlink()
print(json.dumps(fused.get_fused_operator_statistics()))
