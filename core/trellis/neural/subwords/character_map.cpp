// The table is applied as Hugging Face's tokenizers apply it, which is not quite as SentencePiece
// does. They take a character together with its marks. If that is under six bytes and begins with a
// source, the target of the shortest such source replaces all of it. Otherwise each code point is
// looked up alone.
#include <trellis/neural/subwords/character_map.hpp>

#include <trellis/base/error.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/neural/subwords/code_ranges.hpp>
#include <trellis/text/unicode.hpp>

#include <utf8.h>

#include <cstring>
#include <utility>
#include <vector>

namespace trellis {
namespace {

#include "character_map_table.inc"

constexpr std::size_t longest_map_source = 5;
constexpr std::size_t longest_map_target = 100;

void expect_sound_map(bool is_sound) {
  if (!is_sound) throw Error("its normalizer's table of characters is damaged");
}

// The precompiled form is the length of a trie, the trie, and the targets with a zero after each.
// The trie is a double array of 32-bit units, in which a node's child for the byte b is at the
// node's base XOR b.
class PrecompiledMap {
 public:
  explicit PrecompiledMap(std::string_view bytes) {
    std::uint32_t length = 0;
    expect_sound_map(bytes.size() >= sizeof length);
    std::memcpy(&length, bytes.data(), sizeof length);
    bytes.remove_prefix(sizeof length);
    expect_sound_map(length > 0 && length % sizeof length == 0 && length <= bytes.size());
    units_.resize(length / sizeof length);
    std::memcpy(units_.data(), bytes.data(), length);
    targets_ = bytes.substr(length);
  }

  // Lists the sources that are short enough ever to be looked up.
  void list(StringList& sources, StringList& targets) const {
    constexpr std::size_t most_nodes = 200'000;  // NFKC has about 20,000.
    constexpr std::uint32_t label_bits = 0x800000ff, ends_source = 0x100;
    std::vector<std::pair<std::size_t, std::string>> nodes{{0, ""}};
    for (std::size_t next = 0; next < nodes.size(); ++next) {
      const auto [node, text] = nodes[next];
      if (!text.empty() && (units_[node] & ends_source) != 0) {
        expect_sound_map(utf8::is_valid(text));
        sources.push_back(text);
        targets.push_back(target_of(node));
        continue;
      }
      for (std::uint32_t byte = 1; byte <= 0xff && text.size() < longest_map_source; ++byte) {
        const std::size_t child = base_of(node) ^ byte;
        if (child >= units_.size() || (units_[child] & label_bits) != byte) continue;
        nodes.emplace_back(child, text + static_cast<char>(byte));
      }
      expect_sound_map(nodes.size() <= most_nodes);
    }
  }

 private:
  std::size_t base_of(std::size_t node) const {
    const std::uint32_t unit = units_[node];
    return node ^ ((unit >> 10) << ((unit & 0x200) != 0 ? 8 : 0));
  }

  std::string_view target_of(std::size_t node) const {
    expect_sound_map(base_of(node) < units_.size());
    const std::size_t begin = units_[base_of(node)] & 0x7fffffff;
    expect_sound_map(begin < targets_.size());
    std::string_view target = targets_.substr(begin, longest_map_target + 1);
    target = target.substr(0, target.find('\0'));
    expect_sound_map(utf8::is_valid(target));
    return target;
  }

  std::vector<std::uint32_t> units_;
  std::string_view targets_;
};

// The first character of `text`, with its marks.
std::string_view first_grapheme(std::string_view text) {
  std::size_t end = 0;
  if (is_in_ranges(unicode::next(text, end), markless_ranges)) return text.substr(0, end);
  std::size_t next = end;
  while (end < text.size() && is_in_ranges(unicode::next(text, next), extending_ranges)) end = next;
  return text.substr(0, end);
}

}  // namespace

CharacterMap::CharacterMap(StringList sources, StringList targets)
    : sources_(std::move(sources)), targets_(std::move(targets)) {
  expect_sound_map(sources_.size() == targets_.size());
  std::vector<std::uint64_t> keys;
  for (std::size_t number = 0; number < sources_.size(); ++number) {
    expect_sound_map(targets_[number].size() <= longest_map_target);
    keys.push_back(hash_bytes(sources_[number]));
  }
  index_ = KeyIndex(std::move(keys));
}

CharacterMap CharacterMap::unpack(std::string_view precompiled) {
  StringList sources;
  StringList targets;
  PrecompiledMap(precompiled).list(sources, targets);
  return {std::move(sources), std::move(targets)};
}

bool CharacterMap::append_target(std::string_view source, std::string& out) const {
  const std::uint32_t number = index_.find(hash_bytes(source));
  if (number != KeyIndex::missing) out += targets_[number];
  return number != KeyIndex::missing;
}

void CharacterMap::append_normalized(std::string_view text, std::string& out) const {
  while (!text.empty()) {
    const std::string_view grapheme = first_grapheme(text);
    text.remove_prefix(grapheme.size());
    bool is_replaced = false;
    if (grapheme.size() <= longest_map_source) {
      for (std::size_t end = 0; end < grapheme.size() && !is_replaced;) {
        unicode::next(grapheme, end);
        is_replaced = append_target(grapheme.substr(0, end), out);
      }
    }
    for (std::size_t end = 0; end < grapheme.size() && !is_replaced;) {
      const std::size_t begin = end;
      unicode::next(grapheme, end);
      const std::string_view character = grapheme.substr(begin, end - begin);
      if (!append_target(character, out)) out += character;
    }
  }
}

}  // namespace trellis
