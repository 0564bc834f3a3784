#include <trellis/encoders/encoder.hpp>

namespace trellis {
namespace {

class TokenExplainer final : public Encoder::Explainer {
 public:
  explicit TokenExplainer(const Encoder& encoder) : workspace_(encoder.make_workspace()) {}

  void load(const Sentence& sentence, int labels) override {
    lattice_.reset(static_cast<int>(sentence.size()), labels);
    workspace_->encode(sentence, lattice_);
  }
  void append_scores(int token, int /*previous*/, int label,
                     std::vector<double>& scores) const override {
    scores.push_back(lattice_.node(token)[label]);
  }
  void describe(int /*token*/, std::size_t /*term*/, ScorePart& part) override {
    part.kind = ScorePart::Kind::token;
  }

 private:
  std::unique_ptr<Encoder::Workspace> workspace_;
  Lattice lattice_;
};

}  // namespace

std::unique_ptr<Encoder::Explainer> Encoder::make_explainer() const {
  return std::make_unique<TokenExplainer>(*this);
}

}  // namespace trellis
