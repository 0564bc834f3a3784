// A cell makes a new state h from the old one and an input x. With a = W x + b and u = U h, each
// cut into one part for each gate, and s the logistic function:
//
//     RNN   (Elman 1990)        h = tanh(a + u)
//     GRU   (Cho et al. 2014)   r = s(a0 + u0)   z = s(a1 + u1)   n = tanh(a2 + r u2)
//                               h = (1 - z) n + z h
//     LSTM  (Hochreiter and     i = s(a0 + u0)   f = s(a1 + u1)   g = tanh(a2 + u2)
//            Schmidhuber 1997)  o = s(a3 + u3)   c = f c + i g    h = o tanh(c)
//
// The order of the gates is PyTorch's. The projection a needs no earlier step, so the caller makes
// it for all items in one product, or finds it in a cache. Only u is left for the loop, as one
// product a step for all the sequences that reach it.
//
// In int8 the state is rounded at each step, which can turn a difference in its last bit into
// another label. So this file uses only arithmetic that is the same on every processor, and is
// compiled without fused multiply-adds.
#include <trellis/neural/layers/recurrent_layer.hpp>

#include <trellis/neural/kernels/lanes.hpp>

#include <algorithm>
#include <utility>

namespace trellis {
namespace {

// The rows of one sequence at one step. `gates` comes in as u.
struct CellRows {
  const float* projection;
  float* gates;
  float* state;
  float* memory;
};

// tanh, to 0.00001, by nine terms of Lambert's continued fraction.
template <int Size>
Eigen::Array<float, Size, 1> squash(const Eigen::Array<float, Size, 1>& sums) {
  constexpr float saturated = 6.29F;
  const Eigen::Array<float, Size, 1> x = sums.max(-saturated).min(saturated);
  const Eigen::Array<float, Size, 1> y = x.square();
  return x * ((((y + 990.0F) * y + 135135.0F) * y + 4729725.0F) * y + 34459425.0F) /
         ((((45.0F * y + 13860.0F) * y + 945945.0F) * y + 16216200.0F) * y + 34459425.0F);
}

Units gate_of(const Units& sums) { return 0.5F * squash<simd::lanes>(0.5F * sums) + 0.5F; }

// In wide tiles where it can, since WASM makes the formula's constants afresh for every tile.
[[gnu::flatten]] void squash_all(float* out, const float* in, std::size_t count) {
  using Wide = Eigen::Array<float, 32, 1>;
  UnitLines at;
  for (; at.first + Wide::SizeAtCompileTime <= count; at.first += Wide::SizeAtCompileTime) {
    Wide::Map(out + at.first) = squash(Wide(Wide::Map(in + at.first)));
  }
  for (; at.first < count; at.first += simd::lanes) at(out) = squash(Units(at(in)));
}

[[gnu::flatten]] void step_rnn(CellRows rows, std::size_t size) {
  for (UnitLines at{0, size}; at.first < size; at.first += simd::lanes) {
    at(rows.state) = at(rows.gates) = squash(Units(at(rows.projection) + at(rows.gates)));
  }
}

[[gnu::flatten]] void step_gru(CellRows rows, std::size_t size) {
  for (UnitLines at{0, size}; at.first < size; at.first += simd::lanes) {
    const Units recalled = at(rows.gates, 3) = at(rows.gates, 2);
    const Units reset = at(rows.gates, 0) = gate_of(at(rows.projection, 0) + at(rows.gates, 0));
    const Units keep = at(rows.gates, 1) = gate_of(at(rows.projection, 1) + at(rows.gates, 1));
    const Units fresh = at(rows.gates, 2) =
        squash(Units(at(rows.projection, 2) + reset * recalled));
    at(rows.state) = fresh + keep * (at(rows.state) - fresh);
  }
}

// In sweeps, so that one long tanh serves all four gates: s(x) = (tanh(x / 2) + 1) / 2.
[[gnu::flatten]] void step_lstm(CellRows rows, std::size_t size) {
  for (std::size_t gate = 0; gate < 4; ++gate) {
    const float scale = gate == 2 ? 1 : 0.5F;
    for (UnitLines at{0, size}; at.first < size; at.first += simd::lanes) {
      at(rows.gates, gate) = scale * (at(rows.projection, gate) + at(rows.gates, gate));
    }
  }
  squash_all(rows.gates, rows.gates, 4 * size);
  for (UnitLines at{0, size}; at.first < size; at.first += simd::lanes) {
    for (const std::size_t gate : {0, 1, 3}) {
      at(rows.gates, gate) = 0.5F * at(rows.gates, gate) + 0.5F;
    }
    const Units old = at(rows.gates, 4) = at(rows.memory);
    at(rows.memory) = at(rows.gates, 1) * old + at(rows.gates, 0) * at(rows.gates, 2);
  }
  squash_all(rows.gates + 5 * size, rows.memory, size);
  for (UnitLines at{0, size}; at.first < size; at.first += simd::lanes) {
    at(rows.state) = at(rows.gates, 3) * at(rows.gates, 5);
  }
}

constexpr std::array cell_steps{step_rnn, step_gru, step_lstm};

}  // namespace

void Sequences::assign(std::span<const std::uint32_t> ends) {
  ranges_.clear();
  items_ = 0;
  for (const std::size_t end : ends) ranges_.push_back({std::exchange(items_, end), end});
  const auto rank = [](Range range) {
    return (std::uint64_t{UINT32_MAX - (range.end - range.begin)} << 32) + range.begin;
  };
  // A heap sort, for its small code.
  std::ranges::make_heap(ranges_, {}, rank);
  std::ranges::sort_heap(ranges_, {}, rank);
}

std::size_t Sequences::reaching(std::size_t step) const {
  const auto reaches = [step](Range range) { return range.end - range.begin > step; };
  return std::ranges::partition_point(ranges_, reaches) - ranges_.begin();
}

RecurrentLayer::RecurrentLayer(const std::string& name, Shape layer_shape, const MakeBlock& make)
    : shape(layer_shape),
      input{make(name + ".input.weights", {shape.directions() * shape.sums(), shape.inputs}),
            make(name + ".input.bias", {1, shape.directions() * shape.sums()})},
      packed(shape.directions()) {
  for (std::size_t side = 0; side < shape.directions(); ++side) {
    recurrent.push_back(make(name + (shape.is_reversed(side) ? ".backward" : ".forward"),
                             {shape.sums(), shape.size}));
  }
}

void RecurrentLayer::pack() {
  input.pack();
  for (std::size_t side = 0; side < packed.size(); ++side) {
    packed[side].pack(recurrent[side]);
  }
}

void RecurrentLayer::run(ConstMatrix projections, std::span<const std::uint32_t> sources,
                         const Sequences& sequences, Matrix out, Trace& trace) const {
  const std::size_t size = shape.size;
  const auto step_cell = cell_steps[static_cast<std::size_t>(shape.cell)];
  const std::size_t rows = trace.keeps ? sequences.items() : sequences.size();
  for (std::size_t side = 0; side < shape.directions(); ++side) {
    const Matrix states = trace.states.zeros(sequences.size(), size);
    const Matrix memories = trace.memories.zeros(sequences.size(), size);
    const Matrix before = trace.sides[side].before.resize(rows, size);
    const Matrix gates = trace.sides[side].gates.resize(rows, shape.sums() + 2 * size);
    for (std::size_t step = 0, first = 0; step < sequences.longest(); ++step) {
      const std::size_t count = sequences.reaching(step);
      const Matrix sums = gates.some_rows(first, count).some_columns(0, shape.sums());
      for (std::size_t k = 0; k < count; ++k) std::fill_n(sums.row(k), sums.columns, 0.0F);
      if (step > 0) packed[side].add_product(sums, states.some_rows(0, count));
      if (trace.keeps) std::copy_n(states.data, count * size, before.row(first));
      for (std::size_t k = 0; k < count; ++k) {
        const std::size_t item = sequences.item(k, step, shape.is_reversed(side));
        const float* projection = projections.row(sources.empty() ? item : sources[item]);
        step_cell({projection + side * shape.sums(), gates.row(first + k), states.row(k),
                   memories.row(k)},
                  size);
        std::copy_n(states.row(k), size, out.row(item) + side * size);
      }
      if (trace.keeps) first += count;
    }
  }
}

}  // namespace trellis
