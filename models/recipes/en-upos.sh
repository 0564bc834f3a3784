. "$(dirname "$0")/common.sh"

"$trellis" train "$ewt-train.conllu" --dev "$ewt-dev.conllu" --rate 0.2 --epochs 21 -o "$work/en-upos"
ship en-upos "$ewt-test.conllu" --max-size 900KB \
  --card "description=Universal parts of speech for English" \
  --card "credit=$ewt_credit" --card "terms=CC BY-SA 4.0" \
  --card "weaknesses=Takes capitalised common nouns for proper ones, and names in lower case for common ones."
