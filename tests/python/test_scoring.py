import pickle

import pandas as pd
import pytest

import trellis_tagger as trellis

WORDS = [["Ana", "Lund", "saw", "Oslo"], ["Bo", "left"]]
GOLD = [["B-PER", "I-PER", "O", "B-LOC"], ["B-PER", "O"]]
GUESSED = [["B-PER", "O", "O", "B-LOC"], ["B-LOC", "O"]]


def test_scores_as_counted_by_hand():
    report = trellis.score(zip(WORDS, GOLD, strict=True), GUESSED)
    assert (report.accuracy, report.precision, report.recall) == (4 / 6, 1 / 3, 1 / 3)
    assert report.types == [("LOC", 0.5, 1, 2 / 3, 1, 2, 1), ("PER", 0, 0, 0, 2, 1, 0)]
    assert report.errors[0] == ("Ana", "Lund", "saw Oslo", "I-PER", "O", 0, 1, "", 0)
    assert [error.text for error in report.errors.where(predicted="B-LOC")] == ["Bo"]
    place = report.confusion.labels.index
    assert report.confusion.counts[place("B-PER"), place("B-LOC")] == 1
    assert pd.DataFrame(report.errors)["gold"].tolist() == ["I-PER", "B-PER"]
    assert pickle.loads(pickle.dumps(report)) == report
    assert "33.33" in repr(report)


def test_either_side_may_be_just_labels(tmp_path):
    rows = (zip(*sentence, strict=True) for sentence in zip(WORDS, GOLD, strict=True))
    path = tmp_path / "gold.conll"
    path.write_text("\n".join("".join(f"{a} {b}\n" for a, b in sentence) for sentence in rows))
    for gold, guessed in (
        (GOLD, GUESSED),
        (path, GUESSED),
        (GOLD, zip(WORDS, GUESSED, strict=True)),
    ):
        assert trellis.score(gold, guessed).f1 == pytest.approx(1 / 3)
    assert len(trellis.score(GOLD, GUESSED, gold="I-*").errors) == 1
    with pytest.raises(trellis.TrellisError, match="2 sentences, but predicted labels for 1"):
        trellis.score(GOLD, GUESSED[:1])
    with pytest.raises(trellis.TrellisError, match="sentence 0 has 4 words, but 2 labels"):
        trellis.score(GOLD, GUESSED[::-1])


def test_evaluate_scores_what_tagging_gives(practice):
    model = trellis.train(practice[:100], features="word")
    held_out = practice[100:300]
    report = trellis.evaluate(model, held_out, decoder="greedy")
    tagged = [model.tag_tokens(example.words, decoder="greedy") for example in held_out]
    assert report.errors == trellis.score(held_out, tagged).errors
    assert len(report.errors) == round((1 - report.accuracy) * report.details["tokens"]) > 20
    assert trellis.evaluate(model, held_out, decoder="greedy", errors=3).errors == report.errors[:3]
    assert trellis.evaluate("en-upos", [[("It", "PRON"), ("runs", "VERB")]]).f1 is None


def test_compare_gives_each_model_its_own_features(practice):
    models = {
        name: trellis.train(practice[:100], features=features)
        for name, features in {
            "word": lambda words, i: [words[i]],
            "capital": lambda words, i: {"capital": str(words[i].istitle())},
            "preset": "word",
        }.items()
    }
    found = trellis.compare(models, practice[100:200], beam=[1, 2])
    assert len(found.results) == 12
    for row in found.results:
        options = {"decoder": row.decoder, "beam": row.beam}
        assert row.f1 == trellis.evaluate(models[row.model], practice[100:200], **options).f1
