// A match is a run of pins, with a fence on each side so that the model cannot lengthen its span.
//
// A label that the model never learnt has no scores, so a learnt label stands in for it: O, or in a
// model without spans the token's label on the best path. Every path scores just what it would with
// the stand-ins in place. The words around a date are then labelled as they would be around any
// words that are no name. Only one label is open at such a token, so the steps into it and out of
// it depend on the neighbour's label alone, and are added to the neighbour's node.
#include <trellis/model/model_patterns.hpp>

#include <trellis/base/format.hpp>
#include <trellis/lattice/viterbi.hpp>
#include <trellis/model/tagger.hpp>
#include <trellis/patterns/matcher.hpp>
#include <trellis/text/text_table.hpp>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

namespace trellis {
namespace {

constexpr std::string_view patterns_card_key = "patterns";

/// The labels that spell a span of one type.
struct SpanSpelling {
  int type = LabelSet::missing;  ///< Missing for the type O, which holds tokens outside any span.
  int single = 0;
  int begin = 0;
  int inside = 0;
  int end = 0;
  int after_own_type = 0;  ///< IOB1's first label, where the span touches another of its type.
};

/// Adds the labels that are missing. Those that are there keep their own spelling, as B_PER.
SpanSpelling spell_type(const std::string& name, LabelSet& labels) {
  const Scheme scheme = labels.scheme();
  if (scheme == Scheme::none || name == "O") {
    const int label = labels.add(name);
    return {
        name == "O" ? LabelSet::missing : labels.add_type(name), label, label, label, label, label};
  }
  const int type = labels.add_type(name);
  LabelSet usual(scheme);
  Path path;
  usual.spell_spans(std::to_array<Span>({{0, 1}, {1, 2}, {3, 6}}), {&name, 1}, 6, path);
  const auto label_at = [&](int token) {
    for (int label = 0; label < labels.size(); ++label) {
      if (labels.type_of(label) == type && labels.role(label) == usual.role(path[token])) {
        return label;
      }
    }
    return labels.add(usual.name(path[token]));
  };
  return {type, label_at(0), label_at(3), label_at(4), label_at(5), label_at(1)};
}

/// O, or else the first label that can stand alone; missing in a model without spans.
int stand_in_among(const LabelSet& learnt) {
  if (learnt.scheme() == Scheme::none) return LabelSet::missing;
  int alone = 0;
  for (int label = learnt.size() - 1; label >= 0; --label) {
    if (learnt.role(label) == SpanRole::outside) return label;
    if (learnt.can_start(label) && learnt.can_end(label)) alone = label;
  }
  return alone;
}

struct CompiledPatterns final : ModelPatterns {
  CompiledPatterns(PatternSet compiled, const LabelSet& learnt)
      : set(std::move(compiled)), labels(learnt), stand_in(stand_in_among(learnt)) {
    for (const std::string& type : set.types()) spellings.push_back(spell_type(type, labels));
  }

  std::unique_ptr<Workspace> make_workspace() const override;
  const std::vector<PatternSource>& sources() const override { return set.sources(); }

  PatternSet set;
  LabelSet labels;
  int stand_in;
  std::vector<SpanSpelling> spellings;  ///< For each of the set's types.
};

class PatternWorkspace final : public ModelPatterns::Workspace {
 public:
  explicit PatternWorkspace(const CompiledPatterns& patterns)
      : patterns_(patterns), labels_(patterns.labels), matcher_(patterns.set) {}

  void enter(const Sentence& sentence, const ScoreOptions& options, Lattice& lattice) override {
    learnt_ = lattice.labels();
    has_constraints_ = options.constraints;
    matcher_.find(sentence, matches_);
    if (matches_.empty() && options.pins.empty()) return;
    hold_tokens(lattice.tokens(), options.pins);
    const int widest = held_.empty() ? unheld : std::ranges::max(held_);
    if (widest >= learnt_) widen(lattice, widest + 1);
    for (int token = 0; token < lattice.tokens(); ++token) {
      if (held_[token] != unheld) lattice.pin(token, held_[token]);
    }
    if (labels_.scheme() == Scheme::none) return;
    for (const PatternMatch& match : matches_) fence(match, lattice);
    for (const Pin& pin : options.pins) {
      if (pin.label >= learnt_ && has_constraints_) keep_scheme_around(pin.token, lattice);
    }
  }

  void forget() override { matches_.clear(); }

  void mark(Tagging& result) override {
    constexpr float unknown = std::numeric_limits<float>::quiet_NaN();
    if (matches_.empty()) return;
    const bool has_confidences = !result.token_confidences.empty();
    // A match's labels may not spell it: in IO two can touch, and some models have no spans.
    spans_.swap(result.spans);
    confidences_.swap(result.span_confidences);
    result.spans.clear();
    result.span_confidences.clear();
    const auto add = [&](Span span, bool is_match, float confidence) {
      result.spans.push_back(span);
      result.span_is_match.push_back(is_match ? 1 : 0);
      if (has_confidences) result.span_confidences.push_back(confidence);
    };
    std::size_t next = 0;
    const auto add_own_spans = [&](int begin, int end) {
      for (; next < spans_.size() && spans_[next].begin < end; ++next) {
        if (spans_[next].begin < begin) continue;
        add(spans_[next], false, has_confidences ? confidences_[next] : 0);
      }
    };
    int done = 0;
    for (const PatternMatch& match : matches_) {
      add_own_spans(std::exchange(done, match.end), match.begin);
      const int type = patterns_.spellings[match.type].type;
      if (type != LabelSet::missing) add({match.begin, match.end, type}, true, unknown);
      if (!has_confidences) continue;
      std::fill_n(result.token_confidences.begin() + match.begin, match.end - match.begin, unknown);
    }
    add_own_spans(done, static_cast<int>(result.labels.size()));
  }

  int learnt_label(int token, int label) const override {
    return label < learnt_ ? label : stand_ins_[token];
  }

  std::string pattern_at(int token) const override {
    const auto match = std::ranges::upper_bound(matches_, token, {}, &PatternMatch::end);
    if (match == matches_.end() || match->begin > token) return "";
    const Location where = patterns_.set.place_of(match->pattern);
    return fmt::format("{}:{}", where.file, where.line);
  }

 private:
  static constexpr int unheld = -1;

  int label_in(const PatternMatch& match, int token) const {
    const SpanSpelling& spelling = patterns_.spellings[match.type];
    if (token == match.begin && token > 0 && labels_.scheme() == Scheme::iob1 &&
        held_[token - 1] != unheld && labels_.type_of(held_[token - 1]) == spelling.type) {
      return spelling.after_own_type;
    }
    if (match.end - match.begin == 1) return spelling.single;
    if (token == match.begin) return spelling.begin;
    return token + 1 == match.end ? spelling.end : spelling.inside;
  }

  /// Whether a span may end between the two labels.
  bool are_apart(int previous, int label) const {
    return !labels_.continues(previous, label) &&
           (!has_constraints_ || labels_.can_follow(previous, label));
  }

  bool is_contradicted(const PatternMatch& match) const {
    for (int token = match.begin; token < match.end; ++token) {
      if (pinned_[token] != unheld && pinned_[token] != label_in(match, token)) return true;
    }
    const int before = match.begin > 0 ? pinned_[match.begin - 1] : unheld;
    const int after = match.end < std::ssize(pinned_) ? pinned_[match.end] : unheld;
    return (before != unheld && !are_apart(before, label_in(match, match.begin))) ||
           (after != unheld && !are_apart(label_in(match, match.end - 1), after));
  }

  void hold_tokens(int tokens, const std::vector<Pin>& pins) {
    held_.assign(tokens, unheld);
    pinned_.assign(pins.empty() ? 0 : tokens, unheld);
    for (const Pin& pin : pins) {
      pinned_[pin.token] = pin.label;
      if (pin.label >= learnt_) held_[pin.token] = pin.label;
    }
    std::size_t kept = 0;
    for (const PatternMatch& match : matches_) {
      if (!pins.empty() && is_contradicted(match)) continue;
      for (int token = match.begin; token < match.end; ++token) {
        held_[token] = label_in(match, token);
      }
      matches_[kept++] = match;
    }
    matches_.resize(kept);
  }

  void fence(const PatternMatch& match, Lattice& lattice) const {
    const bool is_free_before = match.begin > 0 && held_[match.begin - 1] == unheld;
    const bool is_free_after = match.end < lattice.tokens() && held_[match.end] == unheld;
    for (int label = 0; label < learnt_; ++label) {
      if (is_free_before && !are_apart(label, held_[match.begin])) {
        lattice.node(match.begin - 1)[label] = minus_infinity;
      }
      if (is_free_after && !are_apart(held_[match.end - 1], label)) {
        lattice.node(match.end)[label] = minus_infinity;
      }
    }
  }

  /// For a pin to a new label, of which the scheme's mask knows nothing.
  void keep_scheme_around(int token, Lattice& lattice) const {
    const int held = held_[token];
    const bool is_last = token + 1 == lattice.tokens();
    if ((token == 0 && !labels_.can_start(held)) || (is_last && !labels_.can_end(held))) {
      lattice.node(token)[held] = minus_infinity;
    }
    for (int label = 0; label < lattice.labels(); ++label) {
      if (token > 0 && !labels_.can_follow(label, held)) {
        lattice.node(token - 1)[label] = minus_infinity;
      }
      if (!is_last && !labels_.can_follow(held, label)) {
        lattice.node(token + 1)[label] = minus_infinity;
      }
    }
  }

  void choose_stand_ins(const Lattice& lattice) {
    stand_ins_.assign(lattice.tokens(), std::max(patterns_.stand_in, 0));
    if (patterns_.stand_in != LabelSet::missing) return;
    try {
      viterbi_.decode(lattice, stand_ins_);
    } catch (const NoPath&) {
      stand_ins_.assign(lattice.tokens(), 0);  // The tagger will price the forbidden steps.
    }
  }

  void copy_into_wider(const Lattice& lattice, int labels) {
    wide_.reset(lattice.tokens(), labels);
    if (lattice.is_positional()) wide_.make_positional();
    if (lattice.has_leave()) wide_.add_leave();
    std::copy_n(lattice.start(), learnt_, wide_.start());
    std::copy_n(lattice.stop(), learnt_, wide_.stop());
    for (int token = 0; token < lattice.tokens(); ++token) {
      std::copy_n(lattice.node(token), learnt_, wide_.node(token));
      std::fill_n(wide_.node(token) + learnt_, labels - learnt_, minus_infinity);
      if (lattice.has_leave()) std::copy_n(lattice.leave(token), learnt_, wide_.leave(token));
    }
    for (int step = 1; step <= lattice.pair_count(); ++step) {
      for (int previous = 0; previous < learnt_; ++previous) {
        std::copy_n(lattice.pair(step) + previous * lattice.stride(), learnt_,
                    &wide_.pair(step, previous, 0));
      }
    }
  }

  /// Gives the new label at `token` its stand-in's scores.
  void stand_in_at(int token, const Lattice& lattice) {
    const int own = stand_ins_[token];
    const bool is_last = token + 1 == lattice.tokens();
    // Between two held tokens a step is the same on every path. It is left out where it is
    // forbidden, as from B-PER to the O that stands in for an I-PER which the model lacks.
    const auto fixed_step = [&](int into) {
      const auto learnt_at = [&](int at) {
        return held_[at] < learnt_ ? held_[at] : stand_ins_[at];
      };
      const float score = lattice.pair(into, learnt_at(into - 1), learnt_at(into));
      return score == minus_infinity ? 0 : score;
    };
    float& node = wide_.node(token)[held_[token]];
    node = lattice.node(token)[own];
    if (token == 0) node += lattice.start()[own];
    if (is_last) node += lattice.stop()[own];
    if (lattice.has_leave()) wide_.leave(token)[held_[token]] = lattice.leave(token)[own];
    if (token > 0 && held_[token - 1] != unheld) node += fixed_step(token);
    if (!is_last && held_[token + 1] != unheld && held_[token + 1] < learnt_) {
      node += fixed_step(token + 1);
    }
    for (int label = 0; token > 0 && held_[token - 1] == unheld && label < learnt_; ++label) {
      wide_.node(token - 1)[label] += lattice.pair(token, label, own);
    }
    for (int label = 0; !is_last && held_[token + 1] == unheld && label < learnt_; ++label) {
      wide_.node(token + 1)[label] += lattice.pair(token + 1, own, label);
    }
  }

  void widen(Lattice& lattice, int labels) {
    choose_stand_ins(lattice);
    copy_into_wider(lattice, labels);
    for (int token = 0; token < lattice.tokens(); ++token) {
      if (held_[token] >= learnt_) stand_in_at(token, lattice);
    }
    std::swap(lattice, wide_);
  }

  const CompiledPatterns& patterns_;
  const LabelSet& labels_;
  Matcher matcher_;
  std::vector<PatternMatch> matches_;
  int learnt_ = 0;  ///< The number of labels that the encoders know. They come first.
  bool has_constraints_ = true;
  Path held_;    ///< For each token, the label that a match gives it, or a pin to a new label.
  Path pinned_;  ///< Likewise for all pins. Empty if there are none.
  Path stand_ins_;
  Viterbi viterbi_;
  Lattice wide_;
  std::vector<Span> spans_;
  std::vector<float> confidences_;
};

std::unique_ptr<ModelPatterns::Workspace> CompiledPatterns::make_workspace() const {
  return std::make_unique<PatternWorkspace>(*this);
}

}  // namespace

Model with_patterns(Model model, std::vector<PatternSource> sources,
                    std::optional<Tokenizer> tokenizer) {
  if (sources.empty()) return model;
  if (model.patterns) {
    const std::vector<PatternSource>& own = model.patterns->sources();
    sources.insert(sources.end(), own.begin(), own.end());
  }
  model = without_patterns(std::move(model));
  const auto patterns = std::make_shared<CompiledPatterns>(
      PatternSet(std::move(sources), tokenizer.value_or(model.text.tokenizer)), model.labels);
  model.labels_before_patterns = std::exchange(model.labels, patterns->labels);
  model.patterns = patterns;
  std::string names;
  for (const PatternSource& source : patterns->sources()) {
    names += fmt::format("{}{}", names.empty() ? "" : ", ", source.own_name());
  }
  model.card.set(patterns_card_key,
                 fmt::format("{}: {}", names, counted(patterns->set.size(), "pattern")));
  return model;
}

Model without_patterns(Model model) {
  if (!model.patterns) return model;
  model.labels = std::exchange(model.labels_before_patterns, LabelSet());
  model.patterns.reset();
  model.card.set(patterns_card_key, "");
  return model;
}

void save_patterns(const ModelPatterns& patterns, ArchiveWriter& archive) {
  StringList texts;
  StringList names;
  std::vector<std::uint32_t> shipped;
  for (const PatternSource& source : patterns.sources()) {
    texts.push_back(source.text);
    names.push_back(printable(source.own_name()));
    shipped.push_back(source.is_shipped ? 1 : 0);
  }
  archive.put_strings("patterns", texts);
  archive.put_strings("patterns.names", names);
  archive.put_integers("patterns.shipped", shipped);
}

void load_patterns(const ArchiveReader& archive, Model& model) {
  const StringList texts = archive.get_strings("patterns");
  const StringList names = archive.get_strings("patterns.names");
  if (names.size() != texts.size()) throw Error("its patterns lack their names");
  std::vector<PatternSource> sources;
  for (const std::uint32_t is_shipped : archive.get_integers("patterns.shipped", texts.size(), 2)) {
    const std::size_t index = sources.size();
    sources.push_back({std::string(names[index]), std::string(texts[index]), is_shipped != 0});
  }
  model = with_patterns(std::move(model), std::move(sources));
}

Model blank_model() {
  Model model{.kind = "patterns",
              .labels = LabelSet(Scheme::iob2),
              .normalization = Normalization::none,
              .catalog = &full_catalog()};
  model.labels.add("O");
  return model;
}

}  // namespace trellis
