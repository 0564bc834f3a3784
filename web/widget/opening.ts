/** What the widget shows when it is given nothing: greedy and this beam err, and Viterbi does not. */
export const opening = {
  model: "en-ner",
  text: "Hamilton Hill School hired Maria Lopez.",
  beam: 2,
  /** The right spans, which a test holds against the shipped model. */
  spans: ["Hamilton Hill School/ORG", "Maria Lopez/PER"],
};
