#pragma once

#include <trellis/model/explanation.hpp>
#include <trellis/model/inspection.hpp>

#include <cstddef>
#include <string>

// What `inspect` and `explain` print.
namespace trellis {

std::string inspection_text(const Model& model, const Inspection& inspection);
std::string inspection_json(const Model& model, const Inspection& inspection);

/// What a reason is called, such as "transition O > B-PER, not O > O".
std::string describe_reason(const Model& model, const Explanation& explanation,
                            const ScorePart& part);
/// Lists the `top_count` weightiest reasons, and sums the rest in one row.
std::string explanation_text(const Model& model, const Sentence& sentence,
                             const Explanation& explanation, std::size_t top_count);
/// One line. In a sentence of over 100 tokens, its two paths are cut to where they differ.
std::string explanation_json(const Model& model, const Sentence& sentence,
                             const Explanation& explanation);

}  // namespace trellis
