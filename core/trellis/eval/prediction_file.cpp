#include <trellis/eval/prediction_file.hpp>

#include <trellis/corpus/cells.hpp>

#include <algorithm>

namespace trellis {
namespace {

std::string drain(const ByteSource& source) {
  std::string text;
  std::vector<char> piece(std::size_t{1} << 16);
  while (const std::size_t count = source(piece)) text.append(piece.data(), count);
  return text;
}

void blank_boundary_rows(std::string& text) {
  constexpr std::string_view boundary = "\n-X-";
  for (std::size_t row = text.find(boundary); row != std::string::npos;
       row = text.find(boundary, row + 1)) {
    if (!is_space_or_tab(text[row + boundary.size()])) continue;
    const std::size_t length = std::min(text.find('\n', row + 1), text.size()) - (row + 1);
    text.replace(row + 1, length, length, ' ');
  }
}

/// Whether most labels are a dash or an underscore, as in the notes that follow some corpora's.
bool has_filler_labels(const Corpus& corpus) {
  std::size_t fillers = 0;
  for (const Sentence& sentence : corpus.sentences) {
    for (std::size_t token = 0; token < sentence.size(); ++token) {
      fillers += sentence.labels[token] == "-" || sentence.labels[token] == "_" ? 1 : 0;
    }
  }
  return fillers * 2 > corpus.token_count();
}

}  // namespace

ScoredCorpora read_prediction_file(const ByteSource& source, const std::string& name,
                                   const ReadOptions& options,
                                   const std::string& predicted_column) {
  // It is read once for each column, and may be a pipe.
  std::string text = drain(source);
  blank_boundary_rows(text);
  const auto read = [&](const std::string& column, const Notice& notice = {}) {
    ReadOptions chosen = options;
    chosen.label_column = column;
    chosen.notice = notice;
    Corpus corpus;
    corpus.read(bytes_of(text), name, chosen);
    return corpus;
  };
  ScoredCorpora both{.predicted = read(predicted_column, options.notice)};
  const Layout layout = both.predicted.layout;
  if (layout.format != Format::columns) {
    const bool has_heading =
        layout.format == Format::table && text.find("predicted") < text.find('\n');
    if (predicted_column.empty() && !has_heading) {
      throw Error({name},
                  "no predictions found beside the gold labels; name their column with "
                  "--predicted-column, or give the gold file and the predicted one");
    }
    if (predicted_column.empty()) both.predicted = read("predicted");
    both.gold = read(options.label_column);
  } else if (!options.label_column.empty()) {
    both.gold = read(options.label_column);
  } else {
    std::size_t column = std::max<std::size_t>(parse_index(layout.label_column).value_or(0), 1);
    do {
      both.gold = read(concat(--column));
    } while (column > 0 && has_filler_labels(both.gold));
    if (column == 0 && scheme_of(both.gold) == Scheme::none &&
        scheme_of(both.predicted) != Scheme::none) {
      throw Error({name},
                  "there is only one column of labels; each row needs a gold label and then a "
                  "predicted one, or give the gold file and the predicted one");
    }
  }
  if (both.gold.layout.label_column == both.predicted.layout.label_column) {
    throw Error(
        {name},
        concat(
            "column ", both.gold.layout.label_column,
            " would be scored against itself; choose with --label-column and --predicted-column"));
  }
  return both;
}

}  // namespace trellis
