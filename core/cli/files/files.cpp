#include "files.hpp"

#include <trellis/base/error.hpp>
#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/storage/archive.hpp>
#include <trellis/text/unicode.hpp>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <system_error>
#include <utility>
#include <vector>

#include "encoding.hpp"
#include "guard.hpp"

namespace trellis::cli {
namespace {

using FileKind = os::FileStatus::Kind;

/// Does `action`, and turns a refusal by the system into an Error that names the file.
auto attempt(std::string_view verb, const std::string& name, const auto& action) {
  try {
    return action();
  } catch (const std::system_error& error) {
    const std::string cause = error.code().default_error_condition().message();
    throw Error({name}, fmt::format("cannot {} it: {}", verb, cause));
  }
}

void attempt_writing(const std::string& path, const std::function<void()>& action) {
  attempt("write", path == "-" ? "standard output" : path, action);
}

class InputFile {
 public:
  InputFile(const std::string& path, std::function<void()> before_waiting)
      : path_(path),
        name_(input_name(path)),
        before_waiting_(std::move(before_waiting)),
        file_(attempt("read", name_, [&] { return os::File(path, os::File::Mode::read); })) {}

  std::size_t read(std::span<char> buffer) {
    if (before_waiting_ && !file_.has_input()) before_waiting_();
    return attempt("read", name_, [&] { return file_.read(buffer); });
  }

  /// Appends to `bytes` until it has `wanted` or more. False if the file ends first.
  bool read_up_to(std::size_t wanted, std::string& bytes) {
    bytes.reserve(std::min<std::uint64_t>(size(), wanted));
    std::vector<char> chunk(std::size_t{1} << 16);
    while (bytes.size() < wanted) {
      const std::size_t count = read(chunk);
      if (count == 0) return false;
      bytes.append(chunk.data(), count);
    }
    return true;
  }

  /// 0 if it is not known, as for a pipe.
  std::uint64_t size() const {
    const os::FileStatus status = os::status_of(path_, os::Stream::input);
    return status.kind == FileKind::regular ? status.size : 0;
  }

 private:
  std::string path_;
  std::string name_;
  std::function<void()> before_waiting_;
  os::File file_;
};

/// Whether the path names something to write through, and not a file to replace.
bool is_stream(const std::string& path) {
  const FileKind kind = os::status_of(path, os::Stream::output).kind;
  return path == "-" || path == "/dev/stdout" || path == "/dev/stderr" ||
         path.starts_with("/dev/fd/") || kind == FileKind::pipe || kind == FileKind::device;
}

}  // namespace

std::string input_name(const std::string& path) { return path == "-" ? "standard input" : path; }

std::string extension_of(const std::string& path) {
  std::string extension = os::path_of(path).extension().string();
  for (char& byte : extension) byte = unicode::ascii_lower(byte);
  return extension;
}

std::vector<std::string> or_standard_input(std::vector<std::string> paths) {
  if (paths.empty()) paths = {"-"};
  return paths;
}

bool may_block(const std::string& path) {
  const FileKind kind = os::status_of(path, os::Stream::input).kind;
  return kind != FileKind::absent && kind != FileKind::regular;
}

ByteSource open_input(const std::string& path, const std::string& encoding,
                      std::function<void()> before_waiting) {
  guard_input(path);
  const auto file = std::make_shared<InputFile>(path, std::move(before_waiting));
  const auto bytes = [file](std::span<char> buffer) { return file->read(buffer); };
  return as_utf8(bytes, input_name(path), encoding);
}

std::string read_file(const std::string& path) {
  guard_input(path);
  return peek_file(path);
}

std::string peek_file(const std::string& path) {
  std::string bytes;
  InputFile(path, {}).read_up_to(bytes.max_size(), bytes);
  return bytes;
}

std::string read_model_file(const std::string& path) {
  guard_input(path);
  InputFile file(path, {});
  std::string bytes;
  if (!file.read_up_to(limits::model_header_bytes, bytes)) return bytes;
  if (!may_begin_archive(bytes)) {
    throw Error({input_name(path)},
                "this is not a Trellis model; make one with `trellis train` or `trellis import`");
  }
  if (file.size() > limits::model_bytes || file.read_up_to(limits::model_bytes + 1, bytes)) {
    throw Error({input_name(path)}, fmt::format("a model may have at most {} MiB",
                                                limits::model_bytes / limits::mebibyte));
  }
  return bytes;
}

OutputFile::OutputFile(std::string path, InPlace in_place) : path_(std::move(path)) {
  if (in_place == InPlace::refused || is_stream(path_)) guard_output(path_);
  if (!is_stream(path_) && os::status_of(path_, os::Stream::output).kind == FileKind::folder) {
    throw Error({path_}, "this is a folder; name a file");
  }
  const auto mode = is_stream(path_) ? os::File::Mode::append : os::File::Mode::replace;
  attempt_writing(path_, [&] { file_.emplace(path_ == "/dev/stdout" ? "-" : path_, mode); });
}

void OutputFile::encode_in(const std::string& encoding) {
  if (!encoding.empty()) encoder_ = encoder_into(encoding);
}

void OutputFile::write(std::string_view bytes) {
  const std::string encoded = encoder_ ? encoder_(bytes) : "";
  attempt_writing(path_, [&] { file_->write(encoder_ ? encoded : bytes); });
}

void OutputFile::commit() {
  attempt_writing(path_, [&] { file_->commit(); });
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void check_writable(const std::string& path, InPlace in_place) {
  // Opening a named pipe would wait for its reader, and closing it would end the stream.
  if (!is_stream(path)) const OutputFile trial(path, in_place);
}

bool writes_to_file(const std::string& path) {
  if (path != "-") return !is_stream(path);
  return os::status_of(path, os::Stream::output).kind == FileKind::regular;
}

std::string path_for_unfinished(const std::string& path) {
  std::filesystem::path free = os::path_of(path);
  for (int number = 1; path != "-" && is_regular_file(free); ++number) {
    const std::string ending = fmt::format(".stopped{}{}", number > 1 ? fmt::to_string(number) : "",
                                           os::path_of(path).extension().string());
    free = os::path_of(path).replace_extension(os::path_of(ending));
  }
  return free.string();
}

bool is_same_path(const std::string& first, const std::string& second) {
  return is_stream(first) ? first == second : os::resolved(first) == os::resolved(second);
}

}  // namespace trellis::cli
