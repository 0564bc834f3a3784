// system.hpp for Windows. windows.manifest makes UTF-8 the program's own encoding, so arguments,
// variables and paths arrive in it.
#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#include <trellis/base/format.hpp>
#include <trellis/corpus/formats/cells.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <vector>

#include "signals.hpp"
#include "system.hpp"

namespace trellis::cli::os {
namespace {

// Windows has no such signals, but the exit status is the same as elsewhere.
constexpr int hang_up_signal = 1;
constexpr int broken_pipe_signal = 13;

constexpr DWORD shared = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
constexpr std::size_t longest_path = 32768;

[[noreturn]] void throw_last_error() {
  throw std::system_error(static_cast<int>(GetLastError()), std::system_category());
}

HANDLE as_handle(std::intptr_t number) { return reinterpret_cast<HANDLE>(number); }

HANDLE handle_of(Stream stream) {
  return GetStdHandle(stream == Stream::input    ? STD_INPUT_HANDLE
                      : stream == Stream::output ? STD_OUTPUT_HANDLE
                                                 : STD_ERROR_HANDLE);
}

bool is_console(HANDLE handle) {
  DWORD mode = 0;
  return GetConsoleMode(handle, &mode) != 0;
}

// Encodings. Windows converts between UTF-16 and any other, which it knows by a number, its code
// page. It cannot say where in a text it failed, so it is given one character at a time.

constexpr UINT utf16_little_endian = 1200;
constexpr UINT utf16_big_endian = 1201;

/// Empty if the bytes are not whole characters of that code page.
std::wstring decode(std::string_view bytes, UINT page = CP_UTF8) {
  std::wstring text(bytes.size(), L'\0');
  if (page != utf16_little_endian && page != utf16_big_endian) {
    text.resize(MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, bytes.data(), bytes.size(),
                                    text.data(), text.size()));
    return text;
  }
  text.resize(bytes.size() % 2 == 0 ? bytes.size() / 2 : 0);
  const std::size_t high = page == utf16_big_endian ? 0 : 1;
  for (std::size_t unit = 0; unit < text.size(); ++unit) {
    text[unit] =
        std::uint8_t(bytes[2 * unit + high]) << 8 | std::uint8_t(bytes[2 * unit + 1 - high]);
  }
  const bool is_whole = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, text.data(), text.size(),
                                            nullptr, 0, nullptr, nullptr) > 0;
  return is_whole ? text : L"";
}

/// A character that the code page lacks comes out as one that looks like it, or as "?".
std::string encode(std::wstring_view text, UINT page = CP_UTF8) {
  std::string bytes;
  if (page != utf16_little_endian && page != utf16_big_endian) {
    bytes.resize(4 * text.size());
    bytes.resize(WideCharToMultiByte(page, 0, text.data(), text.size(), bytes.data(), bytes.size(),
                                     nullptr, nullptr));
    return bytes;
  }
  const int first_shift = page == utf16_big_endian ? 8 : 0;
  for (const wchar_t unit : text)
    bytes += {char(unit >> first_shift), char(unit >> (8 - first_shift))};
  return bytes;
}

/// The code page of one of iconv's names, or 0. Encodings with shifts are left out.
UINT code_page(const std::string& name) {
  constexpr auto pages =
      std::to_array<std::pair<std::string_view, UINT>>({{"utf8", CP_UTF8},
                                                        {"utf16", utf16_little_endian},
                                                        {"utf16le", utf16_little_endian},
                                                        {"utf16be", utf16_big_endian},
                                                        {"ascii", 20127},
                                                        {"usascii", 20127},
                                                        {"latin1", 28591},
                                                        {"latin2", 28592},
                                                        {"latin5", 28599},
                                                        {"latin9", 28605},
                                                        {"macintosh", 10000},
                                                        {"koi8r", 20866},
                                                        {"koi8u", 21866},
                                                        {"shiftjis", 932},
                                                        {"sjis", 932},
                                                        {"eucjp", 20932},
                                                        {"euckr", 949},
                                                        {"gb2312", 936},
                                                        {"gbk", 936},
                                                        {"gb18030", 54936},
                                                        {"big5", 950}});
  // The number in "windows-1252" is its code page, and ISO 8859's parts count from 28591.
  constexpr auto families = std::to_array<std::pair<std::string_view, UINT>>(
      {{"windows", 0}, {"cp", 0}, {"iso8859", 28590}});
  const std::string key = name_key(name);
  for (const auto& [known, page] : pages) {
    if (key == known) return page;
  }
  for (const auto& [family, base] : families) {
    UINT number = 0;
    const char* end = key.data() + key.size();
    if (!key.starts_with(family)) continue;
    if (std::from_chars(key.data() + family.size(), end, number).ptr != end) continue;
    // Only a code page that can report invalid bytes will do.
    if (IsValidCodePage(base + number) && decode("a", base + number) == L"a") return base + number;
  }
  return 0;
}

struct CodePageConverter {
  UINT to;
  UINT from;
  // Plain "utf-16" begins with a mark of its byte order, which is no part of the text.
  bool writes_mark;
  bool reads_mark;

  Conversion operator()(std::string_view source, std::span<char> target) {
    constexpr std::size_t longest = 4;
    Conversion done;
    if (reads_mark && source.size() >= 2) {
      if (source.starts_with("\xfe\xff")) from = utf16_big_endian;
      if (decode(source.substr(0, 2), from) == L"\ufeff") done.read = 2;
      reads_mark = false;
    }
    while (done.read < source.size()) {
      const std::string_view rest = source.substr(done.read, longest);
      std::wstring character;
      std::size_t length = 0;
      while (character.empty() && length < rest.size()) {
        character = decode(rest.substr(0, ++length), from);
      }
      if (character.empty()) return {done.read, done.written, length == longest};
      // Under US-ASCII, Windows drops a byte's top bit and reports nothing.
      const bool is_mangled = length == 1 && std::uint8_t(rest[0]) > 127 && character[0] <= 127;
      if (writes_mark) character.insert(0, 1, L'\ufeff');
      const std::string bytes = encode(character, to);
      if (is_mangled || decode(bytes, to) != character) return {done.read, done.written, true};
      if (bytes.size() > target.size() - done.written) break;
      writes_mark = false;
      done.written += bytes.copy(&target[done.written], bytes.size());
      done.read += length;
    }
    return done;
  }
};

// The console. Its settings outlast the program, so they are put back.

UINT shell_code_page = 0;
std::vector<std::pair<HANDLE, DWORD>> shell_modes;

void restore_console() {
  if (shell_code_page != 0) SetConsoleOutputCP(shell_code_page);
  for (const auto& [handle, mode] : shell_modes) SetConsoleMode(handle, mode);
}

void prepare_console() {
  for (const HANDLE handle : {handle_of(Stream::output), handle_of(Stream::error)}) {
    DWORD mode = 0;
    if (GetConsoleMode(handle, &mode)) shell_modes.emplace_back(handle, mode);
  }
  for (const auto& [handle, mode] : shell_modes) {
    SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);  // Colours, and the bar.
  }
  if (!shell_modes.empty()) {
    shell_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
  }
  std::atexit(restore_console);
}

/// A line as UTF-8, which ReadFile() cannot give on every version of Windows. Empty at the end.
std::string read_console_line(HANDLE console) {
  std::wstring line;
  while (!line.ends_with(L'\n')) {
    std::array<wchar_t, 4096> piece;
    DWORD count = 0;
    SetLastError(ERROR_SUCCESS);
    const bool has_read = ReadConsoleW(console, piece.data(), piece.size(), &count, nullptr);
    // Ctrl-C breaks the wait off, and must not pass for the end of the input.
    if (count == 0 && GetLastError() == ERROR_OPERATION_ABORTED) continue;
    if (!has_read) throw_last_error();
    if (count == 0) break;
    line.append(piece.data(), count);
  }
  return line.starts_with(L'\x1a') ? "" : encode(line);  // That is Ctrl-Z.
}

/// Removes the temporary files, and ends the program at once, from any thread.
[[noreturn]] void end_by_signal(int signal) {
  for_each_temporary([](const char* path) { DeleteFileW(decode(path).c_str()); });
  restore_console();
  TerminateProcess(GetCurrentProcess(), 128 + signal);
  std::abort();
}

// Windows calls this on a new thread.
BOOL WINAPI on_console_event(DWORD event) {
  const bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
  const int signal = is_key ? SIGINT : hang_up_signal;
  if (!try_to_defer(signal)) end_by_signal(signal);
  // When the window is closed, the program may live a few seconds, but only until this returns.
  if (!is_key) Sleep(INFINITE);
  return TRUE;
}

// Files.

/// Opens a file or a folder only to ask about it.
HANDLE open_to_look(const std::string& path) {
  return CreateFileW(decode(path).c_str(), 0, shared, nullptr, OPEN_EXISTING,
                     FILE_FLAG_BACKUP_SEMANTICS, nullptr);
}

std::string full_path(const std::string& path) {
  std::wstring full(longest_path, L'\0');
  full.resize(GetFullPathNameW(decode(path).c_str(), full.size(), full.data(), nullptr));
  return encode(full);
}

FileStatus status_of_handle(HANDLE handle) {
  using Kind = FileStatus::Kind;
  const DWORD type = GetFileType(handle);
  if (type == FILE_TYPE_UNKNOWN) return {};
  BY_HANDLE_FILE_INFORMATION facts{};
  // Pipes have no identity here, so they count as devices.
  if (type != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &facts)) return {Kind::device};
  const auto joined = [](std::uint64_t high, DWORD low) { return high << 32 | low; };
  return {
      .kind = facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? Kind::folder : Kind::regular,
      .size = joined(facts.nFileSizeHigh, facts.nFileSizeLow),
      .identity = {facts.dwVolumeSerialNumber, joined(facts.nFileIndexHigh, facts.nFileIndexLow)}};
}

/// Makes a file that the same users may read as `target`, if that exists, under a free name.
HANDLE create_beside(const std::string& target, char*& temporary) {
  const std::wstring name = decode(target);
  const DWORD attributes = GetFileAttributesW(name.c_str());
  if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_READONLY) != 0) {
    throw std::system_error(std::make_error_code(std::errc::permission_denied));
  }
  std::vector<char> permissions(std::size_t{1} << 17);  // More than any file's can take.
  DWORD size = 0;
  const bool has_permissions = GetFileSecurityW(name.c_str(), DACL_SECURITY_INFORMATION,
                                                permissions.data(), permissions.size(), &size);
  SECURITY_ATTRIBUTES security{sizeof(security), has_permissions ? permissions.data() : nullptr};
  const std::string folder = target.substr(0, target.rfind('\\') + 1);
  for (int number = 0;; ++number) {
    const std::string path = fmt::format("{}.trellis-{}-{}", folder, GetCurrentProcessId(), number);
    const HANDLE file = CreateFileW(decode(path).c_str(), GENERIC_WRITE, shared, &security,
                                    CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr);
    if (file == INVALID_HANDLE_VALUE && GetLastError() == ERROR_FILE_EXISTS) continue;
    if (file != INVALID_HANDLE_VALUE) temporary = register_temporary(path);
    return file;
  }
}

}  // namespace

void prepare_process() {
  // Otherwise std::cout would write each "\n" as "\r\n", unlike the rest of the output.
  for (std::FILE* stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  prepare_console();
  SetConsoleCtrlHandler(on_console_event, TRUE);
}

std::optional<std::filesystem::path> program_path() {
  std::wstring path(longest_path, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), path.size()));
  if (path.empty()) return std::nullopt;
  return decode(resolved(encode(path)));
}

bool is_terminal(Stream stream) { return is_console(handle_of(stream)); }

const std::string_view end_of_input_keys = "Ctrl-Z and Enter";

FileStatus status_of(const std::string& path, Stream stream) {
  if (path == "-") return status_of_handle(handle_of(stream));
  // NUL, CON and named pipes. To open a pipe would use it up.
  if (full_path(path).starts_with(R"(\\.\)")) return {FileStatus::Kind::device};
  const HANDLE file = open_to_look(path);
  if (file == INVALID_HANDLE_VALUE) return {};
  const FileStatus status = status_of_handle(file);
  CloseHandle(file);
  return status;
}

std::string resolved(const std::string& path) {
  const HANDLE file = open_to_look(path);
  if (file == INVALID_HANDLE_VALUE) return full_path(path);
  std::wstring name(longest_path, L'\0');
  name.resize(GetFinalPathNameByHandleW(file, name.data(), name.size(), FILE_NAME_NORMALIZED));
  CloseHandle(file);
  // It answers with a prefix that std::filesystem does not understand.
  if (name.starts_with(LR"(\\?\UNC\)")) return '\\' + encode(name.substr(7));
  return name.starts_with(LR"(\\?\)") ? encode(name.substr(4)) : full_path(path);
}

File::File(const std::string& path, Mode mode) {
  HANDLE file = INVALID_HANDLE_VALUE;
  if (mode == Mode::replace) {
    target_ = resolved(path);
    file = create_beside(target_, temporary_);
  } else if (path == "-") {
    const HANDLE self = GetCurrentProcess();
    const HANDLE stream = handle_of(mode == Mode::read ? Stream::input : Stream::output);
    if (!DuplicateHandle(self, stream, self, &file, 0, FALSE, DUPLICATE_SAME_ACCESS)) {
      throw_last_error();
    }
  } else if (status_of(path, Stream::input).kind == FileStatus::Kind::folder) {
    throw std::system_error(std::make_error_code(std::errc::is_a_directory));
  } else {
    file = CreateFileW(decode(path).c_str(), mode == Mode::read ? GENERIC_READ : GENERIC_WRITE,
                       shared, nullptr, OPEN_EXISTING, FILE_FLAG_SEQUENTIAL_SCAN, nullptr);
  }
  if (file == INVALID_HANDLE_VALUE) throw_last_error();
  handle_ = reinterpret_cast<std::intptr_t>(file);
}

File::~File() {
  if (handle_ != -1) CloseHandle(as_handle(handle_));
  if (temporary_ != nullptr) DeleteFileW(decode(temporary_).c_str());
}

bool File::has_input() const {
  const HANDLE file = as_handle(handle_);
  if (!typed_.empty() || GetFileType(file) == FILE_TYPE_DISK) return true;
  DWORD waiting = 0;
  return PeekNamedPipe(file, nullptr, 0, nullptr, &waiting, nullptr) && waiting > 0;
}

std::size_t File::read(std::span<char> buffer) {
  const HANDLE file = as_handle(handle_);
  if (is_console(file)) {
    if (typed_.empty()) typed_ = read_console_line(file);
    const std::size_t count = typed_.copy(buffer.data(), buffer.size());
    typed_.erase(0, count);
    return count;
  }
  DWORD count = 0;
  const bool has_read = ReadFile(file, buffer.data(), buffer.size(), &count, nullptr);
  if (!has_read && GetLastError() != ERROR_BROKEN_PIPE) throw_last_error();
  return count;
}

void File::write(std::string_view bytes) {
  constexpr std::size_t most_at_once = std::size_t{1} << 24;
  while (!bytes.empty()) {
    DWORD count = 0;
    if (!WriteFile(as_handle(handle_), bytes.data(), std::min(bytes.size(), most_at_once), &count,
                   nullptr)) {
      const DWORD error = GetLastError();
      if (error == ERROR_NO_DATA || error == ERROR_BROKEN_PIPE ||
          error == ERROR_PIPE_NOT_CONNECTED) {
        end_by_signal(broken_pipe_signal);
      }
      throw_last_error();
    }
    bytes.remove_prefix(count);
  }
}

void File::commit() {
  if (!CloseHandle(as_handle(std::exchange(handle_, -1)))) throw_last_error();
  if (temporary_ == nullptr) return;
  const std::wstring from = decode(temporary_);
  const std::wstring to = decode(target_);
  // A file cannot be replaced while it is open, as it may be for a moment in a virus scanner.
  for (int tries = 1; !MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING); ++tries) {
    const DWORD error = GetLastError();
    const bool is_in_use = error == ERROR_ACCESS_DENIED || error == ERROR_SHARING_VIOLATION;
    if (!is_in_use || tries == 40) throw_last_error();
    Sleep(50);
  }
  temporary_ = nullptr;
}

Converter open_converter(const std::string& to, const std::string& from) {
  if (code_page(to) == 0 || code_page(from) == 0) return {};
  return CodePageConverter{code_page(to), code_page(from), name_key(to) == "utf16",
                           name_key(from) == "utf16"};
}

}  // namespace trellis::cli::os

#endif
