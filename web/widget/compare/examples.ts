// The guided examples. What each lesson claims is held against the models by a test.

export interface Example {
  id: string;
  /** For the list. */
  name: string;
  /** The chapter of Learn in which it is a figure. */
  chapter?: string;
  title: string;
  lesson: string;
  /** What to do next. */
  exercise: string;
  text: string;
  /** As decodeLanes() reads them. */
  lanes: string;
  gold?: string;
  showsConfidence?: boolean;
  /** Turns the rule switch on, with this rule. */
  rule?: string;
  /** Transitions to point out in the heat maps. */
  transitions?: readonly (readonly [from: string, to: string])[];
}

export const examples: readonly Example[] = [
  {
    id: "nonsense",
    chapter: "classifier",
    name: "Unknown words",
    title: "How do you tag a word that nobody has seen?",
    lesson:
      "A model that knows only whole words gives every new one the same label. The others read " +
      "nonsense much as you do: by endings such as -s, -ing and -ly, and by the labels around it.",
    exercise: "Change “zorbled” to “zorbling”, or give “blorn” a capital.",
    text: "The plorious snorks were gleeping frimly.\nA blorn had zorbled the grimbles dimly.",
    gold: "DT JJ NNS VBD VBG RB . DT NN VBD VBN DT NNS RB .",
    lanes: "gmb-pos-word,gmb-pos-hmm,gmb-pos-crf",
  },
  {
    id: "back",
    chapter: "classifier",
    name: "One word, three labels",
    title: "“Back” is a noun, an adverb and a verb",
    lesson:
      "A model that sees only the word must give “back” the same label each time. One that sees " +
      "its neighbours, and their labels, can tell the three apart.",
    exercise: "Try another word with several uses, such as “round”, “well” or “like”.",
    text: "She sat in the back.\nShe came back.\nThey will back the plan.",
    lanes: "gmb-pos-word,gmb-pos-crf,en-upos",
  },
  {
    id: "determiner",
    chapter: "hmm",
    name: "Transitions",
    title: "A verb rarely follows a determiner",
    lesson:
      "On its own, “help” is most often a verb. But an HMM has counted which label follows which, " +
      "and after a determiner (DT) a noun (NN) is far likelier than a verb (VB). Both cells are " +
      "marked in the heat maps below.",
    exercise: "Replace “the” by “to”, and see the transitions argue the other way.",
    text: "They will need the help.",
    gold: "PRP MD VB DT NN .",
    lanes: "gmb-pos-word,gmb-pos-hmm",
    transitions: [
      ["DT", "NN"],
      ["DT", "VB"],
    ],
  },
  {
    id: "accuracy",
    chapter: "scoring",
    name: "Accuracy and F1",
    title: "85% accuracy can mean an F1 of\u00a00",
    lesson:
      "Most tokens are outside any entity. A tagger that always says O gets 17 of these 20 right " +
      "and finds nothing. That is why entities are scored by F1, which counts only whole spans.",
    exercise:
      "Open “Rows and gold labels”, and change I-per to O. The CRF loses 5 points of accuracy, and 50 of F1.",
    text: "After a long week of talks, the two sides met again in Geneva and thanked Kofi Annan warmly.",
    gold: "O O O O O O O O O O O O O B-geo O O B-per I-per O O",
    lanes: "gmb-ner-crf:always-o,gmb-ner-crf",
  },
  {
    id: "illegal",
    chapter: "decoding",
    name: "Illegal sequences",
    title: "A local model can break the rules of IOB",
    lesson:
      "I- continues a span, so it may follow only B- or I- of the same type. A model that labels " +
      "each token on its own cannot know that. Constraints forbid such steps while decoding, and " +
      "a CRF also learns which legal ones are likely.",
    exercise:
      "Replace “the United Nations” by “Annan”, a surname that tends to follow a first name.",
    text: "She works for the United Nations.",
    lanes: "gmb-ner-word-case:unconstrained,gmb-ner-word-case,gmb-ner-crf",
  },
  {
    id: "search",
    chapter: "decoding",
    name: "A search error",
    title: "The model is right, and the search misses it",
    lesson:
      "These rows share one model. Greedy and the narrow beam commit to a start that looks good, " +
      "and end on a path that the model itself scores below Viterbi’s. More training is not what " +
      "is missing: a better search is.",
    exercise: "Choose “Step through it” below, and watch the best path fall off the beam.",
    text: "The Washington Post printed the letter.",
    lanes: "gmb-ner-crf:greedy,gmb-ner-crf:beam-2,gmb-ner-crf",
  },
  {
    id: "greedy",
    chapter: "crf",
    name: "Greedy: CRF and MEMM",
    title: "Greedy search hurts a CRF, and hardly a MEMM",
    lesson:
      "A MEMM is trained to make each step right as it comes, which is just what greedy asks of " +
      "it. A CRF is trained on whole paths, so it may leave the evidence for one token’s label to " +
      "the next token, where greedy finds it too late.",
    exercise:
      "One sentence proves little. Try “The African Union sent observers”, and some of your own.",
    text: "The American Red Cross sent tents.",
    gold: "O B-org I-org I-org O O O",
    lanes: "gmb-ner-crf:greedy,gmb-ner-crf,gmb-ner-memm:greedy,gmb-ner-memm",
  },
  {
    id: "label-bias",
    chapter: "memm",
    name: "Label bias",
    title: "A MEMM cannot change its mind",
    lesson:
      "Both models have just learnt from 30 copies of the person “Thomas Jefferson” and 10 of the " +
      "place “Thomas Hall”. At “Thomas”, the MEMM gives the person 75%. Each later step must hand " +
      "on all the probability that it gets, so “Hall” cannot take any back. The CRF normalises " +
      "once, over whole paths, and lets “Hall” decide.",
    exercise: "Type “Thomas Jefferson”: the MEMM’s belief about “Thomas” does not move.",
    text: "Thomas Hall",
    gold: "B-LOC I-LOC",
    lanes: "toy-memm,toy-crf",
    showsConfidence: true,
  },
  {
    id: "rule",
    chapter: "beyond",
    name: "Beyond the chain",
    title: "Viterbi cannot remember the last sentence",
    lesson:
      "After “President”, the model knows that Lincoln is a person. In the next sentences it has " +
      "forgotten. A rule can link the three mentions, but then the model is no chain. Dual " +
      "decomposition runs Viterbi again and again, and shifts the scores until the mentions agree.",
    exercise: "Choose “Penalty 1”: breaking the links now costs less than agreeing.",
    text: "President Lincoln spoke on Monday.\nThe crowd cheered Lincoln.\nLincoln left early.",
    lanes: "gmb-ner-crf",
    rule: "same-type",
  },
];
