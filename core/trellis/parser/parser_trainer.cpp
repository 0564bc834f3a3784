// hinge_loss() asks only that a solution score as a sum of parts. A tree's parts are its arcs and
// its argmax is Eisner's; a relation is a solution of one part.
#include <trellis/parser/parser_trainer.hpp>

#include <trellis/corpus/sentence_error.hpp>
#include <trellis/train/objectives/hinge.hpp>

#include <algorithm>
#include <array>

namespace trellis {
namespace {

struct TreeStructure {
  using Solution = Heads;

  ArcScores& scores;
  ArcScores& gradient;
  Eisner& eisner;

  static void add_to_arcs(const Heads& heads, float amount, ArcScores& arcs) {
    for (int word = 1; word <= arcs.words(); ++word) arcs.at(heads[word], word) += amount;
  }
  void handicap(const Heads& heads, float amount) const { add_to_arcs(heads, -amount, scores); }
  void argmax(Heads& heads) const { eisner.decode(scores, heads); }
  double score(const Heads& heads) const { return scores.score(heads); }
  void add_gradient(const Heads& heads, float amount) const {
    add_to_arcs(heads, amount, gradient);
  }
};

struct RelationStructure {
  using Solution = int;

  std::span<float> scores;
  Floats& gradient;

  void handicap(int relation, float amount) const { scores[relation] -= amount; }
  void argmax(int& relation) const {
    relation = static_cast<int>(std::ranges::max_element(scores) - scores.begin());
  }
  double score(int relation) const { return scores[relation]; }
  void add_gradient(int relation, float amount) const { gradient[relation] += amount; }
};

// That of a linear tagger with some twenty features for each token.
Plan parser_plan(const Corpus& corpus, const TrainOptions& options) {
  const LabelSet no_labels;
  return Recipe(options).plan({.corpus = &corpus, .labels = &no_labels});
}

FeatureTable freeze_parser_table(const FeatureTable& table) {
  FeatureTable frozen = table.select(table.rows_in_use());
  frozen.weights = frozen.weights.quantized(false);
  return frozen;
}

}  // namespace

ParserTrainer::ParserTrainer(const Corpus& corpus, const TrainOptions& options)
    : corpus_(corpus),
      plan_(parser_plan(corpus, options)),
      model_{std::string(model_kind_names[options.model.value_or(ModelKind::ssvm)]),
             corpus.layout.label_column} {
  if (options.model != ModelKind::perceptron && options.model != ModelKind::ssvm) {
    throw Error("a parser is trained as --model perceptron or ssvm");
  }
  if (corpus.sentences.empty()) throw Error("a parser needs one or more trees to learn from");
  index_features();
  const std::array<Parameter, 2> parameters{{{&model_.arcs.weights}, {&model_.relations.weights}}};
  loop_ = std::make_unique<OnlineLoop>(parameters, corpus.sentences.size(), plan_, options.seed);
  arc_gradient_.aim({&loop_->optimizer(), 0, model_.arcs.weights.width()});
  relation_gradient_.aim({&loop_->optimizer(), 1, model_.relations.weights.width()});
}

// Only the features of gold arcs get rows. The other arcs have twenty times as many.
void ParserTrainer::index_features() {
  LabelSet names;
  ArcFeatures features;
  FeatureKeys arc_keys;
  FeatureKeys relation_keys;
  for (const Sentence& sentence : corpus_.sentences) {
    at_sentence(corpus_.locate(heads_.size(), 0).file, sentence, [&] {
      features.read(sentence);
      const Tree tree = read_tree(sentence);
      heads_.push_back(tree.heads);
      relations_.emplace_back();
      for (int word = 1; word <= features.words(); ++word) {
        relations_.back().push_back(names.add(tree.relations[word - 1]));
        features.add_arc(tree.heads[word], word, arc_keys);
        features.add_relation(tree.heads, word, relation_keys);
      }
    });
    for (const std::uint64_t key : arc_keys.ids) model_.arcs.index.add(key);
    for (const std::uint64_t key : relation_keys.ids) model_.relations.index.add(key);
    arc_keys.clear();
    relation_keys.clear();
  }
  for (int label = 0; label < names.size(); ++label) {
    model_.relation_names.push_back(names.name(label));
  }
  model_.arcs.weights = Block("arcs", {model_.arcs.index.size(), arc_columns});
  model_.relations.weights =
      Block("relations", {model_.relations.index.size(), model_.relation_names.size()});
}

double ParserTrainer::learn(std::size_t sentence) {
  const Heads& gold = heads_[sentence];
  ArcScores& scores = parser_.score_arcs(corpus_.sentences[sentence]);
  ArcScores gradient;
  gradient.reset(scores.words());
  TreeStructure tree{scores, gradient, eisner_};
  Heads rival;
  double loss = hinge_loss(tree, gold, plan_.margin, 1, rival);

  Floats row;
  for (int word = 1; word <= scores.words(); ++word) {
    for (const int head : {gold[word], rival[word]}) {
      if (gradient.at(head, word) == 0) continue;
      row.assign(model_.arcs.weights.width(), 0);
      row[0] = row[distance_column(head, word)] = gradient.at(head, word);
      arc_gradient_.add(parser_.arc_rows(head, word), 0, row.data(), 1);
    }
    const FeatureRows& rows = parser_.relation_rows(gold, word);
    row.assign(model_.relations.weights.width(), 0);
    RelationStructure relation{parser_.score_relations(rows), row};
    int rival_relation = 0;
    loss += hinge_loss(relation, relations_[sentence][word - 1], plan_.margin, 1, rival_relation);
    relation_gradient_.add(rows, 0, row.data(), 1);
  }
  return loss;
}

std::optional<double> ParserTrainer::step() {
  const auto loss = loop_->advance(passes_, one_thread_, [this](auto batch, auto&&... /*rest*/) {
    double sum = 0;
    for (const std::size_t sentence : batch) sum += learn(sentence);
    return sum;
  });
  if (loss) ++passes_;
  return loss;
}

ParserModel ParserTrainer::model() {
  ParserModel frozen{model_.kind, model_.tag_column, model_.relation_names};
  loop_->optimizer().with_final_weights([&] {
    frozen.arcs = freeze_parser_table(model_.arcs);
    frozen.relations = freeze_parser_table(model_.relations);
  });
  return frozen;
}

}  // namespace trellis
