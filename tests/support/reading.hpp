#pragma once

#include <doctest/doctest.h>
#include <trellis/base/format.hpp>
#include <trellis/corpus/corpus.hpp>

#include <algorithm>
#include <string>
#include <string_view>

namespace trellis::testing {

/// Gives `text` at most `size` bytes at a time.
inline ByteSource in_pieces(std::string_view text, std::size_t size) {
  return [source = bytes_of(text), size](std::span<char> buffer) {
    return source(buffer.first(std::min(size, buffer.size())));
  };
}

inline Corpus corpus_from(std::string_view text, const ReadOptions& options = {}) {
  Corpus corpus;
  corpus.read(bytes_of(text), "f", options);
  return corpus;
}

/// As in "Ana/B-PER ran/O | Go/O", with other input columns after a plus sign.
inline std::string outline(const Corpus& corpus) {
  std::string text;
  for (const Sentence& sentence : corpus.sentences) {
    if (!text.empty()) text += " | ";
    for (std::size_t token = 0; token < sentence.size(); ++token) {
      text += fmt::format("{}{}", token == 0 ? "" : " ", sentence.words()[token]);
      for (const StringList& column : std::span(sentence.columns).subspan(1)) {
        text += fmt::format("+{}", column[token]);
      }
      if (!sentence.labels.empty()) text += fmt::format("/{}", sentence.labels[token]);
    }
  }
  return text;
}

/// The outline of a file or, if reading it throws, the message.
inline std::string outline(std::string_view text, const ReadOptions& options = {}) {
  try {
    return outline(corpus_from(text, options));
  } catch (const Error& error) {
    return error.what();
  }
}

/// The notices that reading a file gives, a line each.
inline std::string notices_of(std::string_view text, ReadOptions options = {}) {
  std::string lines;
  options.notice = [&lines](const std::string& line) { lines += line + '\n'; };
  corpus_from(text, options);
  return lines;
}

inline std::string replace_all(std::string text, std::string_view old, std::string_view with) {
  for (std::size_t at = text.find(old); at != std::string::npos;
       at = text.find(old, at + with.size())) {
    text.replace(at, old.size(), with);
  }
  return text;
}

/// Collects notices, a line each.
struct NoticeLog {
  std::string text;
  Notice notice() {
    return [this](const std::string& line) { text += line + '\n'; };
  }
};

inline void check_says(const std::string& message, std::initializer_list<const char*> parts) {
  for (const char* part : parts) CHECK(doctest::String(message.c_str()) == doctest::Contains(part));
}

}  // namespace trellis::testing
