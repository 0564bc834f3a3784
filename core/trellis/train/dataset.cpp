#include <trellis/train/dataset.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/base/limits.hpp>

#include <algorithm>
#include <numeric>

namespace trellis {
namespace {

// Calls visit(name) for each label that a cell names.
template <typename Visit>
void for_each_name(std::string_view cell, bool partial, const Visit& visit) {
  if (!partial || !is_partial_label(cell)) return visit(cell);
  if (is_unknown_label(cell)) return;
  while (!cell.empty()) {
    const std::string_view name = cell.substr(0, cell.find('|'));
    if (!name.empty()) visit(name);
    cell.remove_prefix(std::min(cell.size(), name.size() + 1));
  }
}

LabelSet collect_labels(const Corpus& corpus, Scheme scheme, bool partial) {
  LabelSet found(scheme);
  for (std::size_t index = 0; index < corpus.sentences.size(); ++index) {
    const Sentence& sentence = corpus.sentences[index];
    for (std::size_t token = 0; token < sentence.size(); ++token) {
      try {
        for_each_name(sentence.labels[token], partial, [&](std::string_view name) {
          if (name.size() > limits::label_bytes) {
            throw Error(fmt::format("this label has more than {} bytes; is the right column read?",
                                    limits::label_bytes));
          }
          found.add(name);
        });
      } catch (const Error& error) {
        throw Error(corpus.locate(index, token), error.what());
      }
    }
  }
  if (found.size() == 0) {
    throw Error(corpus.locate(0, 0), "every label is unknown, so there is nothing to learn");
  }
  return ordered_labels(found);
}

Gold gold_of(const Sentence& sentence, const LabelSet& labels, bool partial) {
  Gold gold{.labels = Path(sentence.size()), .weight = sentence.weight};
  for (std::size_t token = 0; token < sentence.size(); ++token) {
    const std::string_view cell = sentence.labels[token];
    gold.labels[token] = partial && is_partial_label(cell) ? Gold::unknown : labels.find(cell);
  }
  if (std::ranges::count(gold.labels, Gold::unknown) == 0) return gold;

  for (std::size_t token = 0; token < sentence.size(); ++token) {
    std::vector<int>& allowed = gold.allowed.emplace_back();
    for_each_name(sentence.labels[token], true,
                  [&](std::string_view name) { allowed.push_back(labels.find(name)); });
    if (allowed.empty()) {
      allowed.resize(labels.size());
      std::iota(allowed.begin(), allowed.end(), 0);
    }
    std::ranges::sort(allowed);
    allowed.erase(std::ranges::unique(allowed).begin(), allowed.end());
  }
  return gold;
}

}  // namespace

Dataset Dataset::of(Corpus& corpus, bool partial, const Notice& notice) {
  for (std::size_t index = 0; index < corpus.sentences.size(); ++index) {
    if (corpus.sentences[index].labels.size() != corpus.sentences[index].size()) {
      throw Error(corpus.locate(index, 0),
                  fmt::format("sentence {} does not have a label for each token", index + 1));
    }
  }
  const auto ignore = partial ? is_partial_label : nullptr;
  const Scheme scheme = scheme_of(corpus, ignore);
  repair_labels(corpus, scheme, notice, ignore);

  Dataset dataset{.labels = collect_labels(corpus, scheme, partial)};
  if (notice && (dataset.labels.find("?") != LabelSet::missing ||
                 dataset.labels.find("_") != LabelSet::missing)) {
    notice("? and _ are learnt as labels; if they stand for unknown ones, add --partial");
  }
  dataset.gold.reserve(corpus.sentences.size());
  for (const Sentence& sentence : corpus.sentences) {
    dataset.gold.push_back(gold_of(sentence, dataset.labels, partial));
  }
  return dataset;
}

Dataset Dataset::unlabelled(const Corpus& corpus, LabelSet labels) {
  Dataset dataset{.labels = std::move(labels)};
  for (const Sentence& sentence : corpus.sentences) {
    dataset.gold.push_back(
        {.labels = Path(sentence.size(), Gold::unknown), .weight = sentence.weight});
  }
  return dataset;
}

Vocabulary vocabulary_of(const Corpus& corpus, const Vocabulary& known) {
  KeyIndex spellings;  // So that each is folded once.
  KeyIndex words = KeyIndex::of_short_keys(known.words.short_keys());
  for (const Sentence& sentence : corpus.sentences) {
    for (std::size_t token = 0; token < sentence.size(); ++token) {
      const std::string_view word = sentence.words()[token];
      const std::uint32_t next = spellings.size();
      if (spellings.add(hash_bytes(word)) == next && !word.empty()) {
        words.add(hash_folded(word));
      }
    }
  }
  return {std::move(words)};
}

}  // namespace trellis
