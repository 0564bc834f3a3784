// Tagged text: a line for each sentence, as in "The/DT dog/NN", "The_DT dog_NN" or, with several
// tags to a word, "Ana|NNP|B-PER ran|VBD|O".
#include <trellis/base/format.hpp>
#include <trellis/corpus/formats/handler.hpp>

#include <algorithm>

namespace trellis {
namespace {

/// Cuts `tags` tags off the end of an item. Words may hold the joint (1/2/CD) and tags do not,
/// unless the tag is the joint itself, or is a span label such as B-first_name.
bool split_tagged(std::string_view item, char joint, std::size_t tags, Cells& cells) {
  cells.resize(tags + 1);
  for (; tags > 0; --tags) {
    std::size_t cut = item.substr(0, item.size() - 1).rfind(joint);
    for (std::size_t at = item.find(joint, 1); joint == '_' && at < cut && cut < item.size();
         at = item.find(joint, at + 1)) {
      if (item[at + 1] >= 'A' && item[at + 1] <= 'Z' && is_span_label(item.substr(at + 1)))
        cut = at;
    }
    if (cut == std::string_view::npos || cut == 0) return false;
    cells[tags] = item.substr(cut + 1);
    item = item.substr(0, cut);
  }
  cells[0] = item;
  return true;
}

double share_tagged(const Grid& items, char joint, std::size_t tags) {
  Cells cells;
  return items.share_of_cells(0, [&](std::string_view item) {
    if (!split_tagged(item, joint, tags, cells)) return false;
    // Bars are seldom part of a word, but only a span label shows that a second slash is not.
    return tags == 1 || joint == '|' || is_span_label(cells.back());
  });
}

char likeliest_joint(const Grid& items) {
  return std::ranges::max({'/', '|', '_'}, {},
                          [&](char joint) { return share_tagged(items, joint, 1); });
}

class SlashReader final : public FormatReader {
 public:
  SlashReader(Input input, const ReadOptions& options)
      : FormatReader(std::move(input), options, Format::slash) {
    const Grid items(input_.sample(options.live), ' ');
    joint_ = likeliest_joint(items);
    constexpr std::size_t most_tags = 8;
    while (tags_ < most_tags && share_tagged(items, joint_, tags_ + 1) > 0.95) ++tags_;
    if (tags_ == 1) {
      plan_ = {.inputs = {0}, .label = 1, .layout = {Format::slash, "0", "1"}};
      plan_.choices = {fmt::format("before each {}", joint_), "after it"};
    } else {
      plan_ = plan_columns({Format::slash, as_columns(items), {}, {}, at(0)}, options);
    }
    follow(plan_);
    options_.keeps_rows = false;  // A token here has no line of its own to give back.
  }

 private:
  Grid as_columns(const Grid& items) {
    std::vector<std::string> lines;
    for (const auto& row : items.rows()) {
      for (const std::string& item : row) {
        if (!split_tagged(item, joint_, tags_, cells_)) continue;
        std::string& line = lines.emplace_back();
        for (const std::string_view cell : cells_) line.append(cell) += '\t';
      }
    }
    return {lines, '\t'};
  }

  void read_into(Sentence& sentence) override {
    std::string_view line;
    while (sentence.size() == 0 && input_.next_line(line)) {
      if (is_metadata(line)) continue;
      split_words(line, items_);
      for (const std::string_view item : items_) {
        if (!split_tagged(item, joint_, tags_, cells_)) {
          throw Error(here(), fmt::format("{} is not a word and its {}; write it as word{}TAG{}",
                                          quote(item), tags_ == 1 ? "tag" : "tags", joint_,
                                          tags_ == 1 ? "" : ", with as many as the others have"));
        }
        add_row(sentence, plan_, cells_, item);
      }
    }
  }

  char joint_ = '/';
  std::size_t tags_ = 1;
  ColumnPlan plan_;
  Cells items_;
  Cells cells_;
};

Evidence weigh_slashes(const Sample& sample, const ReadOptions& /*options*/) {
  const Grid items(sample.lines, ' ');
  const char joint = likeliest_joint(items);
  const double share = share_tagged(items, joint, 1);
  if (joint == '/') return share > 0.6 ? Evidence::word_shapes : Evidence::none;
  // A table with bars between its cells, or a list of names, has one item on each line.
  const bool has_sentences = items.share(1, is_blank) < 0.75 && sample.grid.separator() != '\t';
  return share > 0.9 && has_sentences ? Evidence::word_shapes : Evidence::none;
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
