#pragma once

#include <trellis/patterns/pattern_source.hpp>
#include <trellis/patterns/token_spec.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

// A pattern as its file states it, before it is compiled.
namespace trellis {

/// One or more tokens in a row that fit a specification.
struct PatternStep {
  static constexpr int unbounded = -1;

  TokenSpec spec;
  int least = 1;
  int most = 1;
};

/// Tokens that must, or must not, stand next to a match. They are no part of it.
struct PatternContext {
  bool is_before = false;
  bool is_wanted = true;
  std::vector<std::vector<TokenSpec>> runs;  ///< Any one of them will do.
};

struct Pattern {
  std::string type;
  std::string phrase;  ///< Empty if it has steps.
  /// Whether the phrase's apostrophes may be straight or curled, whichever it has itself.
  bool takes_any_apostrophe = false;
  std::vector<PatternStep> steps;
  std::vector<PatternContext> contexts;
  std::size_t line = 0;
};

/// What it is shown lasts only until it returns.
using PatternVisitor = std::function<void(const Pattern&)>;

/// Reads JSON Lines or a JSON list in the form of spaCy's EntityRuler, or a table of phrases and
/// types. Throws an Error with the file and line.
void read_patterns(const PatternSource& source, const PatternVisitor& visit);
/// The two readers that read_patterns() chooses between.
void read_json_patterns(const PatternSource& source, const PatternVisitor& visit);
void read_phrase_table(const PatternSource& source, const PatternVisitor& visit);

}  // namespace trellis
