#include <trellis/model/tagger.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/lattice/nbest.hpp>
#include <trellis/lattice/viterbi.hpp>

#include <algorithm>
#include <utility>

namespace trellis {
namespace {

// Charges a price for each step that the model forbids, so that a sentence with no possible path
// still has a least impossible one.
void price_forbidden_steps(Lattice& lattice) {
  constexpr float price = -1000;
  const auto soften = [&](float* rows, std::size_t count) {
    for (std::size_t row = 0; row < count; ++row) {
      float* scores = rows + row * lattice.stride();
      std::replace(scores, scores + lattice.labels(), minus_infinity, price);
    }
  };
  soften(lattice.start(), 1);
  soften(lattice.stop(), 1);
  soften(lattice.node(0), lattice.tokens());
  soften(lattice.pair(1), lattice.pair_count() * lattice.labels());
}

std::string describe_pins(const Sentence& sentence, const LabelSet& labels,
                          const std::vector<Pin>& pins) {
  std::string text;
  for (const Pin& pin : pins) {
    text += fmt::format("{}{} on token {} {}", text.empty() ? "" : ", ", labels.name(pin.label),
                        pin.token, quote(sentence.words()[pin.token]));
  }
  return text;
}

}  // namespace

Tagger::Tagger(std::shared_ptr<const Model> model)
    : model_(std::move(model)),
      may_be_impossible_(std::ranges::any_of(model_->encoders, &Encoder::may_forbid)) {
  for (const auto& encoder : model_->encoders) workspaces_.push_back(encoder->make_workspace());
  if (model_->has_spans()) mask_ = TransitionTable::mask_of(model_->learnt_labels());
  if (model_->patterns) patterns_ = model_->patterns->make_workspace();
}

bool Tagger::gains_by_batches() const {
  return std::ranges::any_of(workspaces_, &Encoder::Workspace::gains_by_batches);
}

void Tagger::expect(std::span<const Sentence> sentences) {
  for (const auto& workspace : workspaces_) workspace->expect(sentences);
}

const Lattice& Tagger::encode(const Sentence& sentence) {
  if (sentence.size() > limits::sentence_tokens) {
    throw Error(fmt::format("a sentence may have at most {} tokens", limits::sentence_tokens));
  }
  lattice_.reset(static_cast<int>(sentence.size()), model_->learnt_labels().size());
  for (const auto& workspace : workspaces_) workspace->encode(sentence, lattice_);
  return lattice_;
}

void Tagger::take_scores(const Lattice& scores, float temperature) {
  lattice_ = scores;
  finish_lattice(temperature, true, false);
}

void Tagger::build(const Sentence& sentence, const ScoreOptions& options, bool soften) {
  encode(sentence);
  finish_lattice(model_->temperature, options.constraints, soften);
  hold_tokens(sentence, options);
}

void Tagger::finish_lattice(float temperature, bool has_constraints, bool soften) {
  if (temperature != 1) lattice_.scale(1 / temperature);
  if (soften) price_forbidden_steps(lattice_);
  if (has_constraints && mask_) mask_->add_to(lattice_);
  if (model_->normalization == Normalization::local) normalizer_.normalize(lattice_);
  if (patterns_) patterns_->forget();
  is_impossible_ = soften;
  has_marginals_ = false;
}

void Tagger::hold_tokens(const Sentence& sentence, const ScoreOptions& options) {
  const int labels = model_->labels.size();
  for (const Pin& pin : options.pins) {
    if (pin.token < 0 || pin.token >= lattice_.tokens() || pin.label < 0 || pin.label >= labels) {
      throw Error(fmt::format("cannot pin label {} on token {}: there are {} labels and {} tokens",
                              pin.label, pin.token, labels, lattice_.tokens()));
    }
  }
  if (patterns_) patterns_->enter(sentence, options, lattice_);
  for (const Pin& pin : options.pins) {
    if (pin.token != options.unpinned_token) lattice_.pin(pin.token, pin.label);
  }
}

bool Tagger::has_path() {
  try {
    Path path;
    Viterbi().decode(lattice_, path);
    return true;
  } catch (const NoPath&) {
    return false;
  }
}

const Lattice& Tagger::score(const Sentence& sentence, const ScoreOptions& options) {
  build(sentence, options, false);
  if (may_be_impossible_ && !has_path()) build(sentence, options, true);
  if (!options.pins.empty() && !has_path()) {
    throw Error(
        fmt::format("no legal label sequence has {}; remove a pin, or switch the constraints off",
                    describe_pins(sentence, model_->labels, options.pins)));
  }
  return lattice_;
}

void Tagger::decode(const DecoderOptions& decoder, bool confidence, Tagging& result) {
  constexpr std::size_t most_kept = 8;
  auto found =
      std::ranges::find_if(decoders_, [&](const auto& entry) { return entry.first == decoder; });
  if (found == decoders_.end()) {
    if (decoders_.size() == most_kept) decoders_.clear();
    found = decoders_.emplace(decoders_.end(), decoder, model_->catalog->make_decoder(decoder));
  }
  found->second->decode(lattice_, result.labels);
  complete(confidence, result);
}

void Tagger::tag(const Sentence& sentence, const TagOptions& options, Tagging& result) {
  score(sentence, options.scoring);
  decode(options.decoder, options.confidence, result);
}

Tagging Tagger::tag(const Sentence& sentence, const TagOptions& options) {
  Tagging result;
  tag(sentence, options, result);
  return result;
}

std::vector<Tagging> Tagger::best(int count, bool confidence) {
  std::vector<Tagging> results;
  for (Path& path : best_paths(lattice_, count)) {
    results.push_back({.labels = std::move(path)});
    complete(confidence, results.back());
  }
  return results;
}

void Tagger::complete(bool confidence, Tagging& result) {
  result.score = is_impossible_ ? minus_infinity : lattice_.score(result.labels);
  model_->labels.find_spans(result.labels, SpanMode::lenient, result.spans);
  result.token_confidences.clear();
  result.span_confidences.clear();
  result.span_is_match.clear();
  if (confidence && model_->has_probabilities() && !is_impossible_) add_confidences(result);
  if (patterns_) patterns_->mark(result);
}

const Marginals& Tagger::marginals() {
  if (!has_marginals_) marginals_.compute(lattice_);
  has_marginals_ = true;
  return marginals_;
}

void Tagger::add_confidences(Tagging& result) {
  const Path& path = result.labels;
  const LabelSet& labels = model_->labels;
  marginals();
  for (int token = 0; token < lattice_.tokens(); ++token) {
    result.token_confidences.push_back(std::min(1.0F, marginals_.at(token)[path[token]]));
  }
  for (const Span& span : result.spans) {
    const int first = path[span.begin];
    const int last = path[span.end - 1];
    result.span_confidences.push_back(static_cast<float>(marginals_.segment(
        lattice_, path, span.begin, span.end,
        [&labels, first](int before) { return !labels.continues(before, first); },
        [&labels, last](int after) { return !labels.continues(last, after); })));
  }
}

double Tagger::log_likelihood(const Sentence& sentence) {
  if (model_->normalization != Normalization::joint) {
    throw Error(
        fmt::format("only an HMM gives the likelihood of a sentence; this model is of the kind {}, "
                    "which takes the words as given",
                    quote(model_->kind)));
  }
  // Patterns are no part of how an HMM generates words.
  encode(sentence);
  finish_lattice(model_->temperature, false, false);
  return has_path() ? marginals().log_partition() : minus_infinity;
}

}  // namespace trellis
