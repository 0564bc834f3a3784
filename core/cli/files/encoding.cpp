#include "encoding.hpp"

#include <iconv.h>
#include <trellis/base/error.hpp>
#include <trellis/base/format.hpp>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <utility>

namespace trellis::cli {
namespace {

class Transcoder {
 public:
  Transcoder(ByteSource source, std::string name, const std::string& encoding)
      : source_(std::move(source)),
        name_(std::move(name)),
        encoding_(encoding),
        converter_(iconv_open("UTF-8", encoding.c_str())) {
    if (reinterpret_cast<std::intptr_t>(converter_) == -1) {
      throw Error(fmt::format(
          "unknown encoding {}; try latin1, windows-1252 or utf-16, or see iconv --list",
          quote(encoding)));
    }
  }
  ~Transcoder() { iconv_close(converter_); }
  Transcoder(const Transcoder&) = delete;
  Transcoder& operator=(const Transcoder&) = delete;

  std::size_t read(std::span<char> buffer) {
    while (true) {
      char* from = pending_.data();
      std::size_t unread = pending_.size();
      char* to = buffer.data();
      std::size_t room = buffer.size();
      const bool is_invalid =
          iconv(converter_, &from, &unread, &to, &room) == std::size_t(-1) && errno == EILSEQ;
      pending_.erase(0, pending_.size() - unread);
      line_ += std::count(buffer.data(), to, '\n');
      if (to != buffer.data()) return buffer.size() - room;
      if (is_invalid) fail();
      pending_.resize(unread + chunk);
      pending_.resize(unread + source_(std::span(pending_).subspan(unread)));
      if (pending_.empty()) return 0;
      if (pending_.size() == unread) fail();
    }
  }

 private:
  static constexpr std::size_t chunk = std::size_t{1} << 16;

  [[noreturn]] void fail() const {
    throw Error({name_, line_},
                fmt::format("this is not {} text; name the right one with --encoding", encoding_));
  }

  ByteSource source_;
  std::string name_;
  std::string encoding_;
  iconv_t converter_;
  std::string pending_;  ///< Read, and not yet converted.
  std::size_t line_ = 1;
};

}  // namespace

ByteSource as_utf8(ByteSource source, const std::string& name, const std::string& encoding) {
  if (encoding.empty()) return source;
  const auto transcoder = std::make_shared<Transcoder>(std::move(source), name, encoding);
  return [transcoder](std::span<char> buffer) { return transcoder->read(buffer); };
}

}  // namespace trellis::cli
