from html.parser import HTMLParser

import trellis_tagger as trellis

HOSTILE = "<img/src=x/onerror=alert(1)>&amp;\"'$x$"


class Page(HTMLParser):
    def __init__(self, result):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(result._repr_html_())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, text):
        self.text += text


def test_spans_and_labels_are_drawn_in_their_text(ner, upos):
    assert Page(ner.tag("Ana moved to Oslo.")).text == "Ana\xa0PER moved to Oslo\xa0LOC."
    assert Page(ner.tag("It rained.")[0]).text == "It rained."
    assert Page(upos.tag("It rained")).text == "ItPRON rainedVERB"
    assert Page(upos.tag("It rained today. " * 1000)).text.endswith("… and 499 more sentences.")


def test_the_users_text_stays_text():
    words = [HOSTILE, "b"]
    for label in (f"B-{HOSTILE}", HOSTILE):
        corpus = [(words, [label, "O"])]
        model = trellis.train(corpus, model="crf", card={HOSTILE: HOSTILE})
        report = trellis.evaluate(model, [(words, ["O", label]), *corpus])
        for result in (
            model,
            model.tag_tokens(words),
            model.lattice(words),
            model.explain(words, 0),
            model.inspect(),
            report,
            report.confusion,
            report.errors,
            trellis.compare({HOSTILE: model}, corpus),
            trellis.stats(corpus),
        ):
            page = Page(result)
            assert "img" not in page.tags and HOSTILE in page.text, type(result)
