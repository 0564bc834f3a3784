#pragma once

#include <trellis/api/crfsuite/item_model.hpp>

#include <string_view>

namespace trellis::crfsuite {

inline bool is_crfsuite_file(std::string_view bytes) { return bytes.starts_with("lCRF"); }

/// Reads a model that CRFsuite wrote. The bytes need not be trusted. `name` is for messages.
ItemModel::Parts read_crfsuite_file(std::string_view bytes, std::string_view name);

}  // namespace trellis::crfsuite
