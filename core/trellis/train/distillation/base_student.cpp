// The student's outputs go into a lattice with a column for each number of a state. The teacher is
// a second encoder there, which takes its own state away, so the lattice holds the student's error:
//
//     loss = sum over tokens of |student(token) - standardize(teacher(token))|^2 / 2
//
// This is the hint training of Romero et al. (2015).
#include <trellis/train/distillation/base_student.hpp>

#include <trellis/base/format.hpp>
#include <trellis/encoders/pretrained/word_states.hpp>
#include <trellis/eval/model_evaluation.hpp>
#include <trellis/train/inheritance.hpp>
#include <trellis/train/learners/learner.hpp>

#include <utility>

namespace trellis {
namespace {

class NegatedStates final : public Trainable {
 public:
  NegatedStates(const Corpus& text, WordStates& states, int threads)
      : text_(&text),
        states_(&states),
        standardization_(sample_states(states, text.sentences, tokens_in_sample, threads)) {}

  std::vector<Parameter> parameters() override { return {}; }
  void begin(Batch batch, ThreadPool& pool) override {
    std::vector<const Sentence*> sentences;
    for (const BatchItem& item : batch) sentences.push_back(&text_->sentences[item.sentence]);
    states_->learn(sentences, &pool);
    rows_.resize(batch.size());
  }
  void add_scores(Batch batch, std::size_t item, Lattice& lattice) override {
    const Matrix states = rows_[item].resize(lattice.tokens(), lattice.labels());
    states_->get(text_->sentences[batch[item].sentence], states);
    standardization_.apply(states);
    simd::add_scaled(lattice.node(0), states.data, -1, states.rows * states.stride);
  }
  void backward(Batch /*batch*/, GradientSink& /*sink*/, std::size_t /*first*/,
                ThreadPool& /*pool*/) override {}
  void freeze(Encoders& /*frozen*/) const override {}

 private:
  static constexpr std::size_t tokens_in_sample = 20'000;

  const Corpus* text_;
  WordStates* states_;
  Standardization standardization_;
  std::vector<Buffer> rows_;  // For each item of the batch.
};

class SquaredError final : public Objective {
 public:
  double evaluate(Lattice& errors, const Gold& /*gold*/, Occasion /*occasion*/,
                  Lattice& gradient) override {
    double sum = 0;
    for (int token = 0; token < errors.tokens(); ++token) {
      std::copy_n(errors.node(token), errors.labels(), gradient.node(token));
      sum += simd::dot(gradient.node(token), gradient.node(token), gradient.stride());
    }
    return sum / 2;
  }
};

// The student has nothing to overfit, and ends best with a rate that has fallen to 0.
TrainOptions for_states(TrainOptions options) {
  options.model = ModelKind::local;
  options.gives_states = true;
  options.dropout = options.dropout.value_or(0);
  options.schedule = options.schedule.value_or(Schedule::linear);
  options.batch = options.batch.value_or(32);
  options.clip = options.clip.value_or(0);
  return options;
}

}  // namespace

BaseStudent::BaseStudent(Corpus text, Pretrained teacher, TrainOptions options)
    : text_(std::move(text)),
      teacher_(std::move(teacher)),
      recipe_(for_states(std::move(options))) {
  LabelSet columns;
  for (std::size_t column = 0; column < teacher_.states->base().width(); ++column) {
    columns.add(fmt::to_string(column));
  }
  dataset_ = Dataset::unlabelled(text_, std::move(columns));
  const TrainingData data{.corpus = &text_, .labels = &dataset_.labels};
  plan_ = recipe_.plan(data);
  plan_.averages = false;
  Network::Parts parts{.encoders = recipe_.start_encoders(data, plan_),
                       .make_objective = [] { return std::make_unique<SquaredError>(); },
                       .threads = plan_.threads};
  refuse_if(parts.encoders.size() != 1 || recipe_.options().encoder == "features",
            "a base is a recurrent network alone; leave out the options for features");
  parts.encoders.push_back(std::make_unique<NegatedStates>(text_, *teacher_.states, plan_.threads));
  learner_ = online_learner(std::make_unique<Network>(text_, dataset_, std::move(parts)), plan_,
                            recipe_.options().seed);
}

BaseStudent::~BaseStudent() = default;

bool BaseStudent::step() {
  const auto is_finished = [this] { return std::cmp_greater_equal(errors_.size(), plan_.epochs); };
  if (is_finished()) return false;
  if (const auto end = learner_->advance(static_cast<int>(errors_.size()))) {
    errors_.push_back(2 * end->loss / static_cast<double>(text_.token_count()) /
                      dataset_.labels.size());
  }
  return !is_finished();
}

Model BaseStudent::model() {
  Model base;
  base.kind = "pretrained";
  base.encoders = learner_->freeze();
  base.catalog = &full_catalog();
  base.labels.add("O");  // A model file needs a label.
  add_credit(base.card, teacher_.model->card);
  base.card.set("data", describe_data(text_));
  std::string training = recipe_.describe(plan_);
  training.erase(0, training.find(" --encoder") + 1);
  base.card.set("training", fmt::format("{} --epochs {}", training, errors_.size()));
  return base;
}

}  // namespace trellis
