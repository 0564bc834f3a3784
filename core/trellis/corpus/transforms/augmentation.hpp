#pragma once

#include <trellis/corpus/corpus.hpp>
#include <trellis/corpus/transforms/name_lists.hpp>

#include <cstdint>

namespace trellis {

/// How to vary a corpus. Each number but `copies` is a chance, from 0 to 1.
struct Augmentation {
  int copies = 1;
  double swap_names = 0;  ///< For each span: that another of its type takes its place.
  double listed = 0.5;    ///< For each swap: that a list gives the name, if one has its type.
  double join = 0;        ///< For each sentence with no closing mark: that it runs into the next.
  // For each sentence; together at most 1.
  double lower_case = 0;
  double upper_case = 0;
  double title_case = 0;  ///< Every Word With a Capital, As in a Headline.
  std::uint64_t seed = 1;

  void declare(OptionSet& options);
};

/// Varied copies of a labelled corpus, one after another, with only their words and labels.
/// `tokenizer` cuts the names of the lists.
Corpus augment(const Corpus& corpus, const Augmentation& changes, const NameLists& lists = {},
               Tokenizer tokenizer = Tokenizer::ud);

}  // namespace trellis
