// Belief propagation (Pearl 1988; Kschischang, Frey and Loeliger 2001), in logs. A factor tells
// each of its variables what the rest of the graph makes of each value:
//
//     message[f -> v](x) = combine, over f's assignments with v = x, of
//                          f's score + what its other variables hear from elsewhere
//
// where to combine is to take the maximum (max-product) or the log of summed exponentials
// (sum-product). An iteration sweeps the factors forwards and then backwards, which on a chain is
// Viterbi or forward-backward. Around a loop evidence meets itself again, and messages may swing
// for ever; so the factors that close loops are damped, and the rest pass their news on in full.
//
// A count factor over n variables would be a table of 2^n scores. But it is also a small chain,
// whose state is the count so far, capped at the bound k. Forward-backward along that gives all n
// messages in time n k (Tarlow et al. 2012).
#include <trellis/graph/belief_propagation.hpp>

#include <trellis/graph/disjoint_sets.hpp>
#include <trellis/graph/feasible_search.hpp>
#include <trellis/graph/pair_sums.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace trellis {
namespace {

class MessagePassing {
 public:
  using Factor = FactorGraph::Factor;
  using Port = FactorGraph::Port;

  MessagePassing(const FactorGraph& graph, const BeliefOptions& options)
      : graph_(graph), options_(options), pair_sums_(graph), messages_(graph.slot_count()) {
    DisjointSets linked(graph.variable_count());
    for (const Factor& factor : graph.factors()) {
      const std::span<const Port> ports = graph.ports(factor);
      bool closes_loop = false;
      for (std::size_t index = 1; index < ports.size(); ++index) {
        closes_loop |= !linked.join(ports[0].variable, ports[index].variable);
      }
      dampings_.push_back(closes_loop ? options.damping : 0);
    }
  }

  /// Returns whether the messages stayed still.
  bool iterate() {
    change_ = 0;
    for (const Factor& factor : graph_.factors()) update(factor, 1);
    for (std::size_t left = graph_.factors().size(); left > 0; --left) {
      update(graph_.factors()[left - 1], 0);
    }
    return change_ <= options_.tolerance;
  }

  /// The variable's own scores, and all its messages but the one through `except`.
  void gather(int variable, const Port* except, std::span<double> scores) const {
    std::ranges::copy(graph_.scores_of(variable), scores.begin());
    for (const int index : graph_.ports_of(variable)) {
      if (&graph_.port(index) != except) add_message(graph_.port(index), scores);
    }
  }

  /// The same, with the choices of earlier neighbours in place of their messages. That breaks ties
  /// consistently, as Viterbi's back-pointers do.
  void gather_given(int variable, const Assignment& earlier, std::span<double> scores) const {
    std::ranges::copy(graph_.scores_of(variable), scores.begin());
    for (const int index : graph_.ports_of(variable)) {
      const Port& port = graph_.port(index);
      const Factor& factor = graph_.factors()[port.factor];
      const int side = index - factor.first_port;
      if (factor.kind != FactorGraph::Kind::pair ||
          graph_.ports(factor)[1 - side].variable > variable) {
        add_message(port, scores);
        continue;
      }
      const int chosen = graph_.class_in(graph_.ports(factor)[1 - side], earlier);
      for (int value = 0; value < std::ssize(scores); ++value) {
        scores[value] += pair_score(factor, side, graph_.class_of(port, value), chosen);
      }
    }
  }

 private:
  double combine(double first, double second) const {
    const auto [low, high] = std::minmax(first, second);
    constexpr double negligible = -30;
    if (options_.product == Product::max || !(low - high > negligible)) return high;
    return high + std::log1p(std::exp(low - high));
  }

  double pair_score(const Factor& factor, int side, int own, int other) const {
    const FactorGraph::Table& table = graph_.table_of(factor);
    return side == 0 ? table.at(own, other) : table.at(other, own);
  }

  void add_message(const Port& port, std::span<double> scores) const {
    for (int value = 0; value < std::ssize(scores); ++value) {
      scores[value] += messages_[port.slot + graph_.class_of(port, value)];
    }
  }

  /// What the port's variable tells its factor, by class.
  void hear(const Port& port, double* heard) {
    if (port.grouping == FactorGraph::ungrouped) {
      return gather(port.variable, &port, {heard, heard + port.classes});
    }
    values_.resize(graph_.size_of(port.variable));
    gather(port.variable, &port, values_);
    std::fill_n(heard, port.classes, minus_infinity);
    for (int value = 0; value < std::ssize(values_); ++value) {
      double& total = heard[graph_.class_of(port, value)];
      total = combine(total, values_[value]);
    }
  }

  void send(const Port& port, std::span<const double> fresh) {
    // Around a hard loop a hopeless class sinks without end, which changes no belief.
    constexpr double hopeless = -100;
    const double top = std::ranges::max(fresh);
    if (top == minus_infinity) throw NoAssignment();
    const double damping = dampings_[port.factor];
    double* messages = &messages_[port.slot];
    double change = change_;
    for (std::size_t index = 0; index < fresh.size(); ++index) {
      const double old = messages[index];
      const double target = fresh[index] - top;
      const double moved =
          std::abs((target > hopeless ? target : hopeless) - (old > hopeless ? old : hopeless));
      change = moved > change ? moved : change;
      messages[index] = damping == 0 ? target : damping * old + (1 - damping) * target;
    }
    change_ = change;
  }

  /// A pair factor speaks only to the port on `side`.
  void update(const Factor& factor, int side) {
    if (factor.kind != FactorGraph::Kind::pair) return update_count(factor);
    const Port& to = graph_.ports(factor)[side];
    const Port& from = graph_.ports(factor)[1 - side];
    heard_.resize(from.classes);
    hear(from, heard_.data());
    fresh_.assign(to.classes, NAN);
    if (options_.product == Product::sum) pair_sums_.find(factor, side, heard_, fresh_);
    for (int own = 0; own < to.classes; ++own) {
      if (!std::isnan(fresh_[own])) continue;  // The quicker way has found it.
      double total = minus_infinity;
      for (int other = 0; other < from.classes; ++other) {
        total = combine(total, heard_[other] + pair_score(factor, side, own, other));
      }
      fresh_[own] = total;
    }
    send(to, fresh_);
  }

  void update_count(const Factor& factor) {
    const std::span<const Port> ports = graph_.ports(factor);
    const int cap = std::min(factor.bound, factor.arity());
    const std::size_t width = cap + 1;
    check_lattice_size(factor.arity(), width, "the bound of a count");
    // The state that counting one more leads to, and the score of that step.
    const auto raise = [&](int count) {
      const bool overflows = count == cap && factor.kind == FactorGraph::Kind::at_most;
      return std::pair(std::min(count + 1, cap), overflows ? -factor.penalty : 0.0);
    };

    heard_.resize(2 * ports.size());
    forward_.assign((ports.size() + 1) * width, minus_infinity);
    forward_[0] = 0;
    for (std::size_t index = 0; index < ports.size(); ++index) {
      hear(ports[index], &heard_[2 * index]);
      const double* before = &forward_[index * width];
      double* after = &forward_[(index + 1) * width];
      for (int count = 0; count <= cap; ++count) {
        const auto [next, cost] = raise(count);
        after[count] = combine(after[count], before[count] + heard_[2 * index]);
        after[next] = combine(after[next], before[count] + cost + heard_[2 * index + 1]);
      }
    }

    backward_.resize(width);
    for (int count = 0; count <= cap; ++count) backward_[count] = factor.count_score(count);
    for (std::size_t index = ports.size(); index-- > 0;) {
      std::array<double, 2> fresh{minus_infinity, minus_infinity};
      for (int count = 0; count <= cap; ++count) {
        const auto [next, cost] = raise(count);
        const double if_not = backward_[count];
        const double if_counted = cost + backward_[next];
        fresh[0] = combine(fresh[0], forward_[index * width + count] + if_not);
        fresh[1] = combine(fresh[1], forward_[index * width + count] + if_counted);
        backward_[count] = combine(heard_[2 * index] + if_not, heard_[2 * index + 1] + if_counted);
      }
      send(ports[index], fresh);
    }
  }

  const FactorGraph& graph_;
  BeliefOptions options_;
  PairSums pair_sums_;
  std::vector<double> messages_;  // [slots], from factors to variables
  std::vector<double> dampings_;  // [factors]
  double change_ = 0;
  std::vector<double> values_, heard_, fresh_, forward_, backward_;
};

void normalize_beliefs(std::vector<double>& scores) {
  const double top = std::ranges::max(scores);
  if (top == minus_infinity) throw NoAssignment();
  double total = 0;
  for (double& score : scores) total += score = std::exp(score - top);
  for (double& score : scores) score /= total;
}

}  // namespace

Beliefs propagate_beliefs(const FactorGraph& graph, const BeliefOptions& options) {
  if (!(options.damping >= 0 && options.damping < 1) || options.iterations < 1) {
    throw Error("belief propagation needs a damping from 0 to below 1, and an iteration or more");
  }
  FeasibleSearch search(graph);
  MessagePassing passing(graph, options);
  const auto guide = [&](int variable, const Assignment& earlier, std::span<double> merits) {
    if (options.product == Product::sum) return passing.gather(variable, nullptr, merits);
    passing.gather_given(variable, earlier, merits);
  };

  Beliefs beliefs;
  GraphSolution& solution = beliefs.solution;
  Assignment values;
  for (int left = options.iterations; left > 0 && !solution.has_converged; --left) {
    solution.has_converged = passing.iterate();
    // Max-product seeks the best score, which messages that swing may pass on their way.
    const bool is_read = options.product == Product::max || solution.has_converged || left == 1;
    if (is_read && search.find(guide, values)) solution.offer(values, graph.score(values));
    solution.trace.push_back({solution.score});
  }
  for (int variable = 0; options.gives_beliefs && variable < graph.variable_count(); ++variable) {
    std::vector<double>& row = beliefs.probabilities.emplace_back(graph.size_of(variable));
    passing.gather(variable, nullptr, row);
    normalize_beliefs(row);
  }
  return beliefs;
}

}  // namespace trellis
