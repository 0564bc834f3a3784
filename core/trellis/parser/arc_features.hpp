#pragma once

#include <trellis/corpus/sentence.hpp>
#include <trellis/features/token_features.hpp>
#include <trellis/parser/eisner.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace trellis {

/// An arc feature's row has a weight for arcs of any length, in column 0, and one for each band of
/// lengths. So one look-up serves a feature both with and without the distance.
inline constexpr int arc_columns = 8;
int distance_column(int head, int dependent);

/// The features of a sentence's arcs. Model files depend on their keys.
class ArcFeatures {
 public:
  /// Throws if the sentence has no tags, or is past limits::parsed_tokens.
  void read(const Sentence& sentence);
  int words() const { return static_cast<int>(atoms_.size()) - 3; }

  // Each of these appends one entry to `keys`.
  void add_arc(int head, int dependent, FeatureKeys& keys) const;
  /// What names the relation of `dependent` to its head in a finished tree.
  void add_relation(const Heads& heads, int dependent, FeatureKeys& keys) const;

 private:
  struct Atoms {
    std::uint64_t word = 0;
    std::uint64_t tag = 0;
    std::uint64_t ending = 0;
    std::uint64_t kind = 0;   // The tag, and for a short word the word too.
    int same_tag_before = 0;  // The last word before it with its tag, or 0.
  };

  /// From -1, before the root, to words() + 1.
  const Atoms& at(int position) const { return atoms_[position + 1]; }

  std::vector<Atoms> atoms_;
  std::string folded_;
  std::string lower_;
};

}  // namespace trellis
