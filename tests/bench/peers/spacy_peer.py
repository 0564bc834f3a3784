"""Write seeded random patterns for the words of a column file, and run spaCy's EntityRuler on it.

python spacy_peer.py FILE SEED TOKEN_PATTERNS PHRASES OUTPUT

It prints the ruler's time, and each sentence's spans as [start, end, labels]. Where several
patterns match the very same tokens spaCy takes any one of them, so all their labels are listed.
"""

import json
import random
import re
import sys
from pathlib import Path

import spacy
from common import read_columns, timed
from spacy.tokens import Doc, Token

FLAGS = [
    *["IS_ALPHA", "IS_ASCII", "IS_DIGIT", "IS_LOWER", "IS_UPPER", "IS_TITLE", "IS_PUNCT"],
    *["IS_SPACE", "IS_BRACKET", "IS_QUOTE", "IS_LEFT_PUNCT", "IS_RIGHT_PUNCT", "IS_CURRENCY"],
    *["LIKE_NUM", "LIKE_URL", "LIKE_EMAIL"],
]
OPERATORS = ["?", "*", "+", "!", "{2}", "{1,3}", "{,2}", "{2,}"]

file, seed, pattern_count, phrase_count, output = sys.argv[1:]
chance = random.Random(int(seed))
nlp = spacy.blank("en")
nlp.tokenizer = lambda text: Doc(nlp.vocab, text.split(" "))
docs = [Doc(nlp.vocab, [row[0] for row in rows]) for rows in read_columns(file)]


def random_run(most: int) -> list[Token]:
    doc = chance.choice(docs)
    start = chance.randrange(len(doc))
    return list(doc[start : start + chance.randint(1, most)])


def random_test(token: Token) -> dict:
    """Mostly a test that the token passes, so that patterns have something to match."""
    others = random_run(4)
    held = [flag for flag in FLAGS if getattr(token, flag.lower())]
    flag = chance.choice(FLAGS)
    return chance.choice(
        [
            {"TEXT": token.text},
            {"orth": token.text},
            {"LOWER": token.lower_},
            {"SHAPE": token.shape_},
            {"LOWER": {"IN": [one.lower_ for one in [token, *others]]}},
            {"SHAPE": {"NOT_IN": [one.shape_ for one in others]}},
            {"TEXT": {"REGEX": "^" + re.escape(token.text[:2])}},
            {"LOWER": {"REGEX": re.escape(token.lower_[-2:]) + r"$|\d{4}"}},
            {"TEXT": {"REGEX": {"NOT_IN": ["^[a-m]", "e$"]}}},
            {"LENGTH": {chance.choice(["==", "!=", "<", "<=", ">", ">="]): len(token)}},
            {flag: getattr(token, flag.lower())},
            {chance.choice(held): True} if held else {},
            {"IS_SENT_START": token.i == 0},
            {},
        ]
    )


def random_pattern() -> list[dict]:
    pattern = []
    for token in random_run(4):
        step = random_test(token) | random_test(token)
        if chance.random() < 0.3:
            step["OP"] = chance.choice(OPERATORS)
        pattern.append(step)
    return pattern


def random_phrase() -> str:
    # Other words might be cut into tokens otherwise than at their spaces.
    while True:
        run = random_run(4)
        if all(token.is_alpha and token.is_ascii for token in run) and len(run) > 1:
            return " ".join(token.text for token in run)


bodies = [random_pattern() for _ in range(int(pattern_count))]
bodies += [random_phrase() for _ in range(int(phrase_count))]
patterns = [{"label": chance.choice("ABCDE") * 2, "pattern": body} for body in bodies]
Path(output).write_text("".join(json.dumps(pattern) + "\n" for pattern in patterns), "utf-8")

ruler = nlp.add_pipe("entity_ruler", config={"validate": True})
ruler.add_patterns(patterns)
with timed() as seconds:
    for doc in docs:
        ruler(doc)


def spans_of(doc: Doc) -> list:
    labels: dict[tuple[int, int], list[str]] = {(ent.start, ent.end): [] for ent in doc.ents}
    for label, start, end in ruler.match(doc):
        labels.get((start, end), []).append(nlp.vocab.strings[label])
    return [[start, end, names] for (start, end), names in labels.items()]


tokens = sum(len(doc) for doc in docs)
print(json.dumps({"seconds": seconds, "tokens": tokens, "spans": [spans_of(doc) for doc in docs]}))
