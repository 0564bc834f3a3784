#pragma once

#include <trellis/base/limits.hpp>
#include <trellis/corpus/formats/grid/column_plan.hpp>
#include <trellis/corpus/formats/input.hpp>
#include <trellis/corpus/reader.hpp>

#include <string_view>

namespace trellis {

/// What the readers of all formats share.
class FormatReader : public Reader {
 public:
  bool read(Sentence& sentence) final;
  Layout layout() const final { return layout_; }
  ReadingChoices choices() const final { return choices_; }

 protected:
  FormatReader(Input input, const ReadOptions& options, Format format);

  /// Adds the next sentence to an empty `sentence`, which stays empty at the end of the file.
  virtual void read_into(Sentence& sentence) = 0;

  /// Takes the layout and the choices of a plan.
  void follow(const ColumnPlan& plan);
  /// Adds a label, by its name if it is a number that the user has named.
  void add_label(Sentence& sentence, std::string_view label, std::size_t line,
                 std::size_t spare = 0) const;
  /// Adds the token that the current line holds. `spare` bytes may be read past any cell's end.
  void add_row(Sentence& sentence, const ColumnPlan& plan, const Cells& cells, std::string_view row,
               std::size_t spare = 0) const;
  /// Records where the newest token came from, and holds the sentence to its limit.
  void end_token(Sentence& sentence, std::size_t line) const {
    if (sentence.lines.size() == limits::sentence_tokens) refuse_length(sentence);
    sentence.lines.push_back(line);
  }
  /// Keeps a line that is no token, if rows are kept, and notes whether it starts a document.
  void add_aside(Sentence& sentence, Source::Kind kind, std::string_view line) const;
  /// Gives the next line that is not blank; false once a blank one has ended the sentence.
  bool next_row(Sentence& sentence, std::string_view& line);

  Location at(std::size_t line) const { return {input_.name(), line}; }
  Location here() const { return at(input_.line()); }
  void notify(Location where, std::string_view message) const;
  [[noreturn]] void refuse_row(std::size_t line, std::string_view row, std::size_t cells,
                               std::size_t width, std::string_view remedy) const;

  Input input_;
  ReadOptions options_;
  Layout layout_;
  ReadingChoices choices_;

 private:
  [[noreturn]] void refuse_length(const Sentence& sentence) const;
};

}  // namespace trellis
