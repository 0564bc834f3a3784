#include <trellis/api/distilling.hpp>

#include <trellis/api/compressing.hpp>
#include <trellis/api/tagging.hpp>
#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/corpus/transforms/relabel.hpp>
#include <trellis/encoders/pretrained/word_states.hpp>
#include <trellis/eval/model_evaluation.hpp>
#include <trellis/model/compression.hpp>
#include <trellis/model/model_file.hpp>
#include <trellis/text/text_table.hpp>
#include <trellis/train/distillation/soft_labels.hpp>
#include <trellis/train/inheritance.hpp>

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

namespace trellis {
namespace {

// What a student's file needs beside its network.
constexpr std::uint64_t room_for_rest = 50'000;

// The real labels are better than the teacher's, and a score on text that it labelled would
// flatter.
void leave_out_of(Corpus& text, std::initializer_list<const Corpus*> others, const Notice& notice) {
  KeyIndex known;
  for (const Corpus* other : others) {
    for (const Sentence& sentence : other->sentences) known.add(hash_words(sentence));
  }
  const auto is_known = [&](const Sentence& sentence) {
    return known.find(hash_words(sentence)) != KeyIndex::missing;
  };
  const std::size_t count = keep_sentences(text, std::not_fn(is_known));
  refuse_if(text.sentences.empty(),
            "all of this text is labelled already, so the teacher has nothing to add; give it new "
            "text");
  if (notice && count > 0) {
    notice(fmt::format("left out {} of the text that --labelled or --dev has too",
                       counted(count, "sentence")));
  }
}

// Brings the real labels to the teacher's scheme. Returns the teacher's types that they never mark.
std::vector<std::string> reconcile(const Model& teacher, Corpus& labelled, bool partial,
                                   const Notice& notice) {
  const std::string difference = difference_of_task(teacher, labelled, partial);
  refuse_if(!difference.empty(),
            fmt::format("--labelled does not suit the teacher: {}", difference));
  if (!teacher.has_spans()) return {};
  if (!partial) relabel(labelled, {.scheme = teacher.labels.scheme()}, notice);
  labelled.scheme = teacher.labels.scheme();
  const LabelSet labels = Dataset::of(labelled, partial, notice).labels;
  const std::vector<std::string> untaught = types_lacking(labels, teacher.labels);
  refuse_if(!untaught.empty(),
            fmt::format("the teacher does not know {}, and would teach the student never to find "
                        "it; first teach the teacher, with `trellis train --init`",
                        fmt::join(untaught, ", ")));
  std::vector<std::string> dropped = types_lacking(teacher.labels, labels);
  if (notice && !dropped.empty()) {
    notice(fmt::format("--labelled never marks {}, so nor will the student",
                       fmt::join(dropped, ", ")));
  }
  return dropped;
}

// A few real sentences would be lost among the teacher's, so they come more than once.
void append_labelled(Corpus& text, const Corpus& labelled) {
  constexpr std::size_t most_copies = 4;
  const std::size_t copies =
      std::clamp<std::size_t>(text.token_count() / labelled.token_count(), 1, most_copies);
  for (std::size_t copy = 0; copy < copies; ++copy) {
    for (Corpus::File file : labelled.files) {
      file.end += text.sentences.size();
      text.files.push_back(std::move(file));
    }
    text.sentences.insert(text.sentences.end(), labelled.sentences.begin(),
                          labelled.sentences.end());
  }
  text.layout = labelled.layout;
}

}  // namespace

void Distillation::declare(OptionSet& set) {
  Option& size = set.number("max-size", max_bytes, std::uint64_t{1}, std::uint64_t{1} << 40,
                            "The most bytes that the student may take, such as 500KB or 4MB");
  size.argument = "SIZE";
  size.key = "maxBytes";
  OptionSet training;
  student.declare(training);
  for (const Option& option : training.all()) {
    if (option.name != "hold-out-last") set.add(option);
  }
}

Corpus Distillation::read_text(const ReadCorpus& source, const ReadOptions& reading) const {
  // What the user says of columns and formats is meant for the labelled files.
  ReadOptions raw = reading_for(*teacher, {.needs_labels = false,
                                           .tokenizer = reading.tokenizer,
                                           .sentences = reading.sentences,
                                           .notice = reading.notice});
  Corpus text = source(raw);
  refuse_if(text.token_count() > limits::distilled_tokens,
            fmt::format("there are more than {} tokens of text; give a sample of it",
                        limits::distilled_tokens));
  return text;
}

bool Distillation::leaves_student_open() const {
  return !student.options.names_its_model() && !student.base.is_named();
}

bool Distillation::needs_shipped_base(const Corpus& text) const {
  if (student.base.is_named()) return student.needs_shipped_base(text);
  return !makes_base() && leaves_student_open() && !student.base.is_refused() &&
         could_be_english(text);
}

// The best that fits: the shipped base, tuned; a network over the teacher's word pieces; or sparse
// features alone, which can be pruned to any size.
void Distillation::choose_student(const Corpus& text) {
  TrainOptions& options = student.options;
  const std::uint64_t room = max_bytes - std::min(max_bytes, room_for_rest);
  if (student.base.is_named()) student.choose(text, {});
  if (leaves_student_open()) {
    if (student.base.has_shipped() && save_model(*student.base.shipped().model).size() <= room) {
      options.base = student.base.shipped();
    } else if (options.encoders.get<RecurrentSetup>().fit_over_pieces(teacher->trained(), room,
                                                                      teacher->labels.size())) {
      options.set("encoder", "lstm");
    }
  }
  if (!options.base) return;
  options.tuning = options.tuning.value_or(Tuning::all);
  // A network that learns briefly smooths over the teacher's mistakes, where sparse features would
  // learn them by heart.
  options.epochs = options.epochs.value_or(epochs_for(text.token_count(), 260, 30));
  SparseSetup& sparse = options.encoders.get<SparseSetup>();
  if (!sparse.feature_template && sparse.word_lists.empty() && !options.clusters) {
    sparse.preset = sparse.preset.value_or(Preset::none);
  }
  const std::size_t size = save_model(compress(*options.base->model)).size();
  refuse_if(size > max_bytes,
            fmt::format("this base alone takes about {}; raise --max-size", counted(size, "byte")));
}

std::unique_ptr<Trainer> Distillation::start(Corpus text, const Sources& sources) {
  refuse_if(!teacher->has_named_labels, "the teacher's states have no names, so it cannot teach");
  const Notice& notice = sources.reading.notice;
  TrainOptions& options = student.options;
  // Patterns need no teaching: the student gets them as they are.
  student.patterns.inherit(options.init, !options.new_labels);
  student.patterns.inherit(teacher, true);
  options.tokenizer = sources.reading.tokenizer.value_or(teacher->text.tokenizer);
  options.sentences = sources.reading.sentences.value_or(teacher->text.sentences);
  ReadOptions reading = sources.reading;
  reading.tokenizer = options.tokenizer;
  reading.sentences = options.sentences;
  reading.has_partial_labels = options.partial;
  if (teacher->layout.format == Format::conllu) reading.remembered = teacher->layout;
  Corpus labelled = sources.labelled ? sources.labelled(reading) : Corpus();
  options.partial |= labelled.has_unknown_labels();
  Corpus dev = student.hold_out(labelled, sources.dev, reading);
  leave_out_of(text, {&labelled, &dev}, notice);
  choose_student(text);
  // Options that make no sense fail now, and not after the teacher's work.
  const Recipe checked(options);

  TeachingOptions teaching{.threads = options.threads.value_or(0)};
  if (sources.labelled)
    teaching.dropped_types = reconcile(*teacher, labelled, options.partial, notice);
  if (sources.on_progress) {
    teaching.on_progress = [&](std::size_t done) {
      sources.on_progress(done, text.sentences.size());
    };
  }
  options.soft_labels = std::make_shared<SoftLabels>(teach(teacher, text, teaching));
  std::string data = describe_data(text) + ", model-labelled";
  text.layout = teacher->layout;
  if (sources.labelled) {
    data = fmt::format("{}; {}", describe_data(labelled), data);
    append_labelled(text, labelled);
  }
  auto& entries = student.card.wanted.entries;
  entries.emplace(entries.begin(), "data", data);
  // The student is for raw text, which has only words.
  for (Sentence& sentence : text.sentences) sentence.columns.resize(1);
  return student.start(std::move(text), std::move(dev), notice);
}

Model Distillation::compressed(Model model, const Corpus& dev) const {
  const std::string_view name = teacher->card.get("name");
  if (model.card.get("teacher").empty()) {
    model.card.set("teacher", name.empty() ? own_name(teacher_file) : std::string(name));
  }
  const auto whole = std::make_shared<const Model>(std::move(model));
  Model pruned = *Compression().run(whole, dev).model;
  if (save_model(pruned).size() <= max_bytes) return pruned;
  // The words that it saw serve only `eval`, and so go before any more weights do.
  return *Compression{.max_bytes = max_bytes, .vocabulary = false}.run(whole, dev).model;
}

Model Distillation::finish(Trainer& trainer) const {
  Model model = student.finish(trainer);
  add_credit(model.card, teacher->card);
  return compressed(std::move(model), trainer.held_out());
}

std::unique_ptr<BaseStudent> Distillation::start_base(Corpus text) {
  TrainOptions& options = student.options;
  refuse_if(student.base.is_named() || options.init,
            "a teacher without labels gives a new base; leave out --base and --init");
  Pretrained source(std::make_shared<Model>(compress(*teacher)), teacher_file);
  RecurrentSetup& network = options.encoders.get<RecurrentSetup>();
  if (options.encoder.empty()) {
    refuse_if(
        !network.fit_over_pieces(teacher->trained(), max_bytes, source.states->base().width()),
        "no network over this teacher's word pieces fits; raise --max-size, or describe one "
        "of your own with --encoder lstm");
    options.set("encoder", "lstm");
  }
  return std::make_unique<BaseStudent>(std::move(text), std::move(source), options);
}

Model Distillation::finish(BaseStudent& base) const {
  Model model = base.model();
  student.sign(model.card);
  return compressed(std::move(model), {});
}

}  // namespace trellis
