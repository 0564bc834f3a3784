#include <trellis/api/checkpoint/checkpoint_labels.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/lines.hpp>
#include <trellis/base/random.hpp>
#include <trellis/model/tagger.hpp>

#include <algorithm>
#include <array>

namespace trellis {
namespace {

// A label that training scripts give to padding, to [CLS] and [SEP], or to a word's later pieces.
bool is_placeholder_label(std::string_view name) {
  constexpr auto usual =
      std::to_array<std::string_view>({"", "X", "x", "PAD", "pad", "-PAD-", "CLS", "SEP", "UNK",
                                       "IGN", "IGNORE", "-100", "_", "-"});
  return std::ranges::count(usual, name) > 0 || (name.starts_with('[') && name.ends_with(']')) ||
         (name.starts_with('<') && name.ends_with('>'));
}

bool has_prefix_and_type(std::string_view name) {
  const auto parts = split_label(name);
  return parts && !parts->type.empty();
}

// B-PER for PER-B or PER_B. Any other name stays.
std::string with_suffix_in_front(const std::string& name) {
  if (name.size() < 3 || name.find_last_of("-_") != name.size() - 2) return name;
  const std::string turned = fmt::format("{}-{}", name.back(), name.substr(0, name.size() - 2));
  return has_prefix_and_type(turned) ? turned : name;
}

Scheme scheme_of_names(const std::vector<std::string>& names) {
  std::string prefixes;
  std::size_t typed = 0;
  std::size_t bare = 0;
  for (const std::string& name : names) {
    const auto parts = split_label(name);
    if (parts) prefixes += parts->prefix;
    if (has_prefix_and_type(name)) ++typed;
    if (!parts && !is_placeholder_label(name)) ++bare;
  }
  const auto has_any = [&](std::string_view some) {
    return prefixes.find_first_of(some) != std::string::npos;
  };
  if (bare > typed) {
    // O beside PER and LOC is IO. Parts of speech have no O, or have other single letters too.
    const auto is_letter = [](const std::string& name) { return name.size() == 1 && name != "X"; };
    const bool is_io =
        std::ranges::count(names, "O") == 1 && std::ranges::count_if(names, is_letter) == 1;
    return is_io ? Scheme::io : Scheme::none;
  }
  if (has_any("LU")) return Scheme::bilou;
  if (has_any("ES")) return Scheme::iobes;
  if (has_any("B")) return Scheme::iob2;
  return has_any("I") ? Scheme::io : Scheme::none;
}

// English names, and for other languages and subjects, runs of the model's own whole words.
std::vector<Sentence> trial_sentences(const StringList& pieces) {
  std::vector<Sentence> sentences;
  for (std::string_view text :
       {"Maria Lopez of the United Nations flew from Oslo to New York .",
        "On Monday , Reuters said that Peter had met the German minister in Paris .",
        "Microsoft paid $ 5 million in 1996 , and aspirin does not cure cancer ."}) {
    StringList& words = sentences.emplace_back().columns.emplace_back();
    while (!text.empty()) words.push_back(take_field(text));
  }
  Random random(1);
  for (int sentence = 0; sentence < 24; ++sentence) {
    StringList words;
    for (int draw = 0; draw < 6; ++draw) {
      std::string_view piece = pieces[random.below(pieces.size())];
      for (const std::string_view word_mark : {"Ġ", "▁"}) {
        if (piece.starts_with(word_mark)) piece.remove_prefix(word_mark.size());
      }
      if (!piece.starts_with("##") && !is_placeholder_label(piece)) words.push_back(piece);
    }
    if (!words.empty()) sentences.push_back({.columns = {words}});
  }
  return sentences;
}

}  // namespace

LabelSet checkpoint_labels(std::vector<std::string> names, std::optional<Scheme> scheme) {
  if (scheme != Scheme::none && std::ranges::none_of(names, has_prefix_and_type)) {
    std::vector<std::string> turned(names.size());
    std::ranges::transform(names, turned.begin(), with_suffix_in_front);
    if (scheme.value_or(scheme_of_names(turned)) != Scheme::none) names = std::move(turned);
  }

  LabelSet labels(scheme.value_or(scheme_of_names(names)));
  const bool has_outside = std::ranges::count(names, "O") + std::ranges::count(names, "o") > 0;
  for (std::string& name : names) {
    // As transformers reads it, a bare DATE beside B-PER and O is I-DATE.
    const bool is_bare_type = has_outside && !split_label(name) && !is_placeholder_label(name);
    if (is_bare_type && labels.scheme() > Scheme::io) name.insert(0, "I-");
    if (labels.find(name) != LabelSet::missing) {
      throw Error(fmt::format("config.json has the label {} twice", quote(name)));
    }
    labels.add(name);
  }
  return labels;
}

// Counts the spans that each prefix opens, in expectation, so that there is an answer even if the
// text has nothing that the model would mark. Under IOB2 a stray I- is common, and under IOB1 a
// stray B- is very rare, so I- has to win by far.
bool opens_spans_with_inside(const Model& model, const StringList& pieces) {
  constexpr double clear_majority = 4;
  const LabelSet& labels = model.labels;
  Tagger tagger(std::make_shared<Model>(model));
  double by_begin = 0;
  double by_inside = 0;
  for (const Sentence& sentence : trial_sentences(pieces)) {
    const int tokens = tagger.score(sentence, {.constraints = false}).tokens();
    const Marginals& marginals = tagger.marginals();
    for (int token = 0; token < tokens; ++token) {
      std::vector<double> ended(labels.type_count(), 1);  // That the token before is not of a type.
      for (int label = 0; token > 0 && label < labels.size(); ++label) {
        if (labels.role(label) != SpanRole::outside)
          ended[labels.type_of(label)] -= marginals.at(token - 1)[label];
      }
      for (int label = 0; label < labels.size(); ++label) {
        if (labels.role(label) == SpanRole::outside) continue;
        (labels.role(label) == SpanRole::begin ? by_begin : by_inside) +=
            ended[labels.type_of(label)] * marginals.at(token)[label];
      }
    }
  }
  return by_inside > clear_majority * by_begin;
}

}  // namespace trellis
