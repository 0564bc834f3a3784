#pragma once

#include <trellis/base/error.hpp>
#include <trellis/patterns/exact_index.hpp>
#include <trellis/patterns/pattern.hpp>
#include <trellis/patterns/token_test.hpp>
#include <trellis/text/tokenizer.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace trellis {

/// Patterns compiled into one automaton, which is a trie of their steps: patterns that start alike
/// share their first states. A step that asks for one word is an edge in a hash table, so a
/// dictionary's size costs no time. Other steps are listed under their parent and tried in turn.
/// It never changes, so threads may share one, each with its own Matcher.
class PatternSet {
 public:
  static constexpr std::uint32_t none = UINT32_MAX;
  static constexpr std::uint32_t root = 0;

  enum class Repeat : std::uint8_t { once, optional, any };

  /// A state, with the step that leads into it.
  struct State {
    std::uint32_t test = none;  ///< None for a step that is one word.
    std::uint32_t first_child = none;
    std::uint32_t next_sibling = none;
    std::uint32_t first_ending = none;  ///< The first pattern that ends here.
    Repeat repeat = Repeat::once;
    bool has_text_edges = false;
    bool has_lower_edges = false;
    bool has_skippable_child = false;
  };

  struct Context {
    bool is_before;
    bool is_wanted;
    std::vector<std::vector<std::uint32_t>> runs;  ///< Of tests.
  };

  /// A pattern. Their order is that of precedence: the user's as given, and then the shipped ones.
  struct Entry {
    int type = 0;
    std::uint32_t source = 0;
    std::uint32_t line = 0;
    std::uint32_t first_context = 0;
    std::uint32_t context_count = 0;
  };

  /// One of the patterns that end at a state.
  struct Ending {
    std::uint32_t pattern = 0;
    std::uint32_t next = none;
  };

  /// One of the states that a listed word opens.
  struct Opening {
    std::uint32_t state = 0;
    std::uint32_t next = none;
  };

  /// `tokenizer` cuts the phrases. Throws an Error with the file and line of a wrong pattern.
  PatternSet(std::vector<PatternSource> sources, Tokenizer tokenizer);

  const std::vector<PatternSource>& sources() const { return sources_; }
  const std::vector<std::string>& types() const { return types_; }
  std::size_t size() const { return entries_.size(); }
  Location place_of(std::uint32_t pattern) const {
    return {sources_[entries_[pattern].source].name, entries_[pattern].line};
  }

 private:
  friend class Matcher;
  friend class PatternCompiler;

  static std::uint64_t edge_key(std::uint32_t state, TokenForm form, std::uint64_t word) {
    return hash_combine(word,
                        token_form_count * std::uint64_t{state} + static_cast<std::uint64_t>(form));
  }
  /// A state's number is one more than that of its edge, and so `none` comes out as the root.
  std::uint32_t child_by_word(std::uint32_t state, TokenForm form, const WordTraits& word) const {
    return edges_.find(edge_key(state, form, word.hash(form))) + 1;
  }

  static std::size_t inner_bit(std::uint64_t word) { return word % inner_bits; }
  /// Visits the children of the root whose lists have the word.
  void for_each_listed(const WordTraits& word, auto visit) const {
    for (const TokenForm form : {TokenForm::text, TokenForm::lower, TokenForm::shape}) {
      const std::uint32_t key = listed_words_.find(edge_key(root, form, word.hash(form)));
      if (key == ExactIndex::missing) continue;
      for (std::uint32_t at = first_openings_[key]; at != none; at = openings_[at].next) {
        visit(openings_[at].state);
      }
    }
  }

  static constexpr std::size_t inner_bits = std::size_t{1} << 20;

  std::vector<PatternSource> sources_;
  std::vector<std::string> types_;
  std::vector<Entry> entries_;
  std::vector<Context> contexts_;
  std::vector<TokenTest> tests_;
  std::vector<std::uint32_t> test_owners_;  ///< For each test, the first pattern that has it.
  ExactIndex edges_;
  std::vector<State> states_ = std::vector<State>(1);
  std::vector<std::uint32_t> state_owners_ = {0};  ///< Likewise, for each state.
  std::vector<Ending> endings_;
  /// A filter of the words on edges that do not leave the root. It spares most look-ups.
  std::vector<bool> inner_words_ = std::vector<bool>(inner_bits);
  // Every new word meets all first steps, so those that list their words are found by them.
  ExactIndex listed_words_;
  std::vector<std::uint32_t> first_openings_;  ///< For each listed word.
  std::vector<Opening> openings_;
};

}  // namespace trellis
