. "$(dirname "$0")/common.sh"
uner=$data/uner-english-ewt/en_ewt-ud

"$trellis" convert "$uner-train.PRERELEASE-2022.iob2" --keep PER,ORG,LOC --words-only -o "$work/uner.conll"
node "$recipes/redocred-to-columns.js" "$data/redocred/dev_revised.json" |
  "$trellis" convert - --keep PER,ORG,LOC --words-only -o "$work/redocred.conll"
awk '$3 >= 8' "$data/brown-rcv1/rcv1.clean-c2560.paths" >"$work/clusters"

"$trellis" train "$work/uner.conll" "$work/redocred.conll" --clusters "$work/clusters" \
  --tokenizer ud --epochs 10 -o "$work/en-ner"
ship en-ner "$uner-test.iob2" --max-size 1200KB \
  --card "description=People, organisations and places in English" \
  --card "credit=Universal NER English EWT (Mayhew and others, 2024), in the publisher's first version of the training file, which has 7,005 entities to the released file's 7,022; Re-DocRED (Tan, Xu, Bing, Ng and Aljunied); Brown clusters by Derczynski, Chester and Bøgh" \
  --card "terms=CC BY-SA 4.0; Re-DocRED is MIT on Wikipedia text, and the clusters are Apache 2.0" \
  --card "weaknesses=Misses many names in lower case, and confuses organisations with places."
