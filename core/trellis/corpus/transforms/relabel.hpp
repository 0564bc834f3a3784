#pragma once

#include <trellis/corpus/corpus.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace trellis {

/// Changes to a corpus's labels. A name is a span type or, where there are no spans, a whole label.
struct Relabelling {
  std::map<std::string, std::string> renamed;  ///< To O, to drop.
  std::vector<std::string> dropped;
  std::vector<std::string> kept;  ///< If any: all others are dropped. These are the new names.
  std::optional<Scheme> scheme;   ///< Scheme::none leaves each token its bare type.
};

/// Makes the changes, with a notice of each kind of loss, and sets the corpus's scheme. Throws on a
/// name that the corpus lacks. With no changes to make, the labels stay as they were written.
void relabel(Corpus& corpus, const Relabelling& changes, const Notice& notice);

}  // namespace trellis
