. "$(dirname "$0")/common.sh"

# The default features read the words alone, so the model needs no parts of speech.
"$trellis" convert "$data/conll2000/train.txt" --words-only -o "$work/train.conll"
"$trellis" convert "$data/conll2000/test.txt" --words-only -o "$work/test.conll"
"$trellis" train "$work/train.conll" --epochs 15 --rate 0.2 -o "$work/en-chunk"
ship en-chunk "$work/test.conll" --max-size 900KB \
  --card "description=Noun, verb, prepositional and other phrases in English, from the words alone" \
  --card "credit=The CoNLL-2000 shared task (Tjong Kim Sang and Buchholz), from the Penn Treebank" \
  --card "terms=None stated by the publishers" \
  --card "weaknesses=Knows only financial news from 1989; questions and commands suffer."
