#pragma once

#include <trellis/base/names.hpp>
#include <trellis/neural/layers/linear.hpp>
#include <trellis/text/tokenizer.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace trellis {

enum class CellKind : std::uint8_t { rnn, gru, lstm };
inline constexpr Names<CellKind, 3> cell_kind_names{"cell", {"rnn", "gru", "lstm"}};

enum class Direction : std::uint8_t { both, forward, backward };
inline constexpr Names<Direction, 3> direction_names{"direction", {"both", "forward", "backward"}};

/// Sequences whose items are numbered end to end, to be read side by side. The longest come first,
/// so those that reach any step are the first few.
class Sequences {
 public:
  /// `ends` has, for each sequence, the number past its last item.
  void assign(std::span<const std::uint32_t> ends);

  std::size_t size() const { return ranges_.size(); }
  std::size_t items() const { return items_; }
  std::size_t longest() const { return ranges_.empty() ? 0 : ranges_[0].end - ranges_[0].begin; }
  /// How many have an item at `step`.
  std::size_t reaching(std::size_t step) const;
  std::size_t item(std::size_t sequence, std::size_t step, bool from_end) const {
    return from_end ? ranges_[sequence].end - 1 - step : ranges_[sequence].begin + step;
  }

 private:
  std::vector<Range> ranges_;
  std::size_t items_ = 0;
};

/// One layer of cells, which reads sequences in one direction or in both.
struct RecurrentLayer {
  struct Shape {
    CellKind cell = CellKind::lstm;
    Direction direction = Direction::both;
    std::size_t inputs = 0;
    std::size_t size = 0;  ///< Of a state: a multiple of simd::lanes.

    std::size_t directions() const { return direction == Direction::both ? 2 : 1; }
    bool is_reversed(std::size_t side) const {
      return side == 1 || direction == Direction::backward;
    }
    /// The sums that feed one direction's gates.
    std::size_t sums() const {
      return size * (cell == CellKind::lstm ? 4 : cell == CellKind::gru ? 3 : 1);
    }
    std::size_t outputs() const { return directions() * size; }
  };

  /// Scratch memory for forward(). If it `keeps` the steps, it has a row for each item, in the
  /// order of reading, and is what a backward pass needs.
  struct Trace {
    bool keeps = false;
    std::array<Buffer, 2> old_hidden;  ///< For each direction: the state that each step began with.
    std::array<Buffer, 2> gates;       ///< For each direction: the parts that the cell names.
    Buffer hidden,
        cell;  ///< A row for each sequence: its states, or on the way back their gradients.
    Buffer no_bias;
    PackedMatrix recurrent;  ///< U, laid out for the way back.
  };

  RecurrentLayer(const std::string& name, Shape layer_shape, const MakeBlock& make);

  /// Call it after the weights change.
  void pack();

  /// Fills a row of `out` for each item, with the state of each direction in turn. Item i takes
  /// row sources[i] of `projections`, which `input` made; or row i, if `sources` is empty.
  void forward(ConstMatrix projections, std::span<const std::uint32_t> sources,
               const Sequences& sequences, Matrix out, Trace& trace) const;
  /// Given the gradient of `out`, adds to that of the projections, and replaces that of the
  /// `recurrent` weights in `gradient`. It uses up the trace.
  void backward(Matrix d_projections, std::span<const std::uint32_t> sources,
                const Sequences& sequences, ConstMatrix d_out, Trace& trace,
                RecurrentLayer& gradient) const;

  Shape shape;
  Linear input;                       ///< W and b, for all directions. There is no other bias.
  std::vector<Block> recurrent;       ///< U, for each direction: [sums, size].
  std::vector<PackedWeights> packed;  ///< The same, for forward().
};

}  // namespace trellis
