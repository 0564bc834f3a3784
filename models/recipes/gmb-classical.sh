# The classical models of a course, for entities and for Penn tags. The last 200 sentences are only
# scored: they have no say in any setting.
. "$(dirname "$0")/common.sh"

# course KIND DESCRIPTION OPTION...
course() {
  kind=$1 description=$2
  shift 2
  for task in ner pos; do
    case $task in
      ner) column=Tag subject="eight entity types" ;;
      pos) column=POS subject="Penn parts of speech" ;;
    esac
    case $kind in
      hmm | word*) size="--prune=0.05" ;;
      *) size="--max-size=350KB" ;;
    esac
    gmb_train $column -o "$work/gmb-$task-$kind" "$@"
    ship "gmb-$task-$kind" "$work/gmb-last-200.conll" "$size" \
      --card "description=$description, for $subject" \
      --card "credit=$gmb_credit" --card "terms=DbCL 1.0" \
      --card "weaknesses=Trained on 62,000 words of world news, for teaching."
  done
}

lecture="--model local --optimizer lbfgs --l2 0.05"
course hmm "A hidden Markov model, with suffixes and shapes for unknown words" --model hmm
course word "Logistic regression on the word alone" $lecture --features word
course word-case "Logistic regression on the lower-cased word and its capital" $lecture --features word-case
course memm "A maximum-entropy Markov model" --model memm
course crf "A conditional random field" --model crf
course perceptron "An averaged structured perceptron" --model perceptron
course ssvm "A structured support vector machine" --model ssvm
course search "Learning to search by DAgger, made for greedy decoding" --model search
