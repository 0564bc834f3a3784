"""Run a recurrent model's weights in PyTorch, and print each token's best score and probability.

    python recurrent_reference.py MODEL TRAINING_FILE FILE

The model has word embeddings and characters, and no shapes. Their rows are numbered from 1 in the
order that the training file first has them.
"""

import json
import sys
from collections.abc import Iterable
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file


def sentences(path: str) -> list[list[str]]:
    blocks = Path(path).read_text("utf-8").strip().split("\n\n")
    return [[row.split("\t")[0] for row in block.split("\n")] for block in blocks]


def numbered(items: Iterable[str]) -> dict[str, int]:
    return {item: number for number, item in enumerate(dict.fromkeys(items), 1)}


def weights(name: str) -> torch.Tensor:
    values = tensors[f"recurrent.{name}"].float()
    units = tensors.get(f"recurrent.{name}.units")
    return values if units is None else values * units[:, None]


def run_layer(name: str, cell: str, inputs: torch.Tensor) -> list[torch.Tensor]:
    sides = [side for side in ("forward", "backward") if f"recurrent.{name}.{side}" in tensors]
    matrices = weights(f"{name}.input.weights").chunk(len(sides))
    biases = weights(f"{name}.input.bias")[0].chunk(len(sides))
    outputs = []
    for side, matrix, bias in zip(sides, matrices, biases, strict=True):
        recurrent = weights(f"{name}.{side}")
        layer = getattr(torch.nn, cell.upper())(inputs.shape[1], recurrent.shape[1])
        layer.load_state_dict(
            {
                "weight_ih_l0": matrix,
                "bias_ih_l0": bias,
                "weight_hh_l0": recurrent,
                "bias_hh_l0": 0 * bias,
            }
        )
        outputs.append(layer(inputs)[0] if side == "forward" else layer(inputs.flip(0))[0].flip(0))
    return outputs


def word_vector(word: str) -> torch.Tensor:
    letters = weights("embedding1")[[characters.get(character, 0) for character in word]]
    forward, backward = run_layer("speller", "lstm", letters)
    return torch.cat([weights("embedding0")[words.get(word.lower(), 0)], forward[-1], backward[0]])


model, training, text = sys.argv[1:]
tensors = load_file(model)
encoder = json.loads(safe_open(model, "pt").metadata()["trellis"])["encoders"][0]
seen = [word for sentence in sentences(training) for word in sentence]
words = numbered(word.lower() for word in seen)
characters = numbered("".join(seen))

results = []
for sentence in sentences(text):
    states = torch.stack([word_vector(word) for word in sentence])
    for index in range(int(tensors["recurrent.shape"][0])):
        states = torch.cat(run_layer(f"layer{index}", encoder["cell"], states), 1)
    scores = states @ weights("output.weights").T + weights("output.bias")
    results.append(
        {"score": scores.amax(1).sum().item(), "confidences": scores.softmax(1).amax(1).tolist()}
    )
print(json.dumps(results))
