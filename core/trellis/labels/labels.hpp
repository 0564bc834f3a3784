#pragma once

#include <trellis/base/names.hpp>
#include <trellis/base/string_list.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace trellis {

/// How labels spell spans. `none` is for tasks that have no spans, such as parts of speech.
enum class Scheme : std::uint8_t { none, io, iob1, iob2, iobes, bilou };
inline constexpr Names<Scheme, 6> scheme_names{"scheme",
                                               {"none", "io", "iob1", "iob2", "iobes", "bilou"}};

/// Tokens [begin, end), of the type with that index in the LabelSet.
struct Span {
  int begin = 0;
  int end = 0;
  int type = 0;
  bool operator==(const Span&) const = default;
};

/// Lenient opens a span at a stray I-, as conlleval does; strict keeps only well-formed spans.
enum class SpanMode : std::uint8_t { lenient, strict };

/// A token's place in its span.
enum class SpanRole : std::uint8_t { outside, begin, inside, end, single };

struct LabelParts {
  SpanRole role = SpanRole::outside;
  char prefix = 'O';  ///< In upper case.
  std::string_view type;
};

/// The parts of O, B-PER, i_loc, S and the like; nothing for a label of no scheme, such as NN.
std::optional<LabelParts> split_label(std::string_view name);

/// Label names and their indices, and what the scheme makes of them. A label with no prefix is
/// outside every span, except in IO, where it is its own type. Threads may share a const set.
class LabelSet {
 public:
  static constexpr int missing = -1;

  explicit LabelSet(Scheme scheme = Scheme::none);

  /// The label's index, added if it is new. Throws past limits::labels.
  int add(std::string_view name);
  /// The type's index, added if it is new. add() calls it for a label's own type.
  int add_type(std::string_view name);
  /// The label's index, or `missing`. Allocates nothing.
  int find(std::string_view name) const;

  int size() const { return static_cast<int>(labels_.size()); }
  const std::string& name(int label) const { return labels_[label].name; }
  std::vector<std::string> names_of(std::span<const int> path) const;
  Scheme scheme() const { return scheme_; }
  int type_count() const { return static_cast<int>(types_.size()); }
  const std::string& type_name(int type) const { return types_[type].name; }
  SpanRole role(int label) const { return labels_[label].role; }
  /// `missing` for a label that is outside spans.
  int type_of(int label) const { return labels_[label].type; }

  /// What the scheme allows. A rule gives way where the set lacks the label that it asks for (I-X
  /// may open a span if there is no B-X), so that every length has a legal path.
  bool can_start(int label) const;
  bool can_follow(int previous, int label) const;
  bool can_end(int label) const;
  /// Whether a lenient reading puts the two in one span.
  bool continues(int previous, int label) const {
    return continues(labels_[previous], labels_[label]);
  }
  /// Appends the tokens at which `path` breaks the scheme, whose rules here never give way.
  void find_illegal(std::span<const int> path, std::vector<int>& tokens) const;

  /// Replaces `spans`. This is the one span extractor.
  void find_spans(std::span<const int> path, SpanMode mode, std::vector<Span>& spans) const;

  /// The inverse of find_spans: replaces `path` with `length` labels that spell `spans`, which are
  /// in order and do not overlap, and whose types index `types`. Adds the labels that it needs,
  /// which under Scheme::none are the bare types.
  void spell_spans(std::span<const Span> spans, std::span<const std::string> types,
                   std::size_t length, std::vector<int>& path);
  std::vector<std::string> type_names() const;

 private:
  struct Label {
    std::string name;
    SpanRole role = SpanRole::outside;
    int type = missing;
    bool in_scheme = true;  ///< False for E-X in IOB2, say.
  };
  struct Type {
    std::string name;
    unsigned roles = 0;  ///< A bit for each role that some label of this type has.
  };

  /// Stands before and after every sentence.
  static const Label edge;

  std::size_t slot_of(std::string_view name) const;
  bool has(int type, SpanRole role) const;
  bool marks_ends() const { return scheme_ == Scheme::iobes || scheme_ == Scheme::bilou; }
  static bool continues(const Label& previous, const Label& label);
  bool may_open(const Label& previous, const Label& label) const;
  bool may_close(const Label& label) const;
  bool allows(const Label& previous, const Label& label) const;

  Scheme scheme_;
  std::vector<Label> labels_;
  std::vector<Type> types_;
  std::vector<int> slots_;  ///< A hash table of the labels, never more than a quarter full.
  bool has_complete_label_ = false;  ///< Whether some label is a legal sentence on its own.
};

/// The labels in the order that a model has them: O first, and the rest by type and name.
LabelSet ordered_labels(const LabelSet& found);

}  // namespace trellis
