#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace trellis {

/// A template's transforms that count characters or run a regular expression. The class is abstract
/// so that a program that only runs the shipped models links none: see computed_transforms.hpp.
class ComputedTransforms {
 public:
  virtual ~ComputedTransforms() = default;
  /// The same index for the same text, and -1 for a plain transform. Throws if it is neither.
  virtual int add(std::string_view written) = 0;
  virtual bool empty() const = 0;
  /// Threads may call this at once.
  virtual void append(int index, std::string_view text, std::string& out) const = 0;
};

/// One step in making a feature's text from a cell's.
struct Transform {
  enum class Kind : std::uint8_t { lower, shape, capital, cluster, prefix, suffix, computed };
  Kind kind = Kind::lower;
  int argument = 0;  ///< The length of a prefix or suffix, or the index of a computed transform.
  bool operator==(const Transform&) const = default;
};

/// A macro, such as %x[-1,0|lower]: something read from a nearby token.
struct Cell {
  enum class Kind : std::uint8_t {
    text,       ///< %x: a column's text.
    list,       ///< %list: whether the word begins (B), continues (I) or is outside (O) an entry.
    number,     ///< %value: a column's number, which becomes the feature's value.
    attributes  ///< %attributes: a feature for each attribute that came with the token.
  };
  Kind kind = Kind::text;
  int row = 0;  ///< Relative to the token.
  int column = 0;
  std::vector<Transform> transforms;
  std::string list;

  bool reads_clusters() const;
};

struct TemplateLine {
  std::size_t number = 0;  ///< In the template's text, from 1.
  std::string source;
  std::vector<Cell> cells;
  std::vector<std::string> literals;  ///< The text before each cell, and after the last.
  std::uint64_t seed = 0;  ///< The hash of the literals, with which each of the line's keys begins.

  bool reads(Cell::Kind kind) const;
  bool is_real_valued() const { return reads(Cell::Kind::number) || reads(Cell::Kind::attributes); }
};

/// A feature template: CRF++'s syntax, with transforms and more macros. See docs/features.md.
struct Template {
  std::string name;  ///< A file's or a preset's, for messages.
  std::string text;
  std::vector<TemplateLine> nodes;  ///< U lines (unigram, or state, features): paired with a label.
  std::vector<TemplateLine>
      edges;                     ///< B lines with cells (bigram features): paired with two labels.
  bool has_transitions = false;  ///< Whether there is a B line without cells.
  std::shared_ptr<ComputedTransforms> computed;

  /// Throws an Error with the line on anything that is not a template.
  static Template parse(std::string text, std::string name);
  /// If `computed` is null, only the plain transforms are known.
  static Template parse(std::string text, std::string name,
                        std::shared_ptr<ComputedTransforms> computed);

  /// The first line, of either kind, that reads a column from `count` on.
  const TemplateLine* line_reading_past(std::size_t count) const;
  /// The first line that has a cell of that kind.
  const TemplateLine* line_reading(Cell::Kind kind) const;
  bool reads_clusters() const;
};

}  // namespace trellis
