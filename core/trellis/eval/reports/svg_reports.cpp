#include <trellis/base/format.hpp>
#include <trellis/eval/reports.hpp>

#include <trellis/text/text_table.hpp>

#include <algorithm>
#include <cmath>

namespace trellis {
namespace {

// In pixels. A letter's width is a generous guess, since the font is the viewer's.
constexpr std::size_t letter_width = 9;
constexpr std::size_t row_height = 26;
constexpr std::size_t margin = 8;
constexpr std::string_view ink = "#1d4ed8";

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char byte : printable(text)) {
    if (byte == '<' || byte == '>' || byte == '&') {
      escaped += fmt::format("&#{};", int{byte});
    } else {
      escaped += byte;
    }
  }
  return escaped;
}

std::string svg_document(std::size_t width, std::size_t height, std::string_view title,
                         std::string_view body) {
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{}\" height=\"{}\" "
      "viewBox=\"0 0 {} {}\" font-family=\"sans-serif\" "
      "font-size=\"12\">\n<title>{}</title>\n<rect width=\"100%\" height=\"100%\" "
      "fill=\"#fff\"/>\n{}</svg>\n",
      width, height, width, height, title, body);
}

/// Text whose middle is at the height `y`.
std::string svg_text(std::size_t x, std::size_t y, std::string_view anchor, std::string_view text,
                     std::string_view attributes = "") {
  return fmt::format("<text x=\"{}\" y=\"{}\" dy=\".35em\" text-anchor=\"{}\"{}>{}</text>\n", x, y,
                     anchor, attributes, xml_text(text));
}

std::string svg_upward_text(std::size_t x, std::size_t y, std::string_view anchor,
                            std::string_view text) {
  return svg_text(x, y, anchor, text, fmt::format(" transform=\"rotate(-90 {} {})\"", x, y));
}

/// A box one row high, with a tooltip.
std::string svg_box(std::size_t x, std::size_t y, std::size_t width, double opacity,
                    std::string_view tooltip) {
  return fmt::format(
      "<rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" fill=\"{}\" "
      "fill-opacity=\"{}\"><title>{}</title></rect>\n",
      x, y, width, row_height - 1, ink, fixed_point(opacity, 2), xml_text(tooltip));
}

std::size_t room_for(std::string_view text) { return display_width(text) * letter_width + margin; }

}  // namespace

std::string confusion_svg(const Confusion& confusion, ConfusionScale scale) {
  const bool shows_counts = scale == ConfusionScale::counts;
  const std::size_t size = confusion.labels.size();
  std::size_t start = 0, largest = 1;
  for (std::size_t label = 0; label < size; ++label) {
    start = std::max(start, row_height + room_for(confusion.labels[label]));
    largest = std::max(largest, std::ranges::max(confusion.counts[label]));
  }
  const std::size_t cell_width =
      std::max(row_height, room_for(shows_counts ? fmt::to_string(largest) : "100."));
  const std::size_t width = size * cell_width, height = size * row_height;

  std::string body = svg_text(start + width / 2, row_height / 2, "middle", "Predicted") +
                     svg_upward_text(row_height / 2, start + height / 2, "middle", "Gold");
  for (std::size_t gold = 0; gold < size; ++gold) {
    const std::string& name = confusion.labels[gold];
    const std::size_t y = start + gold * row_height;
    body += svg_text(start - margin, y + row_height / 2, "end", name);
    body +=
        svg_upward_text(start + gold * cell_width + cell_width / 2, start - margin, "start", name);
    for (std::size_t predicted = 0; predicted < size; ++predicted) {
      const std::size_t count = confusion.counts[gold][predicted];
      if (count == 0) continue;
      const double share = confusion.share(gold, predicted);
      // On a linear scale, the count of O would bleach every other cell.
      const double shade = shows_counts ? std::log1p(count) / std::log1p(largest) : share;
      const std::size_t x = start + predicted * cell_width;
      body += svg_box(x, y, cell_width - 1, 0.06 + 0.94 * shade,
                      fmt::format("{} as {}: {}, {}%", name, confusion.labels[predicted],
                                  counted(count, "token"), percent(share)));
      body += svg_text(
          x + cell_width / 2, y + row_height / 2, "middle",
          shows_counts ? fmt::to_string(count) : fixed_point(100 * share, 1),
          shade > 0.75 ? R"( pointer-events="none" fill="#fff")" : R"( pointer-events="none")");
    }
  }
  return svg_document(
      start + width + margin, start + height + margin,
      shows_counts ? "Confusion matrix, in tokens" : "Confusion matrix, in % of each row", body);
}

std::string histogram_svg(std::span<const Tally> tallies) {
  constexpr std::size_t longest_bar = 400;
  std::size_t start = margin, largest = 1;
  for (const Tally& tally : tallies) {
    start = std::max(start, margin + room_for(tally.name));
    largest = std::max(largest, tally.count);
  }
  std::string body;
  std::size_t y = margin;
  for (const Tally& tally : tallies) {
    const auto length =
        static_cast<std::size_t>(std::ceil(longest_bar * ratio(tally.count, largest)));
    body += svg_text(start - margin, y + row_height / 2, "end", tally.name);
    body += svg_box(start, y, length, 1, tally.example.bracketed());
    body +=
        svg_text(start + length + margin, y + row_height / 2, "start", fmt::to_string(tally.count));
    y += row_height;
  }
  return svg_document(start + longest_bar + margin + room_for(fmt::to_string(largest)), y + margin,
                      "Counts", body);
}

}  // namespace trellis
