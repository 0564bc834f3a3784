// From character spans to spans of tokens. An export names neither its tokenizer nor what its
// offsets count (code points if Python wrote them, UTF-16 units if JavaScript did), so both are
// chosen by trying them: the right pair is the one that puts the spans' edges on the tokens' edges.
#include <trellis/corpus/formats/records/character_spans.hpp>

#include <trellis/base/format.hpp>
#include <trellis/text/unicode.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

namespace trellis {
namespace {

using Texts = std::span<const AnnotatedText* const>;

/// Where a span fell.
struct Placement {
  enum class Fit : std::uint8_t { exact, padded, off_boundary, nowhere };
  Fit fit = Fit::nowhere;
  int begin = 0;  ///< The tokens that it touches.
  int end = 0;
  std::string_view covered;

  bool is_good() const { return fit <= Fit::padded; }
};

class SpanPlacer {
 public:
  SpanPlacer(std::string_view text, std::span<const Range> tokens, OffsetUnit unit)
      : text_(text), tokens_(tokens) {
    for (std::size_t offset = 0; offset < text.size();) {
      const std::size_t begin = offset;
      unicode::next(text, offset);
      bytes_.push_back(begin);
      bytes_.resize(bytes_.size() + length_in(unit, text.substr(begin, offset - begin)) - 1, split);
    }
    bytes_.push_back(text.size());
  }

  Placement place(const CharacterSpan& span) const {
    if (span.begin >= span.end || span.end >= bytes_.size()) return {};
    const std::size_t begin = bytes_[span.begin];
    const std::size_t end = bytes_[span.end];
    if (begin == split || end == split) return {};
    const std::string_view covered = text_.substr(begin, end - begin);
    const auto first = std::ranges::upper_bound(tokens_, begin, {}, &Range::end);
    const auto past = std::ranges::lower_bound(tokens_, end, {}, &Range::begin);
    if (first >= past || (span.text && !is_quoted_by(covered, *span.text))) {
      return {.covered = covered};
    }
    const Range edges{first->begin, (past - 1)->end};
    using enum Placement::Fit;
    const auto fit = edges.begin < begin || edges.end > end ? off_boundary
                     : edges == Range{begin, end}           ? exact
                                                            : padded;
    return {fit, static_cast<int>(first - tokens_.begin()),
            static_cast<int>(past - tokens_.begin()), covered};
  }

 private:
  static constexpr std::size_t split = std::string_view::npos;

  /// Label Studio quotes a line end as a backslash and an n, so such text is not compared.
  static bool is_quoted_by(std::string_view covered, std::string_view quoted) {
    return covered.size() > quoted.size() ? covered.find(quoted) != std::string_view::npos
                                          : covered == quoted || quoted.find('\\') != split;
  }

  std::string_view text_;
  std::span<const Range> tokens_;
  std::vector<std::size_t> bytes_;  ///< For each offset its byte, or `split` inside a character.
};

/// Whether the texts are in a script without spaces, where any character may end a word.
bool is_unspaced(Texts texts) {
  std::size_t ideographs = 0;
  std::size_t spaces = 0;
  for (const AnnotatedText* text_of_record : texts) {
    const AnnotatedText& annotated = *text_of_record;
    for (std::size_t offset = 0; offset < annotated.text.size();) {
      const char32_t code = unicode::next(annotated.text, offset);
      const bool is_thai_or_lao = code >= 0xe00 && code < 0xf00;
      ideographs += is_thai_or_lao || unicode::category(code) == unicode::Category::ideograph;
      spaces += code == ' ';
    }
  }
  return ideographs > spaces;
}

/// How many spans miss their tokens, and then how many take in white space: less is better.
using Misfit = std::pair<std::size_t, std::size_t>;

Misfit measure_misfit(Texts texts, SpanReading reading) {
  Misfit misfit;
  Segmentation segmentation;
  for (const AnnotatedText* text_of_record : texts) {
    const AnnotatedText& annotated = *text_of_record;
    if (annotated.spans.empty()) continue;
    segment(annotated.text, reading.text, segmentation);
    const SpanPlacer placer(annotated.text, segmentation.tokens, reading.unit);
    for (const CharacterSpan& span : annotated.spans) {
      const Placement placement = placer.place(span);
      misfit.first += placement.is_good() ? 0 : 1;
      misfit.second += placement.fit == Placement::Fit::padded ? 1 : 0;
    }
  }
  return misfit;
}

/// The first text in which the two units put some span in different places.
const AnnotatedText* find_unit_dependence(Texts texts) {
  for (const AnnotatedText* text_of_record : texts) {
    const AnnotatedText& annotated = *text_of_record;
    const std::string_view text = annotated.text;
    const auto wide = std::ranges::find_if(text, [](unsigned char byte) { return byte >= 0xf0; });
    if (wide == text.end()) continue;
    const std::size_t before = length_in(OffsetUnit::code_points, {text.begin(), wide});
    for (const CharacterSpan& span : annotated.spans) {
      if (span.end > before) return &annotated;
    }
  }
  return nullptr;
}

std::string describe_span(const CharacterSpan& span) {
  return fmt::format("the {} span [{},{})", quote(span.type), span.begin, span.end);
}

void report_misplaced(const CharacterSpan& span, const Placement& placement, SpanReading reading,
                      Location where, const ReadOptions& options) {
  const auto report = [&](const std::string& fault, std::string_view repair) {
    report_span_fault(where, options, fault, repair);
  };
  const std::string unit = reading.unit == OffsetUnit::utf16 ? "UTF-16 units" : "code points";
  if (placement.fit == Placement::Fit::off_boundary) {
    const std::string how = reading.unit == OffsetUnit::bytes
                                ? ""
                                : fmt::format(" (with --tokenizer {}, counting {})",
                                              tokenizer_names[reading.text.tokenizer], unit);
    try {
      return report(fmt::format("{} covers {}, which is off a token boundary{}",
                                describe_span(span), quote(placement.covered), how),
                    "widen it to whole tokens");
    } catch (const Error& error) {
      throw TokenizerMisfit(error);
    }
  }
  const std::string covers =
      span.text && !placement.covered.empty()
          ? fmt::format("{} and not {}", quote(placement.covered), quote(*span.text))
          : "no word of the text";
  report(fmt::format(
             "{} covers {} (counting {}; --span-offsets chooses between code points and UTF-16)",
             describe_span(span), covers, unit),
         "leave it out");
}

}  // namespace

std::size_t count_misquoted(const AnnotatedText& annotated) {
  const std::array whole{Range{0, annotated.text.size()}};
  const SpanPlacer placer(annotated.text, whole, OffsetUnit::code_points);
  return std::ranges::count_if(annotated.spans, [&placer](const CharacterSpan& span) {
    return placer.place(span).fit == Placement::Fit::nowhere;
  });
}

void report_span_fault(Location where, const ReadOptions& options, std::string_view fault,
                       std::string_view repair) {
  if (!options.repairs_spans) {
    throw Error(where, fmt::format("{}; correct it, or use --repair-spans to {}", fault, repair));
  }
  if (options.notice) options.notice(located(where, fmt::format("{}; repair: {}", fault, repair)));
}

SpanReading fit_reading(Texts texts, const ReadOptions& options, std::string_view file) {
  std::vector<Tokenizer> tokenizers{Tokenizer::ud, Tokenizer::penn, Tokenizer::fine};
  if (options.tokenizer) {
    tokenizers = {*options.tokenizer};
  } else if (is_unspaced(texts)) {
    tokenizers = {Tokenizer::characters};
  }
  const auto best_in = [&](OffsetUnit unit) {
    std::pair<Misfit, SpanReading> best;
    for (const Tokenizer tokenizer : tokenizers) {
      const SpanReading reading{{tokenizer, options.sentences.value_or(SentenceRule::automatic)},
                                unit};
      const Misfit misfit = measure_misfit(texts, reading);
      if (tokenizer == tokenizers.front() || misfit < best.first) best = {misfit, reading};
      if (misfit.first == 0) break;
    }
    return best;
  };
  const auto usual = best_in(options.span_unit.value_or(OffsetUnit::code_points));
  const AnnotatedText* dependent = options.span_unit ? nullptr : find_unit_dependence(texts);
  if (!dependent) return usual.second;
  const auto other = best_in(OffsetUnit::utf16);
  if (other.first == usual.first && dependent->likely_unit) {
    return dependent->likely_unit == OffsetUnit::utf16 ? other.second : usual.second;
  }
  if (other.first == usual.first && usual.first.first == 0) {
    throw Error(
        {file, dependent->line},
        "a character such as an emoji makes these offsets mean one thing in code points and "
        "another in UTF-16 units; say which with --span-offsets code-points or utf16");
  }
  return other.first < usual.first ? other.second : usual.second;
}

AlignedText align_spans(const AnnotatedText& annotated, SpanReading reading,
                        const ReadOptions& options, std::string_view file) {
  AlignedText aligned;
  if (annotated.tokens.empty()) {
    if (annotated.sentences && !options.sentences) reading.text.sentences = *annotated.sentences;
    segment(annotated.text, reading.text, aligned.segmentation);
  } else {
    aligned.segmentation = {annotated.tokens, {annotated.tokens.size()}};
    reading.unit = OffsetUnit::bytes;
  }
  if (annotated.spans.empty()) return aligned;
  const auto place_of = [&](const CharacterSpan& span) {
    return Location{file, span.line > 0 ? span.line : annotated.line};
  };
  const SpanPlacer placer(annotated.text, aligned.segmentation.tokens, reading.unit);
  std::vector<Span> placed;
  for (const CharacterSpan& span : annotated.spans) {
    const Placement placement = placer.place(span);
    if (!placement.is_good()) report_misplaced(span, placement, reading, place_of(span), options);
    if (placement.fit != Placement::Fit::nowhere) {
      placed.push_back({placement.begin, placement.end, static_cast<int>(aligned.types.size())});
    }
    aligned.types.push_back(span.type);
  }

  // Longer spans claim their tokens first.
  std::ranges::sort(placed, {},
                    [](const Span& span) { return std::pair(span.begin - span.end, span.type); });
  std::map<int, Span> by_end;
  for (const Span& span : placed) {
    const auto next = by_end.upper_bound(span.begin);
    if (next == by_end.end() || next->second.begin >= span.end) {
      by_end.emplace(span.end, span);
      continue;
    }
    const Span& rival = next->second;
    if (std::tie(rival.begin, rival.end, aligned.types[rival.type]) !=
        std::tie(span.begin, span.end, aligned.types[span.type])) {
      report_span_fault(place_of(annotated.spans[span.type]), options,
                        fmt::format("{} overlaps {}, and labels are flat",
                                    describe_span(annotated.spans[span.type]),
                                    describe_span(annotated.spans[rival.type])),
                        "keep the longer");
    }
  }
  for (const auto& [end, span] : by_end) aligned.spans.push_back(span);

  std::erase_if(aligned.segmentation.sentence_ends, [&by_end](std::size_t end) {
    const auto next = by_end.upper_bound(static_cast<int>(end));
    return next != by_end.end() && next->second.begin < static_cast<int>(end);
  });
  return aligned;
}

}  // namespace trellis
