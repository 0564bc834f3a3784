// From each token the automaton is run on all its states at once (Thompson 1968), so nothing is
// ever tried twice, and it stops when no state is left: nearly always at once.
//
// The rule for overlaps is spaCy's: take the longest of all matches, then the longest that does not
// overlap it, and so on. There may be a match for each pair of tokens, so only the longest from
// each token is kept. If that turns out to overlap a winner, the run from its token is repeated up
// to the winner, and what it then finds takes its place in the queue.
//
// A text repeats its words, so all that depends on a word alone is remembered: its traits, the
// states that it opens, and the verdicts of regular expressions.
#include <trellis/patterns/matcher.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>

#include <algorithm>
#include <tuple>

namespace trellis {

Matcher::Matcher(const PatternSet& set) : set_(set), entered_at_(set.states_.size()) {
  begin_step();
  enter(PatternSet::root);
  root_states_ = active_;
}

TokenFlags Matcher::place_of(int token) const {
  const std::vector<Range>& offsets = sentence_->offsets;
  const bool touches_next =
      token + 1 < std::ssize(offsets) && offsets[token].end == offsets[token + 1].begin;
  return (token == 0 ? bit_of(TokenFlag::is_sent_start) : 0) |
         (touches_next ? 0 : bit_of(TokenFlag::spacy));
}

inline bool Matcher::fits_word(std::uint32_t test, int token) {
  const TokenTest& compiled = set_.tests_[test];
  return compiled.fits_traits(traits(token)) &&
         (!compiled.has_regexes() || fits_regexes(test, token));
}

bool Matcher::fits_regexes(std::uint32_t test, int token) {
  const std::uint64_t key = hash_combine(traits(token).hash(TokenForm::text), test);
  if (const std::uint32_t known = verdict_index_.find(key); known != ExactIndex::missing) {
    return verdicts_[known];
  }
  try {
    verdicts_.push_back(set_.tests_[test].fits_regexes(sentence_->words()[token], scratch_));
  } catch (const Error& error) {
    const Location where = set_.place_of(set_.test_owners_[test]);
    throw Error(fmt::format("in the pattern at {}:{}, {}", where.file, where.line, error.what()));
  }
  verdict_index_.add(key);
  return verdicts_.back();
}

inline bool Matcher::passes(std::uint32_t test, int token) {
  const TokenTest& compiled = set_.tests_[test];
  const bool fits = (!compiled.depends_on_place() || compiled.fits_place(place_of(token))) &&
                    fits_word(test, token);
  return fits != compiled.is_negated();
}

bool Matcher::fits_context(const PatternSet::Context& context, int begin, int end) {
  const auto is_there = [&](const std::vector<std::uint32_t>& run) {
    const auto length = static_cast<int>(run.size());
    int token = context.is_before ? begin - length : end;
    if (token < 0 || token + length > std::ssize(*sentence_)) return false;
    return std::ranges::all_of(run, [&](std::uint32_t test) { return passes(test, token++); });
  };
  return std::ranges::any_of(context.runs, is_there) == context.is_wanted;
}

template <typename Test, typename Visit>
void Matcher::for_each_successor(std::uint32_t state, int token, Test test, Visit visit) {
  const PatternSet::State& from = set_.states_[state];
  const auto follow = [&](TokenForm form) {
    const std::uint32_t child = set_.child_by_word(state, form, traits(token));
    if (child != PatternSet::root) visit(child);
  };
  if (from.has_text_edges && words_[token].may_be_inner_text) follow(TokenForm::text);
  if (from.has_lower_edges && words_[token].may_be_inner_lower) follow(TokenForm::lower);
  if (from.repeat == PatternSet::Repeat::any && test(from.test)) visit(state);
  std::size_t tried = 1;
  for (std::uint32_t child = from.first_child; child != PatternSet::none; ++tried) {
    const PatternSet::State& to = set_.states_[child];
    if (to.repeat != PatternSet::Repeat::any && test(to.test)) visit(child);
    child = to.next_sibling;
  }
  spend(tried, state);
}

void Matcher::learn_word(int token) {
  Word& word = words_[token];
  word = {.traits = WordTraits::of(sentence_->words()[token], scratch_),
          .first_opening = static_cast<std::uint32_t>(openings_.size()),
          .may_be_inner_text = true,
          .may_be_inner_lower = true};
  const auto may_pass = [&](std::uint32_t test) {
    const TokenTest& compiled = set_.tests_[test];
    if (!compiled.is_negated()) return fits_word(test, token);
    return compiled.depends_on_place() || !fits_word(test, token);
  };
  const auto open = [&](std::uint32_t state) {
    openings_.push_back(state);
    const std::uint32_t test = set_.states_[state].test;
    word.opens_before_space |= test == PatternSet::none || set_.tests_[test].is_negated() ||
                               set_.tests_[test].fits_place(bit_of(TokenFlag::spacy));
  };
  steps_left_ = INT64_MAX;  // This work is bounded by the patterns, once for each token.
  for (const std::uint32_t state : root_states_) for_each_successor(state, token, may_pass, open);
  set_.for_each_listed(word.traits, [&](std::uint32_t state) {
    if (may_pass(set_.states_[state].test)) open(state);
  });
  word.end_opening = static_cast<std::uint32_t>(openings_.size());
  const auto is_inner = [&](TokenForm form) -> bool {
    return set_.inner_words_[PatternSet::inner_bit(word.traits.hash(form))];
  };
  word.may_be_inner_text = is_inner(TokenForm::text);
  word.may_be_inner_lower = is_inner(TokenForm::lower);
}

void Matcher::look_up_words() {
  constexpr std::size_t slots = std::size_t{1} << 15;
  constexpr std::size_t most_facts = std::size_t{1} << 20;
  if (known_words_.empty() || openings_.size() + verdicts_.size() > most_facts) {
    known_words_.assign(slots, {});
    openings_.clear();
    verdict_index_.clear();
    verdicts_.clear();
  }
  const StringList& words = sentence_->words();
  hashes_.resize(words.size());
  words_.resize(words.size());
  for (std::size_t token = 0; token < words.size(); ++token) {
    hashes_[token] = hash_bytes(words[token]);
    prefetch_line(&known_words_[hashes_[token] % slots]);
  }
  for (int token = 0; token < std::ssize(words); ++token) {
    Word& known = known_words_[hashes_[token] % slots];
    if (known.traits.hash(TokenForm::text) == hashes_[token]) {
      words_[token] = known;
    } else {
      learn_word(token);
      known = words_[token];
    }
  }
}

void Matcher::begin_step() {
  previous_.swap(active_);
  active_.clear();
  if (++step_ > 0) return;
  std::ranges::fill(entered_at_, 0);
  step_ = 1;
}

// The depth of its calls is at most a pattern's length, which has a limit.
void Matcher::enter(std::uint32_t state) {
  const PatternSet::State& entered = set_.states_[state];
  // Only the one edge from its parent leads to a state of any other kind.
  if (entered.repeat != PatternSet::Repeat::once &&
      std::exchange(entered_at_[state], step_) == step_) {
    return;
  }
  active_.push_back(state);
  if (!entered.has_skippable_child) return;
  for (std::uint32_t child = entered.first_child; child != PatternSet::none;
       child = set_.states_[child].next_sibling) {
    if (set_.states_[child].repeat != PatternSet::Repeat::once) enter(child);
  }
}

void Matcher::spend(std::size_t steps, std::uint32_t state) {
  steps_left_ -= static_cast<std::int64_t>(steps);
  if (steps_left_ >= 0) return;
  const auto repeats = [this](std::uint32_t other) {
    return set_.states_[other].repeat == PatternSet::Repeat::any;
  };
  const auto looping = std::ranges::find_if(previous_, repeats);
  const Location where =
      set_.place_of(set_.state_owners_[looping == previous_.end() ? state : *looping]);
  throw Error(fmt::format(
      "the pattern at {}:{} takes too many steps on this sentence of {} tokens; bound its * or + "
      "with a count such as {{1,10}}, or split the sentence",
      where.file, where.line, sentence_->size()));
}

/// The first pattern that ends at an active state and likes its surroundings.
std::uint32_t Matcher::best_ending(int begin, int end) {
  std::uint32_t best = PatternSet::none;
  for (const std::uint32_t state : active_) {
    for (std::uint32_t ending = set_.states_[state].first_ending; ending != PatternSet::none;
         ending = set_.endings_[ending].next) {
      const std::uint32_t pattern = set_.endings_[ending].pattern;
      if (pattern >= best) break;
      const PatternSet::Entry& entry = set_.entries_[pattern];
      const auto fits = [&](const PatternSet::Context& context) {
        spend(context.runs.size(), state);
        return fits_context(context, begin, end);
      };
      if (std::ranges::all_of(
              std::span(set_.contexts_).subspan(entry.first_context, entry.context_count), fits)) {
        best = pattern;
      }
    }
  }
  return best;
}

/// The longest match that starts at `begin` and ends by `limit`; an empty one if there is none.
PatternMatch Matcher::longest_from(int begin, int limit) {
  PatternMatch longest{begin, begin};
  begin_step();
  const Word& word = words_[begin];
  for (std::uint32_t opening = word.first_opening; opening < word.end_opening; ++opening) {
    const std::uint32_t test = set_.states_[openings_[opening]].test;
    if (test == PatternSet::none || !set_.tests_[test].depends_on_place() || passes(test, begin)) {
      enter(openings_[opening]);
    }
  }
  for (int end = begin + 1; !active_.empty(); ++end) {
    if (const std::uint32_t pattern = best_ending(begin, end); pattern != PatternSet::none) {
      longest = {begin, end, set_.entries_[pattern].type, pattern};
    }
    if (end == limit) break;
    begin_step();
    for (const std::uint32_t state : previous_) {
      for_each_successor(
          state, end, [&](std::uint32_t test) { return passes(test, end); },
          [this](std::uint32_t next) { enter(next); });
    }
  }
  return longest;
}

void Matcher::choose(std::vector<PatternMatch>& matches) {
  const auto rank = [this](const PatternMatch& match) {
    const bool is_shipped = set_.sources_[set_.entries_[match.pattern].source].is_shipped;
    return std::tuple(match.end - match.begin, !is_shipped, -match.begin);
  };
  is_taken_.assign(sentence_->size(), false);
  std::ranges::make_heap(candidates_, {}, rank);
  while (!candidates_.empty()) {
    std::ranges::pop_heap(candidates_, {}, rank);
    const PatternMatch match = candidates_.back();
    candidates_.pop_back();
    int free_end = match.begin;
    while (free_end < match.end && !is_taken_[free_end]) ++free_end;
    if (free_end == match.end) {
      std::fill(is_taken_.begin() + match.begin, is_taken_.begin() + match.end, true);
      matches.push_back(match);
    } else if (free_end > match.begin) {
      const PatternMatch shorter = longest_from(match.begin, free_end);
      if (shorter.end == shorter.begin) continue;
      candidates_.push_back(shorter);
      std::ranges::push_heap(candidates_, {}, rank);
    }
  }
  std::ranges::sort(matches, {}, &PatternMatch::begin);
}

void Matcher::find(const Sentence& sentence, std::vector<PatternMatch>& matches) {
  sentence_ = &sentence;
  look_up_words();
  const auto tokens = static_cast<int>(sentence.size());
  steps_left_ = limits::pattern_steps + limits::pattern_steps_per_token * tokens;
  candidates_.clear();
  bool has_overlap = false;
  for (int begin = 0; begin < tokens; ++begin) {
    const Word& word = words_[begin];
    if (word.first_opening == word.end_opening) continue;
    if (!word.opens_before_space && place_of(begin) == bit_of(TokenFlag::spacy)) continue;
    const PatternMatch match = longest_from(begin, tokens);
    if (match.end == begin) continue;
    has_overlap |= !candidates_.empty() && candidates_.back().end > begin;
    candidates_.push_back(match);
  }
  matches.clear();
  if (has_overlap) return choose(matches);
  matches.swap(candidates_);
}

}  // namespace trellis
