#include <trellis/train/options.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/eval/model_evaluation.hpp>
#include <trellis/model/model_file.hpp>

#include <algorithm>

namespace trellis {

void TrainOptions::declare(OptionSet& all) {
  OptionSet options;
  constexpr int million = 1'000'000;
  options.choice("model", model, model_kind_names, "The objective (default: crf)");
  Option& main =
      options.text("encoder", encoder, "NAME", "What scores the tokens (default: features)");
  for (const EncoderSetup* setup : encoders.all()) {
    std::ranges::copy(setup->names(), std::back_inserter(main.choices));
  }
  main.type = Option::Type::choice;
  main.store = [this, names = main.choices](const Option::Value& value) {
    encoder = names[find_name("encoder", names, value.text)];
  };
  options.add(
      {.name = "init",
       .type = Option::Type::model,
       .help = "Go on from this model, and keep all that it knows",
       .argument = "MODEL",
       .store = [this](const Option::Value& file) { init = load_model(file.text, file.file); }});
  options.flag("new-labels", new_labels, "Keep only the encoders of that model, for another task");
  options.choice(
      "tune", tuning, tuning_names,
      "Learn a correction on top of that model, or change all of it or of the base (default: by "
      "the corpus)");
  options.file("clusters", clusters, "Brown clusters, as features or embeddings");
  options.number("min-count", min_count, 1, million, "Keep features that occur at least N times");
  for (EncoderSetup* setup : encoders.all()) {
    setup->declare(options, [this](const Option::Value& file) {
      const auto source = load_model(file.text, file.file);
      credited.push_back(source->card);
      return source->trained();
    });
  }

  options.choice("optimizer", optimizer, optimizer_names, "How the weights move");
  options.number("epochs", epochs, 1, million,
                 "The most passes over the data (default: by its size)");
  options.number("patience", patience, 0, million,
                 "Stop after N epochs with no better held-out score; 0 keeps the last epoch");
  options.number("batch", batch, 1, 4096, "Sentences in each online step");
  options.number("rate", rate, 0.0F, 100.0F, "The online learning rate");
  options.choice("schedule", schedule, schedule_names, "How the learning rate moves");
  options.number("l1", l1, 0.0F, 1e6F, "Add X times the L1 norm of the weights to the summed loss");
  options.number("l2", l2, 0.0F, 1e6F,
                 "Add X times the squared norm to the summed loss, like CRFsuite's c2");
  options.number("margin", margin, 0.0F, 50.0F,
                 "How far each gold label should win by, in training");
  options.number("dropout", dropout, 0.0F, 0.95F,
                 "The share of inputs hidden at random in each online step");
  options.number("clip", clip, 0.0F, 1000.0F,
                 "Shrink a step's gradient to a norm of X for each sentence; 0 never does (adam)");
  options.flag("constraints", constraints,
               "Let the normaliser count sequences that the scheme forbids");
  options.flag("balanced", balanced, "Weigh each label's tokens by how rare it is (local)");
  options.flag("partial", partial,
               "Read ? or _ as an unknown label, and A|B as one of a set (crf, local)");
  options.flag("calibration", calibration, "Leave the confidences as training made them");
  options.number("seed", seed, std::uint64_t{0}, std::uint64_t{UINT64_MAX},
                 "The same seed gives the same model, on any number of threads");
  options.number("threads", threads, 1, limits::threads,
                 "Threads (default: one for each core, where that pays)");

  for (Option option : options.all()) {
    option.store = [this, store = option.store, flag = option.flag()](const Option::Value& value) {
      store(value);
      if (value.file.empty()) return;
      const std::string name = own_name(value.file);
      inputs.push_back(
          {fmt::format("{} {}{}{}", flag, value.key, value.key.empty() ? "" : "=", name),
           hash_combine(hash_bytes(value.key), hash_bytes(value.text))});
    };
    all.add(std::move(option));
  }
}

bool TrainOptions::names_its_model() const {
  const SparseSetup& sparse = encoders.get<SparseSetup>();
  return model || !encoder.empty() || sparse.preset || sparse.feature_template || init;
}

bool TrainOptions::can_take_base() const {
  return !init && (encoder.empty() || encoder == "features") && model != ModelKind::hmm;
}

void TrainOptions::set(std::string_view name, std::string_view value) {
  OptionSet options;
  declare(options);
  options.set(name, {.text = std::string(value)});
}

}  // namespace trellis
