#pragma once

#include <trellis/corpus/reader.hpp>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "encoding.hpp"
#include "system.hpp"

// All the program's dealings with files. The path "-" is standard input or standard output. Every
// failure is an Error that names the file. All that is read or written goes past guard.hpp.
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
/// arrived, without waiting for more. `before_waiting` runs whenever nothing has, so that a command
/// that answers as it reads can flush its answers.
ByteSource open_input(const std::string& path, const std::string& encoding = "",
                      std::function<void()> before_waiting = {});

std::string read_file(const std::string& path);
/// The same for a file that is not an input, and so may be replaced: the state of an earlier run.
std::string peek_file(const std::string& path);
/// The same for a model or a checkpoint. A large file of any other kind is refused by its start.
std::string read_model_file(const std::string& path);

/// Whether an output may replace an input. Only a command that loses nothing of it may say so.
enum class InPlace : bool { refused, allowed };

/// Replaces a file all at once: the bytes go to a temporary file beside it, which takes its place
/// in commit(). Without that, the old file stays as it was. Devices and pipes, which cannot be
/// replaced, are written directly.
class OutputFile {
 public:
  explicit OutputFile(std::string path, InPlace in_place = InPlace::refused);

  /// Unbuffered, so give it large pieces.
  void write(std::string_view bytes);
  void commit();
  /// From now on, what is written is converted from UTF-8. An empty name does nothing.
  void encode_in(const std::string& encoding);

 private:
  std::string path_;
  std::optional<os::File> file_;
  TextEncoder encoder_;
};

void write_file(const std::string& path, std::string_view bytes);

/// Throws now if write_file() would fail for lack of a folder or of permission. From now on,
/// reading that file is refused too.
void check_writable(const std::string& path, InPlace in_place = InPlace::refused);

/// Whether what is written there ends in a file, as standard output may, and not in a pipe.
bool writes_to_file(const std::string& path);

/// `path` if no file is there. Otherwise a free name beside it, such as ner.stopped.trellis, since
/// the work of a run that was stopped must not replace that of one that finished.
std::string path_for_unfinished(const std::string& path);

/// Whether writing to either would write the same file, which need not exist yet.
bool is_same_path(const std::string& first, const std::string& second);

}  // namespace trellis::cli
