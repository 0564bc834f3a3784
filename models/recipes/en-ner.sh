# A CRF over en-base and sparse features, which learns from people's labels, from a teacher's, and
# from lists of names. Run en-ner-teacher.sh first.
. "$(dirname "$0")/common.sh"
. "$recipes/en-ner-data.sh"
silver=${TRELLIS_SILVER:-$data/silver}
names=$recipes/../names

# Words that look like names. The base knows the common words already.
awk 'NF == 3 && $2 ~ /^[A-Z][a-z]+$/ && $3 >= 6' "$data/brown-rcv1/rcv1.clean-c2560.paths" >"$work/clusters"

# Each list of names is a feature too, without its headings and the stems of made-up firms.
for list in organisations people places others; do
  awk '/^\[/ { skip = /stem|SUFFIX/; next }
       NF && !skip && !/^# / { if (match($0, /\{.*\}/)) $0 = substr($0, RSTART + 1, RLENGTH - 2); print }' \
    "$names/$list.txt" >"$work/$list"
done

# with_names OPTION...
with_names() {
  "$trellis" augment "$@" --names "$names/organisations.txt" "$names/people.txt" "$names/places.txt" "$names/others.txt"
}
with_names --slots "$names/sentences.txt" --count 50000 -o "$work/filled.conll"

# People's labels come several times. The web text's come most, since its conventions are the ones to
# follow, and Re-DocRED's least, since it counts leagues and churches as organisations.
set -- "$silver"/ner-*.conll "$work/filled.conll"
often="web web twitter crossner wnut"
for corpus in $often $often $often web web twitter wikipedia wikipedia; do
  set -- "$@" "$work/train-$corpus.conll"
done
with_names "$@" --copies 3 \
  --swap-names 0.15 --join 0.3 --lower-case 0.08 --upper-case 0.02 --title-case 0.03 -o "$work/varied.conll"
learning="--tune all --dropout 0.3 --word-dropout 0.1 --batch 32 --epochs 1"
"$trellis" train "$work/varied.conll" --tokenizer ud --base en-base $learning --rate 0.004 --min-count 18 \
  --clusters "$work/clusters" --word-list "$work/organisations" --word-list "$work/people" \
  --word-list "$work/places" --word-list "$work/others" --no-calibration -o "$work/first"

# It ends slowly, mostly on people's labels, and with every name where it was.
with_names --slots "$names/sentences.txt" --count 10000 --seed 2 -o "$work/filled.conll"
set --
for corpus in web web web twitter twitter crossner wikipedia wnut; do set -- "$@" "$work/train-$corpus.conll"; done
"$trellis" augment "$@" "$work/filled.conll" "$silver/ner-01.conll" \
  --join 0.15 --lower-case 0.03 --upper-case 0.01 --title-case 0.01 -o "$work/last.conll"
"$trellis" train "$work/last.conll" --init "$work/first" $learning --rate 0.0003 --min-count 4 \
  --dev "$work/dev-web.conll" --patience 0 -o "$work/en-ner"

ship en-ner "$uner-test.iob2" --no-vocabulary --max-size 3950KB --card "earlier data=" \
  --card "description=People, organisations and places in English" \
  --card "data=660,000 tokens of web text, Wikipedia and tweets labelled by people; 2.0 million model-labelled tokens of news and Wikipedia; and model-written lists of 7,900 names, with 900 model-written sentences to put them in. All come in copies with names swapped and case varied" \
  --card "teacher=dslim/bert-base-NER, which was fine-tuned on CoNLL-2003" \
  --card "pretrained=en-base, which learnt from sentence-transformers/all-MiniLM-L6-v2; Brown clusters of Reuters news by Derczynski, Chester and Bøgh" \
  --card "credit=Universal NER English EWT (Mayhew and others, 2024), in the publisher's first version of the training file, which has 7,005 entities to the released file's 7,022; both files of Re-DocRED (Tan, Xu, Bing, Ng and Aljunied); CrossNER train and dev (Liu and others, 2021); the Broad Twitter Corpus without section F (Derczynski, Bontcheva and Roberts); WNUT17 train and dev (Derczynski, Nichols, van Erp and Limsopatham). The teacher labelled text from Wikinews, the Groningen Meaning Bank, Few-NERD and WikiSplit" \
  --card "terms=CC BY-SA 4.0. Its sources are CC BY-SA 4.0, CC BY 4.0 and 2.5, MIT, Apache 2.0 and public domain" \
  --card "weaknesses=Weakest on organisations that are not well known, and on names in lower case. It can take a name that it does not know for a person's, and a sports team for its town. Nationalities, products and @handles are not names to it."
