#include <trellis/train/optimizers/lbfgs_sweeps.hpp>

#include <trellis/base/simd.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trellis/train/optimizers/lbfgs_sweeps.simd.cpp"
#include <trellis/base/dispatch.hpp>

HWY_BEFORE_NAMESPACE();
namespace trellis::HWY_NAMESPACE::sweeps {

using lbfgs_sweeps::Change;
using BitsTag = hn::RebindToUnsigned<FloatTag>;

// A packed pair is loaded and stored as if it were a float. Its high half is s, and its low half y.
HWY_INLINE Vector s_in(Vector pair) {
  return hn::And(pair, hn::BitCast(FloatTag(), hn::Set(BitsTag(), 0xffff0000)));
}
HWY_INLINE Vector y_in(Vector pair) {
  return hn::BitCast(FloatTag(), hn::ShiftLeft<16>(hn::BitCast(BitsTag(), pair)));
}
HWY_INLINE Vector packed(Vector s, Vector y) {
  const auto half = hn::Set(BitsTag(), 0x8000);
  const auto high = hn::ShiftRight<16>(hn::Add(hn::BitCast(BitsTag(), s), half));
  const auto low = hn::ShiftRight<16>(hn::Add(hn::BitCast(BitsTag(), y), half));
  return hn::BitCast(FloatTag(), hn::Or(hn::ShiftLeft<16>(high), low));
}

// At a weight of 0, it is the one-sided derivative that leads downhill, or 0 if neither does.
void find_pseudo_gradient(float* out, const float* gradient, const float* point, float l1,
                          std::size_t count) {
  for_each_vector<simd::lanes>(count, [=](auto at) {
    const Vector at_zero = clamp(hn::Neg(at(gradient)), -l1, l1);
    const Vector elsewhere = hn::CopySign(all(l1), at(point));
    at.store(out, at(gradient) + hn::IfThenElse(at(point) == all(0), at_zero, elsewhere));
  });
}

// A weight moves only downhill, and stops at 0 in place of crossing it.
void keep_within_orthant(float* step, const float* point, const float* pseudo_gradient,
                         std::size_t count) {
  for_each_vector<simd::lanes>(count, [=](auto at) {
    const Vector weight = at(point);
    const Vector downhill = hn::IfThenElseZero(at(step) * at(pseudo_gradient) < all(0), at(step));
    const auto crosses = (weight + downhill) * weight < all(0);
    at.store(step, hn::IfThenElse(crosses, hn::Neg(weight), downhill));
  });
}

float take_step(float* trial, const float* point, const float* step, std::size_t count) {
  Vector norm = all(0);
  for_each_vector<simd::lanes>(count, [=, &norm](auto at) {
    const Vector moved = at(point) + at(step);
    at.store(trial, moved);
    norm += hn::Abs(moved);
  });
  return hn::ReduceSum(FloatTag(), norm);
}

float change_along_step(const float* gradient, float l2, const float* trial, const float* point,
                        std::size_t count) {
  Vector sum = all(0);
  for_each_vector<simd::lanes>(count, [=, &sum](auto at) {
    sum += (at(gradient) + 2 * l2 * at(trial)) * (at(trial) - at(point));
  });
  return hn::ReduceSum(FloatTag(), sum);
}

void pack_pair(float* pair, Change s, Change y, std::size_t count) {
  for_each_vector<simd::lanes>(count, [=](auto at) {
    at.store(pair, packed(at(s.after) - at(s.before), at(y.after) - at(y.before)));
  });
}

void add_products(double* sums, const float* pair, const float* newest, const float* g,
                  std::size_t count) {
  Vector sg = all(0), sy = all(0), yg = all(0), yy = all(0);
  for_each_vector<simd::lanes>(count, [&](auto at) {
    const Vector s = s_in(at(pair));
    const Vector y = y_in(at(pair));
    const Vector newest_y = y_in(at(newest));
    sg = hn::MulAdd(s, at(g), sg);
    sy = hn::MulAdd(s, newest_y, sy);
    yg = hn::MulAdd(y, at(g), yg);
    yy = hn::MulAdd(y, newest_y, yy);
  });
  sums[0] += hn::ReduceSum(FloatTag(), sg);
  sums[1] += hn::ReduceSum(FloatTag(), sy);
  sums[2] += hn::ReduceSum(FloatTag(), yg);
  sums[3] += hn::ReduceSum(FloatTag(), yy);
}

void add_pair(float* out, const float* pair, float of_s, float of_y, std::size_t count) {
  for_each_vector<simd::lanes>(count, [=](auto at) {
    at.store(out, at(out) + of_s * s_in(at(pair)) + of_y * y_in(at(pair)));
  });
}

}  // namespace trellis::HWY_NAMESPACE::sweeps
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trellis::lbfgs_sweeps {

void find_pseudo_gradient(float* out, const float* gradient, const float* point, float l1,
                          std::size_t count) {
  TRELLIS_DISPATCH(sweeps::find_pseudo_gradient(out, gradient, point, l1, count));
}
void keep_within_orthant(float* step, const float* point, const float* pseudo_gradient,
                         std::size_t count) {
  TRELLIS_DISPATCH(sweeps::keep_within_orthant(step, point, pseudo_gradient, count));
}
float take_step(float* trial, const float* point, const float* step, std::size_t count) {
  return TRELLIS_DISPATCH(sweeps::take_step(trial, point, step, count));
}
float change_along_step(const float* gradient, float l2, const float* trial, const float* point,
                        std::size_t count) {
  return TRELLIS_DISPATCH(sweeps::change_along_step(gradient, l2, trial, point, count));
}
void pack_pair(float* pair, Change s, Change y, std::size_t count) {
  TRELLIS_DISPATCH(sweeps::pack_pair(pair, s, y, count));
}
void add_products(double* sums, const float* pair, const float* newest, const float* g,
                  std::size_t count) {
  TRELLIS_DISPATCH(sweeps::add_products(sums, pair, newest, g, count));
}
void add_pair(float* out, const float* pair, float of_s, float of_y, std::size_t count) {
  TRELLIS_DISPATCH(sweeps::add_pair(out, pair, of_s, of_y, count));
}

}  // namespace trellis::lbfgs_sweeps
#endif
