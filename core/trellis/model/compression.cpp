#include <trellis/model/compression.hpp>

#include <trellis/base/format.hpp>
#include <trellis/model/model_file.hpp>

#include <cmath>

namespace trellis {

Model compress(const Model& model, float threshold) {
  if (!(threshold >= 0)) throw Error("the pruning threshold cannot be negative");
  Model result = model;
  for (auto& encoder : result.encoders) {
    if (auto smaller = encoder->compressed(threshold)) encoder = smaller;
  }
  return result;
}

Model compress_to_size(const Model& model, std::size_t bytes) {
  const auto size_at = [&](float threshold) {
    return save_model(compress(model, threshold)).size();
  };
  float too_large = 1.0F / 256;
  float fits = 16;
  if (const std::size_t least = size_at(fits); least > bytes) {
    throw Error(fmt::format("this model cannot be made smaller than about {} bytes", least));
  }
  for (int halving = 0; halving < 10; ++halving) {
    const float middle = std::sqrt(too_large * fits);
    (size_at(middle) <= bytes ? fits : too_large) = middle;
  }
  return compress(model, fits);
}

}  // namespace trellis
