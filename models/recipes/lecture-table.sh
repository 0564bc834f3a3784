# Prints the scores of a university lecture's local models on gmb-course, each trained until it
# converges. The penalty is scikit-learn's C = 10.
. "$(dirname "$0")/common.sh"

# row TITLE FIELD OPTION...: a number of the last model's report, which the options choose.
row() {
  title=$1 field=$2
  shift 2
  "$trellis" eval "$work/model" "$work/gmb-last-200.conll" --no-constraints --json "$@" |
    node -e 'const report = JSON.parse(require("fs").readFileSync(0));
      const [title, fields] = process.argv.slice(1);
      const values = fields.split(",").map((path) => path.split(".").reduce((at, key) => at[key], report));
      console.log(title.padEnd(46), values.map((value) => (100 * value).toFixed(2)).join(" / "));' "$title" "$field"
}

fit() {
  gmb_train "$@" --model local --optimizer lbfgs --l2 0.05 -o "$work/model" 2>/dev/null
}

fit POS --features word --balanced
row "Penn tags, word, balanced class weights" accuracy
fit POS --features word
row "Penn tags, word" accuracy
fit POS --features word-case
row "Penn tags, word-case" accuracy
fit Tag --features word-case
row "Entities, word-case, no constraints" accuracy
row "  strict span P / R / F" precision,recall,f1 --strict
row "Entities, always O: accuracy / F" baseline.accuracy,baseline.f1
