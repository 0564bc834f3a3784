// In the code, d_x is the gradient of the loss with respect to x. The backward passes use
// sigmoid' = s (1 - s) and tanh' = 1 - t^2, where s and t are the values that the forward pass
// kept.
//
// In int8 the hidden state is rounded at each step, which can turn a difference in its last bit
// into another label. So the forward passes use only arithmetic that is the same on every
// processor, and this file is compiled without fused multiply-adds.
#include <trellis/neural/layers/recurrent_cells.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trellis/neural/layers/recurrent_cells.simd.cpp"
#include <trellis/base/dispatch.hpp>

HWY_BEFORE_NAMESPACE();
namespace trellis::HWY_NAMESPACE {

// tanh(x / S) / S, to 0.00001. Euler wrote tanh as an endless product with a factor for each zero
// and pole. This keeps five of them, moved so that the worst error is least. Unlike the steps of a
// polynomial, the factors need not wait for each other.
template <int S>
HWY_INLINE Vector stretched_tanh(Vector values) {
  constexpr float saturated = 6.25F * S;
  const Vector x = clamp(values, -saturated, saturated);
  const Vector square = x * x;
  const auto factor = [&](float root) HWY_ATTR { return square + S * S * root; };
  return (27.7534657F * x) * (factor(10.0941391F) * factor(68.5565373F)) /
         (factor(2.4708955F) * factor(25.7567849F) * factor(301.792313F));
}

HWY_INLINE Vector tanh(Vector x) { return stretched_tanh<1>(x); }
// (1 + tanh(x / 2)) / 2
HWY_INLINE Vector sigmoid(Vector x) { return 0.5F + stretched_tanh<2>(x); }

// A few neighbouring units of a layer, in a row that has several parts, such as one for each gate.
template <typename Place>
struct Units {
  Place place;
  std::size_t size;  // Of a part.

  HWY_INLINE Vector operator()(const float* row, std::size_t part = 0) const {
    return place(row + part * size);
  }
  HWY_INLINE Vector set(float* row, std::size_t part, Vector values) const {
    place.store(row + part * size, values);
    return values;
  }
  HWY_INLINE Vector set(float* row, Vector values) const { return set(row, 0, values); }

  // a + u, the argument of most gates.
  HWY_INLINE Vector sum(const CellRows& rows, std::size_t gate) const {
    return (*this)(rows.a, gate) + (*this)(rows.gates, gate);
  }
  // Both a and u have the gradient of that sum.
  HWY_INLINE void set_d_sum(const CellGradientRows& rows, std::size_t gate, Vector d_sum) const {
    set(rows.d_a, gate, (*this)(rows.d_a, gate) + set(rows.gates, gate, d_sum));
  }
};

HWY_INLINE void for_each_unit(std::size_t size, const auto& work) {
  for_each_vector<simd::lanes>(size,
                               [&](auto place) { work(Units<decltype(place)>{place, size}); });
}

// The simple recurrent network (Elman 1990):  h = tanh(a + u)
struct RnnCell {
  HWY_FLATTEN static void forward(CellRows rows, std::size_t size) {
    for_each_unit(size,
                  [=](auto at) { at.set(rows.hidden, at.set(rows.gates, tanh(at.sum(rows, 0)))); });
  }

  HWY_FLATTEN static void backward(CellGradientRows rows, std::size_t size) {
    for_each_unit(size, [=](auto at) {
      const Vector h = at(rows.gates);
      at.set_d_sum(rows, 0, (at(rows.d_output) + at(rows.d_hidden)) * (1 - h * h));
      at.set(rows.d_hidden, all(0));
    });
  }
};

// The gated recurrent unit (Cho et al. 2014), in PyTorch's form:
//
//     r = sigmoid(a_r + u_r)    the reset gate
//     z = sigmoid(a_z + u_z)    the update gate
//     n = tanh(a_n + r u_n)     the candidate state
//     h = (1 - z) n + z h
struct GruCell {
  enum Part : std::size_t { reset_gate, update_gate, candidate, kept_u_n };

  HWY_FLATTEN static void forward(CellRows rows, std::size_t size) {
    for_each_unit(size, [=](auto at) {
      const Vector u_n = at.set(rows.gates, kept_u_n, at(rows.gates, candidate));
      const Vector r = at.set(rows.gates, reset_gate, sigmoid(at.sum(rows, reset_gate)));
      const Vector z = at.set(rows.gates, update_gate, sigmoid(at.sum(rows, update_gate)));
      const Vector n = at.set(rows.gates, candidate, tanh(at(rows.a, candidate) + r * u_n));
      at.set(rows.hidden, n + z * (at(rows.hidden) - n));
    });
  }

  HWY_FLATTEN static void backward(CellGradientRows rows, std::size_t size) {
    for_each_unit(size, [=](auto at) {
      const Vector r = at(rows.gates, reset_gate);
      const Vector z = at(rows.gates, update_gate);
      const Vector n = at(rows.gates, candidate);
      const Vector d_h = at(rows.d_output) + at(rows.d_hidden);
      const Vector d_a_n = d_h * (1 - z) * (1 - n * n);
      at.set_d_sum(rows, reset_gate, d_a_n * at(rows.gates, kept_u_n) * r * (1 - r));
      at.set_d_sum(rows, update_gate, d_h * (at(rows.old_hidden) - n) * z * (1 - z));
      at.set(rows.d_a, candidate, at(rows.d_a, candidate) + d_a_n);
      at.set(rows.gates, candidate, d_a_n * r);
      at.set(rows.d_hidden, d_h * z);
    });
  }
};

// Long short-term memory (Hochreiter and Schmidhuber 1997), with the forget gate of Gers,
// Schmidhuber and Cummins (2000):
//
//     i = sigmoid(a_i + u_i)    the input gate
//     f = sigmoid(a_f + u_f)    the forget gate
//     g = tanh(a_g + u_g)       the cell gate, or candidate
//     o = sigmoid(a_o + u_o)    the output gate
//     c = f c + i g             the cell state
//     h = o tanh(c)
struct LstmCell {
  enum Part : std::size_t { input_gate, forget_gate, cell_gate, output_gate, old_cell, tanh_cell };

  // In three loops, so that no gate waits for another, and each loop's constants fit in registers.
  HWY_FLATTEN static void forward(CellRows rows, std::size_t size) {
    for_each_unit(size, [=](auto at) {
      at.set(rows.gates, input_gate, sigmoid(at.sum(rows, input_gate)));
      at.set(rows.gates, forget_gate, sigmoid(at.sum(rows, forget_gate)));
      at.set(rows.gates, output_gate, sigmoid(at.sum(rows, output_gate)));
    });
    for_each_unit(size, [=](auto at) {
      const Vector g = at.set(rows.gates, cell_gate, tanh(at.sum(rows, cell_gate)));
      const Vector c = at.set(rows.gates, old_cell, at(rows.cell));
      at.set(rows.cell, at(rows.gates, forget_gate) * c + at(rows.gates, input_gate) * g);
    });
    for_each_unit(size, [=](auto at) {
      const Vector tanh_c = at.set(rows.gates, tanh_cell, tanh(at(rows.cell)));
      at.set(rows.hidden, at(rows.gates, output_gate) * tanh_c);
    });
  }

  HWY_FLATTEN static void backward(CellGradientRows rows, std::size_t size) {
    for_each_unit(size, [=](auto at) {
      const Vector i = at(rows.gates, input_gate);
      const Vector f = at(rows.gates, forget_gate);
      const Vector g = at(rows.gates, cell_gate);
      const Vector o = at(rows.gates, output_gate);
      const Vector tanh_c = at(rows.gates, tanh_cell);
      const Vector d_h = at(rows.d_output) + at(rows.d_hidden);
      const Vector d_c = at(rows.d_cell) + d_h * o * (1 - tanh_c * tanh_c);
      at.set_d_sum(rows, input_gate, d_c * g * i * (1 - i));
      at.set_d_sum(rows, forget_gate, d_c * at(rows.gates, old_cell) * f * (1 - f));
      at.set_d_sum(rows, cell_gate, d_c * i * (1 - g * g));
      at.set_d_sum(rows, output_gate, d_h * tanh_c * o * (1 - o));
      at.set(rows.d_cell, d_c * f);
      at.set(rows.d_hidden, all(0));
    });
  }
};

// In the order of CellKind.
constexpr std::array cell_forwards{RnnCell::forward, GruCell::forward, LstmCell::forward};
constexpr std::array cell_backwards{RnnCell::backward, GruCell::backward, LstmCell::backward};

}  // namespace trellis::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trellis {

void cell_forward(CellKind kind, CellRows rows, std::size_t size) {
  TRELLIS_DISPATCH(cell_forwards[static_cast<std::size_t>(kind)](rows, size));
}

void cell_backward(CellKind kind, CellGradientRows rows, std::size_t size) {
  TRELLIS_DISPATCH(cell_backwards[static_cast<std::size_t>(kind)](rows, size));
}

}  // namespace trellis
#endif
