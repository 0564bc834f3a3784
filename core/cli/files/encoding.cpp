#include "encoding.hpp"

#include <trellis/base/error.hpp>
#include <trellis/base/format.hpp>
#include <trellis/corpus/formats/cells.hpp>

#include <algorithm>
#include <memory>
#include <utility>

#include "system.hpp"

namespace trellis::cli {
namespace {

/// `named` is whichever of the two the user gave.
os::Converter open_converter(const std::string& to, const std::string& from,
                             const std::string& named) {
  if (os::Converter converter = os::open_converter(to, from)) return converter;
  throw Error(fmt::format("unknown encoding {}; try latin1, windows-1252, shift_jis or utf-16",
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
      const os::Conversion done = converter_(pending_, buffer);
      pending_.erase(0, done.read);
      line_ += std::ranges::count(buffer.first(done.written), '\n');
      if (done.written > 0) return done.written;
      if (done.is_invalid) fail();
      const std::size_t unread = pending_.size();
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
  os::Converter converter_;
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
        std::string result(widest * text.size(), '\0');
        const os::Conversion done = converter(text, result);
        if (done.read < text.size()) {
          throw Error(
              fmt::format("{} cannot be written in {}", quote(text.substr(done.read)), encoding));
        }
        result.resize(done.written);
        return result;
      };
}

std::string with_byte_order(const std::string& encoding, std::string_view opening) {
  if (name_key(encoding) != "utf16") return encoding;
  if (opening.starts_with("\xfe\xff")) return "utf-16be";
  return opening.starts_with("\xff\xfe") ? "utf-16le" : encoding;
}

}  // namespace trellis::cli
