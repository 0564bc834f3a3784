#include "encoding.hpp"

#include <iconv.h>
#include <trellis/base/error.hpp>
#include <trellis/base/format.hpp>
#include <trellis/corpus/formats/cells.hpp>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

namespace trellis::cli {
namespace {

using Converter = std::shared_ptr<std::remove_pointer_t<iconv_t>>;

/// `named` is whichever of the two the user gave.
Converter open_converter(const std::string& to, const std::string& from, const std::string& named) {
  iconv_t converter = iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) != -1) return {converter, iconv_close};
  throw Error(
      fmt::format("unknown encoding {}; try latin1, windows-1252 or utf-16, or see iconv --list",
                  quote(named)));
}

class Transcoder {
 public:
  Transcoder(ByteSource source, std::string name, const std::string& encoding)
      : source_(std::move(source)),
        name_(std::move(name)),
        encoding_(encoding),
        converter_(open_converter("UTF-8", encoding, encoding)) {}

  std::size_t read(std::span<char> buffer) {
    while (true) {
      char* from = pending_.data();
      std::size_t unread = pending_.size();
      char* to = buffer.data();
      std::size_t room = buffer.size();
      const bool is_invalid =
          iconv(converter_.get(), &from, &unread, &to, &room) == std::size_t(-1) && errno == EILSEQ;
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
  Converter converter_;
  std::string pending_;  ///< Read, and not yet converted.
  std::size_t line_ = 1;
};

}  // namespace

ByteSource as_utf8(ByteSource source, const std::string& name, const std::string& encoding) {
  if (encoding.empty()) return source;
  const auto transcoder = std::make_shared<Transcoder>(std::move(source), name, encoding);
  return [transcoder](std::span<char> buffer) { return transcoder->read(buffer); };
}

TextEncoder encoder_into(const std::string& encoding) {
  return
      [encoding, converter = open_converter(encoding, "UTF-8", encoding)](std::string_view text) {
        constexpr std::size_t widest = 8;  // A byte of UTF-8, with a mark or a shift before it.
        std::string source(text);
        std::string result(widest * text.size(), '\0');
        char* from = source.data();
        char* to = result.data();
        std::size_t unread = source.size();
        std::size_t room = result.size();
        if (iconv(converter.get(), &from, &unread, &to, &room) == std::size_t(-1)) {
          throw Error(fmt::format("{} cannot be written in {}", quote({from, unread}), encoding));
        }
        result.resize(result.size() - room);
        return result;
      };
}

std::string with_byte_order(const std::string& encoding, std::string_view opening) {
  if (name_key(encoding) != "utf16") return encoding;
  if (opening.starts_with("\xfe\xff")) return "utf-16be";
  return opening.starts_with("\xff\xfe") ? "utf-16le" : encoding;
}

}  // namespace trellis::cli
