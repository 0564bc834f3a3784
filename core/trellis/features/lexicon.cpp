#include <trellis/features/lexicon.hpp>

#include <trellis/base/error.hpp>
#include <trellis/base/format.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/base/lines.hpp>
#include <trellis/text/fold.hpp>

#include <algorithm>
#include <utility>

namespace trellis {
namespace {

constexpr std::size_t longest_entry = 32;  // Words. It keeps matching linear.

}  // namespace

WordList WordList::parse(std::string name, std::string_view text, std::string_view file,
                         Tokenizer tokenizer) {
  if (name.empty() || name.find_first_of("%[],| \t\r\n") != std::string::npos) {
    throw Error(fmt::format("a word list's name must be one plain word, not {}", quote(name)));
  }
  WordList list{.name = std::move(name)};
  Segmentation words;
  std::string folded;
  std::string lower;
  for_each_text_line(text, file, [&](std::string_view line, Location where) {
    segment(line, {tokenizer, SentenceRule::lines}, words);
    if (words.tokens.size() > longest_entry) {
      throw Error(
          where,
          fmt::format("an entry may have at most {} words; put each entry on a line of its own",
                      longest_entry));
    }
    std::uint64_t key = 0;
    for (const Range& word : words.tokens) {
      folded.clear();
      lower.clear();
      append_folded(line.substr(word.begin, word.end - word.begin), folded);
      append_lower(folded, lower);
      key = hash_combine(key, hash_bytes(lower));
      const std::uint32_t prefix = list.prefixes.add(key);
      list.is_entry.resize(list.prefixes.size());
      if (&word == &words.tokens.back()) list.is_entry[prefix] = 1;
    }
  });
  return list;
}

void WordList::match(std::span<const std::uint64_t> words, std::span<Place> places) const {
  for (std::size_t begin = 0; begin < words.size();) {
    std::size_t length = 0;
    std::uint64_t key = 0;
    for (std::size_t count = 1; count <= std::min(longest_entry, words.size() - begin); ++count) {
      key = hash_combine(key, words[begin + count - 1]);
      const std::uint32_t prefix = prefixes.find(key);
      if (prefix == KeyIndex::missing) break;
      if (is_entry[prefix] != 0) length = count;
    }
    std::ranges::fill(places.subspan(begin, length), Place::continues);
    places[begin] = length == 0 ? Place::outside : Place::begins;
    begin += std::max<std::size_t>(length, 1);
  }
}

Clusters Clusters::parse(std::string_view text, std::string_view file) {
  Clusters clusters;
  KeyIndex seen;
  std::string folded;
  for_each_text_line(text, file, [&](std::string_view line, Location where) {
    const std::string_view name = take_field(line);
    const std::string_view word = take_field(line);
    if (word.empty() || name.find_first_not_of("0123456789") != std::string_view::npos) {
      throw Error(where, "expected a cluster's bits or number and then a word, with a tab between");
    }
    const std::uint32_t cluster = seen.add(hash_bytes(name));
    if (cluster == clusters.names.size()) clusters.names.push_back(name);
    folded.clear();
    append_folded(word, folded);
    if (clusters.words.add(hash_bytes(folded)) == clusters.cluster_of.size()) {
      clusters.cluster_of.push_back(cluster);
    }
  });
  // A model saves short keys, and training should see just what tagging will.
  clusters.words = KeyIndex::of_short_keys(clusters.words.short_keys());
  return clusters;
}

std::string_view Clusters::find(std::string_view word) const {
  const std::uint32_t number = words.find(hash_bytes(word));
  return number == KeyIndex::missing ? "?" : names[cluster_of[number]];
}

}  // namespace trellis
