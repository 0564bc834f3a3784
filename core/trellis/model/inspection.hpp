#pragma once

#include <trellis/model/model.hpp>

#include <cstddef>

namespace trellis {

Inspection inspect(const Model& model, std::size_t top_count);

}  // namespace trellis
