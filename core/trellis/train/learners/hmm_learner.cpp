// An HMM is a lattice whose transition weights and word weights are log probabilities. The gradient
// of a path's score with respect to those weights is the path's counts, and that of log Z is the
// expected counts. So the same network that trains a CRF does the counting here, and the E step of
// Baum-Welch (Baum et al. 1970). The M step normalises the counts, and cannot lower the likelihood.
#include <trellis/train/learners/hmm_learner.hpp>

#include <trellis/encoders/hmm/hmm_start.hpp>
#include <trellis/encoders/sparse/trainable_features.hpp>
#include <trellis/encoders/transitions/trainable_transitions.hpp>
#include <trellis/lattice/marginals.hpp>
#include <trellis/text/quotes.hpp>

#include <algorithm>
#include <limits>
#include <utility>

namespace trellis {
namespace {

class GoldCounter final : public Objective {
 public:
  double evaluate(Lattice& /*scores*/, const Gold& gold, Occasion /*occasion*/,
                  Lattice& counts) override {
    counts.add_to_path(gold.labels, gold.weight);
    return 0;
  }
};

class ExpectedCounter final : public Objective {
 public:
  double evaluate(Lattice& scores, const Gold& gold, Occasion /*occasion*/,
                  Lattice& counts) override {
    marginals_.compute(scores);
    marginals_.add_expectations(scores, gold.weight, counts);
    return -gold.weight * marginals_.log_partition();
  }

 private:
  Marginals marginals_;
};

// For each word type, which has a row in the order that it was met, the token that it was met as.
StringList first_spellings(const Corpus& corpus, const FeatureCorpus& types) {
  StringList spellings;
  for (std::size_t index = 0; index < corpus.sentences.size(); ++index) {
    const std::vector<std::uint32_t>& rows = types.sentences[index].ids;
    QuoteReader quotes;
    for (std::size_t token = 0; token < rows.size(); ++token) {
      const std::string_view word =
          quotes.read(corpus.sentences[index].words()[token], token + 1 == rows.size());
      if (rows[token] == spellings.size()) spellings.push_back(word);
    }
  }
  return spellings;
}

class HmmLearner final : public Learner {
 public:
  HmmLearner(const Corpus& corpus, const Dataset& dataset, const TrainOptions& options,
             const Plan& plan)
      : is_supervised_(!uses_baum_welch(options)),
        smoothing_(options.smoothing),
        network_(corpus, dataset, assemble(corpus, dataset.labels.size(), options, plan)),
        sum_(network_.parameters()),
        counts_{transitions(), emissions()} {
    if (is_supervised_) return;
    HmmCounts tables = counts_;
    start_baum_welch(options, dataset.labels, words_, tables);
    take_up(std::move(tables));
  }

  std::optional<PassEnd> advance(int /*pass*/) override {
    loss_ += network_.run_in_order(position_, sum_);
    if (position_ < network_.sentence_count()) return std::nullopt;

    std::ranges::copy(sum_.part(sum_.values(), 0), counts_.transitions.values.begin());
    std::ranges::copy(sum_.part(sum_.values(), 1), counts_.emissions.values.begin());
    sum_.clear(network_.pool());
    position_ = 0;
    HmmCounts tables = counts_;
    normalize_counts(tables);
    take_up(std::move(tables));
    if (is_supervised_) return PassEnd{.loss = loss_of_counts(), .has_converged = true};

    constexpr double tolerance = 1e-7;
    const double gain = std::exchange(last_loss_, loss_) - loss_;
    return PassEnd{.loss = std::exchange(loss_, 0), .has_converged = gain < tolerance * last_loss_};
  }

  double fraction() const override {
    return static_cast<double>(position_) / static_cast<double>(network_.sentence_count());
  }

  std::vector<std::shared_ptr<const Encoder>> freeze() override {
    return estimate_hmm(counts_, words_, smoothing_);
  }

 private:
  Network::Parts assemble(const Corpus& corpus, int labels, const TrainOptions& options,
                          const Plan& plan) {
    auto words = std::make_unique<TrainableFeatures>(
        corpus, std::make_shared<FeatureSet>(Template::parse(std::string(hmm_word_template), "")),
        labels, TrainableFeatures::Options{});
    words_ = first_spellings(corpus, words->nodes());
    if (words_.bytes() == 0) {
      throw Error(
          corpus.locate(0, 0),
          "an HMM emits words, and this corpus has only attributes; choose another --model");
    }

    Network::Parts parts{.constraints = options.constraints, .threads = plan.threads};
    parts.make_objective = [this]() -> std::unique_ptr<Objective> {
      if (is_supervised_) return std::make_unique<GoldCounter>();
      return std::make_unique<ExpectedCounter>();
    };
    parts.encoders.push_back(std::make_unique<TrainableTransitions>(labels, true));
    parts.encoders.push_back(std::move(words));
    return parts;
  }

  Block& transitions() { return *network_.parameters()[0].weights; }
  Block& emissions() { return *network_.parameters()[1].weights; }

  void take_up(HmmCounts tables) {
    transitions().values = std::move(tables.transitions.values);
    emissions().values = std::move(tables.emissions.values);
  }

  double loss_of_counts() {
    double loss = 0;
    for (const auto& [counts, logs] : {std::pair(&counts_.transitions, &transitions()),
                                       std::pair(&counts_.emissions, &emissions())}) {
      for (std::size_t index = 0; index < counts->values.size(); ++index) {
        if (counts->values[index] > 0) loss -= double{counts->values[index]} * logs->values[index];
      }
    }
    return loss;
  }

  bool is_supervised_;
  bool smoothing_;
  StringList words_;
  Network network_;
  GradientSum sum_;
  HmmCounts counts_;  // From the last whole pass.
  std::size_t position_ = 0;
  double loss_ = 0;
  double last_loss_ = std::numeric_limits<double>::infinity();
};

}  // namespace

std::unique_ptr<Learner> hmm_learner(const Corpus& corpus, const Dataset& dataset,
                                     const TrainOptions& options, const Plan& plan) {
  return std::make_unique<HmmLearner>(corpus, dataset, options, plan);
}

}  // namespace trellis
