#pragma once

#include <trellis/neural/subwords/word_piece.hpp>
#include <trellis/storage/archive.hpp>

#include <string>

namespace trellis {

/// Puts the vocabulary and its options in tensors whose names begin with `name`.
inline void put_word_piece(ArchiveWriter& archive, const std::string& name,
                           const WordPiece& vocabulary) {
  const auto [lower_case, strip_accents, split_ideographs] = vocabulary.options();
  archive.put_strings(name, vocabulary.pieces());
  archive.put_integers(name + ".options",
                       std::vector<std::uint32_t>{lower_case, strip_accents, split_ideographs});
}

inline WordPiece get_word_piece(const ArchiveReader& archive, const std::string& name) {
  const auto options = archive.get_integers(name + ".options", 3, 2);
  return {archive.get_strings(name), {options[0] == 1, options[1] == 1, options[2] == 1}};
}

}  // namespace trellis
