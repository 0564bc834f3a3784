#include <trellis/api/labelling/example.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/text/fold.hpp>
#include <trellis/text/unicode.hpp>

#include <algorithm>

namespace trellis {

Sentence sentence_of_example(const Example& example) {
  const std::string_view text = example.text;
  Sentence sentence;
  std::size_t passed = 0;
  for (std::size_t token = 0; token < example.tokens.size(); ++token) {
    const std::string_view gap = text.substr(passed, example.tokens[token].begin - passed);
    if (token == 0) sentence.source.before = gap;
    sentence.gaps.push_back(token == 0 ? "" : gap);
    sentence.words().push_back(example.word(token));
    passed = example.tokens[token].end;
  }
  sentence.source.after = text.substr(passed);
  sentence.source.members = example.members;
  return sentence;
}

std::vector<int> spell_marks(const Example& example, LabelSet& labels) {
  const std::vector<Range>& tokens = example.tokens;
  std::vector<Span> spans;
  std::vector<std::string> types;
  for (const Mark& mark : example.marks) {
    const auto first = std::ranges::lower_bound(tokens, mark.bytes.begin, {}, &Range::begin);
    const auto past = std::ranges::upper_bound(tokens, mark.bytes.end, {}, &Range::end);
    const Span span{static_cast<int>(first - tokens.begin()),
                    static_cast<int>(past - tokens.begin()), static_cast<int>(types.size())};
    if (first >= past || (!spans.empty() && spans.back().end > span.begin)) {
      throw Error(fmt::format("in {}, a {} span overlaps another or covers no token",
                              quote(example.text), quote(mark.type)));
    }
    spans.push_back(span);
    types.push_back(mark.type);
  }
  std::vector<int> path;
  labels.spell_spans(spans, types, tokens.size(), path);
  return path;
}

std::vector<Mark> marks_of_path(std::span<const Range> tokens, std::span<const int> path,
                                const LabelSet& labels) {
  std::vector<Mark> marks;
  if (labels.scheme() == Scheme::none) {
    for (std::size_t token = 0; token < path.size(); ++token) {
      marks.push_back({.bytes = tokens[token], .type = labels.name(path[token])});
    }
    return marks;
  }
  std::vector<Span> spans;
  labels.find_spans(path, SpanMode::lenient, spans);
  for (const Span& span : spans) {
    marks.push_back({.bytes = {tokens[span.begin].begin, tokens[span.end - 1].end},
                     .type = labels.type_name(span.type)});
  }
  return marks;
}

std::uint64_t repeat_key(const Example& example) {
  std::uint64_t key = 0;
  std::string lower;
  for (std::size_t token = 0; token < example.tokens.size(); ++token) {
    lower.clear();
    append_lower(example.word(token), lower);
    key = hash_combine(key, hash_folded(lower));
  }
  return key;
}

std::uint32_t variety_key(std::string_view word) {
  std::string lower;
  append_lower(word, lower);
  std::ranges::replace_if(lower, unicode::is_ascii_digit, '0');
  return static_cast<std::uint32_t>(hash_folded(lower));
}

}  // namespace trellis
