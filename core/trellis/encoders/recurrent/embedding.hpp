#pragma once

#include <trellis/base/block.hpp>
#include <trellis/base/key_index.hpp>
#include <trellis/base/names.hpp>
#include <trellis/corpus/sentence.hpp>
#include <trellis/neural/subwords/word_piece.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace trellis {

/// A table of vectors, and the rule by which a token finds its rows there.
struct Embedding {
  enum class Kind : std::uint8_t {
    word,        ///< In lower case.
    shape,       ///< Such as Xx.
    cluster,     ///< Of the word as it is written, or else in lower case.
    column,      ///< The text of another input column.
    pieces,      ///< A row for each word piece.
    characters,  ///< A row for each character. A long word keeps only its two ends.
  };
  /// The row of whatever has none of its own. Dropout teaches a network what it means.
  static constexpr std::uint32_t unknown = 0;

  /// Scratch memory for look-ups.
  struct Forms {
    std::string folded;
    std::string changed;
    std::vector<std::uint64_t> keys;
  };

  /// The keys that a token would look up, valid until `forms` is next used. Pieces have none.
  std::span<const std::uint64_t> keys_of(const Sentence& sentence, std::size_t token,
                                         Forms& forms) const;
  /// Appends a token's rows: at least one.
  void look_up(const Sentence& sentence, std::size_t token, Forms& forms,
               std::vector<std::uint32_t>& rows) const;

  Kind kind = Kind::word;
  std::size_t column = 0;
  KeyIndex keys;                            ///< Key i has row i + 1, and so has piece i.
  std::vector<std::uint32_t> cluster_rows;  ///< For clusters, the row of each key instead.
  std::shared_ptr<const WordPiece> pieces;
  Block table;  ///< Its columns are a multiple of simd::lanes.
};

inline constexpr Names<Embedding::Kind, 6> embedding_kind_names{
    "embedding", {"word", "shape", "cluster", "column", "pieces", "characters"}};

/// Distinct words, and the rows that each has in each embedding.
class WordRows {
 public:
  struct Lists {
    std::vector<std::uint32_t> rows;
    std::vector<std::uint32_t> ends;  ///< For each word, the index past its last row.

    std::size_t first(std::size_t word) const { return word == 0 ? 0 : ends[word - 1]; }
    std::span<const std::uint32_t> of(std::size_t word) const {
      return std::span(rows).first(ends[word]).subspan(first(word));
    }
  };

  /// Tokens with the same key have the same rows.
  static std::uint64_t key_of(std::span<const Embedding> embeddings, const Sentence& sentence,
                              std::size_t token);

  std::size_t size() const { return lists.empty() ? 0 : lists[0].ends.size(); }
  void clear();
  void add(std::span<const Embedding> embeddings, const Sentence& sentence, std::size_t token);

  std::vector<Lists> lists;  ///< One for each embedding.

 private:
  Embedding::Forms forms_;
};

}  // namespace trellis
