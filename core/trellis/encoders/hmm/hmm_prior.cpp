// Maximum a posteriori adaptation (Gauvain and Lee 1994). A model file has probabilities and no
// counts, but the transitions say how often each label is visited in a sentence, and the number of
// distinct words says about how long the corpus was. Those counts are the prior: with nothing added
// to them, they give the old model back.
#include <trellis/encoders/hmm/hmm_prior.hpp>

#include <trellis/encoders/hmm/word_events.hpp>
#include <trellis/encoders/transitions/transition_encoder.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace trellis {
namespace {

// How often a sentence is expected to have each label, and last 1, for its start.
std::vector<double> expected_visits(const Block& log_transitions) {
  constexpr int longest_sentence = 100;
  const std::size_t labels = log_transitions.shape.columns;
  std::vector<double> visits(labels + 1);
  std::vector<double> now(labels + 1);
  now[labels] = 1;
  for (int token = 0; token <= longest_sentence; ++token) {
    std::vector<double> next(labels + 1);
    for (std::size_t from = 0; from <= labels; ++from) {
      visits[from] += now[from];
      for (std::size_t to = 0; to < labels; ++to) {
        next[to] += now[from] * std::exp(log_transitions.at(from, to));
      }
    }
    now = std::move(next);
  }
  return visits;
}

}  // namespace

HmmPrior::HmmPrior(const TrainedEncoders& old, const StringList& words, int labels, float weight)
    : weight_(weight) {
  constexpr double tokens_for_each_word = 8;
  const auto emissions = old.find<EmissionEncoder>();
  const Block& steps = old.find<TransitionEncoder>()->table().weights;
  const int known = old.labels.size();
  features_ = emissions->shared_features();
  events_ = {.index = emissions->events().index, .names = emissions->events().names};

  std::vector<double> visits = expected_visits(steps);
  const double sentences =
      tokens_for_each_word * events_.index.size() / std::reduce(visits.begin(), visits.end());
  for (double& count : visits) count = std::max(count * sentences, 1e-3);
  const auto count_of = [&](int label, float log_probability) {
    return static_cast<float>(visits[label] * std::exp(log_probability));
  };
  counts_ = {TransitionTable(labels).weights,
             Block(std::string(EmissionEncoder::name),
                   {events_.index.size(), static_cast<std::size_t>(labels)})};
  for (int label = 0; label < known; ++label) {
    counts_.transitions.row(labels)[label] = count_of(known, steps.at(known, label));
    counts_.transitions.row(labels + 1)[label] = count_of(label, steps.at(known + 1, label));
    for (int next = 0; next < known; ++next) {
      counts_.transitions.row(label)[next] = count_of(label, steps.at(label, next));
    }
    for (std::uint32_t event = 0; event < events_.index.size(); ++event) {
      counts_.emissions.row(event)[label] =
          count_of(label, emissions->log_probability(event, label));
    }
  }
  start_new_labels(known);
  add_words(*emissions, words);
}

// A new label starts as a little of everything, so that nothing is impossible for it.
void HmmPrior::start_new_labels(int old_labels) {
  constexpr float step_count = 0.01F;
  constexpr float share_of_tokens = 1e-4F;
  const auto labels = static_cast<int>(counts_.emissions.shape.columns);
  for (int label = old_labels; label < labels; ++label) {
    std::fill_n(counts_.transitions.row(label), labels, step_count);
    for (int row = 0; row < labels + 2; ++row) counts_.transitions.row(row)[label] = step_count;
    for (std::size_t event = 0; event < counts_.emissions.shape.rows; ++event) {
      float* counts = counts_.emissions.row(event);
      counts[label] = share_of_tokens * std::reduce(counts, counts + old_labels);
    }
  }
}

// A word that was unknown becomes an event of its own, and takes a part of its signature's counts
// with it. That changes every label's probability by one factor, and so changes no label.
void HmmPrior::add_words(const EmissionEncoder& old, const StringList& words) {
  constexpr float count_of_new_word = 0.3F;
  const bool has_names = !events_.names.empty();
  WordEvents events(*features_, words);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> splits;  // A new event, and its signature.
  std::vector<float> sharers(events_.index.size());
  for (std::size_t word = 0; word < words.size(); ++word) {
    const auto keys = events.keys(word);
    const auto [place, event] = first_known(old.events().index, keys);
    event_of_.push_back(has_names ? events.add(0, events_) : events_.index.add(keys[0]));
    if (place == 0) continue;
    splits.emplace_back(event_of_.back(), event);
    ++sharers[event];
  }
  const Block before = counts_.emissions;
  Block& counts = counts_.emissions;
  counts.shape.rows = events_.index.size();
  counts.values.resize(counts.shape.rows * counts.width());
  for (const auto& [event, signature] : splits) {
    const float total = simd::sum(before.row(signature), counts.width());
    const float share = std::min(count_of_new_word / total, 0.5F / sharers[signature]);
    simd::add_scaled(counts.row(event), before.row(signature), share, counts.width());
    simd::add_scaled(counts.row(signature), before.row(signature), -share, counts.width());
  }
}

HmmCounts HmmPrior::estimate_all(const HmmCounts& counts) const {
  HmmCounts all = counts_;
  simd::add_scaled(all.transitions.row(0), counts.transitions.row(0), weight_,
                   all.transitions.values.size());
  for (std::size_t word = 0; word < event_of_.size(); ++word) {
    simd::add_scaled(all.emissions.row(event_of_[word]), counts.emissions.row(word), weight_,
                     all.emissions.width());
  }
  normalize_counts(all);
  return all;
}

HmmCounts HmmPrior::log_probabilities(const HmmCounts& counts) const {
  HmmCounts all = estimate_all(counts);
  return {std::move(all.transitions), all.emissions.select(event_of_)};
}

Encoders HmmPrior::estimate(const HmmCounts& counts) const {
  HmmCounts all = estimate_all(counts);
  FeatureTable events = events_;
  events.weights = std::move(all.emissions);
  return {std::make_shared<TransitionEncoder>(TransitionTable(std::move(all.transitions))),
          std::make_shared<EmissionEncoder>(features_, std::move(events))};
}

}  // namespace trellis
