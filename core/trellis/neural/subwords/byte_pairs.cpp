// Byte-pair encoding (Sennrich, Haddow and Birch 2016) over bytes, with the rules of GPT-2 (Radford
// et al. 2019). A word is cut into runs of letters, of numbers and of other signs. Each run starts
// as its bytes, and the neighbours whose merge was learnt earliest are joined, until none can be.
#include <trellis/neural/subwords/byte_pairs.hpp>

#include <trellis/neural/subwords/code_ranges.hpp>
#include <trellis/text/unicode.hpp>

#include <algorithm>
#include <functional>

namespace trellis {
namespace {

#include "byte_pair_table.inc"

constexpr std::uint32_t no_symbol = UINT32_MAX;

enum class RunKind : std::uint8_t { letters, numbers, spaces, signs };

// Moves `offset` past the character.
RunKind next_run_kind(std::string_view text, std::size_t& offset) {
  const char32_t code = unicode::next(text, offset);
  if (is_in_ranges(code, letter_ranges)) return RunKind::letters;
  if (is_in_ranges(code, number_ranges)) return RunKind::numbers;
  return is_white_space(code) ? RunKind::spaces : RunKind::signs;
}

// The length of what this expression matches at the start of `text`:
//
//     's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+
std::size_t first_run_length(std::string_view text) {
  for (const std::string_view ending : {"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"}) {
    if (text.starts_with(ending)) return ending.size();
  }
  std::size_t last = text.size() > 1 && text[0] == ' ' ? 1 : 0;  // Where its last character begins.
  std::size_t end = last;
  const RunKind kind = next_run_kind(text, end);
  for (std::size_t next = end; end < text.size() && next_run_kind(text, next) == kind; end = next) {
    last = end;
  }
  // The last of several spaces is left to the run that follows.
  return kind == RunKind::spaces && end < text.size() && last > 0 ? last : end;
}

// A byte that is printable in Latin-1 stands for itself, and the others take U+0100 and onwards.
std::unordered_map<std::string, std::size_t> bytes_by_spelling() {
  std::unordered_map<std::string, std::size_t> bytes;
  char32_t spare = 0x100;
  for (char32_t byte = 0; byte < 0x100; ++byte) {
    const bool is_printable = (byte > ' ' && byte < 0x7f) || (byte > 0xa0 && byte != 0xad);
    std::string spelling;
    unicode::append(is_printable ? byte : spare++, spelling);
    bytes[spelling] = byte;
  }
  return bytes;
}

std::uint64_t pair_of_pieces(std::uint32_t left, std::uint32_t right) {
  return std::uint64_t{left} << 32 | right;
}

}  // namespace

BytePairs::BytePairs(StringList pieces, std::vector<Merge> merges)
    : pieces_(std::move(pieces)), merges_(std::move(merges)) {
  const auto bytes = bytes_by_spelling();
  byte_pieces_.fill(no_symbol);
  for (std::uint32_t number = 0; number < pieces_.size(); ++number) {
    const auto byte = bytes.find(std::string(pieces_[number]));
    if (byte != bytes.end()) byte_pieces_[byte->second] = number;
  }
  for (std::uint32_t rank = 0; rank < merges_.size(); ++rank) {
    ranks_[pair_of_pieces(merges_[rank].left, merges_[rank].right)] = rank;
  }
}

// Of the merge that joins the symbol there with the next, if there is one.
std::uint32_t BytePairs::rank_at(const Scratch& scratch, std::uint32_t place) const {
  if (place == no_symbol || scratch.symbols[place].next == no_symbol) return no_symbol;
  const Scratch::Symbol& left = scratch.symbols[place];
  const auto found = ranks_.find(pair_of_pieces(left.piece, scratch.symbols[left.next].piece));
  return found == ranks_.end() ? no_symbol : found->second;
}

// A heap finds the next merge, so that a run of n bytes takes n log n steps, and not n squared.
void BytePairs::append_run(std::string_view run, std::vector<std::uint32_t>& numbers,
                           Scratch& scratch) const {
  auto& symbols = scratch.symbols;
  auto& queue = scratch.queue;
  symbols.clear();
  for (const char byte : run) {
    const std::uint32_t piece = byte_pieces_[static_cast<unsigned char>(byte)];
    const auto place = static_cast<std::uint32_t>(symbols.size());
    if (piece != no_symbol) symbols.push_back({piece, place - 1, place + 1});
  }
  if (symbols.empty()) return;
  symbols.front().previous = symbols.back().next = no_symbol;

  const auto offer = [&](std::uint32_t place) {
    if (const std::uint32_t rank = rank_at(scratch, place); rank != no_symbol) {
      queue.emplace_back(rank, place);
      std::ranges::push_heap(queue, std::greater());
    }
  };
  for (std::uint32_t place = 0; place < symbols.size(); ++place) offer(place);
  while (!queue.empty()) {
    std::ranges::pop_heap(queue, std::greater());
    const auto [rank, place] = queue.back();
    queue.pop_back();
    if (rank_at(scratch, place) != rank) continue;  // One of the two has since been merged.
    Scratch::Symbol& left = symbols[place];
    left.piece = merges_[rank].merged;
    left.next = std::exchange(symbols[left.next].next, no_symbol);
    if (left.next != no_symbol) symbols[left.next].previous = place;
    offer(left.previous);
    offer(place);
  }
  for (std::uint32_t place = 0; place != no_symbol; place = symbols[place].next) {
    numbers.push_back(symbols[place].piece);
  }
}

void BytePairs::append(std::string_view word, std::vector<std::uint32_t>& numbers,
                       Scratch& scratch) const {
  scratch.spaced.assign(word.empty() || word.starts_with(' ') ? "" : " ").append(word);
  for (std::string_view rest = scratch.spaced; !rest.empty();) {
    const std::size_t length = first_run_length(rest);
    append_run(rest.substr(0, length), numbers, scratch);
    rest.remove_prefix(length);
  }
}

}  // namespace trellis
