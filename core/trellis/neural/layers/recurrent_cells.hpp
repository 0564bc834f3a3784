#pragma once

// One step of each kind of recurrent cell, forward and backward. It includes Eigen, so it is for
// the library's own sources only.
//
// A cell makes a new hidden state h from the old one and an input x. Its caller has already found
//
//     a = W x + b    the projection of the input
//     u = U h        the product of the old hidden state
//
// Both have a part for each gate, in PyTorch's order. In the code, d_x is the gradient of the loss
// with respect to x. The backward passes use sigmoid' = s (1 - s) and tanh' = 1 - t^2, where s and
// t are the values that the forward pass kept.
#include <trellis/base/eigen.hpp>
#include <trellis/neural/layers/recurrent_layer.hpp>

namespace trellis {

/// A few neighbouring units of a layer, worked on at once.
using Units = Eigen::Array<float, simd::lanes, 1>;

/// Picks those units out of a row that has several parts, such as one for each gate.
struct UnitCursor {
  std::size_t size = 0;  ///< Of a part.
  std::size_t first = 0;

  auto operator()(auto* row, std::size_t part = 0) const {
    return Units::Map(row + part * size + first);
  }
};

/// The rows of one sequence at one step.
struct CellRows {
  const float* a;
  float* gates;   ///< Comes in as u. Leaves as all that the backward pass needs.
  float* hidden;  ///< Comes in as the old state, and leaves as the new one.
  float* cell;    ///< Likewise, an LSTM's cell state.
};

/// The same on the way back.
struct CellGradientRows {
  const float* d_output;  ///< What the layer above makes of the new hidden state.
  const float* old_hidden;
  float* gates;     ///< Comes in as the forward pass left it, and leaves as d_u.
  float* d_a;       ///< It is added to, since all tokens of one word share a projection.
  float* d_hidden;  ///< Comes in from the later steps. Leaves as what goes back other than by u.
  float* d_cell;    ///< Likewise.

  /// For a gate whose argument is a + u, so that both have its gradient.
  void set_d_sum(UnitCursor at, std::size_t gate, const Units& d_sum) const {
    at(d_a, gate) += at(gates, gate) = d_sum;
  }
};

/// tanh, to 0.00001, by nine terms of Lambert's continued fraction.
template <typename Array>
Array portable_tanh(const Array& values) {
  constexpr float saturated = 6.29F;
  const Array x = values.max(-saturated).min(saturated);
  const Array y = x.square();
  return x * ((((y + 990.0F) * y + 135135.0F) * y + 4729725.0F) * y + 34459425.0F) /
         ((((45.0F * y + 13860.0F) * y + 945945.0F) * y + 16216200.0F) * y + 34459425.0F);
}

/// The same for a row. It takes wide tiles, since WASM makes the constants afresh for every tile.
[[gnu::flatten]] inline void tanh_of_row(float* out, const float* in, std::size_t count) {
  using Wide = Eigen::Array<float, 32, 1>;
  UnitCursor at;
  for (; at.first + Wide::SizeAtCompileTime <= count; at.first += Wide::SizeAtCompileTime) {
    Wide::Map(out + at.first) = portable_tanh<Wide>(Wide::Map(in + at.first));
  }
  for (; at.first < count; at.first += simd::lanes) at(out) = portable_tanh<Units>(at(in));
}

inline Units sigmoid(const Units& x) { return 0.5F * portable_tanh<Units>(0.5F * x) + 0.5F; }

/// The simple recurrent network (Elman 1990):  h = tanh(a + u)
struct RnnCell {
  [[gnu::flatten]] static void forward(CellRows rows, std::size_t size) {
    for (UnitCursor at{size}; at.first < size; at.first += simd::lanes) {
      at(rows.hidden) = at(rows.gates) = portable_tanh<Units>(at(rows.a) + at(rows.gates));
    }
  }

  [[gnu::flatten]] static void backward(CellGradientRows rows, std::size_t size) {
    for (UnitCursor at{size}; at.first < size; at.first += simd::lanes) {
      const Units h = at(rows.gates);
      rows.set_d_sum(at, 0, (at(rows.d_output) + at(rows.d_hidden)) * (1 - h.square()));
      at(rows.d_hidden).setZero();
    }
  }
};

/// The gated recurrent unit (Cho et al. 2014), in PyTorch's form:
///
///     r = sigmoid(a_r + u_r)    the reset gate
///     z = sigmoid(a_z + u_z)    the update gate
///     n = tanh(a_n + r u_n)     the candidate state
///     h = (1 - z) n + z h
struct GruCell {
  enum Part : std::size_t { reset_gate, update_gate, candidate, kept_u_n };

  [[gnu::flatten]] static void forward(CellRows rows, std::size_t size) {
    for (UnitCursor at{size}; at.first < size; at.first += simd::lanes) {
      const auto gate = [&](Part part) { return at(rows.gates, part); };
      const Units u_n = gate(kept_u_n) = gate(candidate);
      const Units r = gate(reset_gate) = sigmoid(at(rows.a, reset_gate) + gate(reset_gate));
      const Units z = gate(update_gate) = sigmoid(at(rows.a, update_gate) + gate(update_gate));
      const Units n = gate(candidate) = portable_tanh<Units>(at(rows.a, candidate) + r * u_n);
      at(rows.hidden) = n + z * (at(rows.hidden) - n);
    }
  }

  [[gnu::flatten]] static void backward(CellGradientRows rows, std::size_t size) {
    for (UnitCursor at{size}; at.first < size; at.first += simd::lanes) {
      const Units r = at(rows.gates, reset_gate);
      const Units z = at(rows.gates, update_gate);
      const Units n = at(rows.gates, candidate);
      const Units d_h = at(rows.d_output) + at(rows.d_hidden);
      const Units d_a_n = d_h * (1 - z) * (1 - n.square());
      rows.set_d_sum(at, reset_gate, d_a_n * at(rows.gates, kept_u_n) * r * (1 - r));
      rows.set_d_sum(at, update_gate, d_h * (at(rows.old_hidden) - n) * z * (1 - z));
      at(rows.d_a, candidate) += d_a_n;
      at(rows.gates, candidate) = d_a_n * r;
      at(rows.d_hidden) = d_h * z;
    }
  }
};

/// Long short-term memory (Hochreiter and Schmidhuber 1997), with the forget gate of Gers,
/// Schmidhuber and Cummins (2000):
///
///     i = sigmoid(a_i + u_i)    the input gate
///     f = sigmoid(a_f + u_f)    the forget gate
///     g = tanh(a_g + u_g)       the cell gate, or candidate
///     o = sigmoid(a_o + u_o)    the output gate
///     c = f c + i g             the cell state
///     h = o tanh(c)
struct LstmCell {
  enum Part : std::size_t { input_gate, forget_gate, cell_gate, output_gate, old_cell, tanh_cell };

  /// One long tanh serves all four gates, since sigmoid(x) = tanh(x / 2) / 2 + 1 / 2.
  [[gnu::flatten]] static void forward(CellRows rows, std::size_t size) {
    for (const Part gate : {input_gate, forget_gate, cell_gate, output_gate}) {
      const float scale = gate == cell_gate ? 1 : 0.5F;
      for (UnitCursor at{size}; at.first < size; at.first += simd::lanes) {
        at(rows.gates, gate) = scale * (at(rows.a, gate) + at(rows.gates, gate));
      }
    }
    tanh_of_row(rows.gates, rows.gates, 4 * size);
    for (UnitCursor at{size}; at.first < size; at.first += simd::lanes) {
      const auto gate = [&](Part part) { return at(rows.gates, part); };
      for (const Part part : {input_gate, forget_gate, output_gate}) {
        gate(part) = 0.5F * gate(part) + 0.5F;
      }
      const Units old = gate(old_cell) = at(rows.cell);
      at(rows.cell) = gate(forget_gate) * old + gate(input_gate) * gate(cell_gate);
    }
    tanh_of_row(rows.gates + tanh_cell * size, rows.cell, size);
    for (UnitCursor at{size}; at.first < size; at.first += simd::lanes) {
      at(rows.hidden) = at(rows.gates, output_gate) * at(rows.gates, tanh_cell);
    }
  }

  [[gnu::flatten]] static void backward(CellGradientRows rows, std::size_t size) {
    for (UnitCursor at{size}; at.first < size; at.first += simd::lanes) {
      const Units i = at(rows.gates, input_gate);
      const Units f = at(rows.gates, forget_gate);
      const Units g = at(rows.gates, cell_gate);
      const Units o = at(rows.gates, output_gate);
      const Units tanh_c = at(rows.gates, tanh_cell);
      const Units d_h = at(rows.d_output) + at(rows.d_hidden);
      const Units d_c = at(rows.d_cell) + d_h * o * (1 - tanh_c.square());
      rows.set_d_sum(at, input_gate, d_c * g * i * (1 - i));
      rows.set_d_sum(at, forget_gate, d_c * at(rows.gates, old_cell) * f * (1 - f));
      rows.set_d_sum(at, cell_gate, d_c * i * (1 - g.square()));
      rows.set_d_sum(at, output_gate, d_h * tanh_c * o * (1 - o));
      at(rows.d_cell) = d_c * f;
      at(rows.d_hidden).setZero();
    }
  }
};

/// The forward() of each CellKind. recurrent_cells.cpp says why they are compiled apart.
extern const std::array<void (*)(CellRows, std::size_t), 3> cell_forwards;

}  // namespace trellis
