import contextlib
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import trellis_tagger as trellis

TEXT = "Maria Lopez moved to Oslo in the spring, and Bo Lund stayed behind in Lima. "

needs_timer = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="there is no setitimer")


def test_threads_share_a_tagger(ner, practice):
    def work(index):
        words = practice[index].words
        tagged = ner.tag(" ".join(words), decoder=("greedy", "viterbi")[index % 2])
        return tagged, ner.marginals(words).tolist(), ner.explain(words, 0)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(200))) == list(map(work, range(200)))


def test_a_feature_function_may_use_a_tagger(upos, travels):
    def features(words, i):
        return {"tag": upos.tag_tokens(words).labels[i], "word": words[i]}

    assert trellis.evaluate(trellis.train(travels, features=features), travels).f1 == 1


@pytest.mark.parametrize("call", ["tag", "train", "evaluate"])
def test_other_threads_run_meanwhile(ner, practice, call):
    work = {
        "tag": lambda: ner.tag(TEXT * 50),
        "train": lambda: trellis.train(practice[:100], model="crf"),
        "evaluate": lambda: trellis.evaluate(ner, practice[:100]),
    }[call]
    work()  # Its imports would let go of the GIL too.
    may_run, has_run = threading.Event(), threading.Event()
    interval = sys.getswitchinterval()
    # Python itself now never takes the GIL from this thread.
    sys.setswitchinterval(1e3)
    try:
        thread = threading.Thread(target=lambda: may_run.wait() and has_run.set())
        thread.start()
        may_run.set()
        assert any(work() and has_run.is_set() for _ in range(2000))
    finally:
        sys.setswitchinterval(interval)
        thread.join()


@contextlib.contextmanager
def ctrl_c_within(function):
    """Presses Ctrl-C once Python has answered three signals at the same point of that function.

    Signals that come during a call are answered as one, unless the call looks for them.
    """
    points = []

    def answer(_number, frame):
        if frame.f_code.co_name == function:
            points.append(frame.f_lasti)
            if points.count(frame.f_lasti) == 3:
                raise KeyboardInterrupt

    earlier = signal.signal(signal.SIGALRM, answer)
    signal.setitimer(signal.ITIMER_REAL, 0.005, 0.005)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier)


@needs_timer
def test_ctrl_c_stops_tagging_and_scoring(ner):
    slow = {"decoder": "beam", "beam": 5000}
    sentence = ner.tag(TEXT)[0]
    with pytest.raises(KeyboardInterrupt), ctrl_c_within("tag"):
        ner.tag(TEXT * 100_000)
    with pytest.raises(KeyboardInterrupt), ctrl_c_within("write"):
        ner.write(TEXT * 100_000)
    with pytest.raises(KeyboardInterrupt), ctrl_c_within("evaluate"):
        trellis.evaluate(ner, [sentence] * 3000, **slow)
    assert ner.tag(TEXT)[0] == sentence


@needs_timer
def test_ctrl_c_keeps_the_best_model_so_far(practice):
    with pytest.raises(trellis.TrainingInterrupted) as caught, contextlib.ExitStack() as stack:

        def press_later(progress):
            if progress.history and not signal.getitimer(signal.ITIMER_REAL)[1]:
                stack.enter_context(ctrl_c_within("train"))

        trellis.train(practice, model="crf", epochs=1_000_000, progress=press_later)
    assert trellis.evaluate(caught.value.best_model(), practice).accuracy > 0.85
