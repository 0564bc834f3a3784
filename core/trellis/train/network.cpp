// A batch is worked on in two phases. First each sentence, on any thread, is scored and gets the
// gradient of its lattice, while the weights stand still. Then each encoder passes those gradients
// back, in the order of the batch. No sum's order depends on the threads, so no result does.
#include <trellis/train/network.hpp>

#include <trellis/base/hash.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace trellis {

namespace {

bool is_int8(const std::shared_ptr<const Encoder>& encoder) {
  Inspection inspection;
  if (encoder) encoder->inspect(0, inspection);
  return inspection.is_quantized;
}

}  // namespace

Network::Network(const Corpus& corpus, const Dataset& dataset, Parts parts)
    : corpus_(&corpus),
      dataset_(&dataset),
      encoders_(std::move(parts.encoders)),
      pool_(parts.threads),
      workers_(pool_.size()) {
  for (const auto& encoder : encoders_) {
    first_parameters_.push_back(parameters_.size());
    for (const Parameter& parameter : encoder->parameters()) {
      parameters_.push_back(parameter);
      origin_weights_.push_back(is_int8(encoder->origin) ? parameter.weights->values : Floats());
    }
  }
  first_parameters_.push_back(parameters_.size());
  if (parts.constraints && dataset.labels.scheme() != Scheme::none) {
    mask_ = TransitionTable::mask_of(dataset.labels);
  }
  for (Worker& worker : workers_) {
    worker.objective = parts.make_objective();
    if (parts.shares_labels) worker.sharing.emplace(dataset.labels);
  }
}

void Network::evaluate(std::span<BatchItem> batch, std::size_t item, Worker& worker) {
  BatchItem& result = batch[item];
  const Gold& gold = dataset_->gold[result.sentence];
  try {
    worker.scores.reset(static_cast<int>(gold.labels.size()), dataset_->labels.size());
    for (const auto& encoder : encoders_) encoder->add_scores(batch, item, worker.scores);
    if (mask_) mask_->add_to(worker.scores);
    result.gradient.reset_as_gradient_of(worker.scores);
    result.loss = worker.objective->evaluate(worker.scores, gold, result.occasion, result.gradient);
    if (!std::isfinite(result.loss)) throw NoPath();
    if (worker.sharing) worker.sharing->apply(result.gradient);
  } catch (const NoPath&) {
    throw Error(corpus_->locate(result.sentence, 0),
                "no legal label sequence fits what is known of this sentence; correct its labels, "
                "or use --no-constraints");
  } catch (const Error& error) {
    throw Error(corpus_->locate(result.sentence, 0), error.what());
  }
}

double Network::run(std::span<const std::size_t> sentences, Occasion occasion, GradientSink& sink) {
  if (items_.size() < sentences.size()) items_.resize(sentences.size());
  const std::span batch = std::span(items_).first(sentences.size());
  for (std::size_t item = 0; item < batch.size(); ++item) {
    batch[item].sentence = sentences[item];
    batch[item].occasion = {occasion.pass, hash_combine(occasion.seed, sentences[item])};
    prefetch_all(std::as_bytes(std::span(dataset_->gold[sentences[item]].labels)));
  }
  for (const auto& encoder : encoders_) encoder->begin(batch, pool_);
  pool_.run(batch.size(),
            [&](std::size_t item, std::size_t thread) { evaluate(batch, item, workers_[thread]); });
  for (std::size_t index = 0; index < encoders_.size(); ++index) {
    encoders_[index]->backward(batch, sink, first_parameters_[index], pool_);
  }
  double loss = 0;
  for (const BatchItem& item : batch) loss += item.loss;
  return loss;
}

double Network::run_in_order(std::size_t& position, GradientSink& sink) {
  // Enough to keep threads busy, and little enough for the gradients to stay in the cache.
  constexpr std::size_t most_cells = 200'000;
  const std::size_t labels = dataset_->labels.size();
  std::vector<std::size_t> sentences;
  for (std::size_t cells = 0; position < sentence_count() && cells < most_cells; ++position) {
    sentences.push_back(position);
    cells += (dataset_->gold[position].labels.size() + labels) * labels;
  }
  return run(sentences, {}, sink);
}

double Network::maximize(GradientSum& counts) {
  double fit = 0;
  for (std::size_t index = 0; index < encoders_.size(); ++index) {
    fit += encoders_[index]->maximize(counts, first_parameters_[index]);
  }
  return fit;
}

bool Network::has_moved(std::size_t encoder) const {
  constexpr float negligible = 3e-5F;  // Far less than a step of int8.
  const auto is_near = [](float now, float then) { return std::abs(now - then) < negligible; };
  for (std::size_t index = first_parameters_[encoder]; index < first_parameters_[encoder + 1];
       ++index) {
    if (!std::ranges::equal(parameters_[index].weights->values, origin_weights_[index], is_near))
      return true;
  }
  return false;
}

Encoders Network::freeze() const {
  Encoders frozen;
  for (std::size_t index = 0; index < encoders_.size(); ++index) {
    if (is_int8(encoders_[index]->origin) && !has_moved(index)) {
      frozen.push_back(encoders_[index]->origin);
    } else {
      encoders_[index]->freeze(frozen);
    }
  }
  return frozen;
}

}  // namespace trellis
