#pragma once

#include <trellis/base/error.hpp>
#include <trellis/base/string_list.hpp>

#include <cstdint>
#include <string_view>

namespace trellis {

/// The pieces that steer a transformer. Text that spells one of them is only text.
struct SpecialPieces {
  std::string_view opening, closing, unknown, padding, mask;

  constexpr bool has(std::string_view piece) const {
    return piece == opening || piece == closing || piece == unknown || piece == padding ||
           piece == mask;
  }
};

inline constexpr SpecialPieces bert_special_pieces{"[CLS]", "[SEP]", "[UNK]", "[PAD]", "[MASK]"};
inline constexpr SpecialPieces roberta_special_pieces{"<s>", "</s>", "<unk>", "<pad>", "<mask>"};

constexpr bool is_special_piece(std::string_view piece) {
  return bert_special_pieces.has(piece) || roberta_special_pieces.has(piece);
}

/// Searches the whole list, and throws if the piece is not in it.
inline std::uint32_t number_of_piece(const StringList& pieces, std::string_view piece) {
  for (std::uint32_t number = 0; number < pieces.size(); ++number) {
    if (pieces[number] == piece) return number;
  }
  throw Error("the vocabulary lacks the piece " + quote(piece));
}

}  // namespace trellis
