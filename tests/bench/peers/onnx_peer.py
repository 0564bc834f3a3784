"""Time ONNX Runtime, a sentence at a time on one thread, on each model that onnx_export.py made.

python onnx_peer.py FOLDER
"""

import json
import sys
from pathlib import Path

import numpy as np
import onnxruntime
from common import timed

folder = Path(sys.argv[1])
sentences = json.loads((folder / "pieces.json").read_text())
inputs = [{"pieces": np.array([pieces], dtype=np.int64)} for pieces in sentences]
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = options.inter_op_num_threads = 1

times = []
for model in sorted(folder.glob("*.onnx")):
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    for sentence in inputs[:10]:
        session.run(None, sentence)
    with timed() as seconds:
        for sentence in inputs:
            session.run(None, sentence)[0].argmax(-1)
    times.append(seconds)
print(json.dumps(times))
