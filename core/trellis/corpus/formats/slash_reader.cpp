// Tagged text: a line for each sentence, as in "The/DT dog/NN".
#include <trellis/base/format.hpp>
#include <trellis/corpus/formats/format_reader.hpp>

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

}  // namespace

std::unique_ptr<Reader> open_slash(Input input, const ReadOptions& options) {
  return std::make_unique<SlashReader>(std::move(input), options);
}

}  // namespace trellis
