// What the labels of the common tag sets mean, in a few plain words.

const entities = `PER person|ORG organisation|LOC place|MISC other name|per person|org organisation
geo place|gpe country, or its people|tim time or date|art artefact|eve event|nat natural phenomenon`;

const chunks = `NP noun phrase|VP verb phrase|PP preposition|ADJP adjective phrase
ADVP adverb phrase|SBAR start of a clause|PRT particle|CONJP conjunction phrase|LST list marker
UCP unlike phrases joined`;

const universal = `ADJ adjective|ADP preposition|ADV adverb|AUX auxiliary verb
CCONJ coordinating conjunction|DET determiner|INTJ interjection|NOUN noun|NUM number|PART particle
PRON pronoun|PROPN proper noun|PUNCT punctuation|SCONJ subordinating conjunction|SYM symbol
VERB verb|X other`;

const penn = `CC coordinating conjunction|CD number|DT determiner|EX “there” as in “there is”
FW foreign word|IN preposition or subordinator|JJ adjective|JJR comparative adjective
JJS superlative adjective|LS list marker|MD modal verb|NN singular noun|NNS plural noun
NNP singular proper noun|NNPS plural proper noun|PDT predeterminer|POS possessive ending
PRP personal pronoun|PRP$ possessive pronoun|RB adverb|RBR comparative adverb|RBS superlative adverb
RP particle|TO “to”|UH interjection|VB verb, base form|VBD verb, past tense|VBG verb, -ing form
VBN past participle|VBP verb, present tense|VBZ verb, present, third person singular
WDT wh-determiner|WP wh-pronoun|WP$ possessive wh-pronoun|WRB wh-adverb|. end of sentence|, comma
: colon or dash|; semicolon|$ currency sign|\`\` opening quote|'' closing quote|HYPH hyphen
-LRB- opening bracket|-RRB- closing bracket|LRB opening bracket|RRB closing bracket
NFP other punctuation|ADD web or email address|AFX affix|GW part of a split word`;

const meanings = new Map(
  [entities, chunks, universal, penn]
    .flatMap((list) => list.split(/[|\n]/))
    .map((entry) => [entry.slice(0, entry.indexOf(" ")), entry.slice(entry.indexOf(" ") + 1)]),
);

const places = new Map([
  ["B", "begins"],
  ["I", "continues"],
  ["E", "ends"],
  ["L", "ends"],
  ["S", "one word"],
  ["U", "one word"],
]);

/** A label without the prefix that places it in a span. */
export function typeOf(label: string): string {
  return label.replace(/^[BIESLU]-(?=.)/, "");
}

/** The meaning of a label or span type; empty if it is unknown. */
export function describeLabel(label: string): string {
  if (label === "O") return "outside any span";
  const type = typeOf(label);
  if (type === label) return meanings.get(label) ?? "";
  return `${places.get(label.charAt(0))!}: ${meanings.get(type) ?? type}`;
}
