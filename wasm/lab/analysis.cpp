#include "analysis.hpp"

#include <trellis/base/format.hpp>
#include <trellis/lattice/beam.hpp>
#include <trellis/lattice/log_forward_backward.hpp>
#include <trellis/lattice/nbest.hpp>
#include <trellis/lattice/posterior.hpp>
#include <trellis/lattice/search_error.hpp>
#include <trellis/lattice/viterbi.hpp>

#include <cmath>

#include "../results.hpp"

namespace trellis::wasm {
namespace {

/// Each cell becomes a JavaScript number, several times over.
constexpr std::size_t most_analysed_cells = 4'000'000;
constexpr int candidates_below_the_cut = 6;

class Analysis {
 public:
  Analysis(const Lattice& lattice, const LabelSet& labels, bool probabilistic)
      : lattice_(lattice), labels_(labels), gold_labels_(labels), probabilistic_(probabilistic) {
    viterbi_.decode(lattice, best_);
    sums_.run(lattice);
  }

  void set_gold(const std::vector<std::string>& names) {
    if (std::ssize(names) != lattice_.tokens()) {
      throw Error(fmt::format("gold has {} labels for {} tokens", names.size(), lattice_.tokens()));
    }
    gold_.emplace();
    for (const std::string& name : names) gold_->push_back(gold_labels_.add(name));
  }

  val describe(int width, int path_count) {
    Beam greedy(1, candidates_below_the_cut);
    Beam beam(width, candidates_below_the_cut);
    const val greedy_trace = search_trace(greedy);
    const val beam_trace = search_trace(beam);
    Path posterior;
    Posterior().decode(lattice_, posterior);
    const bool can_score_gold = gold_ && gold_labels_.size() == labels_.size();
    const auto describe_path = [&](const Path& labels) { return path(labels); };
    return object_of({
        {"labels", label_names_of(labels_)},
        {"start", row(lattice_.start())},
        {"node", table([&](int token, int label) { return lattice_.node(token)[label]; })},
        {"transitions", transitions()},
        {"leave", leave()},
        {"stop", row(lattice_.stop())},
        {"greedy", greedy_trace},
        {"beam", beam_trace},
        {"viterbi", viterbi_trace()},
        {"posterior", decoded(posterior)},
        {"nbest", map_to_array(best_paths(lattice_, path_count), describe_path)},
        {"disagreement", disagreement_of(lattice_, greedy, beam, best_)},
        {"gold", can_score_gold ? path(*gold_) : val::undefined()},
        {"forward", table([&](int token, int label) { return sums_.forward(token, label); })},
        {"backward", table([&](int token, int label) { return sums_.backward(token, label); })},
        {"logPartition", sums_.log_partition()},
        {"marginals", table([&](int token, int label) { return sums_.marginal(token, label); })},
        {"probabilistic", probabilistic_},
    });
  }

 private:
  val row(const float* scores) const {
    return array_of(labels_.size(), [&](int label) { return scores[label]; });
  }

  template <typename Cell>
  val table(Cell cell) const {
    return array_of(lattice_.tokens(), [&](int token) {
      return array_of(labels_.size(), [&](int label) { return cell(token, label); });
    });
  }

  val leave() const {
    if (!lattice_.has_leave()) return val::undefined();
    return table([&](int token, int label) { return lattice_.leave(token)[label]; });
  }

  val transitions() const {
    const auto matrix = [&](int token) {
      return array_of(labels_.size(), [&](int previous) {
        return row(lattice_.pair(token) + previous * lattice_.stride());
      });
    };
    const val first = lattice_.pair_count() > 0 ? matrix(1) : val::array();
    return array_of(lattice_.tokens(), [&](int token) {
      return lattice_.is_positional() && token > 1 ? matrix(token) : first;
    });
  }

  val path(const Path& labels) const {
    const double score = lattice_.score(labels);
    std::vector<int> illegal;
    labels_.find_illegal(labels, illegal);
    std::vector<Span> spans;
    labels_.find_spans(labels, SpanMode::lenient, spans);
    const auto describe_span = [&](const Span& span) {
      return object_of(
          {{"begin", span.begin}, {"end", span.end}, {"type", labels_.type_name(span.type)}});
    };
    const val probability(std::exp(score - sums_.log_partition()));
    return object_of({{"labels", plain_array(labels)},
                      {"score", score},
                      {"probability", probabilistic_ ? probability : val::undefined()},
                      {"illegal", plain_array(illegal)},
                      {"spans", map_to_array(spans, describe_span)}});
  }

  val decoded(const Path& labels) const {
    val result = path(labels);
    if (!gold_) return result;
    Scores scores;
    scores.add(gold_labels_, *gold_, labels);
    const bool fell_short = is_search_error(lattice_.score(labels), lattice_.score(best_));
    const val mistakes = array_of(labels.size(), [&](std::size_t token) {
      if (labels[token] == (*gold_)[token]) return val::null();
      return val(fell_short && best_[token] == (*gold_)[token] ? "search" : "model");
    });
    result.set("againstGold", object_of({{"accuracy", scores.accuracy()},
                                         {"spans", to_js(scores.spans)},
                                         {"mistakes", mistakes}}));
    return result;
  }

  val search_trace(Beam& beam) const {
    Path found;
    beam.decode(lattice_, found);
    const std::vector<int> found_ranks = beam.ranks_of(found);
    const std::vector<int> best_ranks = beam.ranks_of(best_);
    const auto describe_step = [&](int token) {
      const auto candidates = beam.step(token);
      const int best_rank = token < std::ssize(best_ranks) ? best_ranks[token] : -1;
      return array_of(static_cast<int>(candidates.size()), [&](int rank) {
        return object_of({{"parent", token == 0 ? -1 : candidates[rank].parent},
                          {"label", candidates[rank].label},
                          {"score", candidates[rank].score},
                          {"kept", rank < beam.width()},
                          {"leadsToResult", rank == found_ranks[token]},
                          {"leadsToBest", rank == best_rank}});
      });
    };
    val trace = decoded(found);
    trace.set("steps", array_of(lattice_.tokens(), describe_step));
    return trace;
  }

  val viterbi_trace() const {
    val trace = decoded(best_);
    trace.set("best",
              table([&](int token, int label) { return viterbi_.best(lattice_, token, label); }));
    trace.set("backPointers", table([&](int token, int label) {
                return token == 0 ? -1 : viterbi_.back(lattice_, token, label);
              }));
    return trace;
  }

  const Lattice& lattice_;
  const LabelSet& labels_;
  LabelSet gold_labels_;  // The model's labels, and then any that only gold has.
  bool probabilistic_;
  Viterbi viterbi_;
  Path best_;
  LogForwardBackward sums_;
  std::optional<Path> gold_;
};

}  // namespace

AnalysisSize size_of_analysis(const Fields& options, int tokens, double cells_per_token) {
  const AnalysisSize size{options.value_or("beam", DecoderOptions().beam),
                          options.value_or("nbest", 5)};
  if (tokens * (cells_per_token + size.width + size.paths) <= most_analysed_cells) return size;
  throw Error(
      "this lattice is too large to lay open: take fewer tokens, or lower --beam or --nbest");
}

val analysis_of(const Lattice& lattice, const LabelSet& labels, bool probabilistic,
                const Fields& options) {
  const double per_token = lattice.labels() * (lattice.is_positional() ? lattice.labels() : 1.0);
  const auto [width, paths] = size_of_analysis(options, lattice.tokens(), per_token);
  Analysis analysis(lattice, labels, probabilistic);
  if (std::vector<std::string> gold; options.get("gold", gold)) analysis.set_gold(gold);
  return analysis.describe(width, paths);
}

val to_js(const SpanCounts& counts) {
  return object_of({{"gold", counts.gold},
                    {"predicted", counts.predicted},
                    {"correct", counts.correct},
                    {"precision", counts.precision()},
                    {"recall", counts.recall()},
                    {"f1", counts.f1()}});
}

}  // namespace trellis::wasm
