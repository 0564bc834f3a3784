# Chinese word segmentation, as the tagging of characters. This model is not shipped: the recipe
# leaves it in the current folder. It learns from the treebank's 500 development sentences alone.
. "$(dirname "$0")/common.sh"
models=${TRELLIS_MODELS:-.}

for part in dev test; do
  node "$recipes/words-to-characters.js" "$data/ud-chinese-gsdsimp/zh_gsdsimp-ud-$part.conllu" \
    >"$work/$part.conll"
done
"$trellis" train -q "$work/dev.conll" --tokenizer characters \
  --features "$recipes/zh-words.template" -o "$work/zh-words"
ship zh-words "$work/test.conll" --prune 0.2 \
  --card "description=Words in simplified Chinese, as spans of characters" \
  --card "credit=Universal Dependencies Chinese GSDSimp, labelled by Qi and Yasuoka" \
  --card "terms=CC BY-SA 4.0"
