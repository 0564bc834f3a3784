. "$(dirname "$0")/common.sh"

"$trellis" train "$ewt-train.conllu" --dev "$ewt-dev.conllu" --label-column xpos -o "$work/en-pos"
ship en-pos "$ewt-test.conllu" --max-size 1MB \
  --card "description=Penn Treebank parts of speech for English" \
  --card "credit=$ewt_credit" --card "terms=CC BY-SA 4.0" \
  --card "weaknesses=Sees only two words to each side, so it confuses the past tense with the participle."
