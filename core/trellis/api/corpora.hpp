#pragma once

#include <trellis/api/read_corpus.hpp>
#include <trellis/corpus/transforms/augmentation.hpp>
#include <trellis/corpus/transforms/relabel.hpp>
#include <trellis/corpus/transforms/slot_sentences.hpp>
#include <trellis/corpus/writer.hpp>

// What a user can do with a corpus and no model: count it, convert it and vary it.
namespace trellis {

struct StatsReport {
  std::string json;
  std::string text;
  std::string svg;
};

/// The text and the histogram list span types, unless there are none or `by_label` is set.
StatsReport report_statistics(const Corpus& corpus, bool by_label);

struct ConvertOptions {
  std::optional<Output> output;
  Relabelling changes;
  std::vector<double> shares;
  bool shuffles = false;
  std::optional<std::uint64_t> seed;
  bool words_only = false;
  bool unlabelled = false;

  void declare(OptionSet& options);
};

struct Conversion {
  std::vector<std::string> files;  ///< The text of each part.
  bool is_lossless = true;         ///< Whether that holds all that the input did.
};

/// Converts the corpus that `read` gives, when called with `reading` as the conversion needs it.
/// `extensions` has that of each part's file, which may choose its format; or is empty.
Conversion convert_corpus(const ReadCorpus& read, ReadOptions reading,
                          const ConvertOptions& options, std::span<const std::string> extensions);

struct AugmentOptions {
  Augmentation changes;
  std::optional<int> count;  ///< How many sentences to make from `slots`; by default, one of each.
  NameLists names;
  SlotSentences slots;

  void declare(OptionSet& options);
};

/// Varied copies, as CoNLL columns, of the corpus that `read` gives or else of the filled slots.
std::string augment_corpus(const ReadCorpus& read, const ReadOptions& reading,
                           const AugmentOptions& options);

}  // namespace trellis
