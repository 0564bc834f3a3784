#include <trellis/parser/treebank.hpp>

#include <trellis/base/format.hpp>
#include <trellis/corpus/formats/cells.hpp>
#include <trellis/corpus/formats/conllu.hpp>
#include <trellis/corpus/sentence_error.hpp>
#include <trellis/corpus/writer.hpp>

#include <utility>

namespace trellis {
namespace {

void check_reaches_root(const Heads& heads) {
  // Each word is passed once: a walk ends at a word that an earlier walk has cleared.
  std::vector<int> walk_of(heads.size());
  for (int word = 1; word < std::ssize(heads); ++word) {
    int above = word;
    for (; above != 0 && walk_of[above] == 0; above = heads[above]) walk_of[above] = word;
    if (walk_of[above] != word) continue;
    throw TokenError(above - 1, "this word's heads lead back to it; they must lead to 0, the root");
  }
}

}  // namespace

ReadOptions treebank_options(ReadOptions options) {
  options.format = Format::conllu;
  options.keeps_rows = true;
  options.needs_labels = false;  // The parser has its own words for tags that are missing.
  return options;
}

Tree read_tree(const Sentence& sentence) {
  Tree tree{{0}};
  Cells cells;
  for (std::size_t token = 0; token < sentence.size(); ++token) {
    split_cells(sentence.rows[token], '\t', cells);
    const std::optional<std::size_t> head = parse_index(cells[conllu::head]);
    if (!head || *head > sentence.size()) {
      throw TokenError(
          token, fmt::format("the head is {}; it must be 0 for the root, or a word's id up to {}",
                             quote(cells[conllu::head]), sentence.size()));
    }
    tree.heads.push_back(static_cast<int>(*head));
    tree.relations.push_back(cells[conllu::deprel].empty() ? "_" : cells[conllu::deprel]);
  }
  check_reaches_root(tree.heads);
  return tree;
}

void write_tree(Sentence sentence, const Tree& tree, std::string& out) {
  const StringList rows = std::exchange(sentence.rows, {});
  Cells cells;
  std::string row;
  for (std::size_t token = 0; token < sentence.size(); ++token) {
    split_cells(rows[token], '\t', cells);
    const std::string head = std::to_string(tree.heads[token + 1]);
    cells[conllu::head] = head;
    cells[conllu::deprel] = tree.relations[token];
    row.clear();
    for (const std::string_view cell : cells) row.append(cell) += '\t';
    sentence.rows.push_back(row);
  }
  const LabelSet no_labels;
  Writer(no_labels, {.format = Output::conllu}).write(sentence, {}, out);
}

}  // namespace trellis
