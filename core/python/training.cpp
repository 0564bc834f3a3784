// Training, a slice at a time.
#include <trellis/api/training.hpp>

#include <memory>
#include <utility>

#include "engine.hpp"
#include "keywords.hpp"
#include "long_work.hpp"
#include "messages.hpp"
#include "sentences.hpp"
#include "values.hpp"

namespace trellis::python {
namespace {

class TrainingRun {
 public:
  /// Reads the corpora. `name` is that of the feature function, if there is one.
  TrainingRun(nb::handle corpus, nb::handle dev, nb::handle function, const nb::str& name,
              const nb::dict& keywords) {
    ReadOptions reading{.notice = notices_.listener(), .summary = remarks_.listener()};
    read_keywords(keywords, training_, reading);
    if (!function.is_none()) training_.use_feature_function(string_of(name, "a function's name"));
    const ReadCorpus read_corpus = corpus_reader(corpus, function);
    const ReadCorpus read_dev = corpus_reader(dev, function);
    interruptibly([&] {
      corpus_ = training_.read(read_corpus, reading);
      held_out_ = training_.hold_out(corpus_, read_dev, reading);
    });
    tell();
  }

  bool needs_shipped_base() const { return training_.needs_shipped_base(corpus_); }
  void supply_base(const nb::bytes& file) { training_.base.supply({file.c_str(), file.size()}); }

  /// Trains to the end, and calls `between` between slices.
  void run(const nb::callable& between) {
    run_in_slices([this] { return step(); },
                  [&] {
                    tell();
                    between();
                  });
  }

  /// The share that is done, the most epochs, and each epoch's loss and held-out score so far.
  nb::tuple progress() const {
    if (!trainer_) return nb::make_tuple(0.0, 0, nb::list());
    const std::vector<PassReport>& passes = trainer_->passes();
    const int epochs = trainer_->plan().epochs;
    const double done = (static_cast<double>(passes.size()) + trainer_->pass_fraction()) / epochs;
    const nb::object history = list_of(passes.size(), [&](std::size_t index) {
      const auto& [epoch, loss, score] = passes[index];
      return nb::make_tuple(epoch, loss, score ? nb::cast(*score) : nb::none());
    });
    return nb::make_tuple(trainer_->is_finished() ? 1 : std::min(done, 1.0), epochs, history);
  }

  /// The best model so far.
  Engine finish() {
    if (!trainer_) throw Error("training had not begun, so there is no model");
    return Engine(
        without_gil([this] { return std::make_shared<Model>(training_.finish(*trainer_)); }));
  }

 private:
  bool step() {
    if (trainer_) return trainer_->step();
    if (training_.choose(corpus_, remarks_.listener())) return true;
    trainer_ = training_.start(std::move(corpus_), std::move(held_out_), notices_.listener());
    return true;
  }

  void tell() {
    remarks_.log();
    notices_.flush();
  }

  Notices notices_;
  Notices remarks_;  // What was read and what was chosen, which are no cause for a warning.
  Training training_;
  Corpus corpus_;  // These two go to the trainer, once the base is chosen.
  Corpus held_out_;
  std::unique_ptr<Trainer> trainer_;
};

}  // namespace

void bind_training(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<TrainingRun>(module, "TrainingRun")
      .def(nb::init<nb::handle, nb::handle, nb::handle, const nb::str&, const nb::dict&>(),
           "corpus"_a, "dev"_a.none(), "function"_a.none(), "name"_a, "keywords"_a)
      .def("needs_shipped_base", &TrainingRun::needs_shipped_base)
      .def("supply_base", &TrainingRun::supply_base)
      .def("run", &TrainingRun::run)
      .def("progress", &TrainingRun::progress)
      .def("finish", &TrainingRun::finish);
}

}  // namespace trellis::python
