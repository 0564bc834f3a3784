// Inline XML, as parserator, AnyStyle and GROBID keep their training data: an element for each
// sequence, in which an element stands around each span, or around each token.
//
//     <sequence><author>Kask, M.</author> <date>2002.</date></sequence>
#include <trellis/base/format.hpp>
#include <trellis/base/lines.hpp>
#include <trellis/corpus/formats/handler.hpp>
#include <trellis/corpus/formats/records/record_reader.hpp>

#include <utf8.h>
#include <boost/property_tree/detail/rapidxml.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

namespace trellis {
namespace {

namespace rapidxml = boost::property_tree::detail::rapidxml;
using XmlNode = rapidxml::xml_node<char>;

constexpr std::string_view xml_space = " \t\r\n";

std::string_view name_of(const XmlNode& node) { return {node.name(), node.name_size()}; }
bool is_element(const XmlNode& node) { return node.type() == rapidxml::node_element; }
/// <lb/> and the like only part words, and a TEI header is about the text and not of it.
bool is_content(const XmlNode& node) {
  return is_element(node) && node.first_node() != nullptr && name_of(node) != "teiHeader";
}

std::vector<const XmlNode*> children_of(const XmlNode& node) {
  std::vector<const XmlNode*> children;
  for (const XmlNode* child = node.first_node(); child; child = child->next_sibling()) {
    children.push_back(child);
  }
  return children;
}

bool has_elements(const XmlNode& node) {
  return std::ranges::any_of(children_of(node), [](auto* child) { return is_content(*child); });
}

bool has_own_text(const XmlNode& node) {
  return std::ranges::any_of(children_of(node), [](const XmlNode* child) {
    const std::string_view text(child->value(), child->value_size());
    return !is_element(*child) && text.find_first_not_of(xml_space) != std::string_view::npos;
  });
}

/// The element's name, made exact by an attribute: title.a for <title level="a">. Where the name
/// says only that it is a span, the attribute alone: PERSON for <ENAMEX TYPE="PERSON">.
std::string type_of(const XmlNode& node) {
  constexpr auto keys =
      std::to_array<std::string_view>({"type", "label", "class", "unit", "level"});
  constexpr auto generic = std::to_array<std::string_view>(
      {"enamex", "timex", "numex", "ne", "entity", "name", "rs", "span", "mark", "w", "token"});
  for (const auto* attribute = node.first_attribute(); attribute;
       attribute = attribute->next_attribute()) {
    const std::string_view value = trim_blanks({attribute->value(), attribute->value_size()});
    const std::string key = name_key({attribute->name(), attribute->name_size()});
    if (value.empty() || std::ranges::count(keys, key) == 0) continue;
    if (std::ranges::count(generic, name_key(name_of(node))) > 0) return std::string(value);
    return fmt::format("{}.{}", name_of(node), value);
  }
  return std::string(name_of(node));
}

/// The parser calls itself for each level, so the depth is checked first. No bracket is taken on
/// trust to close a level, since it may lie in a comment or an attribute; the parser then says.
bool nests_too_deep(std::string_view text) {
  int depth = 0;
  for (std::size_t at = text.find('<'); at < text.size(); at = text.find('<', at + 1)) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("<!--") || rest.starts_with("<![CDATA[") || rest.starts_with("<?")) {
      at = text.find(rest[1] == '?' ? "?>" : rest[2] == '-' ? "-->" : "]]>", at + 2);
    } else if (rest.starts_with("</")) {
      depth = std::max(depth - 1, 0);
    } else if (!rest.starts_with("<!")) {
      while (at < text.size() && text[at] != '>') {
        at = text[at] == '"' || text[at] == '\'' ? text.find(text[at], at + 1) : at;
        at += at < text.size() ? 1 : 0;
      }
      if (at < text.size() && text[at - 1] != '/' && ++depth > limits::xml_depth) return true;
    }
    if (at >= text.size()) break;
  }
  return false;
}

class XmlReader final : public RecordReader {
 public:
  XmlReader(Input input, const ReadOptions& options)
      : RecordReader(std::move(input), options, format_names.parse("xml")) {
    const bool is_remembered = options.remembered && options.remembered->format == layout_.format;
    const std::string& layer = options.label_column.empty() && is_remembered
                                   ? options.remembered->label_column
                                   : options.label_column;
    static constexpr Names<bool, 2> layer_names{"layer of XML", {"outer", "inner"}};
    takes_inner_ = !layer.empty() && layer_names.parse(layer);
    layout_.label_column = layer_names[takes_inner_];
  }

  std::optional<Scheme> scheme() const override {
    return labels_tokens_ ? Scheme::none : RecordReader::scheme();
  }

 private:
  bool parse_more(std::deque<Record>& records) override {
    if (std::exchange(is_read_, true)) return false;
    // One more element around it all lets a file of tagged lines do without a root.
    source_ = fmt::format("<text>{}</text>", input_.whole());
    if (nests_too_deep(source_)) {
      throw Error(at(0), fmt::format("elements nest more than {} deep; check that each is closed",
                                     limits::xml_depth));
    }
    parsed_ = source_;
    const auto document = std::make_unique<rapidxml::xml_document<char>>();
    try {
      document->parse<rapidxml::parse_validate_closing_tags>(parsed_.data());
    } catch (const rapidxml::parse_error& error) {
      throw Error(at(line_at(error.where<char>())),
                  fmt::format("this is not valid XML ({}); close each element, and write < as &lt;",
                              error.what()));
    }
    const XmlNode& root = *document->first_node();
    if (root.next_sibling() != nullptr)
      throw Error(at(0), "this is not valid XML: </text> is stray");
    survey(root);
    collect(root, records);
    finish(records);
    return true;
  }

  /// Places must be asked for in order.
  std::size_t line_at(const char* place) {
    const auto offset = std::min<std::size_t>(place - parsed_.data(), source_.size());
    for (; counted_ < offset; ++counted_) line_ += source_[counted_] == '\n' ? 1 : 0;
    return line_;
  }

  /// An element only holds sequences, if others of its name have elements two deep and none has
  /// text of its own.
  void survey(const XmlNode& node) {
    if (node.parent()->parent() != nullptr && has_own_text(node)) with_text_.insert(name_of(node));
    for (const XmlNode* child : children_of(node)) {
      if (!is_content(*child)) continue;
      if (has_elements(*child)) with_depth_.insert(name_of(node));
      survey(*child);
    }
  }

  bool is_sequence(const XmlNode& node, bool is_root) const {
    if (is_root) return has_own_text(node);
    if (!options_.word_column.empty()) return name_of(node) == options_.word_column;
    return with_text_.contains(name_of(node)) || !with_depth_.contains(name_of(node));
  }

  void collect(const XmlNode& node, std::deque<Record>& records) {
    const bool is_root = node.parent()->parent() == nullptr;
    if (!is_sequence(node, is_root)) {
      for (const XmlNode* child : children_of(node)) {
        if (is_content(*child)) collect(*child, records);
      }
      return;
    }
    Record record{.annotated = {.line = line_at(node.name())}, .is_labelled = true};
    keeps_lines_ = is_root;
    length_ = 0;
    add_content(node, false, record.annotated);
    if (record.annotated.text.empty()) return;
    if (layout_.word_column.empty()) {
      layout_.word_column = name_of(node);
      choices_.words = is_root ? "each line" : fmt::format("each <{}>", name_of(node));
    }
    // Elements that cover most of a sequence are its fields, and a full stop there ends nothing.
    std::size_t covered = 0;
    for (const CharacterSpan& span : record.annotated.spans) covered += span.end - span.begin;
    if (is_root || covered * 2 > length_) record.annotated.sentences = SentenceRule::lines;
    records.push_back(std::move(record));
  }

  /// Appends text with each run of white space as one space.
  void add_text(std::string_view text, AnnotatedText& annotated) {
    std::string& out = annotated.text;
    for (const char byte : text) {
      const bool is_space = xml_space.find(byte) != std::string_view::npos;
      if (!is_space || (!out.empty() && out.back() != ' ' && out.back() != '\n')) {
        out += is_space ? ' ' : byte;
        length_ += (static_cast<unsigned char>(byte) & 0xc0) == 0x80 ? 0 : 1;
      }
      if (keeps_lines_ && (byte == '\n' || byte == '\r') && !out.empty()) out.back() = '\n';
    }
  }

  void add_content(const XmlNode& node, bool in_span, AnnotatedText& annotated) {
    for (const XmlNode* child : children_of(node)) {
      if (!is_content(*child)) {
        add_text(is_element(*child) ? " " : std::string_view(child->value(), child->value_size()),
                 annotated);
        continue;
      }
      const bool nests = has_elements(*child);
      has_layers_ |= nests;
      const bool is_span = takes_inner_ ? !nests : !in_span;
      const std::size_t line = line_at(child->name());
      const std::size_t begin = length_;
      const std::size_t first_byte = annotated.text.size();
      // Elements that touch, as <day>1</day><month>May</month> do, are still two words.
      if (is_span && !annotated.spans.empty() && annotated.spans.back().end == length_) {
        add_text(" ", annotated);
      }
      add_content(*child, true, annotated);
      if (is_span && annotated.text.find_first_not_of(xml_space, first_byte) != std::string::npos) {
        annotated.spans.push_back({begin, length_, type_of(*child), {}, line});
      }
    }
  }

  void finish(std::deque<Record>& records) {
    std::size_t spans = 0;
    std::size_t word_count = 0;
    labels_tokens_ = !options_.scheme || options_.scheme == Scheme::none;
    Cells words;
    for (const Record& record : records) {
      const AnnotatedText& annotated = record.annotated;
      const auto is_valid = [](const CharacterSpan& span) { return utf8::is_valid(span.type); };
      if (!utf8::is_valid(annotated.text) || annotated.text.find('\0') != std::string::npos ||
          !std::ranges::all_of(annotated.spans, is_valid)) {
        throw Error(at(annotated.line), "a reference such as &#xD800; is no character; correct it");
      }
      split_words(annotated.text, words);
      spans += annotated.spans.size();
      word_count += words.size();
      labels_tokens_ &= label_each_word(annotated, words).size() == words.size();
    }
    labels_tokens_ &= spans * 100 >= word_count * 95;
    if (spans == 0 && options_.needs_labels) {
      throw Error(
          at(0),
          "no element here stands around a span of text; write spans as in "
          "<s><PER>Ana</PER> ran</s>, or name the element of a sequence with --word-column");
    }
    options_.span_unit = OffsetUnit::code_points;
    choices_.labels =
        has_layers_ ? fmt::format("the {} elements", layout_.label_column) : "its elements";
    if (has_layers_) choices_.other_labels = {takes_inner_ ? "outer" : "inner"};
    if (!labels_tokens_) return;
    for (Record& record : records) {
      split_words(record.annotated.text, words);
      record.words.assign(words.begin(), words.end());
      record.labels = label_each_word(record.annotated, words);
    }
  }

  /// The type of the span that each word lies in, for as long as there is one.
  static std::vector<std::string> label_each_word(const AnnotatedText& annotated,
                                                  const Cells& words) {
    std::vector<std::string> labels;
    auto span = annotated.spans.begin();
    std::size_t begin = 0;
    for (const std::string_view word : words) {
      const std::size_t end = begin + length_in(OffsetUnit::code_points, word);
      while (span != annotated.spans.end() && span->end < end) ++span;
      if (span == annotated.spans.end() || span->begin > begin) break;
      labels.push_back(span->type);
      begin = end + 1;
    }
    return labels;
  }

  std::string source_;
  std::string parsed_;  ///< A copy, which the parser writes over.
  std::set<std::string_view> with_text_;
  std::set<std::string_view> with_depth_;
  std::size_t counted_ = 0;  ///< How much of the source line_ has counted.
  std::size_t line_ = 1;
  std::size_t length_ = 0;  ///< Of the sequence so far, in code points.
  bool keeps_lines_ = false;
  bool takes_inner_ = false;
  bool has_layers_ = false;
  bool labels_tokens_ = false;  ///< Whether nearly every word has an element of its own.
  bool is_read_ = false;
};

/// Most lines that are more than one tag close an element, as no row of columns does.
Evidence weigh_xml(const Sample& sample, const ReadOptions& options) {
  if (options.is_for_tagging() && format_names[options.remembered->format] != "xml") {
    return Evidence::none;
  }
  std::size_t closers = 0;
  std::size_t others = 0;
  for (const std::string& whole_line : sample.lines) {
    const std::string_view line = trim_blanks(whole_line);
    if (line.starts_with("<html") || name_key(line).starts_with("doctypehtml"))
      return Evidence::none;
    if (line.starts_with("<?xml") && !sample.grid.holds_span_labels(sample.grid.width() - 1)) {
      return Evidence::signature;
    }
    if (line.empty() || is_markup(line)) continue;
    const std::size_t closer = line.find("</", 1);
    const bool closes = closer != std::string_view::npos && line.find('<') < closer &&
                        line.find('>', closer) != std::string_view::npos;
    ++(closes ? closers : others);
  }
  const bool is_tagged_text = Grid(sample.lines, ' ').share_of_cells(0, [](std::string_view item) {
    return item.find('/') != std::string_view::npos && item.find("</") == std::string_view::npos;
  }) > 0.6;
  return closers * 4 > others && !is_tagged_text ? Evidence::row_shapes : Evidence::none;
}

}  // namespace

const FormatHandler xml_format{.weigh = weigh_xml, .open = open_as<XmlReader>};

}  // namespace trellis
