#pragma once

#include <trellis/api/labelling/example.hpp>
#include <trellis/api/read_corpus.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace trellis {

/// What makes an example: a line or a sentence of raw text, a row or record that holds a text, or
/// a sentence or record of a labelled corpus.
enum class ExampleUnit : std::uint8_t { lines, sentences, rows, corpus };
inline constexpr Names<ExampleUnit, 4> example_unit_names{"unit",
                                                          {"lines", "sentences", "rows", "corpus"}};

struct ExampleReading {
  std::optional<ExampleUnit> unit;
  std::string text_column;

  void declare(OptionSet& options);
};

struct ExampleFile {
  std::vector<Example> examples;  ///< They have tokens only if the file gave those.
  ExampleUnit unit = ExampleUnit::lines;
  std::string reading;                    ///< One line for the user.
  std::vector<std::string> columns;       ///< What `text_column` could name.
  std::optional<Scheme> scheme;           ///< Of a corpus.
  std::optional<Format> format;           ///< Likewise.
  Tokenizer tokenizer = Tokenizer::ud;    ///< The one that suits the texts.
  std::optional<SentenceRule> sentences;  ///< How a model should cut such texts, if that is plain.
};

/// Finds the examples in a file with this text and name. `as_corpus` reads the same file as a
/// corpus, which is tried first.
ExampleFile read_examples(std::string_view text, const std::string& name,
                          const ReadCorpus& as_corpus, const ExampleReading& options,
                          const Notice& notice);

}  // namespace trellis
