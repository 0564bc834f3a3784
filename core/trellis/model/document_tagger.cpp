// Rules only ever take score away. So wherever Viterbi's labels meet them, those labels are still
// the best, and the solver is given only the groups of linked sentences in which one is broken.
#include <trellis/model/document_tagger.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/corpus/sentence_error.hpp>
#include <trellis/graph/disjoint_sets.hpp>
#include <trellis/lattice/label_selection.hpp>

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

namespace trellis {
namespace {

// A trace that has ended keeps its last value.
void add_trace(std::span<const GraphSolution::Step> part, std::vector<GraphSolution::Step>& total) {
  total.resize(std::max(total.size(), part.size()), GraphSolution::Step(total.back()));
  for (std::size_t index = 0; index < total.size(); ++index) {
    const GraphSolution::Step& step = part[std::min(index, part.size() - 1)];
    total[index].score += step.score;
    total[index].bound += step.bound;
  }
}

}  // namespace

DocumentTagger::DocumentTagger(Tagger& tagger, TagOptions options,
                               std::span<const std::string> rules)
    : tagger_(tagger), options_(std::move(options)) {
  if (rules.size() > limits::rules)
    throw Error(fmt::format("give at most {} rules", limits::rules));
  for (const std::string& text : rules) rules_.push_back(Rule::parse(text, tagger.model().labels));
  const std::optional<Solver> solver = find_solver(options_.decoder.name);
  if (!solver && rules.empty()) return;
  if (!solver) {
    throw Error(fmt::format("the decoder {} cannot honour the rule {}; choose {}",
                            quote(options_.decoder.name), quote(rules[0]), solver_names.list()));
  }
  require_solver(*solver);
  has_solver_ = true;
  report_.solver = *solver;
  options_.decoder = {};  // The solver starts from Viterbi's labels.
}

bool DocumentTagger::needs_documents() const {
  return std::ranges::count(rules_, Rule::Kind::same_type, &Rule::kind) > 0;
}

void DocumentTagger::check_document_size(std::size_t tokens, Location where) {
  if (tokens <= limits::document_tokens) return;
  throw Error(where, fmt::format("under rules a document may have at most {} tokens; cut this one "
                                 "into files, or begin each document with -DOCSTART- or # newdoc",
                                 limits::document_tokens));
}

const Lattice& DocumentTagger::score(int sentence) {
  if (!pins_.empty()) options_.scoring.pins = pins_[sentence];
  return tagger_.score(document_[sentence], options_.scoring);
}

std::vector<DocumentTagger::Problem> DocumentTagger::problems_of(
    const TaggedDocument& result) const {
  DisjointSets linked(document_.size());
  for (const TaggedDocument::Factor& factor : result.factors) {
    linked.join(factor.where.first.sentence, factor.where.last.sentence);
  }
  std::vector<Problem> problems(document_.size());
  for (int sentence = 0; sentence < std::ssize(document_); ++sentence) {
    problems[linked.find(sentence)].sentences.push_back(sentence);
  }
  for (const TaggedDocument::Factor& factor : result.factors) {
    Problem& problem = problems[linked.find(factor.where.first.sentence)];
    problem.factors.push_back(factor.where);
    problem.is_broken |= !factor.was_met;
  }
  std::erase_if(problems, [](const Problem& problem) { return problem.sentences.empty(); });
  return problems;
}

RuleGraph DocumentTagger::graph_of(const Problem& problem) {
  RuleGraph graph(rules_, tagger_.model().labels);
  Path all_labels(tagger_.model().labels.size());
  std::iota(all_labels.begin(), all_labels.end(), 0);
  for (const int sentence : problem.sentences) {
    const Lattice& lattice = score(sentence);
    if (lattice.labels() == std::ssize(all_labels)) {
      graph.add_sentence(sentence, lattice);
    } else {
      graph.add_sentence(sentence, select_labels(lattice, all_labels));
    }
    if (graph.graph().value_count() <= limits::graph_values) continue;
    throw Error(
        fmt::format("the sentences that are decoded together from here on have more than {} tokens "
                    "times labels; use shorter documents",
                    limits::graph_values));
  }
  for (const RuleFactor& factor : problem.factors) graph.add_factor(factor);
  return graph;
}

// Blames the one rule that fails even on its own, if there is one.
void DocumentTagger::refuse(const Problem& problem, bool is_proved) {
  std::set<int> suspects;
  for (const RuleFactor& factor : problem.factors) {
    if (rules_[factor.rule].penalty == hard_penalty) suspects.insert(factor.rule);
  }
  std::string names;
  for (const int rule : suspects) {
    Problem alone = problem;
    std::erase_if(alone.factors, [rule](const RuleFactor& factor) { return factor.rule != rule; });
    try {
      if (suspects.size() > 1) solve(graph_of(alone).graph(), report_.solver);
    } catch (const NoAssignment&) {
      refuse(alone, true);
    }
    names += fmt::format("{}{}", names.empty() ? "" : " and ", quote(rules_[rule].text));
  }
  names = fmt::format("{}{}", suspects.size() > 1 ? "the rules " : "the rule ", names);
  if (is_proved) {
    throw Error(fmt::format(
        "{} cannot be met{} here; a rule with a penalty, such as @5 after it, may be broken", names,
        suspects.size() > 1 ? " together" : ""));
  }
  throw Error(
      fmt::format("the decoder {} found no labels that meet {} here; use the decoder ilp, or add a "
                  "penalty such as @5",
                  solver_names[report_.solver], names));
}

GraphSolution DocumentTagger::solve_problem(const Problem& problem, std::span<Path> paths) {
  const RuleGraph graph = graph_of(problem);
  GraphSolution solution;
  try {
    solution = solve(graph.graph(), report_.solver);
  } catch (const NoAssignment&) {
    refuse(problem, true);
  }
  if (!solution.is_found()) refuse(problem, false);
  graph.read_paths(solution.values, paths);
  ++report_.problems;
  report_.converged += solution.has_converged ? 1 : 0;
  report_.certified += solution.is_certified ? 1 : 0;
  report_.iterations += solution.trace.size();
  return solution;
}

void DocumentTagger::finish(std::span<Path> paths, TaggedDocument& result) {
  for (TaggedDocument::Factor& factor : result.factors) {
    factor.is_met = is_met(rules_[factor.where.rule], factor.where, tagger_.model().labels, paths);
    report_.broken_before += factor.was_met ? 0 : 1;
    report_.broken_after += factor.is_met ? 0 : 1;
  }
  for (int sentence = 0; sentence < std::ssize(paths); ++sentence) {
    Tagging& tagging = result.taggings[sentence];
    if (paths[sentence] == tagging.labels) continue;
    for (std::size_t token = 0; token < tagging.labels.size(); ++token) {
      report_.changed_labels += paths[sentence][token] == tagging.labels[token] ? 0 : 1;
    }
    tagging.labels = paths[sentence];
    score(sentence);
    tagger_.complete(options_.confidence, tagging);
  }
  report_.factors += result.factors.size();
  report_.score += result.trace.back().score;
  report_.bound += result.trace.back().bound;
}

const TaggedDocument& DocumentTagger::tag(std::span<const Sentence> document, std::string_view file,
                                          std::span<const std::vector<Pin>> pins) {
  document_ = document;
  pins_ = pins;
  result_.taggings.resize(document.size());
  std::vector<double> scores;
  std::size_t tokens = 0;
  for (int sentence = 0; sentence < std::ssize(document); ++sentence) {
    check_document_size(tokens += document[sentence].size(), {file, document[0].line_of(0)});
    Tagging& tagging = result_.taggings[sentence];
    at_sentence(file, document[sentence], [&] {
      score(sentence);
      tagger_.decode(options_.decoder, options_.confidence, tagging);
    });
    if (has_solver_) scores.push_back(tagger_.lattice().score(tagging.labels));
  }
  if (has_solver_) apply_rules(file, scores);
  return result_;
}

void DocumentTagger::apply_rules(std::string_view file, std::span<const double> scores) {
  TaggedDocument& result = result_;
  result.viterbi.clear();
  result.factors.clear();
  result.trace = {{0, 0}};
  for (const Tagging& tagging : result.taggings) result.viterbi.push_back(tagging.labels);
  for (const RuleFactor& factor : rule_factors(rules_, document_)) {
    result.factors.push_back(
        {factor, is_met(rules_[factor.rule], factor, tagger_.model().labels, result.viterbi)});
  }

  std::vector<Path> paths = result.viterbi;
  GraphSolution::Step untouched{0, 0};
  for (const Problem& problem : problems_of(result)) {
    // Without rules, whoever names a solver wants to see it at work.
    if (problem.is_broken || rules_.empty()) {
      at_sentence(file, document_[problem.sentences[0]],
                  [&] { add_trace(solve_problem(problem, paths).trace, result.trace); });
      continue;
    }
    for (const int sentence : problem.sentences) untouched.score += scores[sentence];
  }
  untouched.bound = untouched.score;
  add_trace({&untouched, 1}, result.trace);
  finish(paths, result);
}

}  // namespace trellis
