#pragma once

#include <trellis/corpus/sentence.hpp>
#include <trellis/patterns/pattern_set.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace trellis {

/// Tokens [begin, end) match a pattern, whose type has that index in PatternSet::types().
struct PatternMatch {
  int begin = 0;
  int end = 0;
  int type = 0;
  std::uint32_t pattern = 0;
};

/// Finds a set's matches in sentences. Make one for each thread. The set must outlive it.
class Matcher {
 public:
  explicit Matcher(const PatternSet& set);

  /// Replaces `matches` with some that do not overlap, in the order of the text. Of two that
  /// overlap the longer wins, then the user's over a shipped one, and then the earlier. Throws,
  /// naming a pattern, if the work outgrows a bound that is linear in the sentence.
  void find(const Sentence& sentence, std::vector<PatternMatch>& matches);

 private:
  /// What is remembered of a word.
  struct Word {
    WordTraits traits;
    /// The states that it may lead into from the root, as a stretch of `openings_`.
    std::uint32_t first_opening = 0;
    std::uint32_t end_opening = 0;
    bool opens_before_space =
        false;                       ///< In the commonest place: within a sentence, before a space.
    bool may_be_inner_text = false;  ///< By PatternSet::inner_words_.
    bool may_be_inner_lower = false;
  };

  void look_up_words();
  void learn_word(int token);
  const WordTraits& traits(int token) const { return words_[token].traits; }
  TokenFlags place_of(int token) const;
  bool fits_word(std::uint32_t test, int token);
  bool fits_regexes(std::uint32_t test, int token);
  bool passes(std::uint32_t test, int token);
  bool fits_context(const PatternSet::Context& context, int begin, int end);

  template <typename Test, typename Visit>
  void for_each_successor(std::uint32_t state, int token, Test test, Visit visit);
  void enter(std::uint32_t state);
  void begin_step();
  void spend(std::size_t steps, std::uint32_t state);
  std::uint32_t best_ending(int begin, int end);
  PatternMatch longest_from(int begin, int limit);
  void choose(std::vector<PatternMatch>& matches);

  const PatternSet& set_;
  std::vector<std::uint32_t> root_states_;  ///< The root, and what optional steps lead on to.

  // Kept from sentence to sentence, within a bound.
  std::vector<Word>
      known_words_;  ///< Each in the slot that its hash names, until another takes it.
  std::vector<std::uint32_t> openings_;
  ExactIndex verdict_index_;  ///< By word and test: whether its regular expressions hold.
  std::vector<bool> verdicts_;

  const Sentence* sentence_ = nullptr;
  std::vector<std::uint64_t> hashes_;  ///< For each token.
  std::vector<Word> words_;            ///< Likewise.
  std::vector<std::uint32_t> active_;
  std::vector<std::uint32_t> previous_;
  std::vector<std::uint32_t> entered_at_;  ///< For each state, the step in which it last was.
  std::uint32_t step_ = 0;
  std::int64_t steps_left_ = 0;
  std::vector<PatternMatch> candidates_;
  std::vector<bool> is_taken_;
  std::string scratch_;
};

}  // namespace trellis
