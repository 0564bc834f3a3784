#pragma once

#include <trellis/model/model.hpp>

#include <memory>
#include <string_view>

// A model that was trained on the features of its user's own Python function cannot tag without
// that function. A model file holds no code, so its card names the function, and load_model()
// refuses it.
namespace trellis {

/// The entry of the card that names the function.
inline constexpr std::string_view feature_function_key = "feature function";

/// Throws, with the remedy, if the model needs a function. `name` is its file's.
void refuse_feature_function(const Model& model, std::string_view name);

/// As load_model(), for a caller that has the function, or that will not tag.
std::shared_ptr<const Model> load_any_model_file(std::string_view bytes, std::string_view name,
                                                 const Catalog& catalog = full_catalog());

}  // namespace trellis
