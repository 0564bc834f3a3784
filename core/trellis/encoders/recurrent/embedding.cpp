#include <trellis/encoders/recurrent/embedding.hpp>

#include <trellis/base/hash.hpp>
#include <trellis/text/fold.hpp>
#include <trellis/text/unicode.hpp>

namespace trellis {
namespace {

// A word's ends say what its middle would, and a long one would cost as much as a sentence.
constexpr std::size_t characters_at_each_end = 12;
constexpr std::size_t most_pieces = 16;

std::string_view cell_at(const Sentence& sentence, std::size_t column, std::size_t token) {
  return column < sentence.columns.size() ? sentence.columns[column][token] : std::string_view();
}

void append_character_keys(std::string_view word, std::vector<std::uint64_t>& keys) {
  const std::string_view head = prefix(word, characters_at_each_end);
  for (const std::string_view part :
       {head, suffix(word.substr(head.size()), characters_at_each_end)}) {
    for (std::size_t offset = 0; offset < part.size();) {
      keys.push_back(hash_combine(1, unicode::next(part, offset)));
    }
  }
}

}  // namespace

std::span<const std::uint64_t> Embedding::keys_of(const Sentence& sentence, std::size_t token,
                                                  Forms& forms) const {
  forms.folded.clear();
  forms.changed.clear();
  forms.keys.clear();
  append_folded(cell_at(sentence, column, token), forms.folded);
  if (kind == Kind::characters) append_character_keys(forms.folded, forms.keys);
  if (kind == Kind::column || kind == Kind::cluster) forms.keys.push_back(hash_bytes(forms.folded));
  if (kind == Kind::word || kind == Kind::shape || kind == Kind::cluster) {
    (kind == Kind::shape ? append_shape : append_lower)(forms.folded, forms.changed);
    forms.keys.push_back(hash_bytes(forms.changed));
  }
  return forms.keys;
}

void Embedding::look_up(const Sentence& sentence, std::size_t token, Forms& forms,
                        std::vector<std::uint32_t>& rows) const {
  const std::size_t before = rows.size();
  for (const std::uint64_t key : keys_of(sentence, token, forms)) {
    const std::uint32_t number = keys.find(key);
    if (kind != Kind::cluster) {
      rows.push_back(number == KeyIndex::missing ? unknown : number + 1);
    } else if (number != KeyIndex::missing) {
      return rows.push_back(cluster_rows[number]);
    }
  }
  if (kind == Kind::pieces) {
    pieces->append(forms.folded, rows);
    rows.resize(std::min(rows.size(), before + most_pieces));
    for (std::uint32_t& piece : std::span(rows).subspan(before)) ++piece;
  }
  if (rows.size() == before) rows.push_back(unknown);
}

std::uint64_t WordRows::key_of(std::span<const Embedding> embeddings, const Sentence& sentence,
                               std::size_t token) {
  std::uint64_t key = hash_bytes(sentence.words()[token]);
  for (const Embedding& embedding : embeddings) {
    if (embedding.column > 0) {
      key = hash_combine(key, hash_bytes(cell_at(sentence, embedding.column, token)));
    }
  }
  return key;
}

void WordRows::clear() {
  for (Lists& list : lists) {
    list.rows.clear();
    list.ends.clear();
  }
}

void WordRows::add(std::span<const Embedding> embeddings, const Sentence& sentence,
                   std::size_t token) {
  lists.resize(embeddings.size());
  for (std::size_t index = 0; index < lists.size(); ++index) {
    embeddings[index].look_up(sentence, token, forms_, lists[index].rows);
    lists[index].ends.push_back(static_cast<std::uint32_t>(lists[index].rows.size()));
  }
}

}  // namespace trellis
