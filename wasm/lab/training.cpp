// Training, a step at a time. The wrapper runs the loop, so that it can stop between steps.
#include <trellis/api/compressing.hpp>
#include <trellis/api/tagging.hpp>
#include <trellis/api/training.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/encoders/pretrained/word_states.hpp>
#include <trellis/model/model_file.hpp>

#include <memory>

#include "../declared_options.hpp"
#include "../inputs.hpp"
#include "corpora.hpp"

namespace trellis::wasm {
namespace {

struct TrainingRun {
  Notices notices;
  Training training;
  Corpus corpus;  // These two go to the trainer, once the base is chosen.
  Corpus held_out;
  std::unique_ptr<Trainer> trainer;

  void start() {
    trainer = training.start(std::move(corpus), std::move(held_out), notices.listener());
  }
};

// The last base is kept with all that it has read, so that training again encodes only what is new.
Pretrained remembered_base(std::string_view bytes, const std::string& file) {
  constexpr std::size_t most_sentences = 20'000;
  static std::optional<Pretrained> last;
  if (!last || last->hash != hash_bytes(bytes) || last->states->sentences_read() > most_sentences) {
    last = Pretrained::open(bytes, file);
  }
  return *last;
}

ReadCorpus reader_of(const val& source) {
  if (source.isUndefined()) return {};
  return [source](const ReadOptions& options) { return corpus_of(source, options); };
}

val start_training(const val& source, const val& given) {
  const Fields fields(given, "the options");
  auto run = std::make_unique<TrainingRun>();
  run->training.base.open = remembered_base;
  read_options(fields, run->training, {"dev", "tokenizer", "sentences"});
  ReadOptions reading{.notice = run->notices.listener()};
  fields.get("tokenizer", tokenizer_names, reading.tokenizer);
  fields.get("sentences", sentence_rule_names, reading.sentences);
  run->corpus = run->training.read(reader_of(source), reading);
  run->held_out = run->training.hold_out(run->corpus, reader_of(fields.find("dev")), reading);
  return val(std::move(run));
}

val needs_shipped_base(TrainingRun& run) {
  return val(run.training.needs_shipped_base(run.corpus));
}

val supply_shipped_base(TrainingRun& run, const val& bytes) {
  run.training.base.supply(read_bytes(bytes));
  return val::undefined();
}

val step_training(TrainingRun& run) {
  if (run.trainer) return val(run.trainer->step());
  if (!run.training.choose(run.corpus, run.notices.listener())) run.start();
  return val(true);
}

val passes_of(const Trainer& trainer) {
  return map_to_array(trainer.passes(), [](const PassReport& pass) {
    const val score = pass.score ? val(*pass.score) : val::undefined();
    return object_of({{"loss", pass.loss}, {"score", score}});
  });
}

val training_progress(TrainingRun& training) {
  if (!training.trainer) return val::undefined();
  const Trainer& trainer = *training.trainer;
  const double done = trainer.passes().size() + trainer.pass_fraction();
  const int epochs = trainer.plan().epochs;
  return object_of({{"fraction", trainer.is_finished() ? 1 : done / epochs},
                    {"epochs", epochs},
                    {"passes", passes_of(trainer)}});
}

val finish_training(TrainingRun& training) {
  if (!training.trainer) training.start();
  const Model model = training.training.finish(*training.trainer);
  return object_of({{"model", byte_array(save_model(model))},
                    {"passes", passes_of(*training.trainer)},
                    {"notices", training.notices.to_js()}});
}

val feature_template(const val& preset) {
  return val(preset_text(preset_names.parse(read_as<std::string>(preset, "the preset"))));
}

val compress_model(const val& bytes, const val& given) {
  Compression compression;
  const Fields fields(given, "the options");
  read_options(fields, compression, {"dev"});
  const auto model = load_model(read_bytes(bytes), "");
  const auto read_dev = reader_of(fields.find("dev"));
  const Corpus dev = read_dev ? read_dev(reading_for(*model, {})) : Corpus();
  return byte_array(save_model(*compression.run(model, dev).model));
}

}  // namespace

EMSCRIPTEN_BINDINGS(training) {
  expose_handle<TrainingRun>("Training");
  expose<start_training>("startTraining");
  expose<needs_shipped_base>("needsShippedBase");
  expose<supply_shipped_base>("supplyShippedBase");
  expose<step_training>("stepTraining");
  expose<training_progress>("trainingProgress");
  expose<finish_training>("finishTraining");
  expose<feature_template>("featureTemplate");
  expose<compress_model>("compressModel");
}

}  // namespace trellis::wasm
