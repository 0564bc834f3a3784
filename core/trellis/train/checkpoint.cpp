// Saving the state of a training run, and resuming from it.
#include <trellis/base/format.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/model/model_file.hpp>
#include <trellis/train/learners/learner.hpp>
#include <trellis/train/trainer.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace trellis {
namespace {

constexpr const char* checkpoint_key = "trellis-checkpoint";

std::uint64_t hash_corpus(const Corpus& corpus, std::uint64_t hash) {
  const auto add = [&hash](const StringList& cells) {
    for (std::size_t index = 0; index < cells.size(); ++index) {
      hash = hash_combine(hash, hash_bytes(cells[index]));
    }
  };
  for (const Sentence& sentence : corpus.sentences) {
    std::ranges::for_each(sentence.columns, add);
    add(sentence.labels);
    add(sentence.attributes.names);
  }
  return hash;
}

}  // namespace

std::string Trainer::fingerprint() const {
  std::uint64_t hash = hash_bytes(recipe_.describe(plan_));
  if (const auto& file = recipe_.options().encoders.get<SparseSetup>().feature_template) {
    hash = hash_combine(hash, hash_bytes(file->text));
  }
  return fmt::to_string(hash_corpus(held_out_, hash_corpus(corpus_, hash)));
}

// What the first release's fingerprint leaves out: the numbers in the corpus, where its sentences
// end, and the files that options name.
std::string Trainer::inputs_fingerprint() const {
  std::uint64_t hash = 0;
  for (const TrainOptions::Input& input : recipe_.options().inputs) hash += input.hash;
  if (const auto& base = recipe_.options().base) hash += base->hash;
  for (const Corpus* corpus : {&corpus_, &held_out_}) {
    for (const Sentence& sentence : corpus->sentences) {
      hash = hash_combine(hash_combine(hash, sentence.size()),
                          std::bit_cast<std::uint32_t>(sentence.weight));
      for (const std::uint32_t end : sentence.attributes.ends) hash = hash_combine(hash, end);
      for (const float value : sentence.attributes.values) {
        hash = hash_combine(hash, std::bit_cast<std::uint32_t>(value));
      }
    }
  }
  return fmt::format("{} {}", hash, scheme_names[outline_.labels.scheme()]);
}

std::string Trainer::checkpoint() const {
  ArchiveWriter archive;
  learner_->save(archive);
  std::vector<double> history;
  for (const PassReport& report : passes_) {
    history.insert(history.end(), {report.loss, report.score.value_or(0)});
  }
  archive.put_bytes(
      "history", {reinterpret_cast<const char*>(history.data()), history.size() * sizeof(double)});
  archive.put_integers("best_pass", std::array{static_cast<std::uint32_t>(best_pass_)});
  if (best_) archive.put_bytes("best_model", save_model(recipe_.finish(*best_)));
  archive.put_bytes("inputs", inputs_fingerprint());
  archive.put_integers("epochs", std::array{static_cast<std::uint32_t>(plan_.epochs)});
  if (!recipe_.options().encoders.get<SparseSetup>().is_unhurried)
    archive.put_integers("may_hurry", {});
  return archive.finish(checkpoint_key, fingerprint());
}

void Trainer::resume(std::string_view bytes, std::string_view name) {
  try {
    ArchiveReader archive(bytes);
    const auto found = archive.file().metadata.find(checkpoint_key);
    if (found == archive.file().metadata.end()) {
      throw Error("it is not a checkpoint, which --checkpoint writes");
    }
    if (found->second != fingerprint() ||
        (archive.has("inputs") && archive.file().tensor("inputs").bytes != inputs_fingerprint())) {
      throw Error(
          "it comes from other data or other options; only --epochs, --patience and --threads may "
          "change");
    }
    if (plan_.schedule != Schedule::constant && archive.has("epochs")) {
      const std::uint32_t epochs = archive.get_integers("epochs", 1, UINT32_MAX)[0];
      refuse_if(std::cmp_not_equal(epochs, plan_.epochs),
                fmt::format("its learning rate was set to reach 0 after {0} epochs, so it goes on "
                            "only with --epochs {0}; to train further, give the model to --init",
                            epochs));
    }
    learner_->load(archive);

    passes_.clear();
    std::array<double, 2> pass{};
    for (auto history = archive.file().tensor("history").bytes; history.size() >= sizeof pass;
         history.remove_prefix(sizeof pass)) {
      history.copy(reinterpret_cast<char*>(pass.data()), sizeof pass);
      passes_.push_back({static_cast<int>(passes_.size()) + 1, pass[0]});
      if (!held_out_.sentences.empty()) passes_.back().score = pass[1];
    }
    best_pass_ = static_cast<int>(archive.get_integers("best_pass", 1, passes_.size() + 1)[0]);
    if (best_pass_ > 0) best_ = *load_model(archive.file().tensor("best_model").bytes, "");
  } catch (const Error& error) {
    throw Error({name}, fmt::format("cannot resume from this file: {}", error.what()));
  }
}

void upgrade_for_checkpoint(std::string_view checkpoint, TrainOptions& options) {
  try {
    const Safetensors file = Safetensors::parse(checkpoint);
    options.encoders.get<SparseSetup>().is_unhurried = !file.tensors.contains("may_hurry");
    if (file.tensors.contains("inputs")) return;
  } catch (const Error&) {
    return;  // resume() says what is wrong with it.
  }
  if (!options.names_its_model()) options.model = ModelKind::crf;
  if (!options.init) return;
  options.new_labels = true;
  options.resumes_old_rows = true;
}

}  // namespace trellis
