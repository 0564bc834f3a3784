# Noun phrases alone. This model is not shipped: the recipe leaves it in the current folder.
. "$(dirname "$0")/common.sh"
models=${TRELLIS_MODELS:-.}

"$trellis" convert "$data/conll2000/train.txt" --keep NP --words-only -o "$work/train.conll"
"$trellis" convert "$data/conll2000/test.txt" --keep NP --words-only -o "$work/test.conll"
"$trellis" train "$work/train.conll" --epochs 15 --rate 0.2 -o "$work/en-np-chunk"
ship en-np-chunk "$work/test.conll" --max-size 600KB \
  --card "description=Noun phrases in English, from the words alone" \
  --card "credit=The CoNLL-2000 shared task (Tjong Kim Sang and Buchholz), from the Penn Treebank" \
  --card "terms=None stated by the publishers"
