"""Print what hmmlearn makes of an unsmoothed Trellis HMM, read with the safetensors package.

    python hmmlearn_check.py MODEL TEXT

Prints each line's log likelihood, before and after one step of Baum-Welch on all the lines.
hmmlearn has no stop probabilities, so a last state that emits an end mark stands for them.
"""

import json
import sys
from itertools import pairwise
from pathlib import Path

import numpy
from hmmlearn.hmm import CategoricalHMM
from safetensors.numpy import load_file

tensors = load_file(sys.argv[1])
names = tensors["emissions.names"].tobytes()
ends = numpy.cumsum(tensors["emissions.names.lengths"]).tolist()
words = [names[begin:end].decode().removeprefix("Uword:") for begin, end in pairwise([0, *ends])]
chain, emissions = (numpy.exp(tensors[name].astype(float)) for name in ("transitions", "emissions"))
labels = chain.shape[1]


def normalized(rows: numpy.ndarray) -> numpy.ndarray:
    return rows / rows.sum(axis=-1, keepdims=True)


model = CategoricalHMM(labels + 1, n_iter=1, init_params="", n_features=len(words) + 1)
model.startprob_ = normalized(numpy.append(chain[labels], 0))
model.transmat_ = normalized(
    numpy.block([[chain[:labels], chain[labels + 1][:, None]], [numpy.zeros(labels), 1]])
)
model.emissionprob_ = normalized(
    numpy.block([[emissions.T, numpy.zeros((labels, 1))], [numpy.zeros(len(words)), 1]])
)

lines = Path(sys.argv[2]).read_text().splitlines()
sentences = [
    numpy.array([[words.index(word)] for word in line.split()] + [[len(words)]]) for line in lines
]
before = [model.score(sentence) for sentence in sentences]
model.fit(numpy.concatenate(sentences), [len(sentence) for sentence in sentences])
model.transmat_[labels, labels] = 1  # No sentence goes on from its end, so that row has no counts.
print(json.dumps({"before": before, "after": [model.score(sentence) for sentence in sentences]}))
