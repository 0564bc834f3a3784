#include <trellis/model/compression.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/interruption.hpp>
#include <trellis/model/model_file.hpp>

#include <cmath>

namespace trellis {

namespace {

Model compress_encoders(const Model& model, Pruning pruning) {
  // A threshold is for the weights as the temperature scales them.
  if (pruning.threshold) *pruning.threshold *= model.temperature;
  Model result = model;
  for (auto& encoder : result.encoders) {
    allow_interruption();
    if (auto smaller = encoder->compressed(pruning)) encoder = smaller;
  }
  return result;
}

}  // namespace

Model compress(const Model& model, std::optional<float> threshold) {
  if (!(threshold.value_or(0) >= 0)) throw Error("the pruning threshold cannot be negative");
  return compress_encoders(model, {threshold});
}

Model compress_to_size(const Model& model, std::size_t bytes) {
  if (Model whole = compress(model, 0); save_model(whole).size() <= bytes) return whole;
  const auto size_at = [&](float threshold) {
    return save_model(compress_encoders(model, {threshold, true})).size();
  };
  float too_large = 1.0F / 4096;
  float fits = 4096;
  if (const std::size_t least = size_at(fits); least > bytes) {
    const bool has_base = model.card.get("training").find(" --base ") != std::string_view::npos;
    throw Error(fmt::format("this model cannot be made smaller than about {} bytes{}", least,
                            has_base ? ", most of them its base; train it with --base none" : ""));
  }
  for (int halving = 0; halving < 11; ++halving) {
    const float middle = std::sqrt(too_large * fits);
    (size_at(middle) <= bytes ? fits : too_large) = middle;
  }
  return compress_encoders(model, {fits, true});
}

}  // namespace trellis
