#include <trellis/encoders/hmm/trainable_hmm.hpp>

#include <trellis/text/quotes.hpp>

#include <algorithm>
#include <utility>

namespace trellis {
namespace {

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

double log_likelihood_of(const Block& counts, const Block& log_probabilities) {
  double sum = 0;
  for (std::size_t index = 0; index < counts.values.size(); ++index) {
    const double count = counts.values[index];
    if (count > 0) sum += count * log_probabilities.values[index];
  }
  return sum;
}

}  // namespace

TrainableHmm::TrainableHmm(const Corpus& corpus, int labels, bool smoothing)
    : transitions_(labels, true),
      emissions_(corpus,
                 std::make_shared<FeatureSet>(Template::parse(std::string(hmm_word_template), "")),
                 labels, {}),
      words_(first_spellings(corpus, emissions_.nodes())),
      counts_{*transitions_.parameters()[0].weights, emissions_.nodes().table.weights},
      smoothing_(smoothing) {}

void TrainableHmm::set_log_probabilities(HmmCounts tables) {
  parameters()[0].weights->values = std::move(tables.transitions.values);
  parameters()[1].weights->values = std::move(tables.emissions.values);
}

void TrainableHmm::add_scores(Batch batch, std::size_t item, Lattice& lattice) {
  transitions_.add_scores(batch, item, lattice);
  emissions_.add_scores(batch, item, lattice);
}

void TrainableHmm::backward(Batch batch, GradientSink& sink, std::size_t first, ThreadPool& pool) {
  transitions_.backward(batch, sink, first, pool);
  emissions_.backward(batch, sink, first + 1, pool);
}

double TrainableHmm::maximize(GradientSum& counts, std::size_t first) {
  std::ranges::copy(counts.part(counts.values(), first), counts_.transitions.values.begin());
  std::ranges::copy(counts.part(counts.values(), first + 1), counts_.emissions.values.begin());
  HmmCounts tables = prior_ ? prior_->log_probabilities(counts_) : counts_;
  if (!prior_) normalize_counts(tables);
  const double fit = log_likelihood_of(counts_.transitions, tables.transitions) +
                     log_likelihood_of(counts_.emissions, tables.emissions);
  set_log_probabilities(std::move(tables));
  return fit;
}

void TrainableHmm::freeze(Encoders& frozen) const {
  const Encoders hmm =
      prior_ ? prior_->estimate(counts_) : estimate_hmm(counts_, words_, smoothing_);
  frozen.insert(frozen.end(), hmm.begin(), hmm.end());
}

}  // namespace trellis
