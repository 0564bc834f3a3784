#include <trellis/eval/comparison.hpp>

#include <trellis/base/format.hpp>
#include <trellis/lattice/search_error.hpp>

#include <algorithm>
#include <chrono>
#include <utility>

namespace trellis {
namespace {

class Contest {
 public:
  Contest(const Corpus& corpus, Scheme scheme, const ComparisonOptions& options)
      : corpus_(corpus),
        options_(options),
        gold_(paths_of(corpus, scheme)),
        result_{scheme, options.mode} {}

  void enter(const NamedModel& entry) {
    const Model& model = *entry.model;
    Corpus featured = entry.add_features ? corpus_ : Corpus();
    if (entry.add_features) entry.add_features(featured.sentences);
    const auto run = [&](const DecoderOptions& decoder, std::span<const std::string> rules) {
      return predict(entry.model, entry.add_features ? featured : corpus_,
                     {decoder, {.constraints = options_.constraints}}, rules);
    };
    const Predictions exact = run({"viterbi"}, {});
    const std::vector<Path> exact_paths = in_gold_terms(model, exact);
    std::size_t model_errors = 0;
    for (std::size_t index = 0; index < exact_paths.size(); ++index) {
      model_errors += exact_paths[index] == gold_.paths[index] ? 0 : 1;
    }
    for (const DecoderOptions& decoder : options_.decoders) {
      const auto start = std::chrono::steady_clock::now();
      const Predictions found = run(decoder, options_.rules);
      const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;

      Contender contender{.model = entry.name,
                          .decoder = decoder,
                          .model_errors = model_errors,
                          .rules = found.rules};
      contender.scores =
          score_paths(gold_, paths_.emplace_back(in_gold_terms(model, found)), options_.mode);
      for (std::size_t index = 0; index < found.scores.size(); ++index) {
        contender.search_errors +=
            is_search_error(found.scores[index], exact.scores[index]) ? 1 : 0;
      }
      contender.illegal = model.has_spans() ? count_illegal(found.labelled)
                                            : count_illegal({gold_.labels, paths_.back()});
      // A browser's clock is coarse enough to read no time at all.
      contender.tokens_per_second =
          static_cast<double>(contender.scores.tokens) / std::max(time.count(), 1e-6);
      result_.contenders.push_back(std::move(contender));
    }
  }

  Comparison finish() {
    for (std::size_t sentence = 0; sentence < gold_.paths.size(); ++sentence) {
      const auto agrees = [&](const std::vector<Path>& paths) {
        return paths[sentence] == paths_[0][sentence];
      };
      if (std::ranges::all_of(paths_, agrees)) continue;
      if (result_.differing_sentences++ < options_.listed_differences) {
        result_.differences.push_back(describe(sentence));
      }
    }
    return std::move(result_);
  }

 private:
  std::vector<Path> in_gold_terms(const Model& model, const Predictions& predictions) {
    const LabelledPaths& predicted = predictions.labelled;
    return model.has_named_labels ? translate(predicted, options_.mode, gold_.labels)
                                  : relabel(predicted.paths, map_many_to_one(predicted, gold_));
  }

  Difference describe(std::size_t sentence) const {
    const StringList& words = corpus_.sentences[sentence].words();
    Difference difference{.excerpt = excerpt_of(corpus_, sentence, {0, words.size()}),
                          .gold = gold_.labels.names_of(gold_.paths[sentence])};
    for (const std::vector<Path>& paths : paths_) {
      difference.labels.push_back(gold_.labels.names_of(paths[sentence]));
    }
    for (std::size_t token = 0; token < words.size(); ++token) {
      difference.words.emplace_back(words[token]);
      const auto agrees = [&](const std::vector<Path>& paths) {
        return paths[sentence][token] == paths_[0][sentence][token];
      };
      if (!std::ranges::all_of(paths_, agrees)) difference.tokens.push_back(token);
    }
    return difference;
  }

  const Corpus& corpus_;
  const ComparisonOptions& options_;
  LabelledPaths gold_;
  std::vector<std::vector<Path>> paths_;  ///< For each contender, over gold's labels.
  Comparison result_;
};

}  // namespace

std::string decoder_title(const DecoderOptions& decoder) {
  return decoder.name == "beam" ? fmt::format("beam {}", decoder.beam) : decoder.name;
}

Comparison compare_models(std::span<const NamedModel> models, const Corpus& gold,
                          const ComparisonOptions& options) {
  if (models.empty() || options.decoders.empty()) {
    throw Error("a comparison needs a model and a decoder");
  }
  Contest contest(gold, scoring_scheme(gold, models[0].model->labels.scheme()), options);
  for (const NamedModel& model : models) contest.enter(model);
  return contest.finish();
}

}  // namespace trellis
