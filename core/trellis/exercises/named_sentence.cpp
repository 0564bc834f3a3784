#include <trellis/exercises/named_sentence.hpp>

#include <algorithm>
#include <array>

namespace trellis::exercises {
namespace {

// The frames and names are model-written.
constexpr std::string_view frames_with_neighbours[] = {
    "PER told PER PER had left LOC .",
    "Seen from LOC LOC looks small , PER told ORG .",
    "PER sold ORG ORG shares in LOC .",
    "At ORG , PER showed PER PER 's desk .",
    "ORG warned ORG ORG would hire PER .",
    "In LOC LOC feels far away , PER wrote to PER .",
    "PER asked for PER , so ORG sent PER PER 's number ."};
constexpr std::string_view plain_frames[] = {
    "PER left ORG for ORG in LOC .",       "ORG sent PER from LOC to LOC .",
    "PER met PER at ORG in LOC .",         "In LOC , PER of ORG thanked PER .",
    "ORG and ORG both want PER in LOC .",  "From LOC , PER flew to LOC for ORG .",
    "PER now works for ORG in LOC .",      "Last week ORG hired PER from ORG .",
    "PER , PER and PER run ORG from LOC ."};

constexpr std::array<std::array<std::string_view, 8>, 3> names_by_type{
    {{"Ana", "Omar", "Mei Lin", "Tom Reyes", "Priya Nair", "Ida van Dam", "Kofi", "Lena Berg"},
     {"Oslo", "Lima", "New Delhi", "Cape Town", "Isle of Man", "Kenya", "Rio de Janeiro",
      "Hong Kong"},
     {"Acme", "Norvik", "Blue Fern", "Delta Mills", "Bank of Arden", "Orbis", "Kite Labs",
      "Hart and Sons"}}};

}  // namespace

const std::vector<std::string>& name_types() {
  static const std::vector<std::string> types{"PER", "LOC", "ORG"};
  return types;
}

LabelSet name_labels() {
  LabelSet labels(Scheme::iob2);
  labels.add("O");
  for (const std::string& type : name_types()) {
    labels.add("B-" + type);
    labels.add("I-" + type);
  }
  return labels;
}

Path spell_names(LabelSet& labels, std::span<const Span> spans, std::size_t length) {
  Path path;
  labels.spell_spans(spans, name_types(), length, path);
  return path;
}

NamedSentence draw_named_sentence(Random& random, bool has_neighbours) {
  const std::string_view frame =
      has_neighbours ? draw_one(random, frames_with_neighbours) : draw_one(random, plain_frames);
  auto names = names_by_type;
  for (auto& of_type : names) random.shuffle(std::span<std::string_view>(of_type));
  NamedSentence sentence;
  for (const std::string& slot : words_in(frame)) {
    const auto found = std::ranges::find(name_types(), slot);
    if (found == name_types().end()) {
      sentence.words.push_back(slot);
      continue;
    }
    const auto type = static_cast<int>(found - name_types().begin());
    const std::vector<std::string> name = words_in(names[type][sentence.spans.size()]);
    const auto begin = static_cast<int>(sentence.words.size());
    sentence.spans.push_back({begin, begin + static_cast<int>(name.size()), type});
    sentence.words.insert(sentence.words.end(), name.begin(), name.end());
  }
  return sentence;
}

}  // namespace trellis::exercises
