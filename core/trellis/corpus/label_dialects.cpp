#include <trellis/corpus/label_dialects.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/base/lines.hpp>
#include <trellis/corpus/corpus.hpp>
#include <trellis/corpus/formats/cells.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <unordered_set>
#include <utility>

namespace trellis {
namespace {

constexpr std::string_view later_piece = "X";

/// What a file's labels need, to be those of a Scheme.
struct Dialect {
  std::map<std::string, std::string, std::less<>> renamed;
  bool has_pieces = false;
  bool is_ioe = false;
};

/// The different labels; or none, if there are more than a model could have.
std::unordered_set<std::string_view> distinct_labels(std::span<const Sentence> sentences) {
  std::unordered_set<std::string_view> labels;
  for (const Sentence& sentence : sentences) {
    for (std::size_t token = 0; token < sentence.labels.size(); ++token) {
      labels.insert(sentence.labels[token]);
    }
    if (labels.size() > limits::labels) return {};
  }
  return labels;
}

Dialect find_dialect(const std::unordered_set<std::string_view>& labels,
                     const ReadOptions& options) {
  // Beside O, a dash or an underscore more likely means that the label is missing.
  const bool has_outside = labels.contains("O");
  const auto is_outside = [&](std::string_view label) {
    if (label == "_" && options.has_partial_labels) return false;
    return may_stand_for_outside(label) && !(has_outside && (label == "_" || label == "-"));
  };
  Dialect dialect{.has_pieces = labels.contains(later_piece)};
  std::string prefixes;
  std::size_t strays = 0;
  for (const std::string_view label : labels) {
    if (is_outside(label)) {
      dialect.renamed.emplace(label, "O");
    } else if (is_span_label(label)) {
      const LabelParts parts = *split_label(label);
      prefixes += parts.prefix;
      if (const std::string_view type = trim_blanks(parts.type); type != parts.type) {
        dialect.renamed.emplace(label, fmt::format("{}{}", label.substr(0, 2), type));
      }
    } else if (const std::optional<std::string> turned = with_prefix_first(label)) {
      prefixes += turned->front();
      dialect.renamed.emplace(label, *turned);
    } else if (label != later_piece && !is_partial_label(label) && !label.starts_with('[')) {
      ++strays;  // As parts of speech are, among which X and - are labels like any other.
    }
  }
  const auto has = [&](const char* any) {
    return prefixes.find_first_of(any) != std::string::npos;
  };
  const auto typed = prefixes.size() - std::ranges::count(prefixes, 'O');
  if (!has("BIESU") || strays * 2 > typed) return {};
  dialect.is_ioe = !options.scheme && has("E") && !has("BSLU");
  return dialect;
}

/// Gives each X the label that carries on the token before, moving the span's end if it has one.
void extend_over_pieces(std::vector<std::string>& labels) {
  for (std::size_t token = 0; token < labels.size(); ++token) {
    if (labels[token] != later_piece) continue;
    if (token == 0 || !is_span_label(labels[token - 1])) {
      labels[token] = "O";
      continue;
    }
    std::string& previous = labels[token - 1];
    const LabelParts parts = *split_label(previous);
    labels[token] = previous;
    if (parts.role == SpanRole::begin) labels[token][0] = 'I';
    if (parts.role == SpanRole::single) labels[token][0] = parts.prefix == 'U' ? 'L' : 'E';
    if (parts.role == SpanRole::single) previous[0] = 'B';
    if (parts.role == SpanRole::end) previous[0] = 'I';
  }
}

/// In IOE1 and IOE2 alike, a span goes on only after an I- of its own type.
void rewrite_ioe(std::vector<std::string>& labels) {
  std::string open_type;
  for (std::string& label : labels) {
    const LabelParts parts = is_span_label(label) ? *split_label(label) : LabelParts{};
    const bool continues = parts.type == open_type;
    open_type = parts.role == SpanRole::inside ? parts.type : "";
    if (parts.role != SpanRole::outside) label[0] = continues ? 'I' : 'B';
  }
}

void report_dialect(const Dialect& dialect, std::string_view file, const Notice& notice) {
  const auto say = [&](std::string_view what) {
    notice(located({file}, fmt::format("{}; --scheme none keeps the labels as written", what)));
  };
  bool has_shown_turn = false;
  for (const auto& [label, name] : dialect.renamed) {
    if (name == "O") {
      say(fmt::format("the label {} is read as O", quote(label)));
    } else if (!std::exchange(has_shown_turn, true)) {
      say(fmt::format("labels such as {} are read as {}", quote(label), quote(name)));
    }
  }
  if (dialect.has_pieces) say("the label X is read as going on from the token before");
  if (dialect.is_ioe) say("the labels mark where spans end (IOE), and are read as iob2");
}

}  // namespace

bool may_stand_for_outside(std::string_view label) {
  constexpr auto names = std::to_array<std::string_view>(
      {"0", "_", "-", "Other", "other", "OTHER", "None", "none", "NONE", "Outside", "OUT", "O-O"});
  return std::ranges::count(names, label) > 0;
}

std::optional<std::string> with_prefix_first(std::string_view label) {
  if (label.size() < 3) return std::nullopt;
  const char joint = label[label.size() - 2];
  const bool has_role = std::string_view("BIMESLU").find(label.back()) != std::string_view::npos;
  if (!has_role || (joint != '-' && joint != '_')) return std::nullopt;
  return fmt::format("{}-{}", label.back(), label.substr(0, label.size() - 2));
}

void standardise_labels(std::span<Sentence> sentences, std::string_view file,
                        const ReadOptions& options) {
  if (options.scheme == Scheme::none) return;
  const Dialect dialect = find_dialect(distinct_labels(sentences), options);
  if (dialect.renamed.empty() && !dialect.has_pieces && !dialect.is_ioe) return;
  std::vector<std::string> labels;
  for (Sentence& sentence : sentences) {
    labels.clear();
    for (std::size_t token = 0; token < sentence.labels.size(); ++token) {
      const auto found = dialect.renamed.find(sentence.labels[token]);
      labels.emplace_back(found == dialect.renamed.end() ? sentence.labels[token] : found->second);
    }
    if (dialect.has_pieces) extend_over_pieces(labels);
    if (dialect.is_ioe) rewrite_ioe(labels);
    sentence.labels.clear();
    for (const std::string& label : labels) sentence.labels.push_back(label);
  }
  if (options.notice) report_dialect(dialect, file, options.notice);
}

}  // namespace trellis
