#pragma once

#include <trellis/api/training.hpp>
#include <trellis/train/distillation/base_student.hpp>

#include <cstdint>
#include <functional>
#include <memory>

namespace trellis {

/// Makes a small model that does what a large one does. A teacher with labels gives a tagger, and
/// one without gives a base.
struct Distillation {
  struct Sources {
    ReadCorpus labelled;  ///< May be empty, as may `dev`.
    ReadCorpus dev;
    ReadOptions reading;
    /// Hears how many of the text's sentences the teacher has labelled.
    std::function<void(std::size_t done, std::size_t all)> on_progress;
  };

  std::shared_ptr<const Model> teacher;
  std::string teacher_file;
  Training student;  ///< If it names no model, it gets the best kind that fits.
  std::uint64_t max_bytes = 4'000'000;

  void declare(OptionSet& set);

  bool makes_base() const { return teacher->kind == "pretrained"; }
  /// Reads it as the teacher would.
  Corpus read_text(const ReadCorpus& source, const ReadOptions& reading) const;
  bool needs_shipped_base(const Corpus& text) const;

  /// Has the teacher label the text.
  std::unique_ptr<Trainer> start(Corpus text, const Sources& sources);
  /// The best student so far, compressed to fit.
  Model finish(Trainer& trainer) const;

  std::unique_ptr<BaseStudent> start_base(Corpus text);
  Model finish(BaseStudent& base) const;

 private:
  bool leaves_student_open() const;
  void choose_student(const Corpus& text);
  Model compressed(Model model, const Corpus& dev) const;
};

}  // namespace trellis
