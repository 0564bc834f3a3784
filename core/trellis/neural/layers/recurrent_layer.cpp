// A layer runs a cell (recurrent_cells.hpp) along each sequence. The projection a = W x + b needs
// no earlier step, so the caller makes it for all items in one product, or finds it in a cache.
// Only u = U h is left for the loop, as one product a step for all the sequences that reach that
// step.
#include <trellis/neural/layers/recurrent_layer.hpp>

#include <trellis/neural/layers/recurrent_cells.hpp>

#include <algorithm>
#include <utility>

namespace trellis {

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

void RecurrentLayer::forward(ConstMatrix projections, std::span<const std::uint32_t> sources,
                             const Sequences& sequences, Matrix out, Trace& trace) const {
  const std::size_t size = shape.size;
  const std::size_t rows = trace.keeps ? sequences.items() : sequences.size();
  const float* no_bias = trace.no_bias.zeros(1, shape.sums()).data;
  for (std::size_t side = 0; side < shape.directions(); ++side) {
    const Matrix hidden = trace.hidden.zeros(sequences.size(), size);
    const Matrix cell = trace.cell.zeros(sequences.size(), size);
    const Matrix old_hidden = trace.old_hidden[side].resize(rows, size);
    const Matrix gates = trace.gates[side].resize(rows, shape.sums() + 2 * size);
    for (std::size_t step = 0, first = 0; step < sequences.longest(); ++step) {
      const std::size_t count = sequences.reaching(step);
      const Matrix u = gates.some_rows(first, count).some_columns(0, shape.sums());
      const auto item_of = [&](std::size_t k) {
        return sequences.item(k, step, shape.is_reversed(side));
      };
      const auto a_of = [&](std::size_t k) {
        return projections.row(sources.empty() ? item_of(k) : sources[item_of(k)]) +
               side * u.columns;
      };
      if (step > 0) {
        packed[side].apply(u, hidden.some_rows(0, count), no_bias);
      } else {
        for (std::size_t k = 0; k < count; ++k) std::fill_n(u.row(k), u.columns, 0.0F);
      }
      if (trace.keeps) std::copy_n(hidden.data, count * size, old_hidden.row(first));
      for (std::size_t k = 0; k < count; ++k) {
        if (k + 1 < count) prefetch_all(std::as_bytes(std::span(a_of(k + 1), u.columns)));
        cell_forward(shape.cell, {a_of(k), gates.row(first + k), hidden.row(k), cell.row(k)}, size);
        std::copy_n(hidden.row(k), size, out.row(item_of(k)) + side * size);
      }
      if (trace.keeps) first += count;
    }
  }
}

// Back-propagation through time (Werbos 1990) walks the same steps from last to first. Each step
// finds d_u, and hands d_u U back to the hidden state before it. The gradient of U is the sum over
// the steps of d_u' h, so it is left out of the loop and made in one product.
void RecurrentLayer::backward(Matrix d_projections, std::span<const std::uint32_t> sources,
                              const Sequences& sequences, ConstMatrix d_out, Trace& trace,
                              RecurrentLayer& gradient) const {
  for (std::size_t side = 0; side < shape.directions(); ++side) {
    const Matrix d_hidden = trace.hidden.zeros(sequences.size(), shape.size);
    const Matrix d_cell = trace.cell.zeros(sequences.size(), shape.size);
    const Matrix old_hidden = trace.old_hidden[side];
    const Matrix d_u = trace.gates[side].some_columns(0, shape.sums());
    trace.recurrent.pack(matrix_of(recurrent[side]));
    for (std::size_t step = sequences.longest(), first = sequences.items(); step-- > 0;) {
      const std::size_t count = sequences.reaching(step);
      first -= count;
      for (std::size_t k = 0; k < count; ++k) {
        const std::size_t item = sequences.item(k, step, shape.is_reversed(side));
        float* d_a = d_projections.row(sources.empty() ? item : sources[item]) + side * d_u.columns;
        cell_backward(shape.cell,
                      {d_out.row(item) + side * shape.size, old_hidden.row(first + k),
                       d_u.row(first + k), d_a, d_hidden.row(k), d_cell.row(k)},
                      shape.size);
      }
      if (step == 0) break;
      multiply(d_hidden.some_rows(0, count), d_u.some_rows(first, count), trace.recurrent,
               Into::add);
    }
    multiply_transpose_by(matrix_of(gradient.recurrent[side]), d_u, old_hidden, Into::replace);
  }
}

}  // namespace trellis
