// Taking the likeliest label at each token can spell a path that is forbidden as a whole. So
// Viterbi runs on a second lattice, whose scores are the marginals and whose masks are the same.
#include <trellis/lattice/posterior.hpp>

namespace trellis {
namespace {

void copy_mask(const float* scores, std::size_t count, float* gains) {
  for (std::size_t index = 0; index < count; ++index) {
    gains[index] = scores[index] == minus_infinity ? minus_infinity : 0;
  }
}

}  // namespace

void Posterior::decode(const Lattice& lattice, Path& path) {
  marginals_.compute(lattice);
  const std::size_t cells = lattice.tokens() * lattice.stride();
  gains_.reset(lattice.tokens(), lattice.labels());
  if (lattice.is_positional()) gains_.make_positional();
  copy_mask(lattice.start(), lattice.stride(), gains_.start());
  copy_mask(lattice.stop(), lattice.stride(), gains_.stop());
  copy_mask(lattice.pair(1), lattice.pair_count() * lattice.matrix_size(), gains_.pair(1));
  copy_mask(lattice.node(0), cells, gains_.node(0));
  simd::add_scaled(gains_.node(0), marginals_.at(0), 1, cells);
  viterbi_.decode(gains_, path);
}

}  // namespace trellis
