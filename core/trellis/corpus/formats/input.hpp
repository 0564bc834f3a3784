#pragma once

#include <trellis/base/error.hpp>
#include <trellis/corpus/reader.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace trellis {

inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

/// A file's text, as bytes or as lines: checked to be UTF-8, and without its byte order mark.
/// Views of it last until it next reads.
class Input {
 public:
  Input(ByteSource source, std::string name);

  /// What has been read and not yet consumed: always whole code points.
  std::string_view bytes() const { return {buffer_.data() + begin_, valid_ - begin_}; }
  /// Makes bytes() longer; false at the end of the file.
  bool fill();
  void consume(std::size_t count);

  /// Consumes a line that ends in LF, CRLF or CR, and gives it without its end.
  bool next_line(std::string_view& line);
  /// The next lines, which stay unconsumed: enough to recognise a format by, or, if `live`, no
  /// more than a sentence.
  std::vector<std::string> sample(bool live);

  /// Reads on to the end, and gives all that is unconsumed. Throws past limits::document_bytes.
  std::string_view whole();

  bool had_byte_order_mark() const { return opening_.starts_with(byte_order_mark); }
  const std::string& name() const { return name_; }
  /// How many lines have been consumed, which is the number of the one that next_line() last gave.
  std::size_t line() const { return line_; }

 private:
  std::size_t line_end_length(std::size_t offset);
  [[noreturn]] void refuse_encoding() const;

  ByteSource source_;
  std::string name_;
  std::string opening_;  ///< The first few bytes, by which a binary file is named.
  std::vector<char> buffer_;
  // Offsets into the buffer: begin_ - held_ <= begin_ <= valid_ <= end_.
  std::size_t held_ = 0;  ///< How many consumed bytes sample() will go back over.
  std::size_t begin_ = 0;
  std::size_t valid_ = 0;
  std::size_t end_ = 0;
  std::size_t line_ = 0;
  bool started_ = false;
  bool ended_ = false;
};

}  // namespace trellis
