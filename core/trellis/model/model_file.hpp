#pragma once

#include <trellis/model/model.hpp>

#include <memory>
#include <string>
#include <string_view>

namespace trellis {

/// The bytes of a .trellis file. Equal models give equal bytes.
std::string save_model(const Model& model);

/// Reads those bytes, which need not outlive the model and need not be trusted. `name` is the
/// file's, for messages. Throws NotInCatalog if the model needs an encoder that `catalog` lacks.
std::shared_ptr<const Model> load_model(std::string_view bytes, std::string_view name,
                                        const Catalog& catalog = full_catalog());

}  // namespace trellis
