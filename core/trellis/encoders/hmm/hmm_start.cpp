#include <trellis/encoders/hmm/hmm_start.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/lines.hpp>
#include <trellis/base/random.hpp>
#include <trellis/encoders/hmm/emission_encoder.hpp>
#include <trellis/encoders/hmm/word_events.hpp>
#include <trellis/encoders/transitions/transition_encoder.hpp>
#include <trellis/train/dataset.hpp>

#include <algorithm>
#include <cmath>
#include <functional>

namespace trellis {
namespace {

// Calls visit(word, label) for each label that a line such as "back NN RB VB" allows.
template <typename Visit>
void read_tag_dictionary(const NamedText& file, const Visit& visit) {
  for_each_text_line(file.text, file.name, [&](std::string_view line, Location where) {
    const std::string_view word = take_field(line);
    if (line.empty()) {
      throw Error(where,
                  fmt::format("{} has no tags; write a word and then each tag that it may have",
                              quote(word)));
    }
    while (!line.empty()) visit(word, take_field(line));
  });
}

void fill_tables(HmmCounts& tables, const std::function<float()>& count) {
  for (Block* block : {&tables.transitions, &tables.emissions}) {
    for (std::size_t row = 0; row < block->shape.rows; ++row) {
      std::generate_n(block->row(row), block->shape.columns, count);
    }
  }
}

// A word that the dictionary does not list may have any tag.
void start_from_dictionary(const NamedText& file, const LabelSet& labels, const StringList& words,
                           HmmCounts& tables) {
  fill_tables(tables, [] { return 1.0F; });
  std::vector<std::uint64_t> keys;
  keys.reserve(words.size());
  for (std::size_t word = 0; word < words.size(); ++word) {
    keys.push_back(Vocabulary::key_of(words[word]));
  }
  const KeyIndex index(std::move(keys));
  std::vector<bool> is_listed(words.size());
  read_tag_dictionary(file, [&](std::string_view word, std::string_view label) {
    const std::uint32_t row = index.find(Vocabulary::key_of(word));
    if (row == KeyIndex::missing) return;
    if (!is_listed[row]) std::fill_n(tables.emissions.row(row), labels.size(), 0.0F);
    is_listed[row] = true;
    tables.emissions.row(row)[labels.find(label)] = 1;
  });
  normalize_counts(tables);
}

// Words that the model takes for one event share its probability, so that no label's sum passes 1.
void start_from_model(const Model& model, const StringList& words, HmmCounts& tables) {
  const auto* transitions = model.find_encoder<TransitionEncoder>();
  const auto* emissions = model.find_encoder<EmissionEncoder>();
  if (transitions == nullptr || emissions == nullptr) {
    throw Error(fmt::format("Baum-Welch starts from an HMM, and the --init model is of the kind {}",
                            quote(model.kind)));
  }
  tables.transitions = transitions->table().weights;
  WordEvents events(emissions->features(), words);
  std::vector<std::uint32_t> event_of;
  std::vector<int> sharers(emissions->events().index.size());
  for (std::size_t word = 0; word < words.size(); ++word) {
    event_of.push_back(first_known(emissions->events().index, events.keys(word)).second);
    if (event_of[word] == KeyIndex::missing) {
      throw Error(fmt::format(
          "the --init model is unsmoothed, and holds {} impossible; train it with smoothing",
          quote(words[word])));
    }
    ++sharers[event_of[word]];
  }
  for (std::size_t word = 0; word < words.size(); ++word) {
    float* row = tables.emissions.row(word);
    std::fill_n(row, model.labels.size(), -std::log(static_cast<float>(sharers[event_of[word]])));
    emissions->add_event(event_of[word], row);
  }
}

}  // namespace

LabelSet starting_labels(const TrainOptions& options) {
  if (options.init) return options.init->labels;
  LabelSet labels;
  if (!options.tag_dictionary) {
    for (int state = 0; state < options.states.value_or(1); ++state)
      labels.add(fmt::format("S{}", state));
    return labels;
  }
  read_tag_dictionary(*options.tag_dictionary, [&](std::string_view /*word*/,
                                                   std::string_view label) { labels.add(label); });
  return ordered_labels(labels);
}

void start_baum_welch(const TrainOptions& options, const LabelSet& labels, const StringList& words,
                      HmmCounts& tables) {
  if (options.init) return start_from_model(*options.init, words, tables);
  if (options.tag_dictionary) {
    return start_from_dictionary(*options.tag_dictionary, labels, words, tables);
  }
  // Equal states would stay equal for ever.
  Random random(options.seed);
  fill_tables(tables, [&] { return static_cast<float>(std::exp(2 * random.uniform())); });
  normalize_counts(tables);
}

}  // namespace trellis
