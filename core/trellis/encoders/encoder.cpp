#include <trellis/encoders/encoder.hpp>

namespace trellis {

void Encoder::explain(const Sentence& sentence, int labels, const Path& path,
                      std::vector<ScorePart>& parts) const {
  Lattice lattice;
  lattice.reset(static_cast<int>(path.size()), labels);
  make_workspace()->encode(sentence, lattice);
  for (int token = 0; token < lattice.tokens(); ++token) {
    parts.push_back({.kind = ScorePart::Kind::token,
                     .token = token,
                     .score = lattice.node(token)[path[token]]});
  }
}

}  // namespace trellis
