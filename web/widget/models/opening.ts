/** What the widget shows when it is given nothing: greedy and this beam err, and Viterbi does not. */
export const opening = {
  model: "en-ner",
  text: "Franklin Park Records hired Maria Lopez.",
  beam: 2,
  /** The right spans, which a test holds against the shipped model. */
  spans: ["Franklin Park Records/ORG", "Maria Lopez/PER"],
};
