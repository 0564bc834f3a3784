#include <trellis/parser/parser.hpp>

#include <algorithm>

namespace trellis {

ArcScores& Parser::score_arcs(const Sentence& sentence) {
  features_.read(sentence);
  const int words = features_.words();
  arcs_.reset(words);
  for (int dependent = 1; dependent <= words; ++dependent) {
    keys_.clear();
    for (int head = 0; head <= words; ++head) features_.add_arc(head, dependent, keys_);
    model_.arcs.look_up(keys_, rows_);
    for (int head = 0; head <= words; ++head) {
      row_.assign(model_.arcs.weights.width(), 0);
      model_.arcs.weights.add_rows(row_.data(), rows_.ids_of(head), nullptr);
      arcs_.at(head, dependent) = row_[0] + row_[distance_column(head, dependent)];
    }
  }
  return arcs_;
}

const FeatureRows& Parser::arc_rows(int head, int dependent) {
  keys_.clear();
  features_.add_arc(head, dependent, keys_);
  model_.arcs.look_up(keys_, rows_);
  return rows_;
}

const FeatureRows& Parser::relation_rows(const Heads& heads, int dependent) {
  keys_.clear();
  features_.add_relation(heads, dependent, keys_);
  model_.relations.look_up(keys_, rows_);
  return rows_;
}

std::span<float> Parser::score_relations(const FeatureRows& rows) {
  row_.assign(model_.relations.weights.width(), 0);
  model_.relations.weights.add_rows(row_.data(), rows.ids, nullptr);
  return {row_.data(), model_.relation_names.size()};
}

Tree Parser::parse(const Sentence& sentence) {
  Tree tree;
  eisner_.decode(score_arcs(sentence), tree.heads);
  for (int word = 1; word <= features_.words(); ++word) {
    const std::span<float> scores = score_relations(relation_rows(tree.heads, word));
    // CoNLL-U gives the relation "root" to the root's dependent, and to no other word.
    for (std::size_t relation = 0; relation < scores.size(); ++relation) {
      const bool is_root = model_.relation_names[relation] == "root";
      if (is_root) scores[relation] = tree.heads[word] == 0 ? -minus_infinity : minus_infinity;
    }
    tree.relations.push_back(
        model_.relation_names[std::ranges::max_element(scores) - scores.begin()]);
  }
  return tree;
}

}  // namespace trellis
