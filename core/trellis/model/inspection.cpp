#include <trellis/model/inspection.hpp>

namespace trellis {

Inspection inspect(const Model& model, std::size_t top_count) {
  Inspection result;
  for (const auto& encoder : model.encoders) encoder->inspect(top_count, result);
  return result;
}

}  // namespace trellis
