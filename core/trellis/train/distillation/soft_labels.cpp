#include <trellis/train/distillation/soft_labels.hpp>

#include <trellis/base/thread_pool.hpp>
#include <trellis/corpus/sentence_error.hpp>
#include <trellis/model/tagger.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace trellis {
namespace {

// Most steps are all but impossible. Without them a token takes a few bytes, and not labels².
std::vector<SoftStep> likely_steps(Tagger& tagger, std::span<const int> kept_as) {
  constexpr float least = 1e-3F;
  const Lattice& lattice = tagger.lattice();
  const Marginals& marginals = tagger.marginals();
  std::vector<SoftStep> steps;
  std::vector<int> before{0};
  std::vector<int> likely;
  for (int token = 0; token < lattice.tokens(); ++token) {
    const float* row = marginals.at(token);
    const float bar = least * *std::max_element(row, row + lattice.labels());
    likely.clear();
    for (int label = 0; label < lattice.labels(); ++label) {
      if (row[label] >= bar) likely.push_back(label);
    }
    const std::size_t first = steps.size();
    float total = 0;
    for (const int label : likely) {
      for (const int previous : before) {
        const float probability =
            token == 0 ? row[label]
                       : static_cast<float>(marginals.pair(lattice, token, previous, label));
        if (probability < bar * least) continue;
        steps.push_back({token, static_cast<std::int16_t>(kept_as[previous]),
                         static_cast<std::int16_t>(kept_as[label]), probability});
        total += probability;
      }
    }
    for (SoftStep& step : std::span(steps).subspan(first)) step.probability /= total;
    std::swap(before, likely);
  }
  steps.shrink_to_fit();
  return steps;
}

}  // namespace

void SoftLabels::add_to(Dataset& dataset) const {
  std::vector<std::int16_t> numbers(labels.size());
  for (int label = 0; label < labels.size(); ++label) {
    numbers[label] = static_cast<std::int16_t>(dataset.labels.add(labels.name(label)));
  }
  for (std::size_t index = 0; index < sentences.size(); ++index) {
    for (SoftStep& step : dataset.gold[index].soft = sentences[index]) {
      step.previous = numbers[step.previous];
      step.label = numbers[step.label];
    }
  }
}

SoftLabels teach(const std::shared_ptr<const Model>& teacher, Corpus& text,
                 const TeachingOptions& options) {
  const LabelSet& all = teacher->labels;
  SoftLabels soft{.labels = LabelSet(all.scheme())};
  std::vector<int> kept_as(all.size());
  for (int label = 0; label < all.size(); ++label) {
    const int type = all.type_of(label);
    const bool is_dropped = type != LabelSet::missing &&
                            std::ranges::count(options.dropped_types, all.type_name(type)) > 0;
    kept_as[label] = soft.labels.add(is_dropped ? "O" : all.name(label));
  }
  soft.sentences.resize(text.sentences.size());
  text.scheme = all.scheme();

  ThreadPool pool(options.threads);
  std::vector<Tagger> taggers;
  while (taggers.size() < pool.size()) taggers.emplace_back(teacher);
  const auto label = [&](std::size_t index, Tagger& tagger) {
    Sentence& sentence = text.sentences[index];
    at_sentence(text.locate(index, 0).file, sentence, [&] {
      const Tagging best = tagger.tag(sentence);
      sentence.labels.clear();
      for (const int found : best.labels) {
        sentence.labels.push_back(soft.labels.name(kept_as[found]));
      }
      if (teacher->has_probabilities() && std::isfinite(best.score)) {
        soft.sentences[index] = likely_steps(tagger, kept_as);
      }
    });
  };
  constexpr std::size_t at_a_time = 256;
  for (std::size_t first = 0; first < text.sentences.size(); first += at_a_time) {
    const std::size_t count = std::min(at_a_time, text.sentences.size() - first);
    pool.run(count,
             [&](std::size_t task, std::size_t thread) { label(first + task, taggers[thread]); });
    if (options.on_progress) options.on_progress(first + count);
  }
  return soft;
}

}  // namespace trellis
