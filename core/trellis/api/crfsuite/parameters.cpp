#include <trellis/api/crfsuite/parameters.hpp>

#include <trellis/base/format.hpp>
#include <trellis/encoders/setup.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace trellis::crfsuite {
namespace {

constexpr Names<LineSearch::Kind, 3> line_search_names{
    "line search", {"MoreThuente", "Backtracking", "StrongBacktracking"}};

// Makes the option refuse a value, unless `chosen` is then one of its `users`.
void keep_for(Option& option, const Algorithm& chosen, std::vector<Algorithm> users) {
  option.store = [&chosen, users = std::move(users),
                  store = option.store](const Option::Value& value) {
    if (std::ranges::count(users, chosen) > 0) return store(value);
    std::vector<std::string_view> names(users.size());
    std::ranges::transform(users, names.begin(),
                           [](Algorithm user) { return algorithm_names[user]; });
    throw Error(fmt::format("it has no effect on the algorithm {}; leave it out, or choose {}",
                            algorithm_names[chosen], list_names(names)));
  };
}

}  // namespace

void Parameters::declare(OptionSet& all) {
  using enum Algorithm;
  constexpr int most = INT32_MAX;
  constexpr float tiny = 1e-12F;
  constexpr float huge = 1e12F;
  const auto only = [this](std::vector<Algorithm> users, Option& option) {
    keep_for(option, algorithm, std::move(users));
  };
  Option& chosen = all.choice("algorithm", algorithm, algorithm_names, "How the weights move");
  chosen.store = [store = chosen.store](const Option::Value& value) {
    const bool is_ap = value.text == "averaged-perceptron";
    store({.text = is_ap ? "ap" : value.text == "passive-aggressive" ? "pa" : value.text});
  };
  only({lbfgs, l2sgd, ap, pa, arow},
       all.number("min-freq", min_freq, -huge, huge, "Drop features whose values sum to less"));
  all.number("all-possible-states", all_possible_states, 0, 1,
             "Pair every attribute with every label");
  all.number("all-possible-transitions", all_possible_transitions, 0, 1,
             "Pair every label with every label");
  only({lbfgs, adagrad}, all.number("c1", c1, 0.0F, huge, "The factor of the L1 penalty"));
  only({lbfgs, l2sgd, adagrad}, all.number("c2", c2, 0.0F, huge, "The factor of the L2 penalty"));
  all.number("max-iterations", max_iterations, 1, most, "The most steps of L-BFGS, or epochs");
  only({lbfgs}, all.number("num-memories", num_memories, 1, 1000, "The steps that it remembers"));
  only({lbfgs, ap, pa, arow},
       all.number("epsilon", epsilon, 0.0F, huge, "Stop when the gradient or the loss is less"));
  only({lbfgs, l2sgd}, all.number("period", period, 0, most, "The iterations that --delta spans"));
  only({lbfgs, l2sgd},
       all.number("delta", delta, 0.0F, huge, "Stop when the loss falls by less than this share"));
  only({lbfgs}, all.choice("linesearch", linesearch, line_search_names, "The line search"));
  only({lbfgs}, all.number("max-linesearch", max_linesearch, 1, most, "Its most trials"));
  only({l2sgd}, all.number("calibration-eta", calibration_eta, tiny, 1e6F,
                           "The first learning rate to try"));
  only({l2sgd}, all.number("calibration-rate", calibration_rate, 1.0F, 1000.0F,
                           "The factor from one rate to the next"));
  only({l2sgd}, all.number("calibration-samples", calibration_samples, 1, most,
                           "The sequences that each rate is tried on"));
  only({l2sgd}, all.number("calibration-candidates", calibration_candidates, 1, most,
                           "The rates that must lower the loss, in each direction"));
  only({l2sgd}, all.number("calibration-max-trials", calibration_max_trials, 1, most,
                           "The most rates to try"));
  only({pa}, all.number("pa-type", pa_type, 0, 2, "PA, PA-I or PA-II"));
  only({pa}, all.number("c", c, tiny, huge, "The aggressiveness"));
  only({pa}, all.number("error-sensitive", error_sensitive, 0, 1,
                        "Ask for a margin of the square root of the errors, in place of 1"));
  only({pa}, all.number("averaging", averaging, 0, 1, "Average the weights over all steps"));
  only({arow}, all.number("variance", variance, tiny, huge, "Each weight's first variance"));
  only({arow}, all.number("gamma", gamma, tiny, huge, "The greater, the shorter the steps"));
}

void Parameters::check() const {
  refuse_if(c1 > 0 && linesearch && linesearch != LineSearch::Kind::wolfe,
            "--linesearch has no effect when --c1 is above 0, since OWL-QN always backtracks; "
            "leave it out");
  refuse_if(c && pa_type == 0, "--c has no effect when --pa-type is 0; leave it out");
  refuse_if(delta && period == 0, "--delta has no effect when --period is 0; leave it out");
  for (const auto& [name, value] : {std::pair{"states", all_possible_states},
                                    std::pair{"transitions", all_possible_transitions}}) {
    refuse_if(algorithm == Algorithm::adagrad && value == 0,
              fmt::format("--no-all-possible-{} has no effect on the algorithm adagrad, which "
                          "gives every pair a weight; leave it out",
                          std::string_view(name)));
  }
}

}  // namespace trellis::crfsuite
