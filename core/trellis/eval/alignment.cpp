#include <trellis/eval/alignment.hpp>

#include <trellis/base/format.hpp>
#include <trellis/text/fold.hpp>

#include <algorithm>

namespace trellis {
namespace {

/// The label of `to` that means what `label` does in `from`, added if there is none. Spellings can
/// differ within one scheme: IO has both PER and I-PER.
int counterpart(const LabelSet& from, int label, LabelSet& to) {
  const int type = from.type_of(label);
  if (to.find(from.name(label)) == LabelSet::missing && type != LabelSet::missing &&
      from.scheme() == to.scheme()) {
    for (int other = 0; other < to.size(); ++other) {
      if (to.role(other) == from.role(label) &&
          to.type_name(to.type_of(other)) == from.type_name(type)) {
        return other;
      }
    }
  }
  return to.add(from.name(label));
}

LabelledPaths in_scheme(const LabelledPaths& source, Scheme scheme, SpanMode mode) {
  LabelledPaths result{LabelSet(scheme)};
  const std::vector<std::string> types = source.labels.type_names();
  std::vector<Span> spans;
  for (const Path& path : source.paths) {
    source.labels.find_spans(path, mode, spans);
    result.labels.spell_spans(spans, types, path.size(), result.paths.emplace_back());
  }
  return result;
}

std::vector<Path> renumbered(const LabelledPaths& source, LabelSet& labels) {
  // A label is added only once it is used, so that reports list no empty rows.
  std::vector<int> numbers(source.labels.size(), LabelSet::missing);
  std::vector<Path> paths = source.paths;
  for (Path& path : paths) {
    for (int& label : path) {
      if (numbers[label] == LabelSet::missing) {
        numbers[label] = counterpart(source.labels, label, labels);
      }
      label = numbers[label];
    }
  }
  return paths;
}

bool is_same_word(std::string_view first, std::string_view second) {
  if (first == second) return true;
  std::string first_folded, second_folded;
  append_folded(first, first_folded);
  append_folded(second, second_folded);
  return first_folded == second_folded;
}

}  // namespace

void LabelledPaths::add(const StringList& names) {
  Path& path = paths.emplace_back(names.size());
  for (std::size_t token = 0; token < path.size(); ++token) path[token] = labels.add(names[token]);
}

LabelledPaths paths_of(const Corpus& corpus, Scheme scheme) {
  LabelledPaths labelled{LabelSet(scheme)};
  for (const Sentence& sentence : corpus.sentences) {
    if (sentence.labels.size() != sentence.size()) {
      throw Error(corpus.locate(labelled.paths.size(), 0), "this sentence has no labels");
    }
    labelled.add(sentence.labels);
  }
  return labelled;
}

Scheme scoring_scheme(const Corpus& gold, Scheme model) {
  const Scheme scheme = scheme_of(gold);
  return !gold.scheme && scheme == Scheme::none && model == Scheme::io ? model : scheme;
}

std::vector<Path> translate(const LabelledPaths& predicted, SpanMode mode, LabelSet& labels) {
  const Scheme from = predicted.labels.scheme(), to = labels.scheme();
  if (from == to || from == Scheme::none || to == Scheme::none) {
    return renumbered(predicted, labels);
  }
  return renumbered(in_scheme(predicted, to, mode), labels);
}

std::vector<int> map_many_to_one(const LabelledPaths& predicted, const LabelledPaths& gold) {
  std::vector<std::vector<std::size_t>> meetings(predicted.labels.size());
  for (std::size_t sentence = 0; sentence < gold.paths.size(); ++sentence) {
    for (std::size_t token = 0; token < gold.paths[sentence].size(); ++token) {
      std::vector<std::size_t>& row = meetings[predicted.paths[sentence][token]];
      row.resize(gold.labels.size());
      ++row[gold.paths[sentence][token]];
    }
  }
  std::vector<int> mapping;
  mapping.reserve(meetings.size());
  for (const std::vector<std::size_t>& row : meetings) {
    mapping.push_back(row.empty() ? LabelSet::missing
                                  : static_cast<int>(std::ranges::max_element(row) - row.begin()));
  }
  return mapping;
}

std::vector<Path> relabel(std::vector<Path> paths, std::span<const int> mapping) {
  for (Path& path : paths) {
    for (int& label : path) label = mapping[label];
  }
  return paths;
}

void require_same_words(const Corpus& gold, const Corpus& predicted) {
  const std::string_view remedy = "; both files must have the same tokens in the same sentences";
  for (std::size_t index = 0; index < std::min(gold.sentences.size(), predicted.sentences.size());
       ++index) {
    const StringList& wanted = gold.sentences[index].words();
    const StringList& found = predicted.sentences[index].words();
    for (std::size_t token = 0; token < std::min(wanted.size(), found.size()); ++token) {
      if (is_same_word(wanted[token], found[token])) continue;
      throw Error(predicted.locate(index, token),
                  fmt::format("the word is {}, but {}{}{}", quote(found[token]),
                              located(gold.locate(index, token), "the gold word is "),
                              quote(wanted[token]), remedy));
    }
    if (wanted.size() != found.size()) {
      throw Error(
          predicted.locate(index, 0),
          fmt::format("the sentence has {} tokens, but {}{}{}", found.size(),
                      located(gold.locate(index, 0), "the gold one has "), wanted.size(), remedy));
    }
  }
  if (gold.sentences.size() != predicted.sentences.size()) {
    throw Error(fmt::format("there are {} gold sentences and {} predicted ones{}",
                            gold.sentences.size(), predicted.sentences.size(), remedy));
  }
}

}  // namespace trellis
