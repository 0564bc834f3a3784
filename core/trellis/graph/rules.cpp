#include <trellis/graph/rules.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/corpus/formats/cells.hpp>
#include <trellis/text/fold.hpp>

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace trellis {
namespace {

std::string_view take_rule_field(std::string_view& rest) {
  const std::string_view field = rest.substr(0, rest.find(':'));
  rest.remove_prefix(std::min(field.size() + 1, rest.size()));
  return field;
}

// Marks what one name stands for: span types if it fits any, and else labels.
bool mark_counted(std::string_view name, const LabelSet& labels, Rule& rule) {
  const bool is_prefix = name.ends_with('*') && labels.find(name) == LabelSet::missing;
  const auto fits = [&](std::string_view known) {
    return is_prefix ? known.starts_with(name.substr(0, name.size() - 1)) : known == name;
  };
  bool is_known = false;
  for (int label = 0; label < labels.size(); ++label) {
    const int type = labels.type_of(label);
    if (type == LabelSet::missing || !fits(labels.type_name(type))) continue;
    is_known = rule.counts_span[label] = true;
  }
  if (is_known) return true;
  for (int label = 0; label < labels.size(); ++label) {
    if (fits(labels.name(label))) is_known = rule.counts_label[label] = true;
  }
  return is_known;
}

std::string countable_names(const LabelSet& labels) {
  constexpr int most_listed = 60;
  std::vector<std::string_view> names;
  names.reserve(most_listed + 1);
  const bool has_types = labels.scheme() != Scheme::none && labels.type_count() > 0;
  const int count = has_types ? labels.type_count() : labels.size();
  for (int index = 0; index < std::min(count, most_listed); ++index) {
    names.emplace_back(has_types ? labels.type_name(index) : labels.name(index));
  }
  if (count > most_listed) names.emplace_back("another of its labels");
  return list_names(names);
}

void read_count(std::string_view rest, const LabelSet& labels, Rule& rule) {
  const std::optional<std::size_t> bound = parse_index(take_rule_field(rest));
  if (!bound || *bound > limits::rule_count || rest.empty()) {
    throw Error(fmt::format("it needs a number up to {} and what to count, as in {}:1:VERB",
                            limits::rule_count, rule_kind_names[rule.kind]));
  }
  rule.bound = static_cast<int>(*bound);
  rule.counts_label.resize(labels.size());
  rule.counts_span.resize(labels.size());
  if (mark_counted(rest, labels, rule)) return;  // A label may itself hold a comma.
  Cells names;
  split_cells(rest, ',', names);
  for (const std::string_view name : names) {
    if (mark_counted(name, labels, rule)) continue;
    throw Error(fmt::format("the model has no span type or label {}; choose {}", quote(name),
                            countable_names(labels)));
  }
}

Rule read_rule(std::string_view text, const LabelSet& labels) {
  Rule rule{std::string(text)};
  const std::size_t mark = text.rfind('@');
  const std::optional<double> penalty =
      mark == std::string_view::npos ? std::nullopt : parse_number(text.substr(mark + 1));
  if (penalty) {
    if (*penalty <= 0 || *penalty > limits::rule_penalty) {
      throw Error(fmt::format("a penalty is above 0 and at most {}; leave it out for a hard rule",
                              limits::rule_penalty));
    }
    rule.penalty = *penalty;
    text = text.substr(0, mark);
  }
  rule.kind = rule_kind_names.parse(take_rule_field(text));
  if (rule.kind != Rule::Kind::same_type) {
    read_count(text, labels, rule);
  } else if (name_key(text) == "all") {
    rule.links_every_word = true;
  } else if (!text.empty()) {
    throw Error("write same-type or same-type:all, and any penalty as in same-type@2");
  }
  return rule;
}

void add_word_links(int rule, bool links_every_word, std::span<const Sentence> document,
                    std::vector<RuleFactor>& factors) {
  std::unordered_map<std::string, RuleFactor::Place> last_seen;
  std::string word;
  for (int sentence = 0; sentence < std::ssize(document); ++sentence) {
    for (int token = 0; token < std::ssize(document[sentence]); ++token) {
      word.clear();
      append_folded(document[sentence].words()[token], word);
      if (word.empty() || !(links_every_word || starts_with_capital(word))) continue;
      const RuleFactor::Place here{sentence, token};
      const auto [entry, is_new] = last_seen.try_emplace(word, here);
      if (!is_new) factors.push_back({rule, std::exchange(entry->second, here), here});
    }
  }
}

}  // namespace

Rule Rule::parse(std::string_view text, const LabelSet& labels) {
  try {
    return read_rule(text, labels);
  } catch (const Error& error) {
    throw Error(fmt::format("in the rule {}: {}", quote(text), error.what()));
  }
}

int type_class(const LabelSet& labels, int label) {
  return labels.scheme() == Scheme::none ? label : labels.type_of(label) + 1;
}

std::vector<RuleFactor> rule_factors(std::span<const Rule> rules,
                                     std::span<const Sentence> document) {
  std::vector<RuleFactor> factors;
  for (int rule = 0; rule < std::ssize(rules); ++rule) {
    if (rules[rule].kind == Rule::Kind::same_type) {
      add_word_links(rule, rules[rule].links_every_word, document, factors);
      continue;
    }
    for (int sentence = 0; sentence < std::ssize(document); ++sentence) {
      const int last = static_cast<int>(document[sentence].size()) - 1;
      factors.push_back({rule, {sentence, 0}, {sentence, last}});
    }
  }
  return factors;
}

bool is_met(const Rule& rule, const RuleFactor& factor, const LabelSet& labels,
            std::span<const Path> paths) {
  const Path& path = paths[factor.first.sentence];
  if (rule.kind == Rule::Kind::same_type) {
    return type_class(labels, path[factor.first.token]) ==
           type_class(labels, paths[factor.last.sentence][factor.last.token]);
  }
  int count = 0;
  for (std::size_t token = 0; token < path.size(); ++token) {
    const bool opens_span = token == 0 || !labels.continues(path[token - 1], path[token]);
    count += rule.counts(path[token], opens_span) ? 1 : 0;
  }
  return rule.kind == Rule::Kind::at_least ? count >= rule.bound : count <= rule.bound;
}

}  // namespace trellis
