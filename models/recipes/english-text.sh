# Sourced by the recipes that learn from unlabelled English. All of it has a sentence on each line,
# with spaces between the tokens.
uner=$data/uner-english-ewt/en_ewt-ud

# Turns columns into such lines.
lines() {
  awk '{ sub(/\r$/, "") } NF == 0 { if (line) print line; line = ""; next }
       { line = line (line ? " " : "") $1 } END { if (line) print line }' "$@"
}

# lines_of OPTION... FILE
lines_of() {
  "$trellis" convert --unlabelled --words-only --output columns "$@" 2>/dev/null | lines
}

# Every sentence that a student is tuned or tested on, and all of CrossNER.
held_out_text() {
  lines_of "$uner-dev.iob2" "$uner-test.iob2"
  node "$recipes/redocred-to-columns.js" "$data"/redocred/*.json 2>/dev/null | lines
  lines "$data"/crossner/*/*.txt "$data/btc/f.conll"
}

# News and Wikipedia. The first 3,000 sentences of GMB are the course's, test set and all.
edited_text() {
  sed -E '/^url,|^"?https:/d; s/"\r?$//; s/""/"/g' "$data"/raw-wikinews/*.csv | lines_of --input text -
  lines_of --encoding windows-1252 "$data/gmb-full/ner_dataset.csv" | awk 'NR > 3000'
  lines "$data"/raw-fewnerd-inter/*.txt
  cut -f 1 "$data"/raw-wikisplit/*.tsv
}

# new_lines FILE
# Leaves out of standard input its repeats, and the lines of FILE, whatever their case and spacing.
new_lines() {
  awk '{ key = tolower($0); gsub(/[^a-z0-9]/, "", key) } !seen[key]++ && NR > FNR' "$1" -
}
