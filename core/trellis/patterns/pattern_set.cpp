#include <trellis/patterns/pattern_set.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/text/unicode.hpp>

#include <algorithm>
#include <utility>

namespace trellis {

/// Adds patterns to a set, one at a time.
class PatternCompiler {
 public:
  PatternCompiler(PatternSet& set, Tokenizer tokenizer) : set_(set), tokenizer_(tokenizer) {}

  void add(const Pattern& pattern, std::uint32_t source) {
    current_ = static_cast<std::uint32_t>(set_.entries_.size());
    set_.entries_.push_back({.type = add_type(pattern.type),
                             .source = source,
                             .line = static_cast<std::uint32_t>(pattern.line),
                             .first_context = static_cast<std::uint32_t>(set_.contexts_.size()),
                             .context_count = static_cast<std::uint32_t>(pattern.contexts.size())});
    for (const PatternContext& context : pattern.contexts) {
      PatternSet::Context compiled{context.is_before, context.is_wanted};
      for (const std::vector<TokenSpec>& run : context.runs) {
        std::vector<std::uint32_t>& tests = compiled.runs.emplace_back();
        for (const TokenSpec& spec : run) tests.push_back(add_test(spec));
      }
      set_.contexts_.push_back(std::move(compiled));
    }
    if (!pattern.steps.empty()) return add_steps(pattern.steps);
    add_phrase(pattern.phrase);
    add_composed(pattern.phrase);
    add_decomposed(pattern.phrase);
    if (!pattern.takes_any_apostrophe) return;
    add_respelt(pattern.phrase, "'", "’");
    add_respelt(pattern.phrase, "’", "'");
  }

 private:
  using Repeat = PatternSet::Repeat;
  static constexpr std::uint32_t none = PatternSet::none;

  int add_type(const std::string& name) {
    const std::uint32_t type = type_index_.add(hash_bytes(name));
    if (type < set_.types_.size()) return static_cast<int>(type);
    const auto is_control = [](unsigned char byte) { return byte < ' '; };
    if (name.find_first_not_of(' ') == std::string::npos || name.size() > limits::label_bytes ||
        std::ranges::any_of(name, is_control)) {
      throw Error(fmt::format("{} cannot be a type; give a short name such as ORG", quote(name)));
    }
    if (type == limits::pattern_types) {
      throw Error(
          fmt::format("patterns may have at most {} types, and {} is one more; is the "
                      "phrase first on each row, and its type second?",
                      limits::pattern_types, quote(name)));
    }
    set_.types_.push_back(name);
    return static_cast<int>(type);
  }

  std::uint32_t add_test(const TokenSpec& spec) {
    const std::uint32_t test = test_index_.add(spec.hash());
    if (test < set_.tests_.size()) return test;
    set_.tests_.emplace_back(spec);
    set_.test_owners_.push_back(current_);
    return test;
  }

  /// The state that the edge leads to, and whether it is new.
  std::pair<std::uint32_t, bool> add_edge(std::uint64_t key) {
    const std::uint32_t state = set_.edges_.add(key) + 1;
    if (state < set_.states_.size()) return {state, false};
    if (state > limits::pattern_states) {
      throw Error(
          fmt::format("the patterns may have at most {} tokens in all", limits::pattern_states));
    }
    set_.states_.emplace_back();
    set_.state_owners_.push_back(current_);
    return {state, true};
  }

  std::uint32_t add_word(std::uint32_t parent, TokenForm form, std::uint64_t word) {
    PatternSet::State& from = set_.states_[parent];
    (form == TokenForm::text ? from.has_text_edges : from.has_lower_edges) = true;
    if (parent != PatternSet::root) set_.inner_words_[PatternSet::inner_bit(word)] = true;
    return add_edge(PatternSet::edge_key(parent, form, word)).first;
  }

  /// Makes a child of the root known by the words that its step lists; false if it lists none.
  bool add_listed_opening(std::uint32_t state, const TokenSpec& spec) {
    const auto list = std::ranges::find_if(spec.forms, [](const TokenSpec::FormTest& test) {
      return test.is_wanted && !test.is_regex;
    });
    if (spec.is_negated || list == spec.forms.end()) return false;
    for (const std::string& value : list->values) {
      const std::uint32_t key = set_.listed_words_.add(
          PatternSet::edge_key(PatternSet::root, list->form, hash_bytes(value)));
      set_.first_openings_.resize(set_.listed_words_.size(), none);
      std::uint32_t& first = set_.first_openings_[key];
      if (first != none && set_.openings_[first].state == state) continue;
      set_.openings_.push_back({state, first});
      first = static_cast<std::uint32_t>(set_.openings_.size() - 1);
    }
    return true;
  }

  std::uint32_t add_step(std::uint32_t parent, const TokenSpec& spec, Repeat repeat) {
    if (repeat == Repeat::once && spec.is_literal()) {
      return add_word(parent, spec.forms[0].form, hash_bytes(spec.forms[0].values[0]));
    }
    const std::uint32_t test = add_test(spec);
    const auto [child, is_new] = add_edge(
        hash_combine(hash_combine(spec.hash(), static_cast<std::uint64_t>(repeat)), parent));
    if (!is_new) return child;
    set_.states_[child] = {.test = test, .repeat = repeat};
    if (parent == PatternSet::root && repeat == Repeat::once && add_listed_opening(child, spec)) {
      return child;
    }
    PatternSet::State& from = set_.states_[parent];
    set_.states_[child].next_sibling = std::exchange(from.first_child, child);
    from.has_skippable_child |= repeat != Repeat::once;
    return child;
  }

  void add_steps(const std::vector<PatternStep>& steps) {
    std::uint32_t state = PatternSet::root;
    for (const PatternStep& step : steps) {
      for (int count = 0; count < std::max(step.least, step.most); ++count) {
        state = add_step(state, step.spec, count < step.least ? Repeat::once : Repeat::optional);
      }
      if (step.most == PatternStep::unbounded) state = add_step(state, step.spec, Repeat::any);
    }
    end_at(state);
  }

  /// Appends the pattern to the state's endings, unless one before it would always win.
  void end_at(std::uint32_t state) {
    std::uint32_t* link = &set_.states_[state].first_ending;
    for (std::size_t count = 0; *link != none; link = &set_.endings_[*link].next) {
      const std::uint32_t earlier = set_.endings_[*link].pattern;
      if (earlier == current_ || set_.entries_[earlier].context_count == 0) return;
      if (++count < limits::pattern_contexts) continue;
      throw Error(fmt::format("at most {} patterns may differ only in what precedes or follows",
                              limits::pattern_contexts));
    }
    *link = static_cast<std::uint32_t>(set_.endings_.size());
    set_.endings_.push_back({current_});
  }

  /// Adds the tokens that lie within the first `length` bytes of `text`, and counts them.
  std::size_t add_tokens(std::string_view text, std::size_t length, Tokenizer tokenizer) {
    segment(text, {tokenizer, SentenceRule::lines}, segmentation_);
    std::uint32_t state = PatternSet::root;
    std::size_t count = 0;
    for (const Range& token : segmentation_.tokens) {
      if (token.end > length) break;
      if (++count > limits::pattern_tokens) {
        throw Error(fmt::format("a phrase may have at most {} tokens", limits::pattern_tokens));
      }
      state = add_word(state, TokenForm::text, hash_bytes(text.substr(token.begin, token.size())));
    }
    if (count > 0) end_at(state);
    return count;
  }

  // A corpus may have been cut by other rules than the model's, and "Inc." is cut otherwise at
  // the end of a sentence than within one. So a phrase is entered in each way that it may be met.
  void add_phrase(const std::string& phrase) {
    const std::size_t tokens = add_tokens(phrase, phrase.size(), tokenizer_);
    if (tokens == 0) throw Error("the phrase is empty");
    const auto is_plain = [](char byte) { return unicode::is_ascii_letter(byte) || byte == ' '; };
    if (std::ranges::all_of(phrase, is_plain) &&
        std::cmp_equal(tokens, std::ranges::count(phrase, ' ') + 1)) {
      return;
    }
    const std::string within = phrase + " and";
    for (const Tokenizer other :
         {Tokenizer::ud, Tokenizer::penn, Tokenizer::fine, Tokenizer::whitespace}) {
      if (other != tokenizer_ || phrase.ends_with('.')) add_tokens(within, phrase.size(), other);
    }
  }

  /// Some systems save an accent apart from its letter, where nearly all text has the two as one.
  void add_composed(const std::string& phrase) {
    if (std::ranges::all_of(phrase, unicode::is_ascii)) return;
    std::string composed;
    for (std::size_t offset = 0; offset < phrase.size();) {
      char32_t code = unicode::next(phrase, offset);
      if (!composed.empty() && unicode::category(code) == unicode::Category::mark) {
        std::size_t base = composed.size();
        if (const char32_t joined = unicode::compose(unicode::previous(composed, base), code)) {
          composed.resize(base);
          code = joined;
        }
      }
      unicode::append(code, composed);
    }
    if (composed != phrase) add_phrase(composed);
  }

  /// And the text may come from such a system.
  void add_decomposed(const std::string& phrase) {
    constexpr char32_t first_accented = 0xc0;
    constexpr char32_t end_of_kana = 0x3100;
    std::string decomposed;
    for (std::size_t offset = 0; offset < phrase.size();) {
      char32_t code = unicode::next(phrase, offset);
      std::u32string marks;
      while (code >= first_accented && code < end_of_kana) {
        const auto [base, mark] = unicode::decompose(code);
        if (mark == 0) break;
        marks.insert(marks.begin(), mark);
        code = base;
      }
      unicode::append(code, decomposed);
      for (const char32_t mark : marks) unicode::append(mark, decomposed);
    }
    if (decomposed != phrase) add_phrase(decomposed);
  }

  void add_respelt(const std::string& phrase, std::string_view from, std::string_view to) {
    if (phrase.find(from) == std::string::npos) return;
    std::string respelt;
    for (std::string_view rest = phrase; !rest.empty();) {
      const bool is_here = rest.starts_with(from);
      respelt += is_here ? to : rest.substr(0, 1);
      rest.remove_prefix(is_here ? from.size() : 1);
    }
    add_phrase(respelt);
  }

  PatternSet& set_;
  Tokenizer tokenizer_;
  std::uint32_t current_ = 0;
  ExactIndex type_index_;
  ExactIndex test_index_;
  Segmentation segmentation_;
};

PatternSet::PatternSet(std::vector<PatternSource> sources, Tokenizer tokenizer) {
  std::ranges::stable_sort(sources, {}, &PatternSource::is_shipped);
  for (PatternSource& source : sources) {
    if (std::ranges::count(sources_, source.text, &PatternSource::text) > 0) continue;
    sources_.push_back(std::move(source));
  }
  PatternCompiler compiler(*this, tokenizer);
  for (std::uint32_t index = 0; index < sources_.size(); ++index) {
    read_patterns(sources_[index], [&](const Pattern& pattern) {
      try {
        compiler.add(pattern, index);
      } catch (const Error& error) {
        throw Error({sources_[index].name, pattern.line}, error.what());
      }
    });
  }
}

}  // namespace trellis
