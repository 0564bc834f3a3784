// Dual decomposition (Komodakis, Paragios and Tziritas 2007; Rush and Collins 2012). Cut the graph
// into chains, which Viterbi solves, and side factors, each easy on its own. A side factor pays the
// chains a bonus for each class of each port, out of its own score. The bonuses cancel in any one
// assignment, so whatever they are,
//
//     best score <= sum over chains of max(score + bonuses)
//                 + sum over sides of max(score - bonuses)
//
// Each iteration raises the bonuses of what a side factor wants and lowers those of what the chains
// chose, which is a subgradient step down that bound. When the bound meets the score of an
// assignment, nothing can be better: a certificate. The bound cannot go below the linear
// relaxation's, so where that is not tight there is none, though the answer may still be the best.
//
// A count factor needs one price for all its ports, between 0 and its penalty.
#include <trellis/graph/dual_decomposition.hpp>

#include <trellis/graph/disjoint_sets.hpp>
#include <trellis/graph/feasible_search.hpp>
#include <trellis/lattice/search_error.hpp>
#include <trellis/lattice/viterbi.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <unordered_map>
#include <utility>

namespace trellis {
namespace {

class Decomposition {
 public:
  using Factor = FactorGraph::Factor;
  using Port = FactorGraph::Port;

  explicit Decomposition(const FactorGraph& graph)
      : graph_(graph),
        links_(graph.variable_count(), nullptr),
        bonuses_(graph.slot_count()),
        values_(graph.variable_count()) {
    for (const Factor& factor : graph.factors()) {
      if (is_link(factor) && links_[graph.ports(factor)[1].variable] == nullptr) {
        links_[graph.ports(factor)[1].variable] = &factor;
      } else {
        sides_.push_back({&factor});
      }
    }
    for (int first = 0, end = 1; first < graph.variable_count(); first = end++) {
      while (end < graph.variable_count() && links_[end] != nullptr) ++end;
      chain_of_.resize(end, static_cast<int>(chains_.size()));
      chains_.push_back({first, lattice_between(first, end)});
    }
  }

  /// Solves the parts under the present bonuses, offers the chains' choice, and returns the bound.
  double solve_parts(GraphSolution& solution) {
    double score = 0;
    for (Chain& chain : chains_) {
      if (chain.is_stale) chain.score = decode(chain, values_, false);
      chain.is_stale = false;
      score += chain.score;
    }
    if (score == minus_infinity) throw NoAssignment();
    double bound = score;
    for (Side& side : sides_) {
      bound += side.factor->kind == FactorGraph::Kind::pair ? solve_pair(side) : solve_count(side);
    }
    fuse(values_, solution);
    return bound;
  }

  /// Offers an allowed assignment near the chains' choice.
  void repair(GraphSolution& solution) {
    if (!search_) search_.emplace(graph_);
    const auto guide = [this](int variable, const Assignment& /*earlier*/,
                              std::span<double> merits) {
      for (int value = 0; value < std::ssize(merits); ++value) {
        merits[value] = value == values_[variable] ? hard_penalty : priced(variable, value);
      }
    };
    if (!search_->find(guide, repaired_)) return;
    for (Chain& chain : chains_) {
      const auto chosen = std::span(values_).subspan(chain.first, chain.lattice.tokens());
      if (std::equal(chosen.begin(), chosen.end(), repaired_.begin() + chain.first)) continue;
      decode(chain, repaired_, true);
    }
    fuse(repaired_, solution);
  }

  /// No price may make the chains meet a count exactly. So for each count that they miss, this
  /// forces one port at a time, and offers the result. For "at least one" that finds the best.
  void probe_counts(GraphSolution& solution) {
    constexpr int most_variables = 300;  // It takes time in their square.
    if (graph_.variable_count() > most_variables) return;
    for (const Side& side : sides_) {
      if (side.excess <= 0) continue;
      const int harmful = 1 - side.factor->harmless_class();
      for (const Port& port : graph_.ports(*side.factor)) {
        if (graph_.class_in(port, values_) != harmful) continue;
        const double bonus = std::exchange(bonuses_[port.slot + harmful], minus_infinity);
        repaired_ = values_;
        if (decode(chains_[chain_of_[port.variable]], repaired_, false) > minus_infinity) {
          solution.offer(repaired_, graph_.score(repaired_));
        }
        bonuses_[port.slot + harmful] = bonus;
      }
    }
  }

  /// Takes the step that would lower the bound by `drop` if the subgradient held that far (Polyak
  /// 1969). False if the parts have nothing left to disagree on.
  bool step(double drop) {
    double square = 0;
    for (const Side& side : sides_) square += side.square;
    if (square == 0) return false;
    for (Side& side : sides_) {
      if (side.square > 0) move(side, drop / square);
    }
    return true;
  }

 private:
  struct Chain {
    int first = 0;
    Lattice lattice;
    double score = 0;  // Of its choice, without the bonuses.
    bool is_stale = true;
  };
  struct Side {
    const Factor* factor = nullptr;
    std::array<int, 2> wanted{};  // A pair factor's best classes.
    double price = 0;             // A count factor's.
    int excess = 0;
    double square = 0;  // Its share of the subgradient's squared length.
  };

  /// A candidate for a large graph is nearly always worse somewhere, and better elsewhere. Where it
  /// differs from the best so far falls into regions that no factor joins, and each region that
  /// gains is taken on its own.
  void fuse(const Assignment& candidate, GraphSolution& solution) const {
    if (!solution.is_found()) return solution.offer(candidate, graph_.score(candidate));
    Assignment& best = solution.values;
    std::vector<int> differing;
    for (int variable = 0; variable < graph_.variable_count(); ++variable) {
      if (candidate[variable] != best[variable]) differing.push_back(variable);
    }
    DisjointSets regions(differing.size());
    std::vector<double> gains(differing.size());
    std::unordered_map<int, int> first_seen;  // For each factor, an index into `differing`.
    for (int at = 0; at < std::ssize(differing); ++at) {
      const std::span<const float> scores = graph_.scores_of(differing[at]);
      gains[at] = double{scores[candidate[differing[at]]]} - scores[best[differing[at]]];
      for (const int port : graph_.ports_of(differing[at])) {
        const auto [entry, is_new] = first_seen.try_emplace(graph_.port(port).factor, at);
        const Factor& factor = graph_.factors()[entry->first];
        if (is_new) gains[at] += graph_.score(factor, candidate) - graph_.score(factor, best);
        regions.join(entry->second, at);
      }
    }
    for (int at = 0; at < std::ssize(differing); ++at) {
      if (regions.find(at) != at) gains[regions.find(at)] += std::exchange(gains[at], 0);
    }
    for (int at = 0; at < std::ssize(differing); ++at) {
      if (gains[regions.find(at)] <= 0) continue;
      best[differing[at]] = candidate[differing[at]];
      solution.score += gains[at];
    }
  }

  bool is_link(const Factor& factor) const {
    const std::span<const Port> ports = graph_.ports(factor);
    return factor.kind == FactorGraph::Kind::pair && ports[1].variable == ports[0].variable + 1 &&
           ports[0].grouping == FactorGraph::ungrouped &&
           ports[1].grouping == FactorGraph::ungrouped;
  }

  Lattice lattice_between(int first, int end) const {
    int labels = 0;
    bool is_positional = false;
    for (int variable = first; variable < end; ++variable) {
      labels = std::max(labels, graph_.size_of(variable));
      is_positional |= variable > first && links_[variable]->table != links_[first + 1]->table;
    }
    Lattice lattice;
    lattice.reset(end - first, labels);
    if (is_positional) lattice.make_positional();
    for (int token = 1; token <= lattice.pair_count() && token < lattice.tokens(); ++token) {
      const FactorGraph::Table& table = graph_.table_of(*links_[first + token]);
      for (int row = 0; row < table.rows; ++row) {
        std::copy_n(&table.scores[row * table.columns], table.columns,
                    &lattice.pair(token, row, 0));
      }
    }
    return lattice;
  }

  double priced(int variable, int value) const {
    double score = graph_.scores_of(variable)[value];
    for (const int index : graph_.ports_of(variable)) {
      const Port& port = graph_.port(index);
      score += bonuses_[port.slot + graph_.class_of(port, value)];
    }
    return score;
  }

  bool is_same_to_sides(int variable, int value, int other) const {
    return std::ranges::all_of(graph_.ports_of(variable), [&](int index) {
      const Port& port = graph_.port(index);
      const Factor& factor = graph_.factors()[port.factor];
      const bool is_in_chain = links_[graph_.port(factor.end_port - 1).variable] == &factor;
      return is_in_chain || graph_.class_of(port, value) == graph_.class_of(port, other);
    });
  }

  /// Replaces the chain's part of `values` by its best path, and returns that path's own score, or
  /// minus infinity. With `keeps_classes`, only by a path that no side factor can tell from the
  /// old.
  double decode(Chain& chain, Assignment& values, bool keeps_classes) {
    Lattice& lattice = chain.lattice;
    for (int token = 0; token < lattice.tokens(); ++token) {
      const int variable = chain.first + token;
      for (int value = 0; value < lattice.labels(); ++value) {
        const bool is_allowed =
            value < graph_.size_of(variable) &&
            (!keeps_classes || is_same_to_sides(variable, value, values[variable]));
        lattice.node(token)[value] =
            is_allowed ? static_cast<float>(priced(variable, value)) : minus_infinity;
      }
    }
    try {
      viterbi_.decode(lattice, path_);
    } catch (const NoPath&) {
      return minus_infinity;
    }
    std::ranges::copy(path_, values.begin() + chain.first);
    double score = 0;
    for (int token = 0; token < lattice.tokens(); ++token) {
      score += graph_.scores_of(chain.first + token)[path_[token]];
      if (token > 0) score += lattice.pair(token, path_[token - 1], path_[token]);
    }
    return score;
  }

  // These two return the factor's part of the bound, with the bonuses that the chains collected.

  double solve_pair(Side& side) const {
    const std::span<const Port> ports = graph_.ports(*side.factor);
    const FactorGraph::Table& table = graph_.table_of(*side.factor);
    const auto paid = [&](int row, int column) {
      return bonuses_[ports[0].slot + row] + bonuses_[ports[1].slot + column];
    };
    const int chosen_row = graph_.class_in(ports[0], values_);
    const int chosen_column = graph_.class_in(ports[1], values_);
    // Of equal scores it takes the one nearest to the chains' choice.
    double best = minus_infinity;
    int fewest = 0;
    for (int row = 0; row < table.rows; ++row) {
      for (int column = 0; column < table.columns; ++column) {
        const double score = table.at(row, column) - paid(row, column);
        const int changes = (row != chosen_row ? 1 : 0) + (column != chosen_column ? 1 : 0);
        if (score < best || (score == best && changes >= fewest)) continue;
        best = score;
        fewest = changes;
        side.wanted = {row, column};
      }
    }
    if (best == minus_infinity) throw NoAssignment();
    side.square = 2 * fewest;
    return best + paid(chosen_row, chosen_column);
  }

  double solve_count(Side& side) const {
    side.excess = side.factor->excess(graph_.count(*side.factor, values_));
    const bool is_stuck = side.price == (side.excess > 0 ? side.factor->penalty : 0);
    side.square = is_stuck ? 0 : static_cast<double>(side.excess) * side.excess;
    return -side.price * side.excess;
  }

  void move(Side& side, double rate) {
    const Factor& factor = *side.factor;
    side.price = std::clamp(side.price + rate * side.excess, 0.0, factor.penalty);
    for (int index = 0; index < factor.arity(); ++index) {
      const Port& port = graph_.ports(factor)[index];
      if (factor.kind == FactorGraph::Kind::pair) {
        if (side.wanted[index] == graph_.class_in(port, values_)) continue;
        bonuses_[port.slot + side.wanted[index]] += rate;
        bonuses_[port.slot + graph_.class_in(port, values_)] -= rate;
      } else {
        bonuses_[port.slot + 1] =
            factor.kind == FactorGraph::Kind::at_least ? side.price : -side.price;
      }
      chains_[chain_of_[port.variable]].is_stale = true;
    }
  }

  const FactorGraph& graph_;
  std::vector<const Factor*> links_;  // [variables]: from the one before; null at a chain's start
  std::vector<int> chain_of_;         // [variables]
  std::vector<Chain> chains_;
  std::vector<Side> sides_;
  std::vector<double> bonuses_;  // [slots]
  Assignment values_;            // The chains' choice.
  Assignment repaired_;
  std::optional<FeasibleSearch> search_;
  Viterbi viterbi_;
  Path path_;
};

}  // namespace

GraphSolution solve_by_dual(const FactorGraph& graph, const DualOptions& options) {
  if (options.iterations < 1) throw Error("dual decomposition needs an iteration or more");
  constexpr int early_iterations = 100;  // Most problems are solved within these.
  // After them, a gap of this much for each variable is not worth another iteration.
  constexpr double negligible_gap = 1e-3;
  constexpr int patience = 30;  // Iterations without a lower bound, before steps are halved.
  constexpr double least_reach = 1e-3;
  constexpr double unknown_gap = 10;  // In the units of a score, until some assignment is allowed.
  // Aiming past the target lands inside the region where the parts agree, not on its edge.
  double reach = 1.5;

  Decomposition parts(graph);
  GraphSolution solution;
  for (int iteration = 0, stalled = 0; iteration < options.iterations; ++iteration) {
    const double bound = parts.solve_parts(solution);
    stalled = is_search_error(bound, solution.bound) ? 0 : stalled + 1;
    solution.bound = std::min(solution.bound, bound);
    const auto has_gap = [&] { return is_search_error(solution.score, solution.bound); };
    if (has_gap() && iteration == 0) parts.probe_counts(solution);
    // A repair costs as much as many iterations, so late ones are rare.
    const bool is_late = iteration >= early_iterations;
    if (has_gap() && iteration % (is_late && solution.is_found() ? 50 : 10) == 0) {
      parts.repair(solution);
    }
    solution.is_certified = !has_gap();
    solution.bound = std::max(solution.bound, solution.score);  // They may cross by rounding.
    solution.trace.push_back({solution.score, solution.bound});

    if (stalled > 0 && stalled % patience == 0) reach /= 2;
    const double gap = solution.is_found() ? bound - solution.score : unknown_gap;
    const bool is_close =
        is_late && solution.bound - solution.score < negligible_gap * graph.variable_count();
    solution.has_converged =
        solution.is_certified || is_close || reach < least_reach || !parts.step(reach * gap);
    if (solution.has_converged) break;
  }
  return solution;
}

}  // namespace trellis
