#pragma once

#include <trellis/model/model.hpp>

#include <optional>
#include <string>
#include <vector>

// A checkpoint lists its labels' names, and does not say how they spell spans.
namespace trellis {

/// The labels of a checkpoint's classifier, in its order. PER-B becomes B-PER. Without a `scheme`
/// the names decide it, and B- with I- is taken for IOB2.
LabelSet checkpoint_labels(std::vector<std::string> names, std::optional<Scheme> scheme);

/// Whether a model with such labels opens its spans with I-, as in IOB1, and keeps B- for a span
/// that touches the one before. Its names cannot tell, so this runs it on some text, partly made of
/// `pieces`, its vocabulary.
bool opens_spans_with_inside(const Model& model, const StringList& pieces);

}  // namespace trellis
