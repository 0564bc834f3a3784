#pragma once

#include <trellis/base/key_index.hpp>
#include <trellis/base/string_list.hpp>

#include <string>
#include <string_view>

namespace trellis {

/// SentencePiece's normalizer: a table of replacements, most often those of Unicode's form NFKC.
class CharacterMap {
 public:
  /// One that changes nothing.
  CharacterMap() = default;
  /// Each source is replaced by the target of the same number. Both are valid UTF-8.
  CharacterMap(StringList sources, StringList targets);
  /// From SentencePiece's precompiled form, which need not be trusted.
  static CharacterMap unpack(std::string_view precompiled);

  const StringList& sources() const { return sources_; }
  const StringList& targets() const { return targets_; }

  void append_normalized(std::string_view text, std::string& out) const;

 private:
  bool append_target(std::string_view source, std::string& out) const;

  StringList sources_;
  StringList targets_;
  KeyIndex index_;
};

}  // namespace trellis
