#pragma once

#include <trellis/base/names.hpp>
#include <trellis/neural/layers/linear.hpp>
#include <trellis/text/tokenizer.hpp>

#include <array>
#include <cstddef>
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

  /// Scratch memory for run(). If it `keeps` the steps, it has a row for each item, in the order of
  /// reading, and is what a backward pass needs.
  struct Trace {
    struct Side {
      Buffer before;  ///< The state that each step began with.
      /// The gates' values, then two notes: an LSTM's old memory and tanh of its new one, or what
      /// a GRU's reset gate multiplied.
      Buffer gates;
    };
    bool keeps = false;
    std::array<Side, 2> sides;
    Buffer states;  ///< A row for each sequence.
    Buffer memories;
  };

  RecurrentLayer(const std::string& name, Shape layer_shape, const MakeBlock& make);

  /// Call it after the weights change.
  void pack();

  /// Fills a row of `out` for each item, with the state of each direction in turn. Item i takes
  /// row sources[i] of `projections`, which `input` made; or row i, if `sources` is empty.
  void run(ConstMatrix projections, std::span<const std::uint32_t> sources,
           const Sequences& sequences, Matrix out, Trace& trace) const;

  Shape shape;
  Linear input;                       ///< To the sums of all directions, and their only bias.
  std::vector<Block> recurrent;       ///< For each direction: [sums, size].
  std::vector<PackedWeights> packed;  ///< The same, for run().
};

}  // namespace trellis
