# trellis tag zh-words.trellis text.txt | awk -f models/recipes/join-words.awk
# Turns a row for each character into a line for each sentence, with spaces between its words.
BEGIN { FS = "\t" }
NF == 0 { print line; line = ""; next }
{ line = line (line != "" && $NF ~ /^[BS]-/ ? " " : "") $1 }
