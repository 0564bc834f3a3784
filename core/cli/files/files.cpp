#include "files.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <trellis/base/error.hpp>
#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/storage/archive.hpp>
#include <trellis/text/unicode.hpp>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <memory>
#include <utility>
#include <vector>

#include "encoding.hpp"
#include "guard.hpp"
#include "signals.hpp"

namespace trellis::cli {
namespace {

// Node cannot say whether a read would block, so there any read may.
#ifdef __EMSCRIPTEN__
constexpr bool can_poll = false;
#else
constexpr bool can_poll = true;
#endif

bool becomes_ready(int descriptor, short event, int milliseconds) {
  pollfd watched{descriptor, event, 0};
  return !can_poll || poll(&watched, 1, milliseconds) > 0;
}

class InputFile {
 public:
  InputFile(const std::string& path, std::function<void()> before_waiting)
      : name_(input_name(path)),
        before_waiting_(std::move(before_waiting)),
        descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY)) {
    if (descriptor_ < 0) fail();
  }
  ~InputFile() { close(descriptor_); }
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  std::size_t read(std::span<char> buffer) {
    if (before_waiting_ && !(can_poll && becomes_ready(descriptor_, POLLIN, 0))) before_waiting_();
    while (true) {
      const ssize_t count = ::read(descriptor_, buffer.data(), buffer.size());
      if (count >= 0) return static_cast<std::size_t>(count);
      if (errno == EAGAIN) {
        becomes_ready(descriptor_, POLLIN, -1);  // The other end made the pipe non-blocking.
      } else if (errno != EINTR) {
        fail();
      }
    }
  }

  /// Appends to `bytes` until it has `wanted` or more. False if the file ends first.
  bool read_up_to(std::size_t wanted, std::string& bytes) {
    struct stat status{};
    if (fstat(descriptor_, &status) == 0) {
      bytes.reserve(std::min<std::uint64_t>(status.st_size, wanted));
    }
    std::vector<char> chunk(std::size_t{1} << 16);
    while (bytes.size() < wanted) {
      const std::size_t count = read(chunk);
      if (count == 0) return false;
      bytes.append(chunk.data(), count);
    }
    return true;
  }

 private:
  [[noreturn]] void fail() const {
    const std::string cause = std::strerror(errno);
    throw Error({name_}, "cannot read it: " + cause);
  }

  std::string name_;
  std::function<void()> before_waiting_;
  int descriptor_;
};

/// The path from the root, with its links followed, even to a file that is not there yet.
std::string resolved(const std::string& path) {
  constexpr int most_links = 40;
  std::error_code failure;
  std::filesystem::path place = std::filesystem::absolute(path, failure);
  for (int links = 0; std::filesystem::is_symlink(place, failure); ++links) {
    if (links == most_links) throw Error({path}, "this link leads round in a circle");
    place = place.parent_path() / std::filesystem::read_symlink(place, failure);
  }
  const auto whole = std::filesystem::weakly_canonical(place, failure);
  return failure ? path : whole.string();
}

/// Whether the path names something to write through, and not a file to replace.
bool is_stream(const std::string& path) {
  struct stat status{};
  return path == "-" || path == "/dev/stdout" || path == "/dev/stderr" ||
         path.starts_with("/dev/fd/") ||
         (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

}  // namespace

std::string input_name(const std::string& path) { return path == "-" ? "standard input" : path; }

std::string extension_of(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension();
  for (char& byte : extension) byte = unicode::ascii_lower(byte);
  return extension;
}

std::vector<std::string> or_standard_input(std::vector<std::string> paths) {
  if (paths.empty()) paths = {"-"};
  return paths;
}

bool may_block(const std::string& path) {
  struct stat status{};
  const int result = path == "-" ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status);
  return result == 0 && !S_ISREG(status.st_mode);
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
  std::error_code no_size;
  const bool is_large = std::filesystem::file_size(path, no_size) > limits::model_bytes && !no_size;
  if (is_large || file.read_up_to(limits::model_bytes + 1, bytes)) {
    throw Error({input_name(path)}, fmt::format("a model may have at most {} MiB",
                                                limits::model_bytes / limits::mebibyte));
  }
  return bytes;
}

OutputFile::OutputFile(std::string path, InPlace in_place) : path_(std::move(path)) {
  if (in_place == InPlace::refused || is_stream(path_)) guard_output(path_);
  if (is_stream(path_)) {
    const bool is_standard = path_ == "-" || path_ == "/dev/stdout";
    descriptor_ = is_standard ? dup(STDOUT_FILENO) : open(path_.c_str(), O_WRONLY | O_APPEND);
    if (descriptor_ < 0) fail();
    return;
  }
  target_ = resolved(path_);

  struct stat old{};
  const bool exists = stat(target_.c_str(), &old) == 0;
  if (exists && S_ISDIR(old.st_mode)) throw Error({path_}, "this is a folder; name a file");
  if (exists && access(target_.c_str(), W_OK) != 0) fail();
  temporary_ =
      register_temporary(std::filesystem::path(target_).replace_filename(".trellis-XXXXXX"));
  descriptor_ = mkstemp(temporary_);
  if (descriptor_ < 0) fail();
  const mode_t mask = umask(0);
  umask(mask);
  fchmod(descriptor_, exists ? old.st_mode & 0777 : 0666 & ~mask);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (temporary_ != nullptr) unlink(temporary_);
}

void OutputFile::encode_in(const std::string& encoding) {
  if (!encoding.empty()) encoder_ = encoder_into(encoding);
}

void OutputFile::write(std::string_view bytes) {
  const std::string encoded = encoder_ ? encoder_(bytes) : "";
  if (encoder_) bytes = encoded;
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno == EAGAIN) {
      becomes_ready(descriptor_, POLLOUT, -1);
    } else if (errno == EPIPE) {
      end_by_signal(SIGPIPE);  // Even where it is ignored: the reader has all that it wants.
    } else if (errno != EINTR) {
      fail();
    }
  }
}

void OutputFile::commit() {
  if (close(std::exchange(descriptor_, -1)) != 0) fail();
  if (temporary_ != nullptr && rename(temporary_, target_.c_str()) != 0) fail();
  temporary_ = nullptr;
}

void OutputFile::fail() const {
  const std::string cause = std::strerror(errno);
  throw Error({path_ == "-" ? "standard output" : path_}, "cannot write it: " + cause);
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
  struct stat status{};
  if (path != "-") return !is_stream(path);
  return fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode);
}

std::string path_for_unfinished(const std::string& path) {
  std::filesystem::path free = path;
  for (int number = 1; path != "-" && is_regular_file(free); ++number) {
    free = std::filesystem::path(path).replace_extension(
        fmt::format(".stopped{}{}", number > 1 ? fmt::to_string(number) : "",
                    std::filesystem::path(path).extension().string()));
  }
  return free.string();
}

bool is_same_path(const std::string& first, const std::string& second) {
  return is_stream(first) ? first == second : resolved(first) == resolved(second);
}

void prepare_standard_streams() {
  // The next file opened would take a closed stream's number, and with it that stream's text. These
  // stand-ins face the wrong way, so using one still fails.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
  guard_output("-");
}

}  // namespace trellis::cli
