// The features follow McDonald, Crammer and Pereira (2005): the words and tags at an arc's two
// ends, the tags around each end, and the tags between them, all with the arc's direction.
#include <trellis/parser/arc_features.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/corpus/sentence_error.hpp>
#include <trellis/text/fold.hpp>

#include <algorithm>
#include <cstdlib>

namespace trellis {
namespace {

/// Appends the keys of one entry. Each call of add() is a template, numbered in turn.
class ArcKeys {
 public:
  ArcKeys(int head, int dependent, FeatureKeys& keys)
      : keys_(keys), seed_(head == 0 ? 1000 : (head < dependent ? 2000 : 3000)) {}

  template <typename... Parts>
  void add(Parts... parts) {
    begin_template();
    repeat(parts...);
  }
  void begin_template() { ++seed_; }
  /// One more key of the present template.
  template <typename... Parts>
  void repeat(Parts... parts) {
    std::uint64_t key = hash_combine(seed_, 0);
    ((key = hash_combine(key, parts)), ...);
    keys_.ids.push_back(key);
  }
  void finish() { keys_.ends.push_back(static_cast<std::uint32_t>(keys_.ids.size())); }

 private:
  FeatureKeys& keys_;
  std::uint64_t seed_;
};

}  // namespace

int distance_column(int head, int dependent) {
  const int distance = head == 0 ? dependent : std::abs(head - dependent);
  if (distance <= 4) return distance;
  return distance <= 6 ? 5 : (distance <= 11 ? 6 : 7);
}

void ArcFeatures::read(const Sentence& sentence) {
  if (sentence.size() > limits::parsed_tokens) {
    throw Error(fmt::format(
        "the parser takes sentences of at most {} words; put a blank line between sentences",
        limits::parsed_tokens));
  }
  atoms_ = {{1, 1, 1, 1}, {2, 2, 2, 2}};
  for (std::size_t token = 0; token < sentence.size(); ++token) {
    if (sentence.labels.empty() || sentence.labels[token] == "_") {
      throw TokenError(token,
                       "this word has no part-of-speech tag, which the parser needs; add tags "
                       "with `trellis tag MODEL --output conllu`");
    }
    folded_.clear();
    lower_.clear();
    append_folded(sentence.words()[token], folded_);
    append_lower(folded_, lower_);
    Atoms atoms{hash_bytes(lower_), hash_bytes(sentence.labels[token]),
                hash_bytes(suffix(lower_, 2))};
    atoms.kind = hash_combine(atoms.tag, prefix(lower_, 4) == lower_ ? atoms.word : 0);
    int& before = atoms.same_tag_before;
    for (before = static_cast<int>(token); before > 0 && at(before).tag != atoms.tag;) --before;
    atoms_.push_back(atoms);
  }
  atoms_.push_back({3, 3, 3, 3});
}

void ArcFeatures::add_arc(int head, int dependent, FeatureKeys& keys) const {
  const Atoms& top = at(head);
  const Atoms& low = at(dependent);
  ArcKeys arc(head, dependent, keys);
  arc.add(top.tag);
  arc.add(low.tag);
  arc.add(top.word, top.tag);
  arc.add(low.word, low.tag);
  arc.add(top.tag, low.tag);
  arc.add(top.word, top.tag, low.tag);
  arc.add(top.tag, low.word, low.tag);
  arc.add(top.word, low.word);
  arc.add(top.ending, top.tag, low.tag);
  arc.add(top.tag, low.ending, low.tag);

  for (const int offset : {-1, 1}) {
    const Atoms& by_top = at(head + offset);
    const Atoms& by_low = at(dependent + offset);
    arc.add(top.tag, low.tag, by_top.tag);
    arc.add(top.tag, low.tag, by_low.tag);
    arc.add(top.tag, low.tag, by_top.word);
    arc.add(top.tag, low.tag, by_low.word);
    arc.add(top.tag, low.tag, by_top.tag, by_low.tag);
    arc.add(top.tag, low.tag, by_top.tag, at(dependent - offset).tag);
  }
  arc.add(top.tag, low.tag, at(dependent - 1).tag, at(std::max(dependent - 2, -1)).kind);
  arc.add(top.tag, low.tag, at(head - 1).tag, at(std::max(head - 2, -1)).kind);

  // Each tag between the ends, once; and how many words there are like each end.
  const int left = std::min(head, dependent);
  std::uint64_t like_top = 0;
  std::uint64_t like_low = 0;
  arc.begin_template();
  for (int between = left + 1; between < std::max(head, dependent); ++between) {
    const Atoms& word = at(between);
    if (word.same_tag_before <= left) arc.repeat(top.tag, low.tag, word.tag);
    like_top += word.tag == top.tag ? 1 : 0;
    like_low += word.tag == low.tag ? 1 : 0;
  }
  constexpr std::uint64_t many = 3;
  arc.add(top.tag, low.tag, std::min(like_top, many), std::min(like_low, many));
  arc.finish();
}

void ArcFeatures::add_relation(const Heads& heads, int dependent, FeatureKeys& keys) const {
  const int head = heads[dependent];
  const Atoms& top = at(head);
  const Atoms& low = at(dependent);
  ArcKeys arc(head, dependent, keys);
  arc.add(low.tag);
  arc.add(low.word, low.tag);
  arc.add(top.word, low.tag);
  arc.add(top.tag, low.tag, distance_column(head, dependent));
  arc.add(top.tag, low.tag, low.ending);
  arc.add(top.tag, low.tag, top.ending);
  arc.add(top.tag, low.tag, at(dependent - 1).tag, at(dependent + 1).tag);
  arc.begin_template();
  for (int word = 1; word <= words(); ++word) {
    if (heads[word] == dependent) arc.repeat(top.tag, low.tag, at(word).kind, word < dependent);
  }
  arc.begin_template();
  for (int word = 1; word <= words(); ++word) {
    if (heads[word] == head && word != dependent) {
      arc.repeat(low.tag, at(word).kind, word < dependent);
    }
  }
  arc.finish();
}

}  // namespace trellis
