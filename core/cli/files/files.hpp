#pragma once

#include <trellis/corpus/reader.hpp>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

// All the program's dealings with files. The path "-" is standard input or standard output. Every
// failure is an Error that names the file.
namespace trellis::cli {

/// The path as messages give it.
std::string input_name(const std::string& path);

/// With its dot, and in lower case: ".csv".
std::string extension_of(const std::string& path);

/// `paths`, or standard input if there are none.
std::vector<std::string> or_standard_input(std::vector<std::string> paths);

/// Whether reading may have to wait for another program, as on a pipe or a terminal.
bool may_block(const std::string& path);

/// The file's bytes, converted to UTF-8 if `encoding` names another. On a pipe it gives what has
/// arrived, without waiting for more.
ByteSource open_input(const std::string& path, const std::string& encoding = "");

/// open_input(), for a reader that answers as it reads. `before_waiting` runs whenever nothing has
/// arrived, so that answers can be flushed first.
struct LiveInput {
  ByteSource bytes;
  std::function<bool()> has_paused;  ///< Whether a quarter of a second passes with no new bytes.
};
LiveInput open_live_input(const std::string& path, const std::string& encoding,
                          std::function<void()> before_waiting);

std::string read_file(const std::string& path);

/// Replaces a file all at once: the bytes go to a temporary file beside it, which takes its place
/// in commit(). Devices and pipes, which cannot be replaced, are written directly.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  /// Without a commit(), leaves the old file as it was.
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  /// Unbuffered, so give it large pieces.
  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::string target_;     ///< The path with its links followed.
  std::string temporary_;  ///< Empty when writing directly, and after a commit.
  int descriptor_ = -1;
};

void write_file(const std::string& path, std::string_view bytes);

/// Throws now if write_file() would fail for lack of a folder or of permission.
void check_writable(const std::string& path);

/// Whether writing to either would write the same file, which need not exist yet.
bool is_same_path(const std::string& first, const std::string& second);

/// Throws if writing `path` would replace one of `inputs`.
void check_not_input(const std::string& path, const std::vector<std::string>& inputs);

}  // namespace trellis::cli
