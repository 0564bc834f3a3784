# A BiLSTM-CRF over word pieces and characters, trained together with the default sparse features.
# Download the small BERT that import_minilm in common.sh names first.
. "$(dirname "$0")/common.sh"

import_minilm
"$trellis" train "$ewt-train.conllu" --dev "$ewt-dev.conllu" --label-column xpos --encoder lstm \
  --pieces "$work/minilm" --piece-size 48 --features default --min-count 3 \
  --dropout 0.45 --rate 0.003 --epochs 28 --patience 8 --threads 1 -o "$work/en-pos"
ship en-pos "$ewt-test.conllu" --max-size 3MB \
  --card "description=Penn Treebank parts of speech for English" \
  --card "pretrained=$minilm_credit" --card "credit=$ewt_credit" \
  --card "terms=CC BY-SA 4.0; the word pieces are Apache 2.0" \
  --card "weaknesses=Confuses common nouns with proper ones where capitals are missing or everywhere. It is far slower than en-upos."
