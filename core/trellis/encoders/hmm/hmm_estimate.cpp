// Smoothing an HMM, after Brants's TnT (2000).
//
// A word that training never saw is emitted as its signature: its shape and its longest known
// suffix. Unknown words are like rare ones, so the rare words give each signature a distribution
// over labels, backed off to the next shorter suffix:
//
//     P(label | suffix) = (count(suffix, label) + k P(label | shorter suffix)) / (count(suffix) +
//     k)
//
// A signature then gets pseudo-counts in those proportions, as many as there are words seen once
// that have it (the Good-Turing estimate of what is unseen). A known word gets a few too, so that a
// word seen once as a noun can still be a verb. Everything is then normalised together, and each
// label's emissions remain one proper distribution over all words.
#include <trellis/encoders/hmm/hmm_estimate.hpp>

#include <trellis/base/format.hpp>
#include <trellis/encoders/hmm/emission_encoder.hpp>
#include <trellis/encoders/hmm/word_events.hpp>
#include <trellis/encoders/transitions/transition_encoder.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace trellis {
namespace {

constexpr std::string_view signature_lines = R"(Uunknown4:%x[0,0|shape] -%x[0,0|lower|suffix4]
Uunknown3:%x[0,0|shape] -%x[0,0|lower|suffix3]
Uunknown2:%x[0,0|shape] -%x[0,0|lower|suffix2]
Uunknown1:%x[0,0|shape] -%x[0,0|lower|suffix1]
Uunknown:%x[0,0|shape]
Uunknown-capital:%x[0,0|capital]
Uunknown
)";

constexpr float rare_count = 10;          // A word seen at most this often is rare.
constexpr std::uint32_t least_words = 3;  // A signature needs this many rare words.
constexpr float backoff_weight = 5;
constexpr float word_pseudo_count = 0.3F;
constexpr float transition_pseudo_count = 2;

float row_sum(const Block& block, std::size_t row) {
  return simd::sum(block.row(row), block.width());
}

float log_share(float count, double total) {
  return count > 0 ? static_cast<float>(std::log(count) - std::log(total)) : minus_infinity;
}

void normalize_transitions(Block& counts) {
  const std::size_t labels = counts.shape.columns;
  float* stops = counts.row(labels + 1);
  for (std::size_t from = 0; from <= labels; ++from) {
    const double total = row_sum(counts, from) + (from < labels ? stops[from] : 0);
    if (from < labels) stops[from] = log_share(stops[from], total);
    for (float& count : std::span(counts.row(from), labels)) count = log_share(count, total);
  }
}

void normalize_emissions(Block& counts) {
  const std::size_t labels = counts.shape.columns;
  std::vector<double> totals(labels);
  for (std::size_t row = 0; row < counts.shape.rows; ++row) {
    for (std::size_t label = 0; label < labels; ++label) totals[label] += counts.row(row)[label];
  }
  Floats log_totals(counts.width());
  for (std::size_t label = 0; label < labels; ++label) {
    log_totals[label] = totals[label] > 0 ? static_cast<float>(std::log(totals[label])) : 0;
  }
  for (std::size_t row = 0; row < counts.shape.rows; ++row) {
    simd::log(counts.row(row), counts.row(row), counts.width());
    simd::add_scaled(counts.row(row), log_totals.data(), -1, counts.width());
    std::fill(counts.row(row) + labels, counts.row(row) + counts.width(), 0.0F);
  }
}

// Gives each label's successors pseudo-counts in proportion to how common each successor is.
void smooth_transitions(Block& counts) {
  const std::size_t labels = counts.shape.columns;
  Floats arrivals(counts.width());
  std::fill_n(arrivals.begin(), labels, 1.0F);
  for (std::size_t from = 0; from <= labels; ++from) {
    simd::add_scaled(arrivals.data(), counts.row(from), 1, counts.width());
  }
  const float stops = 1 + row_sum(counts, labels + 1);
  const float share =
      transition_pseudo_count / (stops + simd::sum(arrivals.data(), arrivals.size()));
  for (std::size_t from = 0; from <= labels; ++from) {
    simd::add_scaled(counts.row(from), arrivals.data(), share, counts.width());
    if (from < labels) counts.row(labels + 1)[from] += share * stops;
  }
}

// Adds the signatures that enough rare words have, each after the one that it backs off to, and
// returns that parent for each new row. The shortest signature, which every word has, is its own.
std::vector<std::uint32_t> add_signatures(WordEvents& events, const Block& counts,
                                          FeatureTable& table) {
  KeyIndex seen;
  std::vector<std::uint32_t> rare_words;
  std::vector<std::uint32_t> parents(table.index.size());
  for (std::size_t word = 0; word < counts.shape.rows; ++word) {
    const auto keys = events.keys(word);
    std::uint32_t parent = events.add(keys.size() - 1, table);
    parents.resize(table.index.size(), parent);
    for (std::size_t place = keys.size() - 2; place > 0 && row_sum(counts, word) <= rare_count;
         --place) {
      const std::uint32_t number = seen.add(keys[place]);
      rare_words.resize(seen.size());
      if (++rare_words[number] < least_words) continue;
      const std::uint32_t row = events.add(place, table);
      parents.resize(table.index.size(), parent);
      parent = row;
    }
  }
  return parents;
}

void smooth_emissions(WordEvents& events, const Block& counts, FeatureTable& table) {
  const std::size_t words = counts.shape.rows;
  const std::size_t width = counts.width();
  const std::vector<std::uint32_t> parents = add_signatures(events, counts, table);
  Block& rows = table.weights = Block(table.weights.name, {parents.size(), counts.shape.columns});

  std::vector<std::uint32_t> signature_of(words);
  std::vector<float> unseen(parents.size(), word_pseudo_count);
  for (std::size_t word = 0; word < words; ++word) {
    signature_of[word] = first_known(table.index, events.keys(word).subspan(1)).second;
    const float count = row_sum(counts, word);
    if (count < 1.5F) unseen[signature_of[word]] += 1;
    for (std::uint32_t row = signature_of[word]; count > 0 && count <= rare_count;
         row = parents[row]) {
      simd::add_scaled(rows.row(row), counts.row(word), 1 / count,
                       width);  // Each word counts once.
      if (parents[row] == row) break;
    }
  }

  Floats uniform(width);
  std::fill_n(uniform.begin(), counts.shape.columns,
              0.1F / static_cast<float>(counts.shape.columns));
  for (std::size_t row = words; row < parents.size(); ++row) {
    simd::add_scaled(rows.row(row), parents[row] == row ? uniform.data() : rows.row(parents[row]),
                     backoff_weight, width);
    simd::scale(rows.row(row), rows.row(row), 1 / row_sum(rows, row), width);
  }
  for (std::size_t word = 0; word < words; ++word) {
    simd::add_scaled(rows.row(word), counts.row(word), 1, width);
    simd::add_scaled(rows.row(word), rows.row(signature_of[word]), word_pseudo_count, width);
  }
  // The floor keeps the logs within a range that int8 can hold finely.
  for (std::size_t row = 0; row < parents.size(); ++row) {
    if (row >= words) simd::scale(rows.row(row), rows.row(row), unseen[row], width);
    simd::add_scaled(rows.row(row), uniform.data(), 1e-4F, width);
  }
}

}  // namespace

void normalize_counts(HmmCounts& counts) {
  normalize_transitions(counts.transitions);
  normalize_emissions(counts.emissions);
}

Encoders estimate_hmm(HmmCounts counts, const StringList& words, bool smoothing) {
  const auto features = std::make_shared<FeatureSet>(
      Template::parse(fmt::format("{}{}", hmm_word_template, smoothing ? signature_lines : ""),
                      "the HMM's template"));
  WordEvents events(*features, words);
  FeatureTable table;
  for (std::size_t word = 0; word < words.size(); ++word) {
    events.keys(word);
    if (events.add(0, table) != word) {
      throw Error(fmt::format("the word {} cannot be told from another", quote(words[word])));
    }
  }
  if (smoothing) {
    smooth_transitions(counts.transitions);
    smooth_emissions(events, counts.emissions, table);
    counts.emissions = std::move(table.weights);
  }
  normalize_counts(counts);
  table.weights = std::move(counts.emissions);
  table.weights.name = EmissionEncoder::name;
  return {std::make_shared<TransitionEncoder>(TransitionTable(std::move(counts.transitions))),
          std::make_shared<EmissionEncoder>(features, std::move(table))};
}

}  // namespace trellis
