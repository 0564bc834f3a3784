import gc
import itertools
import pickle
import random
import sys

import pandas as pd
import pytest

import trellis_tagger as trellis

TEXT = "Maria Lopez moved to Oslo. She works for Acme Corp.\n\nBo stayed in Lima."


def test_a_text_gives_sentences_with_tokens_and_spans(ner):
    tagged = ner.tag(TEXT)
    assert [sentence.words[0] for sentence in tagged] == ["Maria", "She", "Bo"]
    assert tagged[0].labels == ["B-PER", "I-PER", "O", "O", "B-LOC", "O"]
    assert tagged[0].spans[1] == trellis.Span("Oslo", 21, 25, "LOC")
    assert tagged.tokens[0] == trellis.Token("Maria", 0, 5, "B-PER")
    assert hash(tagged.tokens[0]) == hash(("Maria", 0, 5, "B-PER", None))
    assert [span.type for span in tagged.spans] == ["PER", "LOC", "ORG", "PER", "LOC"]
    assert ner.tag("") == ner.tag(" \n") == []


def test_offsets_are_those_of_a_str(ner):
    pieces = ["Zoë", "😀", "東京", "\ud83d", "\ufeff", "e\u0301", "\0", "Oslo", ". ", " ", "\r\n"]
    chance = random.Random(1)
    for _ in range(200):
        text = "".join(chance.choices(pieces, k=12)) + " Ana moved to Lima."
        tagged = ner.tag(text)
        for part in (*tagged, *tagged.tokens, *tagged.spans):
            assert text[part.start : part.end] == part.text
        assert [token.text for token in tagged.tokens[-4:]] == ["moved", "to", "Lima", "."]


def test_tokens_keep_their_spelling_and_count_in_their_joined_text(ner):
    sentence = ner.tag_tokens(("😀", "Zoë", "left", "New York"))
    assert sentence.text == "😀 Zoë left New York"
    assert sentence.words == ["😀", "Zoë", "left", "New York"]
    assert ner.tag_tokens(sentence) == sentence
    assert ner.tag_tokens([]).tokens == []


@pytest.mark.parametrize(
    "decoder", ["viterbi", "greedy", "beam", "posterior", "ilp", "bp", "bp-sum", "dual"]
)
def test_every_decoder_finds_an_easy_answer(ner, decoder):
    spans = ner.tag("Maria Lopez moved to Oslo.", decoder=decoder).spans
    assert [span.text for span in spans] == ["Maria Lopez", "Oslo"]


def test_the_solvers_agree_under_rules_and_report_on_each_text(ner):
    text, rules = "Maria Lopez moved to Oslo.", ["at-least:1:ORG", "at-most:0:PER"]
    exact = ner.tag(text, rules=rules, decoder="ilp")
    assert "ORG" in {span.type for span in exact.spans} and "B-PER" not in exact[0].labels
    assert ner.tag(text, rules=rules) == exact
    many = list(ner.tag_many([text, "", text], rules=rules, decoder="ilp"))
    assert many == [exact, [], exact]
    assert many[0].solver == many[2].solver == exact.solver != many[1].solver
    assert ner.tag(text).solver is None
    with pytest.raises(trellis.TrellisError, match="cannot be met"):
        ner.tag("Hello there", rules=["at-least:2:ORG", "at-least:1:LOC"], decoder="ilp")


def test_ilp_says_what_it_needs(ner, monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy.optimize", None)
    with pytest.raises(trellis.TrellisError, match="needs SciPy"):
        ner.tag("Hello.", decoder="ilp")


def test_pins_count_through_the_text_and_do_not_outlast_their_call(ner):
    plain = ner.tag(TEXT)
    assert ner.tag(TEXT, pins={6: "B-ORG"})[1].spans[0][:4] == ("She", 27, 30, "ORG")
    assert ner.tag(TEXT) == plain
    with pytest.raises(trellis.TrellisError, match="cannot pin token 99"):
        ner.tag(TEXT, pins={99: "O"})
    with pytest.raises(trellis.TrellisError, match="`pins`: the model has no label"):
        ner.tag(TEXT, pins={0: "B-CAT"})


def test_confidences_come_when_asked_for_and_where_they_exist(ner):
    sentence = ner.tag("Maria moved to Oslo.", confidence=True)[0]
    assert all(0.5 < part.confidence <= 1 for part in sentence.tokens + sentence.spans)
    with pytest.warns(trellis.TrellisWarning, match="no confidences") as caught:
        tagged = trellis.load("gmb-ner-perceptron").tag("Bush left.", confidence=True)
    assert caught[0].filename == __file__
    assert tagged.tokens[0].confidence is None


def test_patterns_in_every_form(ner, tmp_path):
    text = "Ana paid $5 for Zork on 3 May 2020."
    (table := tmp_path / "games.tsv").write_text("Zork\tGAME\n")
    entry = {"label": "GAME", "pattern": [{"LOWER": "zork"}]}
    for own in (table, str(table), entry, "Zork\tGAME\n"):
        tagged = ner.tag(text, patterns=[own, "en-values"], confidence=True)
        assert [span.type for span in tagged.spans] == ["PER", "MONEY", "GAME", "DATE"]
        assert [span.pattern for span in tagged.spans] == [False, True, True, True]
        assert [span.confidence is None for span in tagged.spans] == [False, True, True, True]
    assert ner.tag(text, patterns=table).spans[1].type == "GAME"
    table.write_text("Zork\tTOY\n")
    assert ner.tag(text, patterns=table).spans[1].type == "TOY"
    assert ner.types == ["LOC", "ORG", "PER"]

    alone = pickle.loads(pickle.dumps(trellis.load("none", patterns="en-values")))
    assert alone.redact(text) == "Ana paid [MONEY] for Zork on [DATE]."
    with pytest.raises(FileNotFoundError, match="not one of en-values"):
        ner.with_patterns("en-value")


def test_nbest_and_write(ner):
    best = ner.nbest("Maria  moved to Oslo.", 3)
    assert best[0] == ner.tag("Maria  moved to Oslo.")[0]
    assert best[0].score > best[1].score >= best[2].score
    assert ner.write("Maria moved.", output="slash") == "Maria/B-PER moved/O ./O\n"
    with pytest.raises(trellis.TrellisError, match="the text has 3"):
        ner.nbest(TEXT, 2)


@pytest.mark.parametrize("threads", [1, 3])
def test_tag_many_gives_what_tag_does(ner, practice, threads):
    texts = [" ".join(example.words) for example in practice[:200]] + ["", TEXT * 200, TEXT]
    found = ner.tag_many(iter(texts), threads=threads, batch_size=50, confidence=True)
    assert list(found) == [ner.tag(text, confidence=True) for text in texts]


@pytest.mark.parametrize("threads", [1, 2])
def test_tag_many_is_lazy_and_loses_nothing_before_a_fault(upos, threads):
    counter = itertools.count()
    endless = upos.tag_many((f"Text {n}" for n in counter), threads=threads, batch_size=4)
    assert next(endless)[0].words == ["Text", "0"]
    assert next(counter) <= 4 * (2 * threads + 1)

    results = upos.tag_many(pd.Series(["One.", "Two.", None, "Four."]), threads=threads)
    assert len(list(itertools.islice(results, 2))) == 2
    with pytest.raises(TypeError, match="text 2 must be a str"):
        next(results)

    results = upos.tag_many(["One two three", "Two"], threads=threads, rules="at-least:2:NOUN")
    assert next(results)[0].labels.count("NOUN") >= 2
    with pytest.raises(trellis.TrellisError, match=r"text 1: .*cannot be met"):
        next(results)


def test_results_pickle_and_fill_a_data_frame(ner):
    tagged = ner.tag(TEXT, confidence=True, rules="same-type")
    again = pickle.loads(pickle.dumps(tagged))
    assert again == tagged and again.solver == tagged.solver and again.spans == tagged.spans
    assert list(pd.DataFrame(tagged.spans)) == list(trellis.Span._fields)
    assert pd.DataFrame(tagged.tokens)["label"][0] == "B-PER"
    assert pd.DataFrame(tagged)["start"].tolist() == [0, 27, 53]


def test_tagging_leaks_no_reference(ner):
    label = ner.tag(TEXT).tokens[0].label
    held = (TEXT, label, trellis.Token, trellis.Span, trellis.Sentence)
    before = [sys.getrefcount(thing) for thing in held]
    for _ in range(20):
        ner.tag(TEXT, confidence=True)
    assert [sys.getrefcount(thing) for thing in held] == before
    assert gc.isenabled()


def test_slips_are_named(ner, tmp_path):
    for call, error, message in [
        (lambda: ner.tag(["Ana"]), TypeError, "tag_tokens"),
        (lambda: ner.tag_many("Ana"), TypeError, r"tag\(\) takes one"),
        (lambda: ner.tag_many([], beam=0), trellis.TrellisError, "`beam`"),
        (lambda: ner.tag_many([], threads=0), trellis.TrellisError, "`threads`"),
        (lambda: ner.tag_tokens(["Ana", 3]), TypeError, "word 1 of the sentence must be a str"),
        (lambda: trellis.load("en-nr"), FileNotFoundError, "en-ner"),
        (lambda: trellis.load(tmp_path / "absent"), FileNotFoundError, "absent"),
        (lambda: trellis.load(b"junk"), trellis.TrellisError, "not a Trellis model"),
        (lambda: trellis.Tagger("en-ner"), TypeError, "load"),
    ]:
        with pytest.raises(error, match=message):
            call()
