#include "files.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <trellis/base/error.hpp>
#include <trellis/text/unicode.hpp>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <memory>
#include <utility>
#include <vector>

#include "encoding.hpp"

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

  /// Waits for bytes or the end of the file, for ever if `milliseconds` is negative.
  bool wait(int milliseconds) {
    if (can_poll && becomes_ready(descriptor_, POLLIN, 0)) return true;
    if (before_waiting_) before_waiting_();
    return becomes_ready(descriptor_, POLLIN, milliseconds);
  }

  std::size_t read(std::span<char> buffer) {
    wait(0);
    while (true) {
      const ssize_t count = ::read(descriptor_, buffer.data(), buffer.size());
      if (count >= 0) return static_cast<std::size_t>(count);
      if (errno == EAGAIN) {
        wait(-1);  // The program at the other end made the pipe non-blocking.
      } else if (errno != EINTR) {
        fail();
      }
    }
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

/// The path from the root, with its links followed; or as it is, if that fails.
std::string resolved(const std::string& path) {
  std::error_code failure;
  const auto whole =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, failure), failure);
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

ByteSource open_input(const std::string& path, const std::string& encoding) {
  return open_live_input(path, encoding, {}).bytes;
}

LiveInput open_live_input(const std::string& path, const std::string& encoding,
                          std::function<void()> before_waiting) {
  constexpr int pause_milliseconds = 250;
  const auto file = std::make_shared<InputFile>(path, std::move(before_waiting));
  const auto bytes = [file](std::span<char> buffer) { return file->read(buffer); };
  return {as_utf8(bytes, input_name(path), encoding),
          [file] { return !file->wait(pause_milliseconds); }};
}

std::string read_file(const std::string& path) {
  InputFile file(path, {});
  std::string bytes;
  std::error_code no_size;
  if (const auto size = std::filesystem::file_size(path, no_size); !no_size) bytes.reserve(size);
  std::vector<char> chunk(std::size_t{1} << 16);
  while (const std::size_t count = file.read(chunk)) bytes.append(chunk.data(), count);
  return bytes;
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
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
  std::string temporary = std::filesystem::path(target_).replace_filename(".trellis-XXXXXX");
  descriptor_ = mkstemp(temporary.data());
  if (descriptor_ < 0) fail();
  temporary_ = std::move(temporary);
  const mode_t mask = umask(0);
  umask(mask);
  fchmod(descriptor_, exists ? old.st_mode & 0777 : 0666 & ~mask);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno == EAGAIN) {
      becomes_ready(descriptor_, POLLOUT, -1);
    } else if (errno == EPIPE) {
      std::_Exit(128 + SIGPIPE);  // As quietly as the signal would, where it is ignored.
    } else if (errno != EINTR) {
      fail();
    }
  }
}

void OutputFile::commit() {
  if (close(std::exchange(descriptor_, -1)) != 0) fail();
  if (!temporary_.empty() && rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  temporary_.clear();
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

void check_writable(const std::string& path) {
  // Opening a named pipe would wait for its reader, and closing it would end the stream.
  if (!is_stream(path)) const OutputFile trial(path);
}

bool is_same_path(const std::string& first, const std::string& second) {
  return is_stream(first) ? first == second : resolved(first) == resolved(second);
}

void check_not_input(const std::string& path, const std::vector<std::string>& inputs) {
  std::error_code absent;
  for (const std::string& input : inputs) {
    if (std::filesystem::is_regular_file(path, absent) &&
        std::filesystem::equivalent(path, input, absent)) {
      throw Error({path}, "this file is an input too, and would be lost; write to another");
    }
  }
}

}  // namespace trellis::cli
