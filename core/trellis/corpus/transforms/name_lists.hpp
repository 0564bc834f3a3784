#pragma once

#include <trellis/base/error.hpp>
#include <trellis/text/tokenizer.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace trellis {

/// Names to put into sentences, by kind. A kind is a type of span, as in ORG, or a part of one, as
/// in ORG/club. A name of the type O is no span.
class NameLists {
 public:
  struct Entry {
    std::string text;
    Range name;  ///< The part of the text that is the name: all but "the" in "the {Netherlands}".
  };
  struct Kind {
    std::string name;
    std::vector<Entry> entries;

    std::string_view type() const { return std::string_view(name).substr(0, name.find('/')); }
  };

  /// Adds a file's names. Each line is a name, a tab or a comma, and its kind; or a heading such as
  /// [ORG], under which each line is a name; or a comment that begins with # and a space.
  void read(std::string_view text, std::string_view file);

  bool empty() const { return kinds_.empty(); }
  const std::vector<Kind>& kinds() const { return kinds_; }

  /// An entry, with the type of its kind.
  struct Name {
    const Entry* entry;
    std::string_view type;
  };
  /// Those of that kind, or of any part of it. They are valid until the next read().
  std::vector<Name> names_of(std::string_view kind) const;

 private:
  void add(std::string_view kind, std::string_view text, Location where);

  std::vector<Kind> kinds_;
};

/// Whether the line is a remark, in a list of names or of sentences. A #hashtag is none.
inline bool is_remark(std::string_view line) { return line == "#" || line.starts_with("# "); }

}  // namespace trellis
