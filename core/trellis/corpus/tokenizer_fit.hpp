#pragma once

#include <trellis/corpus/corpus.hpp>

namespace trellis {

/// The tokenizer whose tokens are most like the corpus's own. It looks at a bounded sample.
Tokenizer fit_tokenizer(const Corpus& corpus);

}  // namespace trellis
