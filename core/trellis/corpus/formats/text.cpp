// Raw text. It is cut into sentences a buffer at a time, and the unfinished sentence at the end of
// a buffer waits for the next, so the result does not depend on how the bytes arrive.
#include <trellis/corpus/formats/handler.hpp>

#include <algorithm>
#include <utility>

namespace trellis {
namespace {

class TextReader final : public FormatReader {
 public:
  TextReader(Input input, const ReadOptions& options)
      : FormatReader(std::move(input), options, Format::text),
        text_options_{options.tokenizer.value_or(Tokenizer::ud),
                      options.sentences.value_or(SentenceRule::automatic)} {
    if (!options.needs_labels) return;
    throw Error(at(0),
                "this is raw text, with no labels; give each word a line, with its label after a "
                "tab, or name the format with --input");
  }

  std::optional<Tokenizer> tokenizer() const override { return text_options_.tokenizer; }
  std::string tail() const override { return spacing_; }

 private:
  void read_into(Sentence& sentence) override {
    while (next_sentence_ == segmentation_.sentence_ends.size()) {
      if (ended_) return keep_spacing(pass_gap(settled_));
      segment_more();
    }
    const std::size_t end = segmentation_.sentence_ends[next_sentence_++];
    for (; next_token_ < end; ++next_token_) {
      const Range& token = segmentation_.tokens[next_token_];
      const std::string_view gap = pass_gap(token.begin);
      if (sentence.size() == 0 && options_.keeps_spacing) {
        keep_spacing(gap);
        sentence.source.before = std::exchange(spacing_, {});
        sentence.source.has_spacing = true;
      }
      const std::size_t spare = input_.bytes().size() - token.end;
      sentence.gaps.push_back(sentence.size() == 0 ? gap.substr(0, 0) : gap, spare);
      const std::size_t begin = position_;
      sentence.words().push_back(pass(token.end), spare);
      sentence.offsets.push_back({begin, position_});
      end_token(sentence, line_);
    }
  }

  void keep_spacing(std::string_view gap) {
    if (!options_.keeps_spacing) return;
    if (input_.had_byte_order_mark() && !std::exchange(has_kept_mark_, true)) {
      spacing_.insert(0, byte_order_mark);
    }
    spacing_ += gap;
  }

  void segment_more() {
    keep_spacing(pass_gap(settled_));
    input_.consume(settled_);
    passed_ = next_sentence_ = next_token_ = 0;
    // Recognising the format may have left text to answer before waiting for more.
    const bool has_unseen_text = !std::exchange(has_begun_, true) && !input_.bytes().empty();
    ended_ = !has_unseen_text && !input_.fill();
    const std::string_view text = input_.bytes();
    is_plain_ = length_in(options_.offset_unit, text) == text.size();
    if (ended_) {
      segment(text, text_options_, segmentation_);
      settled_ = text.size();
    } else {
      settled_ = segment_settled(text, text_options_, segmentation_);
    }
  }

  /// Moves on to byte `end` of the buffer, and returns the text that it passed.
  std::string_view pass(std::size_t end) {
    const std::string_view text(input_.bytes().data() + passed_, end - passed_);
    position_ += is_plain_ ? text.size() : length_in(options_.offset_unit, text);
    passed_ = end;
    return text;
  }

  std::string_view pass_gap(std::size_t end) {
    const std::string_view gap = pass(end);
    if (gap != " ") line_ += std::ranges::count(gap, '\n');
    return gap;
  }

  TextOptions text_options_;
  Segmentation segmentation_;
  std::size_t next_sentence_ = 0;
  std::size_t next_token_ = 0;
  std::size_t settled_ = 0;   ///< The bytes of the buffer that the segmentation covers.
  std::size_t passed_ = 0;    ///< The bytes of the buffer that position_ and line_ have counted.
  std::size_t position_ = 0;  ///< From the start of the file, in the offset unit.
  std::size_t line_ = 1;
  bool is_plain_ = true;  ///< Whether each byte of the buffer is one unit.
  std::string spacing_;   ///< What has been passed since the last word, if that is kept.
  bool has_kept_mark_ = false;
  bool has_begun_ = false;
  bool ended_ = false;
};

Evidence weigh_text(const Sample& sample, const ReadOptions& options) {
  const Grid& grid = sample.grid;
  if (grid.separator() == '\t' || grid.rows().empty()) return Evidence::none;
  std::size_t full_stops = 0;
  std::size_t words = 0;
  std::size_t labels = 0;
  for (const auto& row : grid.rows()) {
    const std::string& last = row.back();
    // In ". ." the stop is a tag.
    const bool has_stop = last.find_last_of(".!?") == last.size() - 1;
    full_stops += has_stop && row.front().back() != last.back() ? 1 : 0;
    words += has_lower_case(last) ? 1 : 0;
    labels += is_span_label(last) ? 1 : 0;
  }
  const std::size_t half = grid.rows().size() / 2;
  if (labels > half) return Evidence::none;
  const bool is_regular = grid.regularity() > 0.9 && grid.rows().size() > 2;
  const bool is_prose = grid.regularity() < 0.5 || full_stops > half ||
                        (!options.needs_labels && words > half && !is_regular);
  return is_prose ? Evidence::wording : Evidence::none;
}

}  // namespace

const FormatHandler text_format{.weigh = weigh_text, .open = open_as<TextReader>};

}  // namespace trellis
