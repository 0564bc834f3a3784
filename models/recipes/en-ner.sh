# A BiLSTM-CRF that learns from people's labels and from a teacher's. Run en-ner-teacher.sh first, and
# download the small BERT that import_minilm in common.sh names.
. "$(dirname "$0")/common.sh"
. "$recipes/en-ner-data.sh"
silver=${TRELLIS_SILVER:-$data/silver}

import_minilm
awk 'NF == 3 && $3 >= 10 && $2 !~ /[0-9]/' "$data/brown-rcv1/rcv1.clean-c2560.paths" >"$work/clusters"
cat "$silver"/ner-0[1-4].conll >"$work/model-labelled.conll"

# The web text comes twice, since its conventions are the ones to follow.
"$trellis" augment "$work"/train-*.conll "$work/train-web.conll" "$work/model-labelled.conll" --copies 6 \
  --swap-names 0.2 --join 0.3 --lower-case 0.1 --upper-case 0.02 --title-case 0.03 -o "$work/varied.conll"
"$trellis" train "$work/varied.conll" --dev "$work/dev-web.conll" --patience 0 --tokenizer ud \
  --encoder lstm --pieces "$work/minilm" --piece-size 64 --clusters "$work/clusters" \
  --character-size 0 --hidden-size 96 --dropout 0.3 --word-dropout 0.08 \
  --rate 0.004 --batch 32 --epochs 2 --threads 1 -o "$work/en-ner"

ship en-ner "$uner-test.iob2" --no-vocabulary \
  --card "description=People, organisations and places in English" \
  --card "data=660,000 tokens of web text, Wikipedia and tweets labelled by people, and 430,000 model-labelled tokens of news, Wikipedia and tweets, in six copies with names swapped and case varied" \
  --card "teacher=dslim/bert-base-NER, which was fine-tuned on CoNLL-2003" \
  --card "pretrained=$minilm_credit; Brown clusters of Reuters news by Derczynski, Chester and Bøgh" \
  --card "credit=Universal NER English EWT (Mayhew and others, 2024), in the publisher's first version of the training file, which has 7,005 entities to the released file's 7,022; both files of Re-DocRED (Tan, Xu, Bing, Ng and Aljunied); CrossNER train and dev (Liu and others, 2021); the Broad Twitter Corpus without section F (Derczynski, Bontcheva and Roberts); WNUT17 train and dev (Derczynski, Nichols, van Erp and Limsopatham). The teacher labelled text from Wikinews, the Groningen Meaning Bank, Few-NERD, WikiSplit and WNUT17" \
  --card "terms=CC BY-SA 4.0. Its sources are CC BY-SA 4.0, CC BY 4.0 and 2.5, MIT, Apache 2.0 and public domain" \
  --card "weaknesses=Weakest on organisations, and on names in lower case. It often takes a name that it does not know for a person's, and a sports team for its town. Nationalities, products and @handles are not names to it."
