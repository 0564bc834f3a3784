#pragma once

#include <trellis/base/block.hpp>
#include <trellis/encoders/encoder.hpp>
#include <trellis/labels/labels.hpp>

#include <utility>

namespace trellis {

/// Scores that depend on the labels alone: a row for each previous label, then `start` and `stop`.
/// A scheme's mask is such a table too.
struct TransitionTable {
  Block weights;

  /// Zeros.
  explicit TransitionTable(int labels);
  explicit TransitionTable(Block block) : weights(std::move(block)) {}
  /// Minus infinity for what the scheme forbids, and 0 for the rest.
  static TransitionTable mask_of(const LabelSet& labels);

  int start_row() const { return static_cast<int>(weights.shape.columns); }
  int stop_row() const { return start_row() + 1; }

  void add_to(Lattice& lattice) const;
};

class TransitionEncoder final : public Encoder {
 public:
  static constexpr std::string_view name = "transitions";

  explicit TransitionEncoder(TransitionTable table) : table_(std::move(table)) {}
  static std::shared_ptr<const Encoder> load(ArchiveReader& archive, const Settings& settings,
                                             int labels);

  const TransitionTable& table() const { return table_; }

  std::string_view kind() const override { return name; }
  std::unique_ptr<Workspace> make_workspace() const override;
  bool may_forbid() const override;
  std::unique_ptr<Explainer> make_explainer() const override;
  void inspect(std::size_t top_count, Inspection& result) const override;
  Settings save(ArchiveWriter& archive) const override;
  std::shared_ptr<const Encoder> compressed(const Pruning& /*pruning*/) const override {
    return nullptr;
  }

 private:
  TransitionTable table_;
};

}  // namespace trellis
