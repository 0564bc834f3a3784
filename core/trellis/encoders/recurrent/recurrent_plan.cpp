#include <trellis/encoders/recurrent/recurrent_plan.hpp>

#include <trellis/base/format.hpp>
#include <trellis/encoders/recurrent/recurrent_encoder.hpp>
#include <trellis/encoders/transformer/bert_encoder.hpp>
#include <trellis/text/text_table.hpp>

#include <algorithm>
#include <cmath>

namespace trellis {
namespace {

bool shapes_network(const TrainOptions::Recurrent& given) {
  return given.direction || given.layers || given.hidden_size || given.word_size ||
         given.character_size || given.shape_size || given.piece_size || given.vectors ||
         given.pieces;
}

void check_recurrent_init(const TrainOptions& options) {
  const auto* start = options.init->find_encoder<RecurrentEncoder>();
  if (start == nullptr) throw Error("this model has no recurrent network for --init to start from");
  const std::string_view cell = cell_kind_names[start->network().shape.cell];
  if (cell != encoder_kind_names[options.encoder]) {
    throw Error(fmt::format("the model given to --init needs --encoder {}", cell));
  }
  if (shapes_network(options.recurrent) || options.clusters) {
    throw Error("--init settles the network's inputs and sizes; leave out the options for those");
  }
}

}  // namespace

RecurrentPlan::RecurrentPlan(const TrainOptions& options) {
  const TrainOptions::Recurrent& given = options.recurrent;
  const auto size = [](std::optional<int> asked, int otherwise) {
    return simd::padded(static_cast<std::size_t>(asked.value_or(otherwise)));
  };
  shape = {.cell = cell_kind_names.parse(encoder_kind_names[options.encoder]),
           .direction = given.direction.value_or(Direction::both),
           .layers = static_cast<std::size_t>(given.layers.value_or(1)),
           .hidden_size = size(given.hidden_size, 128),
           .character_size = size(given.character_size, 32)};
  word_size = size(given.word_size, given.pieces || given.vectors ? 0 : 64);
  shape_size = size(given.shape_size, 16);
  piece_size = size(given.piece_size, given.pieces ? 64 : 0);
  word_dropout = given.word_dropout.value_or(0.05F);
}

bool is_recurrent(EncoderKind kind) {
  return kind == EncoderKind::lstm || kind == EncoderKind::gru || kind == EncoderKind::rnn;
}

void check_recurrent_options(const TrainOptions& options) {
  const TrainOptions::Recurrent& given = options.recurrent;
  if (!is_recurrent(options.encoder)) {
    if (shapes_network(given) || given.word_dropout) {
      throw Error(
          "--direction, --layers, --vectors, --pieces, --word-dropout and the sizes are for "
          "--encoder lstm, gru or rnn");
    }
    return;
  }
  if (options.optimizer == OptimizerKind::lbfgs) {
    throw Error("a recurrent encoder needs an online optimizer, such as adam, and not L-BFGS");
  }
  if (options.init) return check_recurrent_init(options);
  if (given.vectors && given.word_size) {
    throw Error("--vectors have a size of their own; leave out --word-size");
  }
  if (given.piece_size && !given.pieces) throw Error("--piece-size is for --pieces MODEL");
  const RecurrentPlan plan(options);
  if (plan.word_size + plan.shape_size + plan.piece_size + plan.shape.character_size == 0 &&
      !given.vectors) {
    throw Error(
        "the network would never see the words; give --word-size or --character-size a size");
  }
  if (!given.pieces) return;
  const auto* bert = given.pieces->find_encoder<BertEncoder>();
  if (bert == nullptr) throw Error("--pieces needs a BERT, such as one that `trellis import` made");
  if (const std::size_t width = bert->network().shape.width; plan.piece_size > width) {
    throw Error(fmt::format("this BERT's pieces have {} numbers each; lower --piece-size", width));
  }
}

// A constant rate with a late-weighted average does as well as a falling rate, and leaves a run
// free to stop early or to go on from a checkpoint.
Plan recurrent_defaults(const TrainOptions& options, DataSummary data) {
  const int passes = std::clamp(
      static_cast<int>(std::lround(1000 / std::cbrt(static_cast<double>(data.tokens)))), 4, 100);
  const OptimizerKind optimizer = options.optimizer.value_or(OptimizerKind::adam);
  const bool is_adam = optimizer == OptimizerKind::adam;
  const float rate = is_adam ? 0.005F : optimizer == OptimizerKind::adagrad ? 0.3F : 0.002F;
  return {.optimizer = optimizer,
          .epochs = passes * (data.has_held_out && options.patience != 0 ? 2 : 1),
          .patience = std::max(3, passes / 3),
          .batch = 16,
          .rate = options.init ? rate / 5 : rate,
          .margin = options.model == ModelKind::ssvm ? 1.0F : 0.0F,
          .dropout = 0.4F,
          .clip = is_adam ? 5.0F : 0.0F,
          .averages = true,
          .recency = 3};
}

std::string describe_recurrent(const TrainOptions& options) {
  if (!is_recurrent(options.encoder)) return "";
  const RecurrentPlan plan(options);
  std::string hidden = fmt::format(" --word-dropout {}", short_number(plan.word_dropout));
  if (options.init) return hidden;
  std::string text =
      fmt::format(" --direction {} --layers {} --hidden-size {}",
                  direction_names[plan.shape.direction], plan.shape.layers, plan.shape.hidden_size);
  if (!options.recurrent.vectors) text += fmt::format(" --word-size {}", plan.word_size);
  if (options.recurrent.pieces) text += fmt::format(" --piece-size {}", plan.piece_size);
  return fmt::format("{} --character-size {} --shape-size {}{}", text, plan.shape.character_size,
                     plan.shape_size, hidden);
}

}  // namespace trellis
