#include <trellis/base/format.hpp>
#include <trellis/eval/reports.hpp>

#include <trellis/text/text_table.hpp>

#include <cmath>

namespace trellis {
namespace {

std::string illegal_text(const IllegalCounts& illegal) {
  return fmt::format("{} in {}", counted(illegal.steps, "step"),
                     counted(illegal.sentences, "sentence"));
}

std::string histogram_bar(double share) {
  constexpr double longest = 20;
  const long blocks = std::lround(share * longest);
  std::string bar = blocks == 0 ? "▏" : "";
  for (long block = 0; block < blocks; ++block) bar += "█";
  return bar;
}

}  // namespace

std::string statistics_text(const CorpusStatistics& statistics, std::span<const Tally> tallies) {
  std::string text = fmt::format(
      "{}, {}, {}, {}; the longest sentence has {}\n{}", counted(statistics.documents, "document"),
      counted(statistics.sentences, "sentence"), counted(statistics.tokens, "token"),
      counted(statistics.distinct_words, "distinct word"),
      counted(statistics.longest_sentence, "token"), counted(statistics.labels.size(), "label"));
  if (statistics.scheme != Scheme::none) {
    text += fmt::format(", {}, scheme {}", counted(statistics.types.size(), "span type"),
                        scheme_names[statistics.scheme]);
  }
  if (statistics.illegal.steps > 0) {
    text += fmt::format(", broken by {}", illegal_text(statistics.illegal));
  }

  std::size_t total = 0;
  for (const Tally& tally : tallies) total += tally.count;
  TextTable table("lrrrl");
  table.add_row({"", "Count", "%", "Distinct", "", "Example"});
  for (const Tally& tally : tallies) {
    table.add_row({tally.name, fmt::to_string(tally.count), percent(ratio(tally.count, total)),
                   fmt::to_string(tally.distinct),
                   histogram_bar(ratio(tally.count, tallies.front().count)),
                   tally.example.bracketed()});
  }
  return fmt::format("{}\n\n{}", text, table.text());
}

}  // namespace trellis
