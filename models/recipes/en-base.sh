# A BiLSTM that gives each word the state that a small BERT gives it. Download that BERT first:
# import_minilm in common.sh says how. This takes about 11 minutes of processor time.
. "$(dirname "$0")/common.sh"
. "$recipes/english-text.sh"
import_minilm

held_out_text >"$work/held-out"
{
  edited_text
  lines_of "$uner-train.PRERELEASE-2022.iob2"
  lines "$data"/btc/[abegh].conll "$data/wnut17/wnut17train.conll"
} | new_lines "$work/held-out" | awk 'NF > 2 && NF <= 80' >"$work/text.txt"

# Three million tokens lack most rare words, whose pieces the student would then never learn. So
# every third sentence comes again with some of its longer words replaced: by a word that is one
# piece, or by one of a long list, which is mostly several.
{
  grep -E '^[a-z]{3,}$' "${TRELLIS_CHECKPOINTS:-$data/checkpoints}/all-MiniLM-L6-v2/vocab.txt"
  echo
  awk 'NF == 3 && $2 ~ /^[A-Za-z][a-z]+$/ { print $2 }' "$data/brown-rcv1/rcv1.clean-c2560.paths"
} >"$work/words"
awk 'NR == FNR { if (NF) word[++words] = $0; else pieces = words; next }
     FNR % 3 == 0 {
       for (i = 1; i <= NF; i++) {
         if (length($i) < 5 || rand() > 0.5) continue
         $i = word[1 + int(rand() * (rand() < 0.55 ? pieces : words))]
       }
       print
     }' "$work/words" "$work/text.txt" >"$work/varied.txt"

"$trellis" distil "$work/minilm" "$work/text.txt" "$work/varied.txt" --tokenizer whitespace --sentences lines \
  --max-size 3400KB --epochs 8 --rate 0.006 -o "$models/en-base.trellis" \
  --card name=en-base --card recipe=models/recipes/en-base.sh \
  --card "description=What is known of English words, for train --base. It has no labels of its own" \
  --card "data=Unlabelled news, Wikipedia, web text and tweets, and a third as much again with words replaced at random" \
  --card "teacher=sentence-transformers/all-MiniLM-L6-v2" \
  --card "pretrained=$minilm_credit" \
  --card "credit=The text of Wikinews, the Groningen Meaning Bank, Few-NERD, WikiSplit, the English Web Treebank, the Broad Twitter Corpus and WNUT17; the word list of the Brown clusters by Derczynski, Chester and Bøgh" \
  --card "terms=CC BY-SA 4.0. Its sources are CC BY-SA 4.0, CC BY 4.0 and 2.5, Apache 2.0 and public domain" \
  --card "weaknesses=It knows English alone, and does not see case, which the sparse features beside it do."
