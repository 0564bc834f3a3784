#pragma once

#include <trellis/corpus/formats/format_reader.hpp>
#include <trellis/corpus/formats/records/record.hpp>

#include <deque>
#include <optional>

namespace trellis {

/// The reader of a format that comes as records. It reviews them, finds the tokenizer that their
/// spans fit, and gives out their sentences.
class RecordReader : public FormatReader {
 public:
  std::optional<Scheme> scheme() const override;
  std::optional<Tokenizer> tokenizer() const override;

 protected:
  RecordReader(Input input, const ReadOptions& options, Format format);

  /// Appends the file's next records, of which there may be none; false at its end.
  virtual bool parse_more(std::deque<Record>& records) = 0;

 private:
  void read_into(Sentence& sentence) final;
  bool read_ahead();
  void choose_reading();
  void note_keys();
  void add_tokens(Sentence& sentence) const;
  void align_record();
  void add_sentence_of_text(Sentence& sentence);

  std::deque<Record> ahead_;
  std::optional<SpanReading> reading_;  ///< Chosen at the first text.
  bool cuts_text_ = false;              ///< Whether some text came without its tokens.
  bool has_labelled_texts_ = false;
  LabelSet labels_;

  // The record that sentences are being taken from.
  Record record_;
  AlignedText aligned_;
  std::vector<int> path_;
  std::size_t next_sentence_ = 0;
  std::size_t next_token_ = 0;
};

}  // namespace trellis
