# Sourced by en-ner.sh. Brings five corpora labelled by people to the conventions of Universal NER.
# Writes $work/train-NAME.conll for each, and $work/dev-NAME.conll, to tune on, for four.
uner=$data/uner-english-ewt/en_ewt-ud

# entities OPTION... FILE...
entities() {
  "$trellis" convert --keep PER,ORG,LOC --words-only --output columns "$@" 2>/dev/null
}

# hold_out NAME
# Takes a tenth of standard input for tuning.
hold_out() {
  "$trellis" convert - --input columns --shuffle --split 9,1 \
    -o "$work/train-$1.conll" -o "$work/dev-$1.conll" 2>/dev/null
}

# Re-DocRED counts "French" as a place, "Catholic" as an organisation, and "the" as part of
# a name. The other corpora and the teacher do not. GMB knows most nationalities.
plain_names() {
  LC_ALL=C awk -F, '$2 ~ /^[A-Z][a-z]+$/ { all[$2]++; if ($4 ~ /gpe/ && $3 != "NNP") nation[$2]++ }
    END { for (word in nation) if (2 * nation[word] > all[word]) print word }' \
    "$data/gmb-full/ner_dataset.csv" >"$work/nationalities"
  printf '%s\n' African Arab Asian Czech English European Kurdish Nazi Ottoman Persian Roman Soviet \
    Venetian Victorian Anglican Buddhist Buddhism Catholic Catholics Catholicism Christian Christians \
    Christianity Hindu Hinduism Islam Islamic Jewish Jews Judaism Muslim Muslims Protestant Democrat \
    Democrats Democratic Republican Republicans Communist Allied >>"$work/nationalities"
  awk -F '\t' -v OFS='\t' '
    function flush() { if (held) print word, label; held = 0 }
    NR == FNR { nation[$1]; next }
    held && label ~ /^B-(LOC|ORG)/ && word in nation && $2 !~ /^I-/ { label = "O" }
    held && label ~ /^B-/ && word == "the" { label = "O"; sub(/^I/, "B", $2) }
    { flush() }
    NF < 2 { print; next }
    { word = $1; label = $2; held = 1 }
    END { flush() }' "$work/nationalities" -
}

# Our tokenizer keeps @user and #topic whole, and a user's handle is not a name.
whole_handles() {
  awk -F '\t' -v OFS='\t' '
    NF < 2 { sign = ""; print; next }
    $1 == "@" || $1 == "#" { sign = $1; opening = $2; next }
    sign && opening ~ /^B-/ { $2 = opening }
    { $1 = sign $1; sign = "" }
    $1 ~ /^@/ { $2 = "O" }
    { print }'
}

entities "$uner-train.PRERELEASE-2022.iob2" >"$work/train-web.conll"
entities "$uner-dev.iob2" >"$work/dev-web.conll"
node "$recipes/redocred-to-columns.js" "$data"/redocred/*.json 2>/dev/null |
  entities - | plain_names | hold_out wikipedia
people=person=PER,politician=PER,scientist=PER,researcher=PER,writer=PER,musicalartist=PER
groups=organisation=ORG,politicalparty=ORG,university=ORG,band=ORG,magazine=ORG
entities "$data"/crossner/*/train.txt "$data"/crossner/*/dev.txt \
  --map "$people,$groups,location=LOC,country=LOC" | hold_out crossner
entities "$data"/btc/[abegh].conll | whole_handles | hold_out twitter
entities "$data/wnut17/wnut17train.conll" "$data/wnut17/emerging.dev.conll" \
  --map person=PER,location=LOC,corporation=ORG,group=ORG | whole_handles >"$work/train-wnut.conll"
