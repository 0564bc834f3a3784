#pragma once

#include <trellis/model/model.hpp>
#include <trellis/patterns/pattern_source.hpp>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace trellis {

struct ScoreOptions;
struct Tagging;

/// A model's patterns, which threads may share. The class is abstract so that a program which
/// only tags, as the WebAssembly module `tag` does, links neither the matcher nor its libraries.
class ModelPatterns {
 public:
  /// Holds one sentence's matches. The patterns must outlive it.
  class Workspace {
   public:
    virtual ~Workspace() = default;

    /// Holds the matched tokens to their labels, in a lattice of the labels that the model learnt.
    /// If the matches or the pins use any other label, the lattice grows to take it in. A match
    /// that a pin contradicts is left out.
    virtual void enter(const Sentence& sentence, const ScoreOptions& options, Lattice& lattice) = 0;
    /// For a lattice that the patterns are to stay out of.
    virtual void forget() = 0;
    /// Puts the matches among the spans, and takes their confidences away.
    virtual void mark(Tagging& result) = 0;

    /// The label that the encoders score at `token`: one that they know, in place of a new one.
    virtual int learnt_label(int token, int label) const = 0;
    /// "file:line" of the pattern that holds the token; empty if none does.
    virtual std::string pattern_at(int token) const = 0;
  };

  virtual ~ModelPatterns() = default;
  virtual std::unique_ptr<Workspace> make_workspace() const = 0;
  virtual const std::vector<PatternSource>& sources() const = 0;
};

/// A copy of the model that has these patterns before any of its own, and labels for their types.
/// `tokenizer` cuts their phrases, if not the model's. Throws on a wrong pattern, with its line.
Model with_patterns(Model model, std::vector<PatternSource> sources,
                    std::optional<Tokenizer> tokenizer = std::nullopt);
Model without_patterns(Model model);

/// A model file keeps the patterns' own text.
void save_patterns(const ModelPatterns& patterns, ArchiveWriter& archive);
void load_patterns(const ArchiveReader& archive, Model& model);

/// A model that marks nothing, for patterns to be used alone.
Model blank_model();

}  // namespace trellis
