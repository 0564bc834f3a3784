# Fine-tunes google-bert/bert-base-cased on Universal NER's web text, and scores it in int8. The model
# is too large to ship, so it stays beside the checkpoint, in $TRELLIS_CHECKPOINTS (data/checkpoints
# by default):
#
#   hf download google-bert/bert-base-cased --local-dir data/checkpoints/bert-base-cased
. "$(dirname "$0")/common.sh"
checkpoints=${TRELLIS_CHECKPOINTS:-$data/checkpoints}
uner=$data/uner-english-ewt/en_ewt-ud

"$trellis" import "$checkpoints/bert-base-cased" -o "$work/bert"
"$trellis" convert "$uner-train.PRERELEASE-2022.iob2" --keep PER,ORG,LOC -o "$work/uner.conll"
# To save time, the first pass leaves out two in three of the sentences without a name. That makes
# the model too ready to see names, so a short second pass has the natural mix.
awk -v RS= -v ORS='\n\n' '/\tB-/ || plain++ % 3 == 0' "$work/uner.conll" >"$work/names.conll"
awk -v RS= -v ORS='\n\n' 'NR % 3 == 0' "$work/uner.conll" >"$work/mix.conll"
"$trellis" train "$work/names.conll" --encoder bert --init "$work/bert" --epochs 1 -o "$work/first"
"$trellis" train "$work/mix.conll" --encoder bert --init "$work/first" --epochs 1 --rate 3e-5 -o "$work/tuned"
"$trellis" compress "$work/tuned" -o "$checkpoints/bert-uner.trellis"
"$trellis" eval "$checkpoints/bert-uner.trellis" "$uner-test.iob2"
