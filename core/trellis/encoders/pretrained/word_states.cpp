#include <trellis/encoders/pretrained/word_states.hpp>

#include <trellis/corpus/corpus.hpp>
#include <trellis/neural/kernels/row_functions.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace trellis {
namespace {

std::size_t tokens_of(std::span<const Sentence* const> sentences) {
  return std::transform_reduce(sentences.begin(), sentences.end(), std::size_t{0}, std::plus(),
                               std::mem_fn(&Sentence::size));
}

}  // namespace

const Block* WordStates::find(const Sentence& sentence) {
  const std::uint64_t key = hash_words(sentence);
  const std::scoped_lock lock(mutex_);
  const std::uint32_t found = index_.find(key);
  return found == KeyIndex::missing ? nullptr : &states_[found];
}

void WordStates::read(std::span<const Sentence* const> sentences) {
  Buffer all;
  base_->read(sentences, all.zeros(tokens_of(sentences), base_->width()));
  const float* next = all.data;
  for (const Sentence* sentence : sentences) {
    Block states("states", {sentence->size(), all.columns});
    std::copy_n(next, states.values.size(), states.values.data());
    next += states.values.size();
    Block smaller = states.quantized(true);
    const std::scoped_lock lock(mutex_);
    if (index_.add(hash_words(*sentence)) == states_.size()) {
      states_.push_back(std::move(smaller));
    }
  }
}

// A network is faster on several sentences at once, since it then loads its weights once for all.
void WordStates::learn(std::span<const Sentence* const> sentences, ThreadPool* pool) {
  constexpr std::size_t tokens_at_once = 192;
  std::vector<std::vector<const Sentence*>> groups;
  for (const Sentence* sentence : sentences) {
    if (find(*sentence) != nullptr) continue;
    if (groups.empty() || tokens_of(groups.back()) >= tokens_at_once) groups.emplace_back();
    groups.back().push_back(sentence);
  }
  run_tasks(pool, groups.size(), [&](std::size_t group) { read(groups[group]); });
}

void WordStates::get(const Sentence& sentence, Matrix states) {
  const Block* kept = find(sentence);
  if (kept == nullptr) {
    read(std::array{&sentence});
    kept = find(sentence);
  }
  for (std::uint32_t token = 0; token < sentence.size(); ++token) {
    std::fill_n(states.row(token), states.stride, 0.0F);
    kept->add_rows(states.row(token), {&token, 1}, nullptr);
  }
}

Standardization::Standardization(ConstMatrix states) : mean(states.stride), scale(states.stride) {
  const float share = 1 / static_cast<float>(states.rows);
  add_column_sums(mean.data(), states);
  simd::scale(mean.data(), mean.data(), share, mean.size());
  Floats variance(states.stride);
  for (std::size_t row = 0; row < states.rows; ++row) {
    for (std::size_t column = 0; column < states.columns; ++column) {
      const float deviation = states.row(row)[column] - mean[column];
      variance[column] += share * deviation * deviation;
    }
  }
  // In a few sentences a number may hardly vary by chance, so each leans towards the mean variance.
  constexpr float lean = 0.1F;
  const float typical =
      simd::sum(variance.data(), variance.size()) / static_cast<float>(states.columns);
  for (std::size_t column = 0; column < states.columns; ++column) {
    const float blend = (1 - lean) * variance[column] + lean * typical;
    scale[column] = blend > 1e-8F ? 1 / std::sqrt(blend) : 1;
  }
}

void Standardization::apply(Matrix states) const {
  for (std::size_t row = 0; row < states.rows; ++row) {
    simd::add_scaled(states.row(row), mean.data(), -1, states.stride);
    simd::multiply(states.row(row), states.row(row), scale.data(), 1, states.stride);
  }
}

Buffer sample_states(WordStates& states, std::span<const Sentence> sentences, std::size_t tokens,
                     int threads) {
  std::size_t total = 0;
  for (const Sentence& sentence : sentences) total += sentence.size();
  std::vector<const Sentence*> sample;
  for (std::size_t index = 0; index < sentences.size(); index += 1 + total / tokens) {
    sample.push_back(&sentences[index]);
  }
  ThreadPool pool(threads);
  states.learn(sample, &pool);
  Buffer rows;
  rows.resize(tokens_of(sample), states.base().width());
  std::size_t first = 0;
  for (const Sentence* sentence : sample) {
    states.get(*sentence, rows.some_rows(first, sentence->size()));
    first += sentence->size();
  }
  return rows;
}

}  // namespace trellis
