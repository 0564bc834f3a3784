#include <trellis/encoders/transitions/transition_encoder.hpp>

namespace trellis {
namespace {

Block::Shape transition_shape(std::size_t labels) { return {labels + 2, labels}; }

class TransitionWorkspace final : public Encoder::Workspace {
 public:
  explicit TransitionWorkspace(const TransitionTable& table) : table_(&table) {}
  void encode(const Sentence& /*sentence*/, Lattice& lattice) override { table_->add_to(lattice); }

 private:
  const TransitionTable* table_;
};

class TransitionExplainer final : public Encoder::Explainer {
 public:
  explicit TransitionExplainer(const TransitionEncoder& encoder) : table_(&encoder.table()) {}

  void load(const Sentence& sentence, int /*labels*/) override {
    last_ = static_cast<int>(sentence.size()) - 1;
  }
  void append_scores(int token, int previous, int label,
                     std::vector<double>& scores) const override {
    scores.push_back(table_->weights.row(token == 0 ? table_->start_row() : previous)[label]);
    if (token == last_) scores.push_back(table_->weights.row(table_->stop_row())[label]);
  }
  void describe(int token, std::size_t term, ScorePart& part) override {
    using Kind = ScorePart::Kind;
    part.kind = term > 0 ? Kind::stop : token == 0 ? Kind::start : Kind::transition;
  }

 private:
  const TransitionTable* table_;
  int last_ = 0;
};

}  // namespace

TransitionTable::TransitionTable(int labels)
    : weights(std::string(TransitionEncoder::name), transition_shape(labels)) {}

TransitionTable TransitionTable::mask_of(const LabelSet& labels) {
  TransitionTable mask(labels.size());
  const auto set = [&](int row, int label, bool allowed) {
    mask.weights.row(row)[label] = allowed ? 0 : minus_infinity;
  };
  for (int label = 0; label < labels.size(); ++label) {
    set(mask.start_row(), label, labels.can_start(label));
    set(mask.stop_row(), label, labels.can_end(label));
    for (int previous = 0; previous < labels.size(); ++previous) {
      set(previous, label, labels.can_follow(previous, label));
    }
  }
  return mask;
}

void TransitionTable::add_to(Lattice& lattice) const {
  lattice.add_to_pairs(weights.row(0));
  simd::add_scaled(lattice.start(), weights.row(start_row()), 1, lattice.stride());
  simd::add_scaled(lattice.stop(), weights.row(stop_row()), 1, lattice.stride());
}

std::shared_ptr<const Encoder> TransitionEncoder::load(ArchiveReader& archive,
                                                       const Settings& /*settings*/, int labels) {
  Block block = archive.get_block(std::string(name), transition_shape(labels), true);
  if (block.is_quantized()) throw Error("its transitions are not floats");
  return std::make_shared<TransitionEncoder>(TransitionTable(std::move(block)));
}

std::unique_ptr<Encoder::Workspace> TransitionEncoder::make_workspace() const {
  return std::make_unique<TransitionWorkspace>(table_);
}

bool TransitionEncoder::may_forbid() const { return table_.weights.has_minus_infinity(); }

std::unique_ptr<Encoder::Explainer> TransitionEncoder::make_explainer() const {
  return std::make_unique<TransitionExplainer>(*this);
}

void TransitionEncoder::inspect(std::size_t /*top_count*/, Inspection& result) const {
  const Block& weights = table_.weights;
  for (std::size_t row = 0; row < weights.shape.rows; ++row) {
    result.transitions.emplace_back(weights.row(row), weights.row(row) + weights.shape.columns);
  }
}

Settings TransitionEncoder::save(ArchiveWriter& archive) const {
  archive.put_block(table_.weights);
  return {};
}

}  // namespace trellis
