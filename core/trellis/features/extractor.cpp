#include <trellis/features/extractor.hpp>

#include <trellis/base/error.hpp>
#include <trellis/base/format.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/base/parse_float.hpp>
#include <trellis/corpus/sentence_error.hpp>
#include <trellis/lattice/lattice.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace trellis {
namespace {

constexpr std::array<std::string_view, 3> place_names{"O", "B", "I"};

void check_feature_value(float value, std::string_view shown, std::size_t token) {
  if (!(std::abs(value) <= limits::feature_value)) {
    throw TokenError(
        token, fmt::format("a feature's value must be a number within 1e9 of zero, which {} is not",
                           quote(shown)));
  }
}

}  // namespace

Extractor::Extractor(const FeatureSet& features, Options options)
    : features_(&features),
      has_real_values_(std::ranges::any_of(features.nodes, &FeatureSet::Line::is_real_valued) ||
                       std::ranges::any_of(features.edges, &FeatureSet::Line::is_real_valued)),
      cleared_(features.columns.size()) {
  for (std::size_t column = 0; column < features.columns.size(); ++column) {
    caches_.emplace_back(features, column, options.cache_capacity, options.names_features);
  }
}

void Extractor::load(const Sentence& sentence) {
  sentence_ = &sentence;
  named_lines_ = nullptr;
  tokens_ = static_cast<int>(sentence.size());
  const std::size_t needed = features_->input_columns;
  for (std::size_t column = 1; tokens_ > 0 && column < needed; ++column) {
    if (column >= sentence.columns.size() || sentence.columns[column].size() != sentence.size()) {
      throw Error(
          fmt::format("this model reads {} columns for each token (the word and {} more), but the "
                      "input has {}; give it the columns that it was trained on",
                      needed, needed - 1, column));
    }
  }
  if (features_->reads_attributes && sentence.attributes.ends.size() != sentence.size()) {
    throw Error(
        "this model reads features that come with each token, but the input has "
        "none; give it CRFsuite items, as it was trained on");
  }
  check_lattice_size(tokens_, features_->nodes.size() + features_->edges.size(), "template lines");
  for (std::size_t column = 0; column < caches_.size(); ++column) {
    static const StringList no_cells;
    const std::size_t index = features_->columns[column].index;
    cleared_[column] = caches_[column].load(tokens_ > 0 ? sentence.columns[index] : no_cells);
  }
  if (!features_->lists.empty()) match_lists();
}

void Extractor::match_lists() {
  lower_words_.resize(tokens_);
  for (int token = 0; token < tokens_; ++token) {
    lower_words_[token] = caches_[0].hash(caches_[0].entry(token), 0);
  }
  places_.resize(features_->lists.size() * tokens_);
  for (std::size_t list = 0; list < features_->lists.size(); ++list) {
    features_->lists[list].match(lower_words_, std::span(places_).subspan(list * tokens_, tokens_));
  }
}

WordList::Place Extractor::place(const FeatureSet::Read& read, int token) const {
  const int at = token + read.row;
  return is_inside(at) ? places_[read.source * tokens_ + at] : WordList::Place::outside;
}

float Extractor::number_at(const FeatureSet::Read& read, int token) const {
  const std::string_view text = sentence_->columns[read.source][token];
  const float value = parse_float(text.substr(text.starts_with('+') ? 1 : 0)).value_or(NAN);
  check_feature_value(value, text, token);
  return value;
}

std::uint64_t Extractor::hash_of(const FeatureSet::Read& read, int token,
                                 std::size_t attribute) const {
  switch (read.kind) {
    case Cell::Kind::text:
      return caches_[read.source].hash(caches_[read.source].entry(token + read.row), read.view);
    case Cell::Kind::list:
      return hash_bytes(place_names[static_cast<std::size_t>(place(read, token))]);
    case Cell::Kind::attributes:
      return hash_bytes(sentence_->attributes.names[attribute]);
    default:
      return 0;
  }
}

// Calls visit(value, attribute) for each feature that the line gives at the token.
template <typename Visit>
void Extractor::for_each_feature(const FeatureSet::Line& line, int token,
                                 const Visit& visit) const {
  if (!line.is_real_valued) return visit(1.0F, 0);
  for (const FeatureSet::Read& read : line.reads) {
    const int at = token + read.row;
    if (!is_inside(at)) continue;
    if (read.kind == Cell::Kind::number) {
      const float value = number_at(read, at);
      if (value != 0) visit(value, 0);
    } else if (read.kind == Cell::Kind::attributes) {
      const Attributes& attributes = sentence_->attributes;
      for (std::size_t index = attributes.of(at).begin; index < attributes.of(at).end; ++index) {
        check_feature_value(attributes.values[index], attributes.names[index], at);
        if (attributes.values[index] != 0) visit(attributes.values[index], index);
      }
    }
  }
}

const std::uint64_t* Extractor::hashes_in_order(const FeatureSet::Read& read) {
  if (read.kind == Cell::Kind::text)
    return caches_[read.source].hashes_in_order(read.view) + read.row;
  read_hashes_.resize(tokens_);
  for (int token = 0; token < tokens_; ++token) read_hashes_[token] = hash_of(read, token, 0);
  return read_hashes_.data();
}

// Where each line gives each token one feature, a line can be run down the whole sentence.
void Extractor::extract_plain(const FeatureSet::Lines& lines, FeatureKeys& keys) {
  const std::size_t count = lines.size();
  const std::size_t tokens = tokens_;
  keys.ids.resize(tokens * count);
  keys.values.clear();
  keys.ends.resize(tokens);
  for (std::size_t token = 0; token < tokens; ++token) keys.ends[token] = (token + 1) * count;
  for (std::size_t index = 0; index < count && tokens > 0; ++index) {
    std::uint64_t* key = &keys.ids[index];
    const std::uint64_t seed = lines[index].seed;
    std::span<const FeatureSet::Read> reads = lines[index].reads;
    // Up to three cells of text, which is all that most lines read, are taken in one sweep.
    std::array<const std::uint64_t*, 3> cells{};
    std::size_t taken = 0;
    for (; taken < std::min(cells.size(), reads.size()) && reads[taken].kind == Cell::Kind::text;
         ++taken) {
      cells[taken] = hashes_in_order(reads[taken]);
    }
    for (std::size_t token = 0; token < tokens; ++token) {
      std::uint64_t hash = seed;
      if (taken > 0) hash = hash_combine(hash, cells[0][token]);
      if (taken > 1) hash = hash_combine(hash, cells[1][token]);
      if (taken > 2) hash = hash_combine(hash, cells[2][token]);
      key[token * count] = hash;
    }
    for (const FeatureSet::Read& read : reads.subspan(taken)) {
      const std::uint64_t* hashes = hashes_in_order(read);
      for (std::size_t token = 0; token < tokens; ++token) {
        key[token * count] = hash_combine(key[token * count], hashes[token]);
      }
    }
  }
}

void Extractor::extract(const FeatureSet::Lines& lines, FeatureKeys& keys) {
  if (std::ranges::none_of(lines, &FeatureSet::Line::is_real_valued)) {
    return extract_plain(lines, keys);
  }
  keys.clear();
  for (int token = 0; token < tokens_; ++token) {
    for (const FeatureSet::Line& line : lines) {
      for_each_feature(line, token, [&](float value, std::size_t attribute) {
        std::uint64_t key = line.seed;
        for (const FeatureSet::Read& read : line.reads) {
          key = hash_combine(key, hash_of(read, token, attribute));
        }
        keys.ids.push_back(key);
        keys.values.push_back(value);
      });
    }
    if (keys.ids.size() > limits::lattice_cells) {
      throw Error(fmt::format("a sentence may have at most {} features", limits::lattice_cells));
    }
    keys.ends.push_back(static_cast<std::uint32_t>(keys.ids.size()));
  }
}

// The line, and any attribute, of the feature that extract() put `index`-th at `token`.
Extractor::Origin Extractor::origin_of(const FeatureSet::Lines& lines, int token,
                                       std::size_t index) {
  if (!has_real_values_) return {&lines[index], 0};
  // A token's features are listed once, since thousands of them may be named in a row.
  if (named_lines_ != &lines || named_token_ != token) {
    named_lines_ = &lines;
    named_token_ = token;
    named_.clear();
    for (const FeatureSet::Line& line : lines) {
      for_each_feature(line, token, [&](float /*value*/, std::size_t attribute) {
        named_.emplace_back(&line, attribute);
      });
    }
  }
  return named_[index];
}

void Extractor::append_name(const FeatureSet::Lines& lines, int token, std::size_t index,
                            std::string& name) {
  const auto [line, attribute] = origin_of(lines, token, index);
  for (std::size_t cell = 0; cell < line->reads.size(); ++cell) {
    const FeatureSet::Read& read = line->reads[cell];
    name += line->written->literals[cell];
    if (read.kind == Cell::Kind::text) {
      name += caches_[read.source].text(caches_[read.source].entry(token + read.row), read.view);
    } else if (read.kind == Cell::Kind::list) {
      name += place_names[static_cast<std::size_t>(place(read, token))];
    } else if (read.kind == Cell::Kind::attributes) {
      name += sentence_->attributes.names[attribute];
    }
  }
  if (!line->written->literals.back().empty()) name += line->written->literals.back();
}

}  // namespace trellis
