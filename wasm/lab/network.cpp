// What happens inside a recurrent network as it reads one sentence: a `NetworkToken` for each
// token.
#include <trellis/encoders/recurrent/recurrent_encoder.hpp>
#include <trellis/model/tagger.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "../inputs.hpp"

namespace trellis::wasm {
namespace {

constexpr std::size_t most_tokens_inside = 100;
constexpr std::size_t neighbours_listed = 10;

const RecurrentEncoder& recurrent_encoder_of(const Model& model) {
  for (const auto& encoder : model.encoders) {
    if (const auto* found = dynamic_cast<const RecurrentEncoder*>(encoder.get())) return *found;
  }
  throw Error("this model has no recurrent network");
}

double cosine_between(std::span<const float> one, std::span<const float> other) {
  const auto dot = [](std::span<const float> left, std::span<const float> right) {
    return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
  };
  const double lengths = std::sqrt(dot(one, one) * dot(other, other));
  return lengths > 0 ? dot(one, other) / lengths : 0;
}

/// The pieces that can start a word and lie nearest to `vector`, apart from the word's `own`.
val nearest_pieces(const Embedding& embedding, std::span<const float> vector,
                   std::span<const std::uint32_t> own) {
  const StringList& names = embedding.pieces->pieces();
  std::vector<std::pair<double, std::uint32_t>> found;
  Floats other(embedding.table.width());
  for (std::uint32_t row = 1; row <= names.size(); ++row) {
    const std::string_view name = names[row - 1];
    if (name.starts_with("##") || name.starts_with('[') || std::ranges::count(own, row) > 0)
      continue;
    std::ranges::fill(other, 0.0F);
    embedding.table.add_rows(other.data(), {&row, 1}, nullptr);
    found.emplace_back(-cosine_between(vector, {other.data(), vector.size()}), row);
  }
  const std::size_t count = std::min(neighbours_listed, found.size());
  std::ranges::partial_sort(found, found.begin() + static_cast<std::ptrdiff_t>(count));
  return array_of(count, [&](std::size_t rank) {
    return object_of(
        {{"piece", to_js(names[found[rank].second - 1])}, {"cosine", -found[rank].first}});
  });
}

val embedded_parts(const RecurrentEncoder& encoder, const RecurrentActivations& activations,
                   std::size_t token, bool lists_neighbours) {
  const float* numbers = activations.stages[0].inputs.row(token);
  return array_of(encoder.embeddings().size(), [&](std::size_t index) {
    const Embedding& embedding = encoder.embeddings()[index];
    const std::span vector(numbers, RecurrentNetwork::width_of(embedding, encoder.network().shape));
    numbers += vector.size();
    const auto rows = activations.words.lists[index].of(token);
    val part = object_of({{"kind", to_js(embedding_kind_names[embedding.kind])},
                          {"vector", plain_array(vector)},
                          {"isKnown", rows[0] != Embedding::unknown}});
    if (!embedding.pieces || rows[0] == Embedding::unknown) return part;
    const auto name_of = [&](std::uint32_t row) {
      return to_js(embedding.pieces->pieces()[row - 1]);
    };
    part.set("pieces", map_to_array(rows, name_of));
    if (lists_neighbours) part.set("neighbours", nearest_pieces(embedding, vector, rows));
    return part;
  });
}

/// The first layer's state in each direction, and an LSTM's gates.
val direction_states(const RecurrentLayer::Shape& shape, const RecurrentActivations& activations,
                     std::size_t token) {
  return array_of(shape.directions(), [&](std::size_t side) {
    const auto part = [&](const float* row, std::size_t index) {
      return plain_array(std::span(row + index * shape.size, shape.size));
    };
    val state = object_of({{"direction", to_js(shape.is_reversed(side) ? "backward" : "forward")},
                           {"hidden", part(activations.stages[1].inputs.row(token), side)}});
    if (shape.cell != CellKind::lstm) return state;
    // A trace is in the order of reading, and a row of it in that of LstmCell::Part.
    const std::size_t step = activations.sentences.item(0, token, shape.is_reversed(side));
    const float* gates = activations.stages[0].trace.gates[side].row(step);
    for (std::size_t index = 0; const char* name : {"input", "forget", "candidate", "output"}) {
      state.set(name, part(gates, index++));
    }
    return state;
  });
}

val look_inside(Tagger& tagger, const val& tokens, const val& given) {
  const RecurrentEncoder& encoder = recurrent_encoder_of(tagger.model());
  const RecurrentNetwork& network = encoder.network();
  const Fields options(given, "the options");
  fill_options(options, {}, {"neighbours"});
  const bool lists_neighbours = options.value_or("neighbours", false);
  const Sentence sentence = sentence_of(tokens);
  if (sentence.size() == 0) return val::array();
  if (sentence.size() > most_tokens_inside) {
    throw Error(fmt::format("a look inside takes at most {} tokens", most_tokens_inside));
  }

  RecurrentActivations activations(network.layers.size(), true);
  for (std::uint32_t token = 0; token < sentence.size(); ++token) {
    activations.words.add(encoder.embeddings(), sentence, token);
    activations.sources.push_back(token);
  }
  activations.sentences.assign(std::array{static_cast<std::uint32_t>(sentence.size())});
  Buffer projections;
  projections.resize(sentence.size(), network.layers[0].input.outputs());
  network.read_words(encoder.embeddings(), activations, projections);
  const Matrix scores = network.read_sentences(projections, activations);
  return array_of(sentence.size(), [&](std::size_t token) {
    return object_of({{"parts", embedded_parts(encoder, activations, token, lists_neighbours)},
                      {"states", direction_states(network.layers[0].shape, activations, token)},
                      {"scores", plain_array(std::span(scores.row(token), network.shape.labels))}});
  });
}

}  // namespace

EMSCRIPTEN_BINDINGS(network) { expose<look_inside>("lookInside"); }

}  // namespace trellis::wasm
