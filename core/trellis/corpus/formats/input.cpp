#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/corpus/formats/cells.hpp>
#include <trellis/corpus/formats/foreign_formats.hpp>
#include <trellis/corpus/formats/input.hpp>

#include <utf8.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace trellis {
namespace {

/// The length of the longest start of `text` that is UTF-8. A zero byte ends it too: text has
/// none, and UTF-16 is full of them.
std::size_t valid_length(std::string_view text) {
  text = text.substr(0, text.find('\0'));
  constexpr std::size_t block = 64;
  std::size_t offset = 0;
  while (offset < text.size()) {
    const std::string_view piece = text.substr(offset, block);
    unsigned char bits = 0;
    for (const char byte : piece) bits |= static_cast<unsigned char>(byte);
    // A code point that the block cuts in two is left for the next round.
    const std::size_t valid = bits < 0x80 ? piece.size() : utf8::find_invalid(piece);
    if (valid == 0) break;
    offset += std::min(valid, piece.size());
  }
  return offset;
}

/// The offset of the first CR or LF from `offset` on, or else the length of the text. Rows are
/// short and vary in length, so testing sixteen bytes at a time saves a mispredicted branch on
/// most.
std::size_t find_line_end(std::string_view text, std::size_t offset) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t ones = 0x0101010101010101;
  const auto zero_bytes = [](std::uint64_t word) { return (word - ones) & ~word & (ones << 7); };
  for (std::array<std::uint64_t, 2> words; offset + sizeof words <= text.size();
       offset += sizeof words) {
    std::memcpy(words.data(), text.data() + offset, sizeof words);
    for (std::uint64_t& word : words) {
      word = zero_bytes(word ^ (ones * '\n')) | zero_bytes(word ^ (ones * '\r'));
    }
    if ((words[0] | words[1]) == 0) continue;
    return offset + (std::countr_zero(words[0]) + (words[0] == 0) * std::countr_zero(words[1])) / 8;
  }
  return std::min(text.find_first_of("\r\n", offset), text.size());
}

}  // namespace

Input::Input(ByteSource source, std::string name)
    : source_(std::move(source)), name_(std::move(name)) {}

bool Input::fill() {
  constexpr std::size_t chunk = std::size_t{1} << 16;
  constexpr std::size_t longest_code_point = 4;
  constexpr std::size_t opening_bytes = 16;

  const std::size_t had = valid_ - begin_;
  while (valid_ - begin_ == had) {
    const std::size_t unchecked = end_ - valid_;
    if (unchecked >= longest_code_point || (ended_ && unchecked > 0)) refuse_encoding();
    if (ended_) return false;
    if (const std::size_t spent = begin_ - held_; spent > 0) {
      std::memmove(buffer_.data(), buffer_.data() + spent, end_ - spent);
      begin_ -= spent;
      valid_ -= spent;
      end_ -= spent;
    }
    if (buffer_.size() < end_ + chunk) buffer_.resize(end_ + chunk);
    const std::size_t count = source_({buffer_.data() + end_, chunk});
    ended_ = count == 0;
    opening_.append(buffer_.data() + end_, std::min(count, opening_bytes - opening_.size()));
    end_ += count;
    valid_ += valid_length({buffer_.data() + valid_, end_ - valid_});
    if (!started_ && valid_ > 0) {
      started_ = true;
      if (bytes().starts_with(byte_order_mark)) begin_ = byte_order_mark.size();
    }
  }
  return true;
}

std::string_view Input::whole() {
  while (fill()) {
    if (bytes().size() <= limits::document_bytes) continue;
    throw Error({name_}, fmt::format("this file is longer than {} MiB; split it",
                                     limits::document_bytes / limits::mebibyte));
  }
  return bytes();
}

void Input::refuse_encoding() const {
  refuse_binary_format(opening_, name_);
  const std::size_t line = line_ + 1 + std::ranges::count(bytes(), '\n');
  throw Error({name_, line},
              fmt::format("{}this is not UTF-8 text; save it as UTF-8, or name its encoding, as in "
                          "--encoding windows-1252, --encoding latin1 or --encoding utf-16",
                          buffer_[valid_] == 0 ? "a zero byte shows that " : ""));
}

void Input::consume(std::size_t count) {
  line_ += std::ranges::count(bytes().substr(0, count), '\n');
  begin_ += count;
}

/// Besides CR and CRLF there is CR CR LF, from programs that write CRLF to a text file on Windows.
std::size_t Input::line_end_length(std::size_t offset) {
  for (std::size_t length = 1; length <= 3; ++length) {
    if (offset + length > bytes().size() && !fill()) break;
    const char byte = bytes()[offset + length - 1];
    if (byte == '\n') return length;
    if (byte != '\r') break;
  }
  return 1;
}

bool Input::next_line(std::string_view& line) {
  std::size_t length = 0;
  std::size_t ending = 0;
  do {
    const std::string_view text = bytes();
    length = find_line_end(text, length);
    if (length > limits::line_bytes) {
      throw Error(
          {name_, line_ + 1},
          fmt::format("this line is longer than {} MiB; if the file is raw text, use --input text",
                      limits::line_bytes / limits::mebibyte));
    }
    if (length < text.size()) ending = text[length] == '\n' ? 1 : line_end_length(length);
  } while (ending == 0 && fill());
  if (length + ending == 0) return false;
  line = bytes().substr(0, length);
  begin_ += length + ending;
  ++line_;
  return true;
}

std::vector<std::string> Input::sample(bool live) {
  const std::size_t most_lines = live ? 100 : 2000;
  std::vector<std::string> lines;
  bool in_sentence = false;
  std::string_view line;
  while (lines.size() < most_lines && held_ < limits::mebibyte / 4 && next_line(line)) {
    held_ += bytes().data() - line.data();
    lines.emplace_back(line);
    if (live && in_sentence && is_blank(line)) break;
    in_sentence |= !is_blank(line) && !is_docstart(line) && !line.starts_with("# ");
  }
  begin_ -= held_;
  held_ = 0;
  line_ -= lines.size();
  return lines;
}

}  // namespace trellis
