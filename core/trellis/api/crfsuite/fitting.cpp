#include <trellis/api/crfsuite/fitting.hpp>

#include <trellis/lattice/viterbi.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <utility>

namespace trellis::crfsuite {
namespace {

ItemCorpus closed(ItemCorpus corpus) {
  if (corpus.training.empty()) throw Error("there are no tokens to learn from");
  corpus.close();
  return corpus;
}

FeatureChoice feature_choice(const Parameters& given) {
  if (given.algorithm == Algorithm::adagrad)
    return {std::numeric_limits<double>::lowest(), true, true};
  return {given.min_freq.value_or(0), given.all_possible_states == 1,
          given.all_possible_transitions == 1};
}

bool spell_spans(const LabelSet& labels) {
  for (int label = 0; label < labels.size(); ++label) {
    if (!split_label(labels.name(label))) return false;
  }
  return true;
}

// Each is freed as it is placed, so that the corpus is never in memory twice.
std::vector<PlacedSequence> place_all(std::vector<ItemCorpus::Sequence> sequences,
                                      const FeatureLayout& layout) {
  std::vector<PlacedSequence> placed;
  placed.reserve(sequences.size());
  for (ItemCorpus::Sequence& sequence : sequences)
    placed.push_back(layout.place(std::move(sequence)));
  return placed;
}

std::unique_ptr<Solver> solver_for(Problem& problem) {
  switch (problem.parameters.algorithm) {
    case Algorithm::lbfgs:
      return lbfgs_solver(problem);
    case Algorithm::l2sgd:
      return l2sgd_solver(problem);
    case Algorithm::adagrad:
      return adagrad_solver(problem);
    default:
      return mistake_solver(problem);
  }
}

}  // namespace

Fitting::Fitting(ItemCorpus corpus, const Parameters& parameters)
    : corpus_(closed(std::move(corpus))),
      problem_{.parameters = parameters,
               .layout = FeatureLayout(corpus_, feature_choice(parameters)),
               .items = corpus_.item_count(),
               .attributes = corpus_.attribute_names.size(),
               .has_spans = spell_spans(corpus_.labels)} {
  corpus_.seen_pairs = decltype(corpus_.seen_pairs)();
  problem_.sequences = place_all(std::move(corpus_.training), problem_.layout);
  held_out_ = place_all(std::move(corpus_.held_out), problem_.layout);
  solver_ = solver_for(problem_);
}

bool Fitting::step() {
  const auto start = std::chrono::steady_clock::now();
  const std::optional<Solver::Iteration> iteration = solver_->advance();
  seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (!iteration) return !solver_->is_finished();

  IterationReport& report = iterations_.emplace_back(IterationReport{*iteration});
  report.seconds = std::exchange(seconds_, 0);
  solver_->with_weights([&](std::span<const float> weights) {
    report.weight_norm = std::sqrt(simd::dot(weights.data(), weights.data(), weights.size())) /
                         solver_->temperature();
    report.active_features = weights.size() - std::ranges::count(weights, 0.0F);
    if (!std::isfinite(report.weight_norm)) {
      throw Error(
          "the weights have grown past what a float can hold; scale the features' values down");
    }
    if (!held_out_.empty()) report.held_out = count_held_out(weights.data());
  });
  return !solver_->is_finished();
}

HeldOutCounts Fitting::count_held_out(const float* weights) const {
  HeldOutCounts counts{.labels = std::vector<HeldOutCounts::Label>(labels().size()),
                       .sequences = held_out_.size()};
  Lattice scores;
  Viterbi viterbi;
  Path best;
  for (const PlacedSequence& sequence : held_out_) {
    problem_.layout.score(sequence, weights, scores);
    viterbi.decode(scores, best);
    counts.items += best.size();
    if (best == sequence.labels) ++counts.right_sequences;
    for (std::size_t item = 0; item < best.size(); ++item) {
      const int gold = sequence.labels[item];
      ++counts.labels[best[item]].predicted;
      if (gold != LabelSet::missing) ++counts.labels[gold].gold;
      if (gold == best[item]) ++counts.labels[gold].right;
    }
  }
  return counts;
}

ItemModel Fitting::finish() {
  // The model takes the place in memory of all but the weights.
  Floats weights;
  solver_->with_weights(
      [&](std::span<const float> last) { weights.assign(last.begin(), last.end()); });
  simd::scale(weights.data(), weights.data(), 1 / solver_->temperature(), weights.size());
  solver_.reset();
  problem_.sequences.clear();

  const FeatureLayout& layout = problem_.layout;
  Floats row(layout.stride());
  std::vector<std::uint32_t> in_use;
  for (std::uint32_t attribute = 0; attribute < problem_.attributes; ++attribute) {
    if (layout.read_weights(attribute, weights.data(), row.data())) in_use.push_back(attribute);
  }
  ItemModel::Parts parts(corpus_.labels, in_use.size());
  std::copy_n(weights.data(), layout.labels() * layout.stride(), parts.transitions.weights.row(0));
  for (const std::uint32_t attribute : in_use) {
    layout.read_weights(attribute, weights.data(), parts.states.row(parts.attributes.size()));
    parts.attributes.push_back(corpus_.attribute_names[attribute]);
    parts.usage.push_back(layout.usage(attribute));
  }
  const Algorithm algorithm = problem_.parameters.algorithm;
  parts.has_probabilities =
      algorithm != Algorithm::ap && algorithm != Algorithm::pa && algorithm != Algorithm::arow;
  return ItemModel(std::move(parts));
}

}  // namespace trellis::crfsuite
