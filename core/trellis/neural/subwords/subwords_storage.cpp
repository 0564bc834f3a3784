// Each algorithm keeps its pieces under a name of its own, and WordPiece has a second name for when
// there are added tokens. So a release that does not know one finds no pieces and refuses the file,
// where it would otherwise cut words wrongly.
#include <trellis/neural/subwords/subwords_storage.hpp>

#include <trellis/base/limits.hpp>
#include <trellis/neural/subwords/word_piece_storage.hpp>

#include <utility>

namespace trellis {
namespace {

void put_byte_pairs(ArchiveWriter& archive, const std::string& name, const BytePairs& byte_pairs) {
  std::vector<std::uint32_t> numbers;
  for (const auto& [left, right, merged] : byte_pairs.merges()) {
    numbers.insert(numbers.end(), {left, right, merged});
  }
  archive.put_strings(name, byte_pairs.pieces());
  archive.put_integers(name + ".merges", numbers);
}

BytePairs get_byte_pairs(const ArchiveReader& archive, const std::string& name) {
  StringList pieces = archive.get_strings(name);
  const std::size_t count = archive.file().tensor(name + ".merges").count() / 3;
  const auto numbers = archive.get_integers(name + ".merges", 3 * count, pieces.size());
  std::vector<BytePairs::Merge> merges(count);
  for (std::size_t rank = 0; rank < count; ++rank) {
    merges[rank] = {numbers[3 * rank], numbers[3 * rank + 1], numbers[3 * rank + 2]};
  }
  return {std::move(pieces), std::move(merges)};
}

void put_unigram(ArchiveWriter& archive, const std::string& name, const Unigram& unigram) {
  archive.put_strings(name, unigram.pieces());
  archive.put_floats(name + ".scores", unigram.scores());
  archive.put_strings(name + ".sources", unigram.normalizer().sources());
  archive.put_strings(name + ".targets", unigram.normalizer().targets());
}

Unigram get_unigram(const ArchiveReader& archive, const std::string& name) {
  StringList pieces = archive.get_strings(name);
  std::vector<float> scores = archive.get_floats(name + ".scores", pieces.size());
  return {std::move(pieces),
          std::move(scores),
          {archive.get_strings(name + ".sources"), archive.get_strings(name + ".targets")}};
}

void put_added_tokens(ArchiveWriter& archive, const std::string& name,
                      std::span<const AddedToken> tokens) {
  StringList texts;
  std::vector<std::uint32_t> numbers;
  std::vector<std::uint32_t> options;
  for (const AddedToken& token : tokens) {
    texts.push_back(token.text);
    numbers.push_back(token.number);
    options.insert(options.end(), {token.is_normalized, token.is_whole_word});
  }
  archive.put_strings(name, texts);
  archive.put_integers(name + ".numbers", numbers);
  archive.put_integers(name + ".options", options);
}

std::vector<AddedToken> get_added_tokens(const ArchiveReader& archive, const std::string& name) {
  if (!archive.has(name)) return {};
  const StringList texts = archive.get_strings(name);
  const auto numbers = archive.get_integers(name + ".numbers", texts.size(), limits::word_pieces);
  const auto options = archive.get_integers(name + ".options", 2 * texts.size(), 2);
  std::vector<AddedToken> tokens(texts.size());
  for (std::size_t index = 0; index < texts.size(); ++index) {
    tokens[index] = {std::string(texts[index]), numbers[index], options[2 * index] == 1,
                     options[2 * index + 1] == 1};
  }
  return tokens;
}

Subwords::Algorithm get_subword_algorithm(const ArchiveReader& archive, const std::string& owner) {
  if (archive.has(owner + ".byte_pairs")) return get_byte_pairs(archive, owner + ".byte_pairs");
  if (archive.has(owner + ".unigram")) return get_unigram(archive, owner + ".unigram");
  const bool has_added = archive.has(owner + ".added");
  return get_word_piece(archive, owner + (has_added ? ".word_piece" : ".pieces"));
}

}  // namespace

void put_subwords(ArchiveWriter& archive, const std::string& owner, const Subwords& vocabulary) {
  const bool has_added = !vocabulary.added_tokens().empty();
  const Subwords::Algorithm& algorithm = vocabulary.algorithm();
  if (const auto* byte_pairs = std::get_if<BytePairs>(&algorithm)) {
    put_byte_pairs(archive, owner + ".byte_pairs", *byte_pairs);
  } else if (const auto* unigram = std::get_if<Unigram>(&algorithm)) {
    put_unigram(archive, owner + ".unigram", *unigram);
  } else {
    put_word_piece(archive, owner + (has_added ? ".word_piece" : ".pieces"),
                   std::get<WordPiece>(algorithm));
  }
  if (has_added) put_added_tokens(archive, owner + ".added", vocabulary.added_tokens());
}

Subwords get_subwords(const ArchiveReader& archive, const std::string& owner) {
  return Subwords(get_subword_algorithm(archive, owner),
                  get_added_tokens(archive, owner + ".added"));
}

}  // namespace trellis
