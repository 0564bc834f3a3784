// Finding the scheme that a corpus's gold labels follow, and repairing those that break it.
#include <trellis/base/format.hpp>
#include <trellis/corpus/corpus.hpp>

#include <trellis/corpus/formats/cells.hpp>

#include <algorithm>
#include <array>

namespace trellis {
namespace {

using LabelTest = bool (*)(std::string_view);

/// Replaces `path` with the sentence's labels, as `labels` numbers them, but for those to ignore.
void number_labels(const Corpus& corpus, std::size_t index, LabelTest ignore, LabelSet& labels,
                   std::vector<int>& path) {
  const StringList& names = corpus.sentences[index].labels;
  path.clear();
  for (std::size_t token = 0; token < names.size(); ++token) {
    if (ignore && ignore(names[token])) continue;
    try {
      path.push_back(labels.add(names[token]));
    } catch (const Error& error) {
      throw Error(corpus.locate(index, token), error.what());
    }
  }
}

/// Whether labels with these counts spell spans: most that are not O have a prefix and a type, or
/// all are bare prefixes, as in word segmentation.
bool spells_spans(const LabelSet& labels, std::span<const std::size_t> counts) {
  std::size_t typed = 0;
  std::size_t others = 0;
  bool all_split = labels.size() > 0;
  for (int label = 0; label < labels.size(); ++label) {
    const std::optional<LabelParts> parts = split_label(labels.name(label));
    all_split &= parts.has_value();
    if (parts && parts->role == SpanRole::outside) continue;
    (parts && !parts->type.empty() ? typed : others) += counts[label];
  }
  const bool has_begin = labels.find("B") != LabelSet::missing && labels.size() > 1;
  return typed > others || (all_split && (others == 0 || has_begin));
}

/// The scheme that the fewest labels of `path` break; on a tie, the commoner.
Scheme fittest_scheme(const LabelSet& labels, std::span<const int> path) {
  Scheme best = Scheme::iob2;
  std::size_t fewest = path.size() + 1;
  std::vector<int> illegal;
  for (const Scheme scheme :
       {Scheme::iob2, Scheme::io, Scheme::iob1, Scheme::iobes, Scheme::bilou}) {
    // IO would take a bare B for a type.
    if (scheme == Scheme::io && labels.find("B") != LabelSet::missing) continue;
    LabelSet candidate(scheme);
    for (int label = 0; label < labels.size(); ++label) candidate.add(labels.name(label));
    illegal.clear();
    candidate.find_illegal(path, illegal);
    if (illegal.size() < fewest) best = scheme;
    fewest = std::min(fewest, illegal.size());
    if (fewest == 0) break;
  }
  return best;
}

/// Says how to get spans from labels such as QTY UNIT NAME NAME, unless they are parts of speech.
void hint_at_io(const Corpus& corpus, const Notice& notice) {
  constexpr std::size_t most_sentences = 200;
  constexpr auto parts_of_speech = std::to_array<std::string_view>(
      {"n", "nn", "nnp", "nns", "noun", "propn", "v", "vb", "vbd", "verb", "dt", "det"});
  if (corpus.layout.format == Format::conllu || corpus.layout.format == Format::crfsuite) return;
  std::optional<std::string> hint;
  for (std::size_t index = 0; index < std::min(corpus.sentences.size(), most_sentences); ++index) {
    const StringList& labels = corpus.sentences[index].labels;
    for (std::size_t token = 0; token < labels.size(); ++token) {
      if (std::ranges::count(parts_of_speech, name_key(labels[token])) > 0) return;
      if (hint || token == 0 || labels[token] != labels[token - 1]) continue;
      hint = located(corpus.locate(index, token),
                     "the labels have no B- or I-, so each token is labelled on its own; to make "
                     "a span of each run of one label, use --scheme io");
    }
  }
  if (hint) notice(*hint);
}

/// How often something happened, and where first.
struct Occurrences {
  std::size_t count = 0;
  Location first;
  std::string example;

  void add(const Corpus& corpus, std::size_t sentence, std::size_t token) {
    if (count++ > 0) return;
    first = corpus.locate(sentence, token);
    example = quote(corpus.sentences[sentence].labels[token]);
  }

  /// `text` stands between the example and the count.
  void report(std::string_view text, const Notice& notice) const {
    if (notice && count > 0) notice(located(first, fmt::format("{}{}{}", example, text, count)));
  }
};

}  // namespace

Scheme scheme_of(const Corpus& corpus, LabelTest ignore) {
  if (corpus.scheme) return *corpus.scheme;
  // All the sentences make one path, with an O after each to stand for its edge.
  LabelSet labels;
  std::vector<std::size_t> counts;
  std::vector<int> whole;
  std::vector<int> path;
  for (std::size_t index = 0; index < corpus.sentences.size(); ++index) {
    number_labels(corpus, index, ignore, labels, path);
    counts.resize(labels.size());
    for (const int label : path) ++counts[label];
    if (path.size() < corpus.sentences[index].labels.size()) continue;
    whole.insert(whole.end(), path.begin(), path.end());
    whole.push_back(LabelSet::missing);
  }
  if (!spells_spans(labels, counts)) return Scheme::none;
  std::ranges::replace(whole, LabelSet::missing, labels.add("O"));
  return fittest_scheme(labels, whole);
}

std::size_t repair_labels(Corpus& corpus, Scheme scheme, const Notice& notice, LabelTest ignore) {
  if (scheme == Scheme::none) {
    if (notice && !corpus.scheme) hint_at_io(corpus, notice);
    return 0;
  }
  LabelSet labels(scheme);
  std::vector<int> path;
  std::vector<int> repaired;
  std::vector<int> illegal;
  std::vector<Span> spans;
  Occurrences repairs;
  Occurrences strays;
  for (std::size_t index = 0; index < corpus.sentences.size(); ++index) {
    StringList& names = corpus.sentences[index].labels;
    number_labels(corpus, index, ignore, labels, path);
    if (path.size() < names.size()) continue;
    for (std::size_t token = 0; token < path.size(); ++token) {
      const bool is_outside = labels.role(path[token]) == SpanRole::outside;
      if (is_outside && !is_span_label(names[token])) strays.add(corpus, index, token);
    }
    illegal.clear();
    labels.find_illegal(path, illegal);
    if (illegal.empty()) continue;
    labels.find_spans(path, SpanMode::lenient, spans);
    labels.spell_spans(spans, labels.type_names(), path.size(), repaired);
    for (std::size_t token = 0; token < path.size(); ++token) {
      if (labels.role(path[token]) == SpanRole::outside) repaired[token] = path[token];
      if (repaired[token] != path[token]) repairs.add(corpus, index, token);
    }
    names.clear();
    for (const int label : repaired) names.push_back(labels.name(label));
  }
  repairs.report(fmt::format(" breaks the {} scheme here; labels repaired: ", scheme_names[scheme]),
                 notice);
  strays.report(" is neither O nor part of a span, and counts as outside every span; such labels: ",
                notice);
  return repairs.count;
}

}  // namespace trellis
