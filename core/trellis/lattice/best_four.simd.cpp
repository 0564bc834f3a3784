// Picking the best few of many scores is slow with branches, since none can be guessed. A sorting
// network has none: it only ever takes the greater and the lesser of two vectors (Batcher 1968). So
// that a score can say whose it is, its last eight bits are replaced by its index.
//
// The best four extensions have at most four labels. So one round finds the four labels with the
// best extension, and a second ranks the sixteen extensions that have those labels.
#include <trellis/lattice/best_four.hpp>

#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trellis/lattice/best_four.simd.cpp"
#include <trellis/base/dispatch.hpp>

HWY_BEFORE_NAMESPACE();
namespace trellis::HWY_NAMESPACE::best_four {

constexpr std::uint32_t index_mask = simd::BestFour::most_labels - 1;
// In place of minus infinity, which would become NaN if it were given an index.
// Its own index is 0.
constexpr float hopeless = -0x1p100F;

using Four = hn::Full128<float>;

// In each lane, the four greatest scores met, and the greatest of all the others.
template <typename Tag>
struct Leaders {
  using Scores = hn::Vec<Tag>;
  Scores first, second, third, fourth, rest;

  HWY_INLINE static Leaders none() {
    const Scores low = hn::Set(Tag(), hopeless);
    return {low, low, low, low, low};
  }
  HWY_INLINE static void order(Scores& high, Scores& low) {
    const Scores greater = hn::Max(high, low);
    low = hn::Min(high, low);
    high = greater;
  }

  // Puts an index in each score's last bits.
  HWY_INLINE static Scores marked(Scores scores, hn::Vec<hn::RebindToUnsigned<Tag>> indices) {
    const hn::RebindToUnsigned<Tag> integers;
    const auto bits = hn::BitCast(integers, hn::Max(scores, hn::Set(Tag(), hopeless)));
    return hn::BitCast(Tag(), hn::Or(hn::And(bits, hn::Set(integers, ~index_mask)), indices));
  }

  HWY_INLINE void sort() {
    order(first, second);
    order(third, fourth);
    order(first, third);
    order(second, fourth);
    order(second, third);
  }

  HWY_INLINE void insert(Scores scores) {
    order(first, scores);
    order(second, scores);
    order(third, scores);
    order(fourth, scores);
    rest = hn::Max(rest, scores);
  }

  // A bitonic merge.
  HWY_INLINE void merge(Leaders other) {
    order(first, other.fourth);
    order(second, other.third);
    order(third, other.second);
    order(fourth, other.first);
    rest = hn::Max(hn::Max(hn::Max(rest, other.rest), hn::Max(other.first, other.second)),
                   hn::Max(other.third, other.fourth));
    order(first, third);
    order(second, fourth);
    order(first, second);
    order(third, fourth);
  }

  template <typename To = Tag>
  HWY_INLINE Leaders<To> with_each(const auto& change) const {
    return {change(first), change(second), change(third), change(fourth), change(rest)};
  }

  // The leaders of all lanes together, from the first.
  HWY_INLINE std::array<float, 5> overall() const {
    auto all =
        with_each<Four>([](Scores each) HWY_ATTR { return hn::ResizeBitCast(Four(), each); });
    if constexpr (hn::MaxLanes(Tag()) > 4) {
      all.merge(with_each<Four>([](Scores each) HWY_ATTR { return hn::UpperHalf(Four(), each); }));
    }
    all.merge(all.with_each([](hn::Vec<Four> each) HWY_ATTR { return hn::Shuffle1032(each); }));
    all.merge(all.with_each([](hn::Vec<Four> each) HWY_ATTR { return hn::Shuffle2301(each); }));
    return {hn::GetLane(all.first), hn::GetLane(all.second), hn::GetLane(all.third),
            hn::GetLane(all.fourth), hn::GetLane(all.rest)};
  }
};

HWY_INLINE std::array<float, 5> rank_labels(const simd::FourPaths& paths, const float* node,
                                            std::size_t width) {
  using Tag = hn::CappedTag<float, 8>;
  const hn::RebindToUnsigned<Tag> integers;
  auto leaders = Leaders<Tag>::none();
  auto labels = hn::Iota(integers, 0);
  for (std::size_t j = 0; j < width; j += hn::MaxLanes(Tag())) {
    const auto extend = [&](std::size_t path) HWY_ATTR {
      return hn::LoadU(Tag(), paths.steps[path] + j) + hn::LoadU(Tag(), node + j) +
             hn::Set(Tag(), paths.scores[path]);
    };
    const auto best = hn::Max(hn::Max(extend(0), extend(1)), hn::Max(extend(2), extend(3)));
    leaders.insert(leaders.marked(best, labels));
    labels += hn::Set(integers, hn::MaxLanes(Tag()));
  }
  return leaders.overall();
}

HWY_FLATTEN void find(const simd::FourPaths& paths, const float* node, std::size_t width,
                      simd::BestFour& best) {
  const std::array<float, 5> labels = rank_labels(paths, node, width);

  // Now a lane is a path.
  const auto& steps = paths.steps;
  const auto& scores = paths.scores;
  const auto before = hn::Dup128VecFromValues(Four(), scores[0], scores[1], scores[2], scores[3]);
  const auto extend = [&](std::uint32_t rank) HWY_ATTR {
    const std::size_t j = simd::BestFour::index_of(labels[rank]);
    const auto step =
        hn::Dup128VecFromValues(Four(), steps[0][j], steps[1][j], steps[2][j], steps[3][j]);
    return Leaders<Four>::marked(step + hn::Set(Four(), node[j]) + before,
                                 hn::Iota(hn::RebindToUnsigned<Four>(), 4 * rank));
  };
  Leaders<Four> leaders{extend(0), extend(1), extend(2), extend(3), hn::Set(Four(), labels[4])};
  leaders.sort();
  best.scores = leaders.overall();
  for (std::size_t rank = 0; rank < 4; ++rank)
    best.labels[rank] = simd::BestFour::index_of(labels[rank]);
}

}  // namespace trellis::HWY_NAMESPACE::best_four
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void trellis::simd::find_best_four(const FourPaths& paths, const float* node, std::size_t width,
                                   BestFour& best) {
  TRELLIS_DISPATCH(best_four::find(paths, node, width, best));
}
#endif
