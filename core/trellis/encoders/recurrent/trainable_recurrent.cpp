// A batch is dealt into shards of a few sentences, and each shard goes forward and back on one
// thread, with gradients of its own. The deal depends on the batch alone and the shards are summed
// in order, so the number of threads changes nothing.
#include <trellis/encoders/recurrent/trainable_recurrent.hpp>

#include <trellis/base/hash.hpp>
#include <trellis/base/random.hpp>
#include <trellis/encoders/recurrent/recurrent_encoder.hpp>

#include <algorithm>
#include <utility>

namespace trellis {

TrainableRecurrent::TrainableRecurrent(const Corpus& corpus, std::vector<Embedding> embeddings,
                                       RecurrentNetwork network, Options options)
    : corpus_(&corpus),
      embeddings_(std::move(embeddings)),
      network_(std::move(network)),
      options_(options) {
  count_rows();
}

void TrainableRecurrent::count_rows() {
  KeyIndex distinct;
  WordRows words;
  std::vector<std::uint32_t> word_counts;
  for (const Sentence& sentence : corpus_->sentences) {
    for (std::size_t token = 0; token < sentence.size(); ++token) {
      const std::uint32_t word = distinct.add(WordRows::key_of(embeddings_, sentence, token));
      if (word == word_counts.size()) words.add(embeddings_, sentence, token);
      word_counts.resize(distinct.size());
      ++word_counts[word];
    }
  }
  for (std::size_t index = 0; index < embeddings_.size(); ++index) {
    auto& counts = counts_.emplace_back(embeddings_[index].table.shape.rows);
    for (std::size_t word = 0; word < words.size(); ++word) {
      for (const std::uint32_t row : words.lists[index].of(word)) counts[row] += word_counts[word];
    }
  }
}

std::vector<Parameter> TrainableRecurrent::parameters() {
  std::vector<Parameter> list;
  for (Embedding& embedding : embeddings_) {
    list.push_back({&embedding.table});
    if (embedding.kind != Embedding::Kind::pieces) continue;
    // At the full rate, the pieces that the corpus has would drift away from those that it lacks.
    constexpr float rate_divisor = 4;
    piece_rate_divisors_.assign(embedding.table.shape.rows, rate_divisor);
    list.back().magnitudes = piece_rate_divisors_;
  }
  for (Block* block : network_.blocks()) list.push_back({block});
  return list;
}

// Each sentence goes to the shard with the fewest tokens so far.
void TrainableRecurrent::deal(Batch batch) {
  constexpr std::size_t sentences_in_shard = 8;
  constexpr std::size_t most_shards = 16;
  const std::size_t wanted = (batch.size() + sentences_in_shard - 1) / sentences_in_shard;
  shards_in_use_ = std::min(wanted, most_shards);
  while (shards_.size() < shards_in_use_) {
    const auto zeros = [](const std::string& name, Block::Shape shape) {
      return Block(name, shape);
    };
    shards_.push_back({{network_.layers.size(), true}, {network_.shape, embeddings_, zeros}});
  }
  const std::span shards = std::span(shards_).first(shards_in_use_);
  for (Shard& shard : shards) shard.ends.clear();
  const auto tokens_in = [](const Shard& shard) {
    return shard.ends.empty() ? 0 : shard.ends.back();
  };
  places_.clear();
  for (const BatchItem& item : batch) {
    const auto shard = std::ranges::min_element(shards, {}, tokens_in);
    const std::size_t first = tokens_in(*shard);
    places_.push_back({static_cast<std::size_t>(shard - shards.begin()), first});
    shard->ends.push_back(
        static_cast<std::uint32_t>(first + corpus_->sentences[item.sentence].size()));
  }
}

// The rarer a row, the more often it is taken for unknown (Kiperwasser and Goldberg 2016), so that
// the unknown row learns from the words that are most like those it will stand for.
void TrainableRecurrent::drop_words(RecurrentActivations& activations) const {
  constexpr float rarity = 0.5F;
  const std::uint64_t word_stream = ~activations.dropout.seed;
  for (std::size_t index = 0; index < embeddings_.size(); ++index) {
    const Embedding::Kind kind = embeddings_[index].kind;
    const bool names_word = kind == Embedding::Kind::word || kind == Embedding::Kind::cluster ||
                            kind == Embedding::Kind::pieces;
    const std::uint64_t row_stream = hash_combine(word_stream, index);
    WordRows::Lists& lists = activations.words.lists[index];
    for (std::size_t word = 0; word < lists.ends.size(); ++word) {
      const bool is_dropped = names_word && unit_hash(word_stream, word) < options_.word_dropout;
      for (std::size_t at = lists.first(word); at < lists.ends[word]; ++at) {
        const auto count = static_cast<float>(counts_[index][lists.rows[at]]);
        if (is_dropped || unit_hash(row_stream, at) * (rarity + count) < rarity) {
          lists.rows[at] = Embedding::unknown;
        }
      }
    }
  }
}

void TrainableRecurrent::read(Batch batch, std::size_t index) {
  Shard& shard = shards_[index];
  RecurrentActivations& activations = shard.activations;
  activations.dropout = Dropout{options_.dropout, batch[0].occasion.seed}.at(index);
  activations.words.clear();
  activations.words.lists.resize(embeddings_.size());
  activations.sources.clear();
  shard.distinct.clear();
  for (std::size_t item = 0; item < batch.size(); ++item) {
    if (places_[item].shard != index) continue;
    const Sentence& sentence = corpus_->sentences[batch[item].sentence];
    for (std::size_t token = 0; token < sentence.size(); ++token) {
      const std::uint32_t word = shard.distinct.add(WordRows::key_of(embeddings_, sentence, token));
      if (word == activations.words.size()) activations.words.add(embeddings_, sentence, token);
      activations.sources.push_back(word);
    }
  }
  if (options_.word_dropout > 0) drop_words(activations);
  activations.sentences.assign(shard.ends);
  const Matrix projections = activations.stages[0].projections.resize(
      activations.words.size(), network_.layers[0].input.outputs());
  network_.read_words(embeddings_, activations, projections);
  shard.scores = network_.read_sentences(projections, activations);
}

void TrainableRecurrent::begin(Batch batch, ThreadPool& pool) {
  network_.pack();
  deal(batch);
  run_tasks(&pool, shards_in_use_, [&](std::size_t index) { read(batch, index); });
}

void TrainableRecurrent::add_scores(Batch /*batch*/, std::size_t item, Lattice& lattice) {
  const auto [shard, first] = places_[item];
  for (int token = 0; token < lattice.tokens(); ++token) {
    simd::add_scaled(lattice.node(token), shards_[shard].scores.row(first + token), 1,
                     lattice.stride());
  }
}

void TrainableRecurrent::pass_to_embedding(std::size_t index, GradientSink& sink,
                                           std::size_t parameter) {
  std::size_t first_column = 0;
  for (const Embedding& earlier : std::span(embeddings_).first(index)) {
    first_column += RecurrentNetwork::width_of(earlier, network_.shape);
  }
  for (Shard& shard : std::span(shards_).first(shards_in_use_)) {
    const WordRows::Lists& lists = shard.activations.words.lists[index];
    const Matrix words = shard.activations.d_inputs;
    const Matrix characters = shard.activations.d_characters;
    const bool is_characters = embeddings_[index].kind == Embedding::Kind::characters;
    for (std::size_t word = 0; word < words.rows; ++word) {
      const float share = is_characters ? 1 : RecurrentNetwork::share_of(lists.of(word).size());
      for (std::size_t at = lists.first(word); at < lists.ends[word]; ++at) {
        sink.add(parameter, {&lists.rows[at], 1}, &share,
                 is_characters ? characters.row(at) : words.row(word) + first_column);
      }
    }
  }
}

void TrainableRecurrent::backward(Batch batch, GradientSink& sink, std::size_t first,
                                  ThreadPool& pool) {
  run_tasks(&pool, shards_in_use_, [&](std::size_t index) {
    Shard& shard = shards_[index];
    const Matrix gradient = shard.score_gradient.zeros(shard.scores.rows, shard.scores.columns);
    for (std::size_t item = 0; item < batch.size(); ++item) {
      const Lattice& lattice = batch[item].gradient;
      if (places_[item].shard != index) continue;
      // Smaller gradients would fill the pass with subnormal floats, which are slow.
      constexpr float negligible = 1e-9F;
      simd::drop_small(gradient.row(places_[item].first_row), lattice.node(0), negligible,
                       lattice.tokens() * lattice.stride());
    }
    network_.backward(embeddings_, shard.activations, gradient, shard.gradient);
  });

  const std::vector<Block*> sums = shards_[0].gradient.blocks();
  run_tasks(&pool, embeddings_.size() + sums.size(), [&](std::size_t index) {
    if (index < embeddings_.size()) return pass_to_embedding(index, sink, first + index);
    const std::size_t block = index - embeddings_.size();
    Block& sum = *sums[block];
    for (Shard& shard : std::span(shards_).first(shards_in_use_).subspan(1)) {
      simd::add_scaled(sum.values.data(), shard.gradient.blocks()[block]->values.data(), 1,
                       sum.values.size());
    }
    sink.add_dense(first + index, 0, sum.shape.rows, sum.values.data(), sum.width());
  });
}

void TrainableRecurrent::freeze(Encoders& frozen) const {
  frozen.push_back(std::make_shared<RecurrentEncoder>(embeddings_, network_));
}

}  // namespace trellis
