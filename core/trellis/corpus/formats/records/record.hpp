#pragma once

#include <trellis/corpus/formats/records/character_spans.hpp>

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace trellis {

/// What an annotation tool says of a record, beside its spans.
struct Review {
  enum class Tool : std::uint8_t { other, doccano, label_studio, prodigy };
  enum class Status : std::uint8_t {
    done,
    unvisited,  ///< No one has annotated it, though a model may have made predictions.
    refused,    ///< Its annotator rejected it, or skipped it.
  };

  Tool tool = Tool::other;
  Status status = Status::done;
  std::string task;             ///< Records with the same one annotate the same text.
  std::size_t annotations = 1;  ///< How many the record itself had, of which one was taken.
  bool is_ground_truth = false;
  bool is_partial = false;  ///< Its spans are right, but nothing is known of other tokens.
  bool has_relations = false;
};

/// A unit of an export: either tokens with a label each, or a text with spans.
struct Record {
  std::vector<std::string> words;
  std::vector<std::string> labels;  ///< One for each word, or none.
  AnnotatedText annotated;          ///< If there are no words.
  bool is_labelled = false;
  bool continues_document = false;
  Review review;
  std::string members;   ///< For Source::members.
  std::string word_key;  ///< The members that the words and labels came from.
  std::string label_key;
  std::vector<std::string> other_label_keys;
};

/// Applies the tools' own rules to a whole file, with a notice of each kind of change: leaves out
/// what is refused or unvisited, and makes one record of several that annotate the same text.
void review_records(std::deque<Record>& records, const ReadOptions& options, std::string_view file);

}  // namespace trellis
