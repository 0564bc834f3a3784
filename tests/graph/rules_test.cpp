#include <doctest/doctest.h>
#include <trellis/base/format.hpp>
#include <trellis/graph/rule_graph.hpp>

#include <support/labelled.hpp>
#include <support/lattices.hpp>
#include <support/solvers.hpp>

using namespace trellis;
using namespace trellis::testing;
using doctest::Approx;
using doctest::Contains;

namespace {

LabelSet labels_for_rules(Scheme scheme, const std::string& names) {
  LabelSet labels(scheme);
  const StringList list = split_at_spaces(names);
  for (std::size_t index = 0; index < list.size(); ++index) labels.add(list[index]);
  return labels;
}

int spans_of_first_type(const LabelSet& labels, const Path& path) {
  std::vector<Span> spans;
  labels.find_spans(path, SpanMode::lenient, spans);
  return static_cast<int>(std::ranges::count(spans, 0, &Span::type));
}

}  // namespace

TEST_CASE("a rule names labels, lists, prefixes or span types") {
  const LabelSet tags = labels_for_rules(Scheme::none, "NN VB VBD , : *");
  const auto counted = [&](const char* text) { return Rule::parse(text, tags).counts_label; };
  using Flags = std::vector<bool>;
  CHECK(counted("at-least:1:VB") == Flags{false, true, false, false, false, false});
  CHECK(counted("At-Least:1:VB*, NN") == Flags{true, true, true, false, false, false});
  CHECK(counted("at-most:1:,") == Flags{false, false, false, true, false, false});
  CHECK(counted("at-most:1::@2") == Flags{false, false, false, false, true, false});
  CHECK(counted("at-most:1:*") == Flags{false, false, false, false, false, true});
  CHECK(Rule::parse("at-most:0:NN@2.5", tags).penalty == 2.5);
  CHECK(Rule::parse("same-type", tags).penalty == hard_penalty);

  const LabelSet entities = labels_for_rules(Scheme::iob2, "O B-X I-X");
  CHECK(Rule::parse("at-most:1:X", entities).counts_span == Flags{false, true, true});
  CHECK(Rule::parse("at-most:1:I-X", entities).counts_label == Flags{false, false, true});
}

TEST_CASE("a malformed rule is refused by name") {
  const LabelSet labels = labels_for_rules(Scheme::iob2, "O B-X I-X");
  for (const char* text : {"", "verb", "at-least", "at-least:X", "at-least:1", "at-least:-1:X",
                           "at-most:99999:X", "at-most:1:Y", "at-most:1:X,", "same-type:2",
                           "same-type@0", "same-type@-1", "same-type@x", "same-type@1e9"}) {
    CHECK_THROWS_WITH(Rule::parse(text, labels), Contains(quote(text).c_str()));
  }
}

TEST_CASE("same-type links each word to where it next occurs") {
  const Corpus document =
      corpus_with({"O O O O", "O O", "O O"}, {"Ana met Bo Ana", "ana met", "Ana ."});
  const LabelSet labels = labels_for_rules(Scheme::iob2, "O");
  const auto links = [&](const char* text) {
    std::string shown;
    const std::vector rules{Rule::parse(text, labels)};
    for (const auto& [rule, first, last] : rule_factors(rules, document.sentences)) {
      shown += fmt::format("{}.{}-{}.{} ", first.sentence, first.token, last.sentence, last.token);
    }
    return shown;
  };
  CHECK(links("same-type") == "0.0-0.3 0.3-2.0 ");
  CHECK(links("same-type:all") == "0.0-0.3 0.1-1.1 0.3-2.0 ");
}

TEST_CASE("in every scheme, a count of spans agrees with the span extractor") {
  const std::vector<LabelSet> sets{
      labels_for_rules(Scheme::iob2, "B-X I-X O I-Y"), labels_for_rules(Scheme::iob1, "I-X B-X O"),
      labels_for_rules(Scheme::io, "X Y O"), labels_for_rules(Scheme::iobes, "B-X I-X E-X S-X O")};
  const Corpus document = corpus_with({"a b c d"});
  const bool has_ilp = has_solver(Solver::ilp);
  Random random(7);
  for (int trial = 0; trial < 64; ++trial) {
    const LabelSet& labels = sets[trial % 4];
    const bool is_most = random.below(2) == 0;
    const int bound = static_cast<int>(is_most ? random.below(2) : 1 + random.below(2));
    const std::vector rules{
        Rule::parse(fmt::format("{}{}:X", is_most ? "at-most:" : "at-least:", bound), labels)};
    const RuleFactor factor = rule_factors(rules, document.sentences).at(0);
    const Lattice lattice = random_lattice(
        random,
        {.tokens = 4, .labels = labels.size(), .positional = trial % 3 == 0, .leave = true});

    double best = minus_infinity;
    for (const ListedPath& path : list_paths(lattice)) {
      const int count = spans_of_first_type(labels, path.labels);
      const bool meets = is_most ? count <= bound : count >= bound;
      CHECK(is_met(rules[0], factor, labels, {&path.labels, 1}) == meets);
      if (meets) best = std::max(best, path.score);
    }

    RuleGraph graph(rules, labels);
    graph.add_sentence(0, lattice);
    graph.add_factor(factor);
    const GraphSolution solution = solve(graph.graph(), has_ilp ? Solver::ilp : Solver::dual);
    Path found(4);
    graph.read_paths(solution.values, {&found, 1});
    CHECK(is_met(rules[0], factor, labels, {&found, 1}));
    CHECK(defined_score(lattice, found) == Approx(solution.score));
    if (solution.is_certified) CHECK(solution.score == Approx(best).epsilon(1e-4));
  }
}

TEST_CASE("same-type gives the best pair of paths, hard or with a penalty") {
  const LabelSet labels = labels_for_rules(Scheme::iob2, "O B-X I-X B-Y");
  const std::vector<int> type_of{0, 1, 1, 2};
  const Corpus document = corpus_with({"Ana Bo", "Bo Ana"});
  Random random(8);
  int certified = 0;
  for (int trial = 0; trial < 40; ++trial) {
    const std::vector rules{Rule::parse(trial % 2 == 0 ? "same-type" : "same-type@1", labels)};
    RuleGraph graph(rules, labels);
    std::vector<std::vector<ListedPath>> listed;
    for (const int sentence : {0, 1}) {
      const Lattice lattice = random_lattice(random, {.tokens = 2, .labels = 4});
      graph.add_sentence(sentence, lattice);
      listed.push_back(list_paths(lattice));
    }
    for (const RuleFactor& link : rule_factors(rules, document.sentences)) graph.add_factor(link);

    double best = minus_infinity;
    for (const ListedPath& first : listed[0]) {
      for (const ListedPath& second : listed[1]) {
        double score = first.score + second.score;
        for (const int token : {0, 1}) {
          const bool agrees = type_of[first.labels[token]] == type_of[second.labels[1 - token]];
          score -= agrees ? 0 : rules[0].penalty;
        }
        best = std::max(best, score);
      }
    }
    const GraphSolution solution = solve(graph.graph(), Solver::dual);
    if (!solution.is_certified) continue;
    CHECK(solution.score == Approx(best).epsilon(1e-4));
    ++certified;
  }
  CHECK(certified > 30);
}
