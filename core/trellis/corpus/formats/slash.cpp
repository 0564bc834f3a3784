// Tagged text: a line for each sentence, as in "The/DT dog/NN".
#include <trellis/base/format.hpp>
#include <trellis/corpus/formats/handler.hpp>

namespace trellis {
namespace {

class SlashReader final : public FormatReader {
 public:
  SlashReader(Input input, const ReadOptions& options)
      : FormatReader(std::move(input), options, Format::slash) {
    layout_.word_column = "0";
    layout_.label_column = "1";
  }

 private:
  void read_into(Sentence& sentence) override {
    std::string_view line;
    while (sentence.size() == 0 && input_.next_line(line)) {
      if (is_metadata(line)) continue;
      split_words(line, items_);
      for (const std::string_view item : items_) {
        // Words hold slashes (1/2/CD) and tags do not, unless the tag is a slash itself.
        const std::size_t slash = item.substr(0, item.size() - 1).rfind('/');
        if (slash == std::string_view::npos || slash == 0) {
          throw Error(here(), fmt::format("{} is not a word and its tag; write it as word/TAG",
                                          quote(item)));
        }
        sentence.words().push_back(item.substr(0, slash));
        add_label(sentence, item.substr(slash + 1), input_.line());
        end_token(sentence, input_.line());
      }
    }
  }

  Cells items_;
};

Evidence weigh_slashes(const Sample& sample, const ReadOptions& /*options*/) {
  const auto is_tagged = [](std::string_view item) {
    return item.size() > 2 && item.substr(1, item.size() - 2).find('/') != std::string_view::npos;
  };
  const double share = Grid(sample.lines, ' ').share_of_cells(0, is_tagged);
  return share > 0.6 ? Evidence::word_shapes : Evidence::none;
}

void write_slashes(const WriteJob& job, std::string& out) {
  for (std::size_t token = 0; token < job.sentence.size(); ++token) {
    if (token > 0) out += ' ';
    append_inline(job.word(token).empty() ? "_" : job.word(token), out, '_');
    if (!job.has_labels()) continue;
    out += '/';
    append_inline(job.label(token), out, '_');
  }
  out += '\n';
}

}  // namespace

const FormatHandler slash_format{.weigh = weigh_slashes,
                                 .open = open_as<SlashReader>,
                                 .write = write_slashes,
                                 .read_as = Format::slash};

}  // namespace trellis
