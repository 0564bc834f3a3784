#pragma once

#include <trellis/corpus/reader.hpp>

#include <optional>
#include <span>
#include <string>
#include <string_view>

// Ways of spelling span labels that no Scheme has. They are rewritten as a corpus is read, so that
// nothing else needs to know them.
namespace trellis {

/// Whether some corpus writes this in place of O: 0, _, -, Other and the like.
bool may_stand_for_outside(std::string_view label);

/// B-PER for PER-B; nothing for a label of another shape.
std::optional<std::string> with_prefix_first(std::string_view label);

/// Rewrites one file's labels, with a notice of each kind of change: other names for O, prefixes
/// that follow the type, X on the later pieces of a word, and the IOE schemes. Labels that do not
/// spell spans stay as they are, as do all under Scheme::none.
void standardise_labels(std::span<Sentence> sentences, std::string_view file,
                        const ReadOptions& options);

}  // namespace trellis
