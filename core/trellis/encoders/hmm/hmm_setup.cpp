#include <trellis/encoders/hmm/hmm_setup.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/base/lines.hpp>
#include <trellis/base/random.hpp>
#include <trellis/encoders/hmm/emission_encoder.hpp>
#include <trellis/encoders/hmm/trainable_hmm.hpp>
#include <trellis/encoders/hmm/word_events.hpp>
#include <trellis/encoders/transitions/transition_encoder.hpp>
#include <trellis/text/fold.hpp>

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
    keys.push_back(hash_folded(words[word]));
  }
  const KeyIndex index(std::move(keys));
  std::vector<bool> is_listed(words.size());
  read_tag_dictionary(file, [&](std::string_view word, std::string_view label) {
    const std::uint32_t row = index.find(hash_folded(word));
    if (row == KeyIndex::missing) return;
    if (!is_listed[row]) std::fill_n(tables.emissions.row(row), labels.size(), 0.0F);
    is_listed[row] = true;
    tables.emissions.row(row)[labels.find(label)] = 1;
  });
  normalize_counts(tables);
}

// Words that the model takes for one event share its probability, so that no label's sum passes 1.
void start_from_model(const TrainedEncoders& model, const StringList& words, HmmCounts& tables) {
  const auto transitions = model.find<TransitionEncoder>();
  const auto emissions = model.find<EmissionEncoder>();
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

EncoderLoader HmmSetup::loader() const { return {EmissionEncoder::name, EmissionEncoder::load}; }

void HmmSetup::declare(OptionSet& options, const LoadModel& /*load*/) {
  options.flag("smoothing", smoothing, "Estimate an HMM by plain maximum likelihood");
  options.flag("baum-welch", baum_welch, "Have an HMM learn from the words alone");
  options.number("states", states, 1, limits::labels, "Start Baum-Welch from N random states");
  options.file("tag-dictionary", tag_dictionary,
               "Start Baum-Welch from lines of a word and its tags");
}

void HmmSetup::check(const TrainingRequest& request) const {
  refuse_if(!is_main(request) && (uses_baum_welch(request) || !smoothing),
            "--baum-welch, --states, --tag-dictionary and --no-smoothing are for --model hmm");
  refuse_if(is_main(request) && request.init != nullptr &&
                !(request.keeps_labels && request.init->find<EmissionEncoder>() &&
                  request.init->find<TransitionEncoder>()),
            "an HMM goes on only from another HMM, with its labels");
  const std::array starts{states.has_value(), request.init != nullptr, tag_dictionary.has_value()};
  refuse_if(
      uses_baum_welch(request) && std::ranges::count(starts, true) != 1,
      "Baum-Welch needs one place to start: --states N, --init MODEL or --tag-dictionary FILE");
}

std::optional<HiddenStates> HmmSetup::hidden_states(const TrainingRequest& request) const {
  if (!uses_baum_welch(request)) return std::nullopt;
  if (request.init != nullptr) return HiddenStates{request.init->labels};
  LabelSet labels;
  if (!tag_dictionary) {
    for (int state = 0; state < states.value_or(1); ++state) labels.add(fmt::format("S{}", state));
    return HiddenStates{labels, false};
  }
  read_tag_dictionary(*tag_dictionary, [&](std::string_view /*word*/, std::string_view label) {
    labels.add(label);
  });
  return HiddenStates{ordered_labels(labels)};
}

Plan HmmSetup::defaults(const TrainingRequest& request, const TrainingData& /*data*/) const {
  return {.epochs = uses_baum_welch(request) ? 50 : 1};
}

std::string HmmSetup::describe(const TrainingRequest& request) const {
  if (!is_main(request)) return "";
  return fmt::format("{}{}{}{}", smoothing ? "" : " --no-smoothing",
                     uses_baum_welch(request) ? " --baum-welch" : "",
                     states ? fmt::format(" --states {}", *states) : "",
                     request.rate ? fmt::format(" --rate {:g}", *request.rate) : "");
}

std::unique_ptr<Trainable> HmmSetup::start(const TrainingRequest& request, const TrainingData& data,
                                           const Plan& /*plan*/) const {
  if (!is_main(request)) return nullptr;
  if (!has_words(*data.corpus)) {
    throw Error(data.corpus->locate(0, 0),
                "an HMM emits words, and this corpus has only attributes; choose another --model");
  }
  auto hmm = std::make_unique<TrainableHmm>(*data.corpus, data.labels->size(), smoothing);
  // Baum-Welch without smoothing is the textbook's, which knows no prior.
  if (request.init != nullptr && (smoothing || !uses_baum_welch(request))) {
    // A dozen sentences that count only once would seldom outweigh what they are to correct.
    const float weight = request.is_correction ? 10 : 1;
    hmm->go_on_from(
        {*request.init, hmm->words(), data.labels->size(), request.rate.value_or(weight)});
  }
  if (!uses_baum_welch(request)) return hmm;
  HmmCounts tables = hmm->counts();
  if (request.init != nullptr) {
    start_from_model(*request.init, hmm->words(), tables);
  } else if (tag_dictionary) {
    start_from_dictionary(*tag_dictionary, *data.labels, hmm->words(), tables);
  } else {
    // Equal states would stay equal for ever.
    Random random(request.seed);
    fill_tables(tables, [&] { return static_cast<float>(std::exp(2 * random.uniform())); });
    normalize_counts(tables);
  }
  hmm->set_log_probabilities(std::move(tables));
  return hmm;
}

}  // namespace trellis
