#pragma once

#include <trellis/base/names.hpp>
#include <trellis/base/string_list.hpp>

#include <cstddef>
#include <cstdint>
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

/// Label names and their indices, and what the scheme makes of them.
class LabelSet {
 public:
  static constexpr int missing = -1;

  explicit LabelSet(Scheme scheme = Scheme::none);

  /// The label's index, added if it is new. Throws past limits::labels.
  int add(std::string_view name);
  /// The label's index, or `missing`. Allocates nothing.
  int find(std::string_view name) const;

  int size() const;
  const std::string& name(int label) const;
  Scheme scheme() const;
  int type_count() const;
  const std::string& type_name(int type) const;

  /// What the scheme allows.
  bool can_start(int label) const;
  bool can_follow(int previous, int label) const;
  bool can_end(int label) const;
  /// Appends the tokens at which `path` breaks the scheme.
  void find_illegal(std::span<const int> path, std::vector<int>& tokens) const;

  /// Replaces `spans`. This is the one span extractor.
  void find_spans(std::span<const int> path, SpanMode mode, std::vector<Span>& spans) const;
};

}  // namespace trellis
