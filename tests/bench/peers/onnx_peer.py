"""Time ONNX Runtime on one thread, on each model that onnx_export.py made.

python onnx_peer.py FOLDER

It gets a sentence at a time, and then batches of sentences of one length, which need no padding.
"""

import json
import sys
from itertools import groupby
from pathlib import Path

import numpy as np
import onnxruntime
from common import timed

folder = Path(sys.argv[1])
sentences = json.loads((folder / "sentences.json").read_text())["pieces"]
ways = {
    "alone": [[pieces] for pieces in sentences],
    "batched": [list(batch) for _, batch in groupby(sorted(sentences, key=len), len)],
}
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = options.inter_op_num_threads = 1

times: dict[str, list[dict[str, float]]] = {way: [] for way in ways}
for model in sorted(folder.glob("*.onnx")):
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    for way, batches in ways.items():
        inputs = [{"pieces": np.array(batch, dtype=np.int64)} for batch in batches]
        for batch in inputs[:10]:
            session.run(None, batch)
        with timed() as seconds:
            for batch in inputs:
                session.run(None, batch)[0].argmax(-1)
        times[way].append(seconds)
print(json.dumps(times))
