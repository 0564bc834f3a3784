import functools
import json
import logging
import pickle

import pandas as pd
import pytest

import trellis_tagger as trellis

WORDS = ["Ana", "flew", "to", "La", "Paz", "."]
LABELS = ["B-PER", "O", "O", "B-LOC", "I-LOC", "O"]


def word_and_previous(words, i):
    return {"word": words[i], "left": {"word": words[i - 1] if i else "<s>"}, "length": 0.1}


def only_word(words, i):
    return [words[i]]


@pytest.mark.parametrize(
    "options",
    [
        *({"model": name} for name in ("crf", "hmm", "local", "memm", "perceptron", "ssvm")),
        {"model": "search"},
        {"optimizer": "lbfgs", "l2": 0.01},
        {"encoder": "gru", "hidden_size": 16, "epochs": 40, "rate": 0.02},
        {"base": "en-base"},
    ],
)
def test_every_model_learns_and_survives_a_file(travels, tmp_path, options):
    model = trellis.train(travels, **options)
    assert model.kind == options.get("model", "crf")
    assert model.tag_tokens(WORDS).labels == LABELS
    model.save(tmp_path / "model.trellis")
    assert trellis.load(tmp_path / "model.trellis").tag_tokens(WORDS) == model.tag_tokens(WORDS)
    assert model.compress().tag_tokens(WORDS).labels == LABELS


def test_every_form_of_a_corpus_gives_the_same_weights(travels):
    examples = trellis.read_corpus(travels)
    pairs = [(each.words, each.labels) for each in examples]
    tokens = [list(zip(*pair, strict=True)) for pair in pairs]
    rows = [(index, *token) for index, sentence in enumerate(tokens) for token in sentence]
    expected = trellis.train(travels, model="crf").tag_tokens(WORDS)
    for corpus in (
        str(travels),
        [travels],
        travels.read_text(),
        examples,
        iter(pairs),
        tokens,
        json.loads(json.dumps(tokens)),
        [{"tokens": words, "ner_tags": labels} for words, labels in pairs],
        pd.DataFrame(rows, columns=["sentence", "word", "label"]),
    ):
        assert trellis.train(corpus, model="crf").tag_tokens(WORDS) == expected


def test_reading_options(tmp_path):
    (path := tmp_path / "old.txt").write_bytes("Zoë NNP B-PER\nleft VBD O\n".encode("latin1"))
    assert trellis.read_corpus(path, encoding="latin1") == [
        trellis.Example(["Zoë", "left"], ["B-PER", "O"], [["NNP", "VBD"]])
    ]
    tags = trellis.train(path, model="crf", encoding="latin1", label_column=1)
    assert tags.labels == ["NNP", "VBD"]
    with pytest.raises(trellis.TrellisError, match=r"old.txt:1: .*`encoding`"):
        trellis.read_corpus(path)
    with pytest.raises(TypeError, match="`label_column` is for reading files"):
        trellis.train([[("Zoë", "NNP", "B-PER")]], label_column=1)
    records = [{"tokens": ["Ana", "left"], "ner_tags": [1, 0]}]
    assert trellis.read_corpus(records, label_names=["O", "B-PER"])[0].labels == ["B-PER", "O"]
    spans = [{"text": "Ana left Oslo.", "label": [[9, 13, "LOC"]]}]
    assert trellis.read_corpus(spans)[0].labels == ["O", "O", "B-LOC", "O"]


def test_a_folder_of_brat_files(project, tmp_path):
    for name in ("brat.ann", "brat.txt"):
        (tmp_path / name).write_bytes((project / "tests/fixtures/exports" / name).read_bytes())
    assert trellis.stats(tmp_path).types == trellis.stats(tmp_path / "brat.txt").types != []


@pytest.mark.parametrize(
    ("corpus", "error", "message"),
    [
        ([], trellis.TrellisError, "no sentences"),
        ([(["a", "b"], ["X"])], trellis.TrellisError, "sentence 0 has 2 words, but 1 labels"),
        ([[("a", "X")], ["b", "c"]], trellis.TrellisError, "sentence 1 has no labels"),
        ([[("a", "X"), ("b", "")]], trellis.TrellisError, "label 1 of sentence 0 is empty"),
        ([[("a", "X"), ("b", None)]], TypeError, "label 1 of sentence 0 must be a str"),
        ([[("a", "X"), ("b", "c", "Y")]], trellis.TrellisError, "the same fields"),
        ([[("a", "X")], [("b", "c", "Y")]], trellis.TrellisError, "sentence 1 has other columns"),
        ([("Ana", "X"), ("Bob", "Y")], TypeError, "the words of sentence 0 must be a list"),
        ([3], TypeError, "sentence 0 must be"),
        ("absent.conll", FileNotFoundError, "absent.conll"),
    ],
)
def test_a_wrong_corpus_is_refused_with_its_place(corpus, error, message):
    with pytest.raises(error, match=message):
        trellis.train(corpus, model="crf")


def test_notices_are_warnings_and_choices_are_logged(practice, caplog):
    with pytest.warns(trellis.TrellisWarning, match="I-PER|scheme|iob2") as caught:
        trellis.train([(["a", "b", "c"], ["O", "I-PER", "B-LOC"])], model="crf", scheme="iob2")
    assert caught[0].filename == __file__
    with caplog.at_level(logging.INFO, "trellis_tagger"):
        model = trellis.train(practice[:40])
    assert "chose `base`" in caplog.text and "since" in model.card["base"]


def test_a_feature_function_gives_the_only_features(travels):
    model = trellis.train(travels, model="memm", features=word_and_previous)
    assert model.tag("Ana flew to La Paz.")[0].labels == LABELS
    names = {reason.name for reason in model.explain(WORDS, 3).reasons if reason.token == 3}
    assert {name for name in names if name.startswith("U")} == {
        "U:word:La",
        "U:left:word:to",
        "U:length x 0.1",
    }
    examples = trellis.read_corpus(travels)
    for example in examples:
        example.features = [word_and_previous(example.words, i) for i in range(len(example.words))]
    same = trellis.train(examples, model="memm", template="U:%attributes[0]\nB\n")
    assert same.tag_tokens(examples[0]) == model.tag_tokens(examples[0].words)

    assert trellis.evaluate(model, travels).f1 == 1
    assert list(model.tag_many(["Ana left.", "Bo"], threads=2))[1] == model.tag("Bo")
    assert model.redact("Ana flew to La Paz.\n") == "[PER] flew to [LOC].\n"
    small = model.compress(dev=travels)
    assert small.features is word_and_previous and "100.00" in small.card["held-out score"]


def test_a_function_beside_a_template_word_lists_and_columns(travels):
    def terms(**options):
        model = trellis.train(travels, features=only_word, **options)
        return {reason.name for reason in model.explain(WORDS, 4).reasons}

    assert {"U:Paz", "Ulower:paz"} <= terms(template="Ulower:%x[0,0|lower]\nB\n")
    assert any(name.startswith("Ucity") for name in terms(word_lists={"city": {"La Paz"}}))

    corpus = [[("x", "NOUN", "A"), ("x", "VERB", "B")], [("x", "VERB", "B"), ("x", "NOUN", "A")]]
    model = trellis.train(corpus, features=lambda words, i: [words.columns[0][i]])
    unseen = trellis.Example(["y", "z"], columns=[["VERB", "VERB"]])
    assert model.tag_tokens(unseen).labels == ["B", "B"]


def test_a_model_says_that_it_needs_its_function(travels, tmp_path, command):
    model = trellis.train(travels, features=word_and_previous)
    model.save(path := tmp_path / "own.trellis")
    with pytest.raises(trellis.TrellisError, match=r"own.trellis: .*features=word_and_previous"):
        trellis.load(path)
    with pytest.raises(trellis.TrellisError, match="needs the Python function"):
        model.widget()
    assert 'needs the Python function "word_and_previous"' in command("tag", path).stderr
    assert "word_and_previous" in command("inspect", path).stdout

    again = trellis.load(path, features=functools.partial(word_and_previous))
    again = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(again))))
    assert again.tag_tokens(WORDS) == model.tag_tokens(WORDS)
    with pytest.warns(trellis.TrellisWarning, match="gives other features"):
        trellis.load(path, features=only_word)
    with pytest.raises(trellis.TrellisError, match="has no feature function"):
        trellis.load("en-upos", features=only_word)


def test_a_functions_faults_reach_the_user(travels):
    with pytest.raises(IndexError):
        trellis.train(travels, features=lambda words, i: {"next": words[i + 1]})
    with pytest.raises(TypeError, match=r'gave for "Ana": .*not None'):
        trellis.train(travels, features=lambda words, i: None)
    with pytest.raises(ValueError, match=r'"odd" must be a number'):
        trellis.train(travels, features=lambda words, i: {"odd": float("nan")})
    with pytest.raises(trellis.TrellisError, match="an HMM emits words"):
        trellis.train(travels, model="hmm", features=only_word)


def test_training_goes_on_from_a_model(travels):
    news = [(["Zed", "met", "Bo", "in", "Oslo"], ["B-ORG", "O", "B-PER", "O", "B-LOC"])]
    for features in ("word", word_and_previous):
        first = trellis.train(travels, features=features)
        with pytest.warns(trellis.TrellisWarning, match="learns a correction"):
            second = trellis.train(news, init=first)
        assert second.features is first.features
        assert second.tag_tokens(news[0][0]).labels == news[0][1]
        assert second.tag_tokens(WORDS).spans[-1][:4] == ("La Paz", 12, 18, "LOC")


def test_progress(travels, capsys):
    seen = []
    model = trellis.train(travels, model="crf", dev=travels, epochs=3, progress=seen.append)
    assert seen[-1] == (1, 3, model.history)
    assert [epoch.epoch for epoch in model.history] == [1, 2, 3]
    assert model.history[0].loss > model.history[2].loss and model.history[2].score == 1
    trellis.train(travels, model="crf")
    assert capsys.readouterr().err == ""
    trellis.train(travels, model="crf", epochs=3, progress=True)
    assert "Epoch 3 of at most 3: loss" in capsys.readouterr().err


def test_saving_replaces_a_file_whole_or_not_at_all(upos, tmp_path):
    (path := tmp_path / "private.trellis").write_text("earlier")
    path.chmod(0o600)
    mode = path.stat().st_mode
    upos.save(path)
    assert path.read_bytes() == upos.to_bytes() and path.stat().st_mode == mode
    with pytest.raises(FileNotFoundError, match=r"absent.model\.trellis"):
        upos.save(tmp_path / "absent" / "model.trellis")
    assert list(tmp_path.iterdir()) == [path]
