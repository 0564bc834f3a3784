#include <trellis/train/options.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/text/text_table.hpp>

#include <fast_float/fast_float.h>

#include <algorithm>

namespace trellis {
namespace {

template <typename Number>
Number option_number(std::string_view text, Number least, Number greatest) {
  Number value{};
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc() && end == text.data() + text.size() && value >= least &&
      value <= greatest) {
    return value;
  }
  if constexpr (std::integral<Number>) {
    throw Error(
        fmt::format("{} is not a whole number from {} to {}", quote(text), least, greatest));
  } else {
    throw Error(fmt::format("{} is not a number from {} to {}", quote(text), short_number(least),
                            short_number(greatest)));
  }
}

bool option_flag(std::string_view text) {
  constexpr Names<bool, 2> names{"value", {"false", "true"}};
  return names.parse(text);
}

int option_size(std::string_view text, int least) {
  return option_number(text, least, static_cast<int>(limits::recurrent_size));
}

using Text = std::string_view;

constexpr auto all_train_options = std::to_array<TrainOption>({
    {"model", "NAME", "crf (default), hmm, local, memm, perceptron, ssvm or search",
     [](TrainOptions& to, Text text) { to.model = model_kind_names.parse(text); }},
    {"encoder", "NAME", "features (default), lstm, gru, rnn or bert",
     [](TrainOptions& to, Text text) { to.encoder = encoder_kind_names.parse(text); }},
    {"features", "NAME", "default, word, word-case, none, or a template file",
     [](TrainOptions& to, Text text) { to.preset = preset_names.parse(text); }},
    {"min-count", "N", "Keep features that occur at least N times (default: 1)",
     [](TrainOptions& to, Text text) { to.min_count = option_number(text, 1, 1'000'000); }},
    {"direction", "NAME", "both (default), forward or backward (lstm, gru, rnn)",
     [](TrainOptions& to, Text text) { to.recurrent.direction = direction_names.parse(text); }},
    {"layers", "N", "Recurrent layers (default: 1)",
     [](TrainOptions& to, Text text) {
       to.recurrent.layers = option_number<int>(text, 1, limits::recurrent_layers);
     }},
    {"hidden-size", "N", "Units in each direction of a recurrent layer (default: 128)",
     [](TrainOptions& to, Text text) { to.recurrent.hidden_size = option_size(text, 1); }},
    {"word-size", "N", "Numbers in a word's embedding; 0 for none (default: 64)",
     [](TrainOptions& to, Text text) { to.recurrent.word_size = option_size(text, 0); }},
    {"character-size", "N",
     "Units in each direction of the character LSTM; 0 for none (default: 32)",
     [](TrainOptions& to, Text text) { to.recurrent.character_size = option_size(text, 0); }},
    {"shape-size", "N", "Numbers in the embedding of a word's shape; 0 for none (default: 16)",
     [](TrainOptions& to, Text text) { to.recurrent.shape_size = option_size(text, 0); }},
    {"piece-size", "N", "Numbers kept of each embedding from --pieces (default: 64)",
     [](TrainOptions& to, Text text) { to.recurrent.piece_size = option_size(text, 1); }},
    {"word-dropout", "X",
     "The share of words that a recurrent encoder takes for unknown in training",
     [](TrainOptions& to, Text text) {
       to.recurrent.word_dropout = option_number(text, 0.0F, 0.95F);
     }},
    {"optimizer", "NAME", "adagrad (default), lbfgs, adam or sgd",
     [](TrainOptions& to, Text text) { to.optimizer = optimizer_names.parse(text); }},
    {"epochs", "N", "The most passes over the data (default: by its size)",
     [](TrainOptions& to, Text text) { to.epochs = option_number(text, 1, 1'000'000); }},
    {"patience", "N", "Stop after N passes with no better held-out score; 0 keeps the last pass",
     [](TrainOptions& to, Text text) { to.patience = option_number(text, 0, 1'000'000); }},
    {"batch", "N", "Sentences in each online step",
     [](TrainOptions& to, Text text) { to.batch = option_number(text, 1, 4096); }},
    {"rate", "X", "The online learning rate",
     [](TrainOptions& to, Text text) { to.rate = option_number(text, 1e-8F, 100.0F); }},
    {"schedule", "NAME", "How the rate moves: constant, or linear (a short rise, then down to 0)",
     [](TrainOptions& to, Text text) { to.schedule = schedule_names.parse(text); }},
    {"l1", "X", "Add X times the sum of the weights' sizes to the summed loss",
     [](TrainOptions& to, Text text) { to.l1 = option_number(text, 0.0F, 1e6F); }},
    {"l2", "X", "Add X times the squared norm to the summed loss, like CRFsuite's c2",
     [](TrainOptions& to, Text text) { to.l2 = option_number(text, 0.0F, 1e6F); }},
    {"margin", "X", "How far each gold label should win by, in training",
     [](TrainOptions& to, Text text) { to.margin = option_number(text, 0.0F, 50.0F); }},
    {"dropout", "X", "The share of inputs hidden at random in each online step",
     [](TrainOptions& to, Text text) { to.dropout = option_number(text, 0.0F, 0.95F); }},
    {"clip", "X", "Shrink a step's gradient to a norm of X for each sentence; 0 never does (adam)",
     [](TrainOptions& to, Text text) { to.clip = option_number(text, 0.0F, 1000.0F); }},
    {"no-constraints", "", "Let the normaliser count sequences that the scheme forbids",
     [](TrainOptions& to, Text text) { to.constraints = !option_flag(text); }},
    {"balanced", "", "Weigh each label's tokens by how rare it is (local)",
     [](TrainOptions& to, Text text) { to.balanced = option_flag(text); }},
    {"partial", "", "Read ? or _ as an unknown label, and A|B as one of a set (crf, local)",
     [](TrainOptions& to, Text text) { to.partial = option_flag(text); }},
    {"no-smoothing", "", "Plain maximum likelihood (hmm)",
     [](TrainOptions& to, Text text) { to.smoothing = !option_flag(text); }},
    {"baum-welch", "",
     "Learn from the words alone; --states, --init and --tag-dictionary imply it (hmm)",
     [](TrainOptions& to, Text text) { to.baum_welch = option_flag(text); }},
    {"states", "N", "Start Baum-Welch from N random states (hmm)",
     [](TrainOptions& to, Text text) { to.states = option_number(text, 1, limits::labels); }},
    {"seed", "N", "The same seed gives the same model, on any number of threads (default: 1)",
     [](TrainOptions& to, Text text) {
       to.seed = option_number<std::uint64_t>(text, 0, UINT64_MAX);
     }},
    {"threads", "N", "Threads (default: one for each core, where that pays)",
     [](TrainOptions& to, Text text) { to.threads = option_number(text, 1, limits::threads); }},
});

}  // namespace

std::span<const TrainOption> train_options() { return all_train_options; }

void TrainOptions::set(std::string_view name, std::string_view value) {
  const auto option = std::ranges::find(all_train_options, name, &TrainOption::name);
  if (option == all_train_options.end()) {
    throw Error(fmt::format("unknown training option {}", quote(name)));
  }
  try {
    option->set(*this, value);
  } catch (const Error& error) {
    throw Error(fmt::format("--{}: {}", name, error.what()));
  }
}

}  // namespace trellis
