# The recurrent models of a course, for entities and for Penn tags. The last 200 sentences are only
# scored: they have no say in any setting.
. "$(dirname "$0")/common.sh"

# course TASK COLUMN SUBJECT OPTION...
course() {
  task=$1 column=$2 subject=$3
  shift 3
  for kind in bilstm bilstm-crf; do
    case $kind in
      bilstm) model=local top="a softmax at each word" ;;
      bilstm-crf) model=crf top="a conditional random field" ;;
    esac
    gmb_train "$column" -o "$work/gmb-$task-$kind" --model $model --encoder lstm --threads 1 \
      --word-size 32 --character-size 24 --hidden-size 64 --min-count 2 --epochs 16 "$@"
    ship "gmb-$task-$kind" "$work/gmb-last-200.conll" --prune 0.2 \
      --card "description=A BiLSTM over words and characters under $top, for $subject" \
      --card "credit=$gmb_credit" --card "terms=DbCL 1.0" \
      --card "weaknesses=Trained on 62,000 words of world news, for teaching."
  done
}

course ner Tag "eight entity types" --margin 2
course pos POS "Penn parts of speech"
