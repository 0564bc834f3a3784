#include <trellis/eval/prediction_file.hpp>

#include <trellis/base/format.hpp>
#include <trellis/corpus/formats/cells.hpp>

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

/// A file in memory, since it is read once for each column and may be a pipe.
struct ScoredFile {
  std::string text;
  const std::string& name;
  const ReadOptions& options;

  Corpus read(const std::string& label_column, const Notice& notice = {}) const {
    ReadOptions chosen = options;
    chosen.label_column = label_column;
    chosen.notice = notice;
    chosen.takes_last_labels = true;
    Corpus corpus;
    corpus.read(bytes_of(text), name, chosen);
    return corpus;
  }

  /// Where the last column of labels is not, by custom, the predictions.
  Corpus read_column_named_predicted(Format format) const {
    if (format == Format::table && text.find("predicted") < text.find('\n'))
      return read("predicted");
    throw Error({name},
                "no predictions found beside the gold labels; name their column with "
                "--predicted-column, or give the gold file and the predicted one");
  }

  Corpus read_column_before(const Corpus& predicted) const {
    std::size_t column =
        std::max<std::size_t>(parse_index(predicted.layout.label_column).value_or(0), 1);
    Corpus gold;
    do {
      gold = read(fmt::to_string(--column));
    } while (column > 0 && has_filler_labels(gold));
    if (column == 0 && scheme_of(gold) == Scheme::none && scheme_of(predicted) != Scheme::none) {
      throw Error({name},
                  "there is only one column of labels; each row needs a gold label and then a "
                  "predicted one, or give the gold file and the predicted one");
    }
    return gold;
  }
};

}  // namespace

ScoredCorpora read_prediction_file(const ByteSource& source, const std::string& name,
                                   const ReadOptions& options,
                                   const std::string& predicted_column) {
  ScoredFile file{drain(source), name, options};
  blank_boundary_rows(file.text);
  ScoredCorpora both{.predicted = file.read(predicted_column, options.notice)};
  const Format format = both.predicted.layout.format;
  if (format != Format::columns && predicted_column.empty()) {
    both.predicted = file.read_column_named_predicted(format);
  }
  both.gold = format == Format::columns && options.label_column.empty()
                  ? file.read_column_before(both.predicted)
                  : file.read(options.label_column);
  if (const std::string& column = both.gold.layout.label_column;
      column == both.predicted.layout.label_column) {
    throw Error({name}, fmt::format("column {} would be scored against itself; choose with "
                                    "--label-column and --predicted-column",
                                    column));
  }
  return both;
}

}  // namespace trellis
