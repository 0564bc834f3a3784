#include <trellis/train/inheritance.hpp>

#include <trellis/base/format.hpp>
#include <trellis/corpus/sentence_error.hpp>
#include <trellis/eval/model_evaluation.hpp>
#include <trellis/lattice/viterbi.hpp>

#include <algorithm>
#include <numeric>

namespace trellis {

std::string difference_of_task(const Model& old, const Corpus& corpus, bool partial) {
  const bool has_spans = scheme_of(corpus, partial ? is_partial_label : nullptr) != Scheme::none;
  if (has_spans) return old.has_spans() ? "" : "this corpus marks spans, and that model does not";
  const bool marks_something = std::ranges::any_of(corpus.sentences, [](const Sentence& sentence) {
    for (std::size_t token = 0; token < sentence.labels.size(); ++token) {
      if (sentence.labels[token] != "O") return true;
    }
    return false;
  });
  // Bare labels such as QTY are spans to a model that learnt them so.
  if (marks_something && old.has_spans() && old.labels.scheme() != Scheme::io) {
    return "that model marks spans, and this corpus does not";
  }
  for (const Sentence& sentence : corpus.sentences) {
    for (std::size_t token = 0; token < sentence.labels.size(); ++token) {
      if (old.labels.find(sentence.labels[token]) != LabelSet::missing) return "";
    }
  }
  return "this corpus has none of that model's labels";
}

void keep_labels(const LabelSet& old, Dataset& dataset) {
  LabelSet labels = old;
  std::vector<int> numbers(dataset.labels.size());
  for (int label = 0; label < dataset.labels.size(); ++label) {
    numbers[label] = labels.add(dataset.labels.name(label));
  }
  for (Gold& gold : dataset.gold) {
    for (int& label : gold.labels) {
      if (label != Gold::unknown) label = numbers[label];
    }
    for (std::vector<int>& allowed : gold.allowed) {
      const bool is_any = allowed.size() == numbers.size() && allowed.size() > 1;
      for (int& label : allowed) label = numbers[label];
      std::ranges::sort(allowed);
      if (!is_any) continue;
      allowed.resize(labels.size());
      std::iota(allowed.begin(), allowed.end(), 0);
    }
  }
  dataset.labels = std::move(labels);
}

std::vector<std::string> types_lacking(const LabelSet& old, const LabelSet& labels) {
  std::vector<std::string> types = old.type_names();
  for (const std::string& type : labels.type_names()) std::erase(types, type);
  return types;
}

void fill_in_types(const std::shared_ptr<const Model>& old, const std::vector<std::string>& types,
                   const Corpus& corpus, Dataset& dataset) {
  const LabelSet& labels = old->labels;
  const int outside = labels.find("O");
  if (types.empty() || outside == LabelSet::missing) return;
  std::vector<int> open;  // What an O may turn out to be.
  for (int label = 0; label < labels.size(); ++label) {
    const int type = labels.type_of(label);
    if (label == outside ||
        (type != LabelSet::missing && std::ranges::count(types, labels.type_name(type)) > 0)) {
      open.push_back(label);
    }
  }
  Tagger tagger(old);
  Viterbi viterbi;
  Lattice lattice;
  Path best;
  for (std::size_t index = 0; index < dataset.gold.size(); ++index) {
    Gold& gold = dataset.gold[index];
    const Sentence& sentence = corpus.sentences[index];
    at_sentence(corpus.locate(index, 0).file, sentence, [&] { lattice = tagger.score(sentence); });
    // To the old model, the spans that the corpus marks are simply none of the open types.
    for (int token = 0; token < lattice.tokens(); ++token) {
      if (gold.labels[token] == outside) {
        lattice.restrict(token, open);
      } else {
        const float score = *std::max_element(lattice.node(token), lattice.node(token + 1));
        lattice.pin(token, outside);
        lattice.node(token)[outside] = score;
      }
    }
    try {
      viterbi.decode(lattice, best);
    } catch (const NoPath&) {
      continue;  // An unsmoothed HMM holds the sentence impossible, and so has no opinion.
    }
    for (int token = 0; token < lattice.tokens(); ++token) {
      if (gold.labels[token] != outside) continue;
      gold.labels[token] = best[token];
      if (gold.is_partial()) gold.allowed[token] = {best[token]};
    }
  }
}

void add_to_card(Card& card, std::string_view key, std::string_view text) {
  const std::string_view before = card.get(key);
  if (before.find(text) != std::string_view::npos) return;
  card.set(key, fmt::format("{}{}{}", before, before.empty() ? "" : "; ", text));
}

void add_credit(Card& card, const Card& source) {
  for (const char* key : {"pretrained", "credit", "terms"}) add_to_card(card, key, source.get(key));
}

Card inherited_card(const Card& old, bool keeps_labels) {
  Card card;
  for (const auto& [key, text] : old.entries) {
    const bool is_of_labels = key == "description" || key == "weaknesses";
    if (key == "name" || key == "recipe") {
      add_to_card(card, "started from", text);
    } else if (key == "data" || key == "training") {
      add_to_card(card, "earlier " + key, text);
    } else if (!key.starts_with(held_out_score_key) && (keeps_labels || !is_of_labels)) {
      add_to_card(card, key, text);
    }
  }
  return card;
}

}  // namespace trellis
