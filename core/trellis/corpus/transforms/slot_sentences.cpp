#include <trellis/corpus/transforms/slot_sentences.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/base/lines.hpp>
#include <trellis/base/random.hpp>
#include <trellis/corpus/formats/cells.hpp>
#include <trellis/text/unicode.hpp>

#include <algorithm>
#include <map>

namespace trellis {
namespace {

using SlotPart = SlotSentences::Part;

void check_kind_is_listed(std::string_view kind, const NameLists& names, Location where) {
  const auto is_meant = [kind](const NameLists::Kind& listed) {
    return listed.name == kind || listed.type() == kind;
  };
  if (std::ranges::any_of(names.kinds(), is_meant)) return;
  throw Error(where, fmt::format("no list has names of the kind {}; give one with --names, or "
                                 "write a name in place, as in {{Oslo|LOC}}",
                                 quote(kind)));
}

// `inside` is what stands between the braces.
SlotPart parse_slot(std::string_view inside, const NameLists& names, Location where) {
  if (const std::size_t bar = inside.rfind('|'); bar != std::string_view::npos) {
    const std::string_view name = trim_blanks(inside.substr(0, bar));
    const std::string_view type = trim_blanks(inside.substr(bar + 1));
    if (name.empty() || type.empty() || type.find_first_of(" \t") != std::string_view::npos) {
      throw Error(where, "a name in place has its text and a type of one word, as in {Oslo|LOC}");
    }
    return {.text = std::string(name), .type = std::string(type)};
  }
  SlotPart slot;
  Cells choices;
  Cells kinds;
  split_cells(inside, ',', choices);
  for (const std::string_view choice : choices) {
    split_words(choice, kinds);
    if (kinds.empty()) throw Error(where, "a slot needs a kind of name, as in {ORG} or {PER,ORG}");
    for (const std::string_view kind : kinds) check_kind_is_listed(kind, names, where);
    slot.choices.emplace_back(kinds.begin(), kinds.end());
  }
  return slot;
}

class SlotFiller {
 public:
  SlotFiller(const NameLists& names, Tokenizer tokenizer, std::uint64_t seed)
      : lists_(&names), tokenizer_(tokenizer), random_(seed) {}

  Sentence fill(const std::vector<SlotPart>& parts) {
    text_.clear();
    marks_.clear();
    for (const SlotPart& part : parts) {
      if (!part.choices.empty()) {
        append_drawn(part.choices[random_.below(part.choices.size())]);
        continue;
      }
      mark({text_.size(), text_.size() + part.text.size()}, part.type);
      text_ += part.text;
    }
    return labelled_tokens();
  }

 private:
  struct Mark {
    Range range;
    std::string_view type;
  };

  void mark(Range range, std::string_view type) {
    if (!type.empty() && type != "O") marks_.push_back({range, type});
  }

  NameLists::Name draw(const std::string& kind) {
    std::vector<NameLists::Name>& names = drawn_from_[kind];
    if (names.empty()) names = lists_->names_of(kind);
    return names[random_.below(names.size())];
  }

  void append_drawn(const std::vector<std::string>& kinds) {
    const bool opens_sentence = text_.empty();
    const NameLists::Name first = draw(kinds[0]);
    Range range{text_.size() + first.entry->name.begin, text_.size() + first.entry->name.end};
    text_ += first.entry->text;
    for (std::size_t index = 1; index < kinds.size(); ++index) {
      text_.append(" ").append(draw(kinds[index]).entry->text);
      range.end = text_.size();
    }
    // An article takes a capital there, but a name such as eBay keeps its spelling.
    if (opens_sentence && range.begin > 0 && unicode::is_ascii_letter(text_[0])) text_[0] &= ~0x20;
    mark(range, first.type);
  }

  // A token that a name covers only in part is cut where the name begins or ends.
  Sentence labelled_tokens() {
    segment(text_, {.tokenizer = tokenizer_, .sentences = SentenceRule::lines}, segmentation_);
    Sentence sentence;
    auto next = marks_.begin();
    auto last_opened = marks_.end();
    for (Range token : segmentation_.tokens) {
      while (token.size() > 0) {
        while (next != marks_.end() && next->range.end <= token.begin) ++next;
        std::size_t end = token.end;
        std::string label = "O";
        if (next != marks_.end() && next->range.begin <= token.begin) {
          end = std::min(end, next->range.end);
          label = fmt::format("{}-{}", next == last_opened ? 'I' : 'B', next->type);
          last_opened = next;
        } else if (next != marks_.end()) {
          end = std::min(end, next->range.begin);
        }
        sentence.words().push_back(std::string_view(text_).substr(token.begin, end - token.begin));
        sentence.labels.push_back(label);
        token.begin = end;
      }
    }
    return sentence;
  }

  const NameLists* lists_;
  Tokenizer tokenizer_;
  Random random_;
  std::map<std::string, std::vector<NameLists::Name>> drawn_from_;  // By kind.
  std::string text_;
  std::vector<Mark> marks_;
  Segmentation segmentation_;
};

}  // namespace

void SlotSentences::read(std::string_view text, std::string_view file, const NameLists& names) {
  const std::size_t before = sentences_.size();
  for_each_text_line(text, file, [&](std::string_view line, Location where) {
    if (is_remark(line)) return;
    std::vector<Part>& parts = sentences_.emplace_back();
    while (!line.empty()) {
      const std::size_t open = std::min(line.find_first_of("{}"), line.size());
      parts.push_back({.text = std::string(line.substr(0, open))});
      if (open == line.size()) break;
      const std::size_t close = line.find_first_of("{}", open + 1);
      if (line[open] != '{' || close == std::string_view::npos || line[close] != '}') {
        throw Error(where, "a brace has no partner; a slot is written as in {ORG}");
      }
      parts.push_back(parse_slot(line.substr(open + 1, close - open - 1), names, where));
      line.remove_prefix(close + 1);
    }
  });
  if (sentences_.size() == before) throw Error({file}, "there are no sentences in it");
}

Corpus SlotSentences::fill(const NameLists& names, std::size_t count, Tokenizer tokenizer,
                           std::uint64_t seed) const {
  SlotFiller filler(names, tokenizer, seed);
  Corpus corpus{.layout = {.format = Format::columns, .input_columns = 1}, .scheme = Scheme::iob2};
  std::size_t tokens = 0;
  for (std::size_t index = 0; index < count; ++index) {
    Sentence sentence = filler.fill(sentences_[index % sentences_.size()]);
    tokens += sentence.size();
    if (tokens > limits::augmented_tokens) {
      throw Error(fmt::format("that many sentences are past the limit of {} tokens; make fewer",
                              limits::augmented_tokens));
    }
    if (sentence.size() > 0) corpus.sentences.push_back(std::move(sentence));
  }
  return corpus;
}

}  // namespace trellis
