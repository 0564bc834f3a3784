// system.hpp for Linux, for macOS, and for Node by way of Emscripten.
#ifndef _WIN32

#include <fcntl.h>
#include <iconv.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <trellis/base/aligned.hpp>
#include <trellis/base/error.hpp>
#include <trellis/base/limits.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <system_error>
#include <type_traits>

#include "signals.hpp"
#include "system.hpp"

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace trellis::cli::os {
namespace {

[[noreturn]] void throw_errno() { throw std::system_error(errno, std::generic_category()); }

int descriptor_of(Stream stream) { return static_cast<int>(stream); }

// Node cannot say whether a read would block, so there any read may.
#ifdef __EMSCRIPTEN__
constexpr bool can_poll = false;
#else
constexpr bool can_poll = true;
#endif

bool becomes_ready(int descriptor, short event, int milliseconds) {
  pollfd watched{descriptor, event, 0};
  // macOS answers POLLNVAL for a device that it cannot watch.
  return can_poll && poll(&watched, 1, milliseconds) > 0 && (watched.revents & POLLNVAL) == 0;
}

/// Removes the temporary files, and dies of `signal`.
[[noreturn]] void end_by_signal(int signal) {
  for_each_temporary([](const char* path) { unlink(path); });
#ifndef __EMSCRIPTEN__
  // A shell stops its script only if the command died of the signal, which a handler has blocked.
  sigset_t blocked{};
  sigfillset(&blocked);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  pthread_sigmask(SIG_UNBLOCK, &blocked, nullptr);
#endif
  std::_Exit(128 + signal);
}

void on_signal(int signal) {
  const bool asks_to_stop = signal == SIGINT || signal == SIGTERM || signal == SIGHUP;
  if (!asks_to_stop || !try_to_defer(signal)) end_by_signal(signal);
}

void handle_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU}) {
    if (std::signal(signal, on_signal) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  std::signal(SIGXFSZ, SIG_IGN);  // A write past `ulimit -f` then fails like any other.
}

// The next file opened would take a closed stream's number, and with it that stream's text. These
// stand-ins face the wrong way, so using one still fails.
void fill_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

// Asks for huge pages under the start of the heap. Most of a short run's time would otherwise go
// to faulting a model in, 4 KB at a time.
void prepare_heap() {
#ifdef __GLIBC__
  // The request for huge pages outlives the block, as long as the heap keeps its memory.
  constexpr int bytes = 24 * limits::mebibyte;
  mallopt(M_MMAP_THRESHOLD, bytes + bytes / 4);
  mallopt(M_TRIM_THRESHOLD, 2 * bytes);
  free_aligned(allocate_aligned(bytes), bytes);
#endif
}

}  // namespace

void prepare_process() {
  fill_closed_streams();
  handle_signals();
  prepare_heap();
}

std::optional<std::filesystem::path> program_path() {
  std::error_code unknown;
#ifdef __APPLE__
  std::array<char, PATH_MAX> started_as{};
  std::uint32_t size = started_as.size();
  if (_NSGetExecutablePath(started_as.data(), &size) != 0) return std::nullopt;
  const auto path = std::filesystem::canonical(started_as.data(), unknown);
#else
  const auto path = std::filesystem::read_symlink("/proc/self/exe", unknown);
#endif
  return unknown ? std::nullopt : std::optional(path);
}

bool is_terminal(Stream stream) { return isatty(descriptor_of(stream)) != 0; }

const std::string_view end_of_input_keys = "Ctrl-D";

FileStatus status_of(const std::string& path, Stream stream) {
  using Kind = FileStatus::Kind;
  struct stat status{};
  if ((path == "-" ? fstat(descriptor_of(stream), &status) : stat(path.c_str(), &status)) != 0) {
    return {};
  }
  return {.kind = S_ISREG(status.st_mode)    ? Kind::regular
                  : S_ISDIR(status.st_mode)  ? Kind::folder
                  : S_ISFIFO(status.st_mode) ? Kind::pipe
                                             : Kind::device,
          .size = static_cast<std::uint64_t>(status.st_size),
          .identity = {status.st_dev, status.st_ino}};
}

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

File::File(const std::string& path, Mode mode) {
  if (mode == Mode::read) {
    handle_ = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY);
  } else if (mode == Mode::append) {
    handle_ = path == "-" ? dup(STDOUT_FILENO) : open(path.c_str(), O_WRONLY | O_APPEND);
  } else {
    target_ = resolved(path);
    struct stat old{};
    const bool exists = stat(target_.c_str(), &old) == 0;
    if (exists && access(target_.c_str(), W_OK) != 0) throw_errno();
    temporary_ =
        register_temporary(std::filesystem::path(target_).replace_filename(".trellis-XXXXXX"));
    handle_ = mkstemp(temporary_);
    if (handle_ < 0) throw_errno();
    const mode_t mask = umask(0);
    umask(mask);
    fchmod(handle_, exists ? old.st_mode & 0777 : 0666 & ~mask);
  }
  if (handle_ < 0) throw_errno();
}

File::~File() {
  if (handle_ >= 0) close(handle_);
  if (temporary_ != nullptr) unlink(temporary_);
}

bool File::has_input() const { return becomes_ready(handle_, POLLIN, 0); }

// NOLINTNEXTLINE(readability-make-member-function-const): it moves on through the file.
std::size_t File::read(std::span<char> buffer) {
  while (true) {
    const ssize_t count = ::read(handle_, buffer.data(), buffer.size());
    if (count >= 0) return static_cast<std::size_t>(count);
    if (errno == EAGAIN) {
      becomes_ready(handle_, POLLIN, -1);  // The other end made the pipe non-blocking.
    } else if (errno != EINTR) {
      throw_errno();
    }
  }
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the file.
void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    // macOS refuses more at once.
    const ssize_t count = ::write(handle_, bytes.data(), std::min<size_t>(bytes.size(), INT_MAX));
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno == EAGAIN) {
      becomes_ready(handle_, POLLOUT, -1);
    } else if (errno == EPIPE) {
      end_by_signal(SIGPIPE);  // Even where that signal is ignored.
    } else if (errno != EINTR) {
      throw_errno();
    }
  }
}

void File::commit() {
  if (close(std::exchange(handle_, -1)) != 0) throw_errno();
  if (temporary_ != nullptr && rename(temporary_, target_.c_str()) != 0) throw_errno();
  temporary_ = nullptr;
}

Converter open_converter(const std::string& to, const std::string& from) {
  iconv_t opened = iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1) return {};
  const std::shared_ptr<std::remove_pointer_t<iconv_t>> converter(opened, iconv_close);
  return [converter](std::string_view source, std::span<char> target) {
    char* next = const_cast<char*>(source.data());  // iconv only reads it.
    char* end = target.data();
    std::size_t unread = source.size();
    std::size_t room = target.size();
    const bool has_stopped = iconv(converter.get(), &next, &unread, &end, &room) == std::size_t(-1);
    return Conversion{source.size() - unread, target.size() - room, has_stopped && errno == EILSEQ};
  };
}

}  // namespace trellis::cli::os

#endif
