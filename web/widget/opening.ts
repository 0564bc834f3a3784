/** What the widget shows when it is given nothing: greedy and this beam err, and Viterbi does not. */
export const opening = {
  model: "en-ner",
  text: "Jordan Lake Hospital hired Ana Silva in May.",
  beam: 2,
  /** The right spans, which a test holds against the shipped model. */
  spans: ["Jordan Lake Hospital/ORG", "Ana Silva/PER"],
};
