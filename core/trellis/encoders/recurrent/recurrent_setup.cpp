#include <trellis/encoders/recurrent/recurrent_setup.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/encoders/recurrent/recurrent_encoder.hpp>

#include <algorithm>

namespace trellis {

bool RecurrentSetup::fit_over_pieces(const TrainedEncoders& model, std::uint64_t bytes,
                                     std::size_t outputs) {
  constexpr std::size_t widest = 96;
  constexpr std::size_t bytes_beside_row = 13;  // A piece's scale, and its text.
  constexpr std::size_t bytes_for_rest = 40'000;
  for (const auto& encoder : model.encoders) {
    const Block* table = encoder->piece_embeddings().second;
    if (table == nullptr) continue;
    for (std::size_t width = std::min(widest, table->shape.columns) / simd::lanes * simd::lanes;
         width > 0; width -= simd::lanes) {
      const std::size_t states = 2 * simd::padded(hidden_size);
      const std::size_t network =
          4 * states * (width + shape_size + hidden_size) + states * outputs;
      if (table->shape.rows * (width + bytes_beside_row) + network + bytes_for_rest > bytes)
        continue;
      pieces = encoder;
      piece_size = static_cast<int>(width);
      character_size = 0;
      return true;
    }
  }
  return false;
}

EncoderLoader RecurrentSetup::loader() const {
  return {RecurrentEncoder::name, RecurrentEncoder::load};
}

std::string_view RecurrentSetup::name_in(const TrainedEncoders& model) const {
  const auto encoder = model.find<RecurrentEncoder>();
  return encoder ? cell_kind_names[encoder->network().shape.cell] : "";
}

void RecurrentSetup::declare(OptionSet& options, const LoadModel& load) {
  constexpr int most = limits::recurrent_size;
  options.choice("direction", direction, direction_names, "Which way a recurrent layer reads");
  options.number("layers", layers, 1, int{limits::recurrent_layers}, "Recurrent layers");
  options.number("hidden-size", hidden_size, 1, most,
                 "Units in each direction of a recurrent layer");
  options.number("word-size", word_size, 0, most,
                 "Numbers in a word's embedding; 0 for none (default: 64, or 0 with pieces)");
  options.number("character-size", character_size, 0, most,
                 "Units in each direction of the character LSTM; 0 for none");
  options.number("shape-size", shape_size, 0, most,
                 "Numbers in the embedding of a word's shape; 0 for none");
  options.number("piece-size", piece_size, 1, most, "Numbers kept of each word piece's embedding");
  options.number("word-dropout", word_dropout, 0.0F, 0.95F,
                 "The share of words that a recurrent encoder takes for unknown in training "
                 "(default: 0.05, or 0 on a base)");
  options.file("vectors", vectors, "GloVe or word2vec vectors for a recurrent encoder, as text");
  options.add({.name = "pieces",
               .type = Option::Type::model,
               .help = "Have a recurrent encoder read words as this BERT's word pieces",
               .argument = "MODEL",
               .store = [this, load](const Option::Value& file) {
                 for (const auto& encoder : load(file).encoders) {
                   if (encoder->piece_embeddings().first != nullptr) pieces = encoder;
                 }
                 refuse_if(!pieces,
                           "--pieces needs a BERT or DistilBERT that `trellis import` made; it "
                           "cannot cut words as RoBERTa or XLM-R does");
               }});
}

void RecurrentSetup::check(const TrainingRequest& request) const {
  const RecurrentSetup plain;
  const bool is_shaped = direction != plain.direction || layers != plain.layers ||
                         hidden_size != plain.hidden_size || word_size ||
                         character_size != plain.character_size || shape_size != plain.shape_size ||
                         piece_size != plain.piece_size || vectors || pieces;
  if (!is_main(request)) {
    return refuse_if(is_shaped || word_dropout,
                     "--direction, --layers, --vectors, --pieces, --word-dropout and the sizes are "
                     "for --encoder lstm, gru or rnn");
  }
  refuse_if(request.optimizer == OptimizerKind::lbfgs,
            "a recurrent encoder needs an online optimizer, such as adam, and not L-BFGS");
  if (request.init != nullptr) {
    const auto old = request.init->find<RecurrentEncoder>();
    refuse_if(!old, "this model has no recurrent network for --init to start from");
    const std::string_view cell = cell_kind_names[old->network().shape.cell];
    refuse_if(cell != request.encoder,
              fmt::format("the model given to --init needs --encoder {}", cell));
    return refuse_if(
        is_shaped || (request.clusters != nullptr && !request.tunes_base),
        "--init settles the network's inputs and sizes; leave out the options for those");
  }
  refuse_if(vectors && word_size, "--vectors have a size of their own; leave out --word-size");
  refuse_if(piece_size != plain.piece_size && !pieces, "--piece-size is for --pieces MODEL");
  refuse_if(word_width() + shape_size + character_size == 0 && !vectors && !pieces,
            "the network would never see the words; give --word-size or --character-size a size");
  if (!pieces) return;
  const std::size_t width = pieces->piece_embeddings().second->shape.columns;
  refuse_if(simd::padded(piece_size) > width,
            fmt::format("this BERT's pieces have {} numbers each; lower --piece-size", width));
}

// A constant rate with a late-weighted average does as well as a falling rate, and leaves a run
// free to stop early or to go on from a checkpoint.
Plan RecurrentSetup::defaults(const TrainingRequest& request, const TrainingData& data) const {
  const int epochs = epochs_for(data.corpus->token_count(), request.tunes_base ? 480 : 1000, 100);
  const OptimizerKind optimizer = request.optimizer.value_or(OptimizerKind::adam);
  const bool is_adam = optimizer == OptimizerKind::adam;
  const float adam_rate = request.tunes_base ? 0.01F : 0.005F;
  const float rate = is_adam ? adam_rate : optimizer == OptimizerKind::adagrad ? 0.3F : 0.002F;
  return {.optimizer = optimizer,
          .epochs = epochs * (data.stops_early ? 2 : 1),
          .patience = std::max(3, epochs / 3),
          .batch = 16,
          .rate = request.keeps_labels || request.has_old_rows ? rate / 5 : rate,
          .margin = request.objective.margin,
          .dropout = 0.4F,
          .clip = is_adam ? 5.0F : 0.0F,
          .averages = true,
          .recency = 3,
          .temperature = 1.4F,
          .temperature_per_margin = 0.5F};
}

std::string RecurrentSetup::describe(const TrainingRequest& request) const {
  if (!is_main(request)) return "";
  std::string text = request.tunes_base ? "" : fmt::format(" --encoder {}", request.encoder);
  const auto add_size = [&text](std::string_view name, std::size_t size) {
    text += fmt::format(" --{}-size {}", name, simd::padded(size));
  };
  if (request.init == nullptr) {
    text += fmt::format(" --direction {} --layers {}", direction_names[direction], layers);
    add_size("hidden", hidden_size);
    if (!vectors) add_size("word", word_width());
    if (pieces) add_size("piece", piece_size);
    add_size("character", character_size);
    add_size("shape", shape_size);
  }
  return fmt::format("{} --word-dropout {:g}", text, word_dropout_in(request));
}

}  // namespace trellis
