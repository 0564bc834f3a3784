"""Time a BiLSTM with a softmax in PyTorch: a pass of training, then tagging a sentence at a time.

    python pytorch_peer.py TRAINING_FILE FILE SIZE BATCH

PyTorch gets its fastest arrangement: words numbered beforehand, batches of sentences of nearly one
length that are padded and not packed, and Adam fused into one kernel.
"""

import json
import random
import sys

import torch
from common import read_columns, timed
from torch import nn
from torch.nn.utils.rnn import pad_sequence

torch.set_num_threads(1)
training, text = read_columns(sys.argv[1]), read_columns(sys.argv[2])
size, batch = map(int, sys.argv[3:])

words, labels = {"": 0}, {}
examples = [
    (
        torch.tensor([words.setdefault(row[0].lower(), len(words)) for row in rows]),
        torch.tensor([labels.setdefault(row[-1], len(labels)) for row in rows]),
    )
    for rows in sorted(training, key=len)
]
batches = []
for first in range(0, len(examples), batch):
    inputs, targets = zip(*examples[first : first + batch], strict=True)
    batches.append((pad_sequence(inputs), pad_sequence(targets, padding_value=-100)))
random.Random(1).shuffle(batches)
sentences = [torch.tensor([[words.get(row[0].lower(), 0)] for row in rows]) for rows in text]


class Tagger(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embedding = nn.Embedding(len(words), size)
        self.lstm = nn.LSTM(size, size, bidirectional=True)
        self.output = nn.Linear(2 * size, len(labels))

    def forward(self, numbers: torch.Tensor) -> torch.Tensor:
        return self.output(self.lstm(self.embedding(numbers))[0])


model = Tagger()
optimizer = torch.optim.Adam(model.parameters(), lr=0.005, fused=True)


def learn(some: list[tuple[torch.Tensor, torch.Tensor]]) -> None:
    for inputs, targets in some:
        optimizer.zero_grad()
        nn.functional.cross_entropy(model(inputs).flatten(0, 1), targets.flatten()).backward()
        optimizer.step()


def tag(some: list[torch.Tensor]) -> None:
    with torch.inference_mode():
        for sentence in some:
            model(sentence).argmax(-1)


learn(batches[:10])
with timed() as learning:
    learn(batches)
model.eval()
tag(sentences[:50])
with timed() as tagging:
    tag(sentences)
counts = {"trained": sum(map(len, training)), "tagged": sum(map(len, text))}
print(json.dumps({**counts, "training": learning, "tagging": tagging}))
