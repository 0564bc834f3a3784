#pragma once

#include <trellis/api/decoding.hpp>
#include <trellis/api/pattern_choice.hpp>
#include <trellis/model/document_tagger.hpp>
#include <trellis/model/explanation.hpp>

#include <functional>

// What a user can do with a model and some text: tag it, and ask why.
namespace trellis {

/// `reading`, with what the user left open taken from the model: its columns and its tokenizer.
ReadOptions reading_for(const Model& model, ReadOptions reading);

struct TagRequest {
  Decoding decoding;
  PatternChoice patterns;  ///< The caller adds them to the model, once for all its threads.
  std::optional<Output> output;
  std::optional<int> nbest;
  bool colour = false;
  bool is_saved = false;  ///< Whether the output goes to a file, which a spreadsheet may open.
  /// Whether the pins' tokens are counted through the whole text, and not in each sentence.
  bool pins_run_on = false;

  void declare(OptionSet& options);
  /// Throws if a text cannot be redacted with this model and these options.
  void check_redaction(const Model& model) const;
  /// How the input is to be read, given what the user said of that.
  ReadOptions reading(const Model& model, const ReadOptions& given) const;
};

/// The notice for a user who asks for confidences from a model that has none.
std::string no_confidences(const Model& model);

/// Takes a file's text, piece by piece.
using TextSink = std::function<void(std::string_view)>;

/// Tags sentences as they come, and writes them out. Make one for each thread; but if it has a
/// solver, which may hold sentences back and keeps one report, make only one.
class TagWriter {
 public:
  /// Throws if the options conflict, or do not fit the model.
  TagWriter(const std::shared_ptr<const Model>& model, const TagRequest& request,
            const Notice& notice = {});

  /// `index` sentences came before this one, which is from `file`.
  void add(const Sentence& sentence, std::size_t index, std::string_view file, const TextSink& out);
  /// The same for several sentences in a row, which is faster for a network.
  void add_all(std::span<const Sentence> sentences, std::size_t index, std::string_view file,
               const TextSink& out);
  /// Writes what it has held back.
  void end_file(std::string_view file, const TextSink& out);

  const DocumentTagger& documents() const { return documents_; }

 private:
  void end_document(std::string_view file, const TextSink& out);
  void tag(std::span<const Sentence> document, std::string_view file, const TextSink& out);

  Tagger tagger_;
  TagOptions options_;
  std::optional<int> nbest_;
  std::optional<TextPins> text_pins_;
  DocumentTagger documents_;
  Writer writer_;
  std::vector<Sentence> held_;
  std::size_t held_tokens_ = 0;
  std::size_t index_ = 0;  // Of the next sentence to be written.
  std::string text_;
};

/// Writes what `trellis tag` would for a raw text in memory. `model` has the request's patterns.
void write_text(const std::shared_ptr<const Model>& model, std::string_view text,
                const TagRequest& request, ReadOptions reading, const TextSink& out);

struct ExplainRequest {
  Decoding decoding;
  PatternChoice patterns;  ///< The caller adds them to the model.
  std::string rival;

  void declare(OptionSet& options);
  /// Throws if the options do not fit the model, even where there are no tokens.
  void run(Tagger& tagger, const Sentence& sentence, std::span<const int> tokens,
           const ExplanationVisitor& visit) const;
};

}  // namespace trellis
