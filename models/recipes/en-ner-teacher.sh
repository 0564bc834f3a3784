# Has a BERT label news and Wikipedia, for en-ner to learn from. Download it first, into
# $TRELLIS_CHECKPOINTS (data/checkpoints by default):
#
#   hf download dslim/bert-base-NER --local-dir data/checkpoints/bert-base-NER
#
# The text is dealt into twelve parts, of which ten are labelled into $TRELLIS_SILVER (data/silver by
# default). Each step is skipped if its result is there, so a run that was stopped goes on where it was.
. "$(dirname "$0")/common.sh"
. "$recipes/english-text.sh"
silver=${TRELLIS_SILVER:-$data/silver}
mkdir -p "$silver"

if [ ! -e "$silver/text-12.txt" ]; then
  held_out_text >"$work/held-out"
  edited_text | new_lines "$work/held-out" |
    awk -v silver="$silver" '{ print > sprintf("%s/text-%02d.txt", silver, NR % 12 + 1) }'
fi
"$trellis" import "${TRELLIS_CHECKPOINTS:-$data/checkpoints}/bert-base-NER" -o "$work/floats"
"$trellis" compress "$work/floats" -o "$work/teacher"
for number in $(seq 10); do
  part=$(printf %02d "$number")
  [ -e "$silver/ner-$part.conll" ] && continue
  "$trellis" tag "$work/teacher" "$silver/text-$part.txt" --sentences lines -o "$work/labelled.conll"
  "$trellis" convert "$work/labelled.conll" --keep PER,ORG,LOC --scheme iob2 -o "$silver/ner-$part.conll"
done
