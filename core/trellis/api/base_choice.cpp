#include <trellis/api/base_choice.hpp>

#include <trellis/base/format.hpp>

namespace trellis {

void BaseChoice::declare(OptionSet& set, TrainOptions& options) {
  set.add({.name = "base",
           .type = Option::Type::model,
           .help = "A pretrained network that knows words (default: auto on a small corpus, unless "
                   "you name the model, encoder or features)",
           .argument = "NAME|MODEL",
           .choices = {"auto", "none", shipped_name},
           .store = [this, &options](const Option::Value& value) {
             wish_ = !value.file.empty()    ? Wish::file
                     : value.text == "auto" ? Wish::automatic
                     : value.text == "none" ? Wish::none
                                            : Wish::shipped;
             if (wish_ == Wish::file) options.base = open(value.text, value.file);
           }});
}

bool BaseChoice::is_tried(const Corpus& corpus, const TrainOptions& options) const {
  const bool is_wanted =
      wish_ == Wish::automatic
          ? options.can_take_base() && corpus.sentences.size() >= BaseTrial::most_folds
          : wish_ == Wish::unstated && !options.names_its_model() && BaseTrial::suits(corpus);
  return is_wanted && !options.base && could_be_english(corpus);
}

bool BaseChoice::needs_shipped(const Corpus& corpus, const TrainOptions& options) const {
  return wish_ == Wish::shipped || is_tried(corpus, options);
}

const Pretrained& BaseChoice::shipped() const {
  if (!shipped_) throw Error("cannot find en-base, which comes with Trellis; give --base its file");
  return *shipped_;
}

bool BaseChoice::step_trial(const Corpus& corpus, TrainOptions& options, const Notice& notice) {
  if (!trial_) trial_ = std::make_shared<BaseTrial>(corpus, options, shipped());
  if (trial_->step()) return true;
  if (trial_->helps()) options.base = shipped_;
  if (options.base && trial_->tunes()) options.tuning = Tuning::all;
  verdict_ = fmt::format("{}, since {}", options.base ? shipped_name : "none", trial_->describe());
  if (notice) {
    notice(fmt::format("chose --base {}{}", verdict_,
                       options.base ? ". With --base none, a model is smaller and faster" : ""));
  }
  return false;
}

bool BaseChoice::choose(const Corpus& corpus, TrainOptions& options, const Notice& notice) {
  if (wish_ == Wish::shipped) {
    options.base = shipped();
  } else if (trial_ || (shipped_ && is_tried(corpus, options))) {
    try {
      if (step_trial(corpus, options, notice)) return true;
    } catch (const Error& error) {
      // If the fault is not just a part's, the real run will meet it, and can say in which line.
      verdict_ = fmt::format("none, since cross-validation failed: {}", error.what());
    }
  } else if (notice && is_tried(corpus, options)) {
    notice("en-base could not be loaded, so the model goes without a base; --base none skips it");
  }
  trial_.reset();
  if (wish_ == Wish::automatic && !options.base && !options.init) options.tuning.reset();
  wish_ = options.base ? Wish::file : Wish::none;
  return false;
}

}  // namespace trellis
