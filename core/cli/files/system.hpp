#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

// All that the program asks of the operating system. system_posix.cpp answers on Linux, on macOS
// and in Node, and system_windows.cpp on Windows. Paths are UTF-8, and a call that the system
// refuses throws std::system_error.
namespace trellis::cli::os {

/// Readies the standard streams, the signals and the heap. Call it before any file is opened.
void prepare_process();

/// Use it for any name that may not be ASCII: on Windows, some standard libraries take a plain
/// string for another encoding. path::string() gives UTF-8 in all of them.
inline std::filesystem::path path_of(std::string_view name) {
  return std::u8string(name.begin(), name.end());
}

/// This program's own file, with links followed, where the system can say.
std::optional<std::filesystem::path> program_path();

enum class Stream { input, output, error };

bool is_terminal(Stream stream);

/// What ends the input at a terminal.
extern const std::string_view end_of_input_keys;

struct FileStatus {
  enum class Kind { absent, regular, folder, pipe, device };

  Kind kind = Kind::absent;
  std::uint64_t size = 0;
  /// The disk, and the file's number on it, which are the same under all of a file's names.
  std::pair<std::uint64_t, std::uint64_t> identity;
};

/// The path "-" stands for `stream`.
FileStatus status_of(const std::string& path, Stream stream);

/// The path from the root, with its links followed, even to a file that is not there yet.
std::string resolved(const std::string& path);

/// An open file, whose bytes pass unchanged and unbuffered.
class File {
 public:
  enum class Mode {
    read,     ///< The path "-" is standard input.
    append,   ///< For a device or a pipe. The path "-" is standard output.
    replace,  ///< Writes a temporary file beside it, with its permissions, until commit().
  };

  File(const std::string& path, Mode mode);
  /// Removes the temporary file, if it was not committed.
  ~File();
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  /// Whether read() is sure not to wait.
  bool has_input() const;
  /// Waits for at least one byte. Gives 0 at the end.
  std::size_t read(std::span<char> buffer);
  /// If the reader of a pipe has gone, it has all that it wants, and the program ends in silence.
  void write(std::string_view bytes);
  /// Closes the file. A temporary one takes the place of the old, in one step.
  void commit();

 private:
  std::intptr_t handle_ = -1;
  std::string target_;
  char* temporary_ = nullptr;
#ifdef _WIN32
  std::string typed_;  ///< What a console has given, and read() has not yet passed on.
#endif
};

struct Conversion {
  std::size_t read = 0;
  std::size_t written = 0;
  bool is_invalid = false;  ///< It stopped at a character that one of the encodings lacks.
};

/// Converts as many whole characters as `from` holds, and `to` has room for.
using Converter = std::function<Conversion(std::string_view from, std::span<char> to)>;

/// Empty if the system does not know one of the encodings.
Converter open_converter(const std::string& to, const std::string& from);

}  // namespace trellis::cli::os
