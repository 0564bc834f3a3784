"""Time hmmlearn's Baum-Welch and Viterbi on the words of a column file, numbered beforehand.

python hmmlearn_peer.py FILE STATES PASSES
"""

import json
import logging
import sys

import numpy
from common import read_columns, timed
from hmmlearn.hmm import CategoricalHMM

MOST_SENTENCES = 10_000

logging.disable(logging.WARNING)
sentences = read_columns(sys.argv[1])[:MOST_SENTENCES]
numbers: dict[str, int] = {}
words = numpy.array(
    [[numbers.setdefault(row[0], len(numbers))] for rows in sentences for row in rows]
)
lengths = [len(rows) for rows in sentences]

model = CategoricalHMM(
    int(sys.argv[2]), n_iter=int(sys.argv[3]), tol=0, implementation="scaling", random_state=1
)
with timed() as baum_welch:
    model.fit(words, lengths)
with timed() as viterbi:
    model.decode(words, lengths, algorithm="viterbi")
print(json.dumps({"tokens": len(words), "baum_welch": baum_welch, "viterbi": viterbi}))
