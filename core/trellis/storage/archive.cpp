#include <trellis/storage/archive.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/base/limits.hpp>

#include <utf8.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

namespace trellis {
namespace {

constexpr std::size_t checksum_bytes = sizeof(std::uint64_t);
// Far above any trained weight, and low enough that no sum of scores overflows a float.
constexpr float greatest_weight = 1e12F;

template <typename Value>
constexpr DataType data_type_of() {
  if constexpr (std::same_as<Value, float>) return DataType::f32;
  if constexpr (std::same_as<Value, std::int8_t>) return DataType::i8;
  if constexpr (sizeof(Value) == 1) return DataType::u8;
  if constexpr (sizeof(Value) == 2) return DataType::u16;
  return sizeof(Value) == 4 ? DataType::u32 : DataType::u64;
}

void expect_tensor(bool holds, std::string_view name) {
  if (!holds) {
    throw Error(fmt::format("the tensor {} does not fit the rest of the model", quote(name)));
  }
}

std::vector<std::size_t> dense_shape(Block::Shape shape) {
  if (shape.depth == 1) return {shape.rows, shape.columns};
  return {shape.rows, shape.depth, shape.columns};
}

bool are_moderate(std::span<const float> weights, bool may_forbid) {
  std::size_t wrong = 0;
  for (const float weight : weights) {
    wrong += static_cast<std::size_t>(!(std::abs(weight) <= greatest_weight));
  }
  return wrong == 0 ||
         (may_forbid && std::cmp_equal(wrong, std::ranges::count(weights, simd::minus_infinity)));
}

}  // namespace

void seal(std::string& bytes) {
  const std::size_t sealed = bytes.size() - checksum_bytes;
  const std::uint64_t checksum = hash_bytes({bytes.data(), sealed});
  std::memcpy(&bytes[sealed], &checksum, checksum_bytes);
}

bool may_begin_archive(std::string_view head) {
  return head.find('{', sizeof(std::uint64_t)) == sizeof(std::uint64_t) &&
         head.find(R"("checksum":{)") != std::string_view::npos;
}

const std::string& setting(const Settings& settings, std::string_view key) {
  const auto found = settings.find(key);
  if (found == settings.end())
    throw Error(fmt::format("an encoder lacks its setting {}", quote(key)));
  return found->second;
}

template <typename Value>
void ArchiveWriter::put(const std::string& name, std::span<const Value> values,
                        std::vector<std::size_t> shape) {
  if (shape.empty()) shape = {values.size()};
  storage_.emplace_back(reinterpret_cast<const char*>(values.data()), values.size_bytes());
  tensors_.emplace_back(name, Tensor{data_type_of<Value>(), std::move(shape), storage_.back()});
}

void ArchiveWriter::put_integers(const std::string& name, std::span<const std::uint32_t> values) {
  const std::uint32_t bits = std::reduce(values.begin(), values.end(), 0U, std::bit_or{});
  if (bits <= UINT8_MAX) {
    put<std::uint8_t>(name, std::vector<std::uint8_t>(values.begin(), values.end()));
  } else if (bits <= UINT16_MAX) {
    put<std::uint16_t>(name, std::vector<std::uint16_t>(values.begin(), values.end()));
  } else {
    put(name, values);
  }
}

void ArchiveWriter::put_floats(const std::string& name, std::span<const float> values) {
  put(name, values);
}

void ArchiveWriter::put_bytes(const std::string& name, std::string_view bytes) {
  put<char>(name, bytes);
}

void ArchiveWriter::put_strings(const std::string& name, const StringList& strings) {
  std::vector<std::uint32_t> lengths(strings.size());
  for (std::size_t index = 0; index < strings.size(); ++index) {
    lengths[index] = static_cast<std::uint32_t>(strings[index].size());
  }
  put<char>(name, strings.text());
  put_integers(name + ".lengths", lengths);
}

void ArchiveWriter::put_keys(const std::string& name, const KeyIndex& index) {
  if (index.has_short_keys()) {
    put<std::uint32_t>(name, index.short_keys());
  } else {
    put(name, index.keys());
  }
}

template <typename Value>
void ArchiveWriter::put_weights(const Block& block, const AlignedVector<Value>& padded) {
  const std::size_t lines = block.shape.rows * block.shape.depth;
  const std::size_t columns = block.shape.columns;
  const std::size_t nonzero = padded.size() - std::ranges::count(padded, Value{0});
  const std::size_t index_bytes = columns <= UINT8_MAX ? 1 : 2;
  const bool is_sparse = nonzero * (sizeof(Value) + index_bytes) + lines * index_bytes <
                         lines * columns * sizeof(Value);

  std::vector<Value> values(is_sparse ? nonzero + 1 : lines * columns);
  std::vector<std::uint32_t> places(is_sparse ? nonzero + 1 : 0);
  std::vector<std::uint32_t> counts;
  std::size_t kept = 0;
  for (std::size_t line = 0; line < lines; ++line) {
    const Value* weights = &padded[line * block.stride()];
    if (!is_sparse) {
      std::copy_n(weights, columns, &values[line * columns]);
      continue;
    }
    const std::size_t before = kept;
    for (std::uint32_t column = 0; column < columns; ++column) {
      values[kept] = weights[column];
      places[kept] = column;
      kept += static_cast<std::size_t>(weights[column] != 0);
    }
    counts.push_back(static_cast<std::uint32_t>(kept - before));
  }
  if (!is_sparse) return put<Value>(block.name, values, dense_shape(block.shape));
  put<Value>(block.name, {values.data(), kept});
  put_integers(block.name + ".columns", {places.data(), kept});
  put_integers(block.name + ".counts", counts);
}

void ArchiveWriter::put_block(const Block& block) {
  if (!block.is_quantized()) return put_weights(block, block.values);
  put_weights(block, block.integers);
  put_floats(block.name + ".units", block.scales);
}

std::string ArchiveWriter::finish(const std::string& key, const std::string& metadata) {
  put<char>("checksum", std::string(checksum_bytes, '\0'));
  std::string bytes = write_safetensors(key, metadata, tensors_);
  seal(bytes);
  return bytes;
}

ArchiveReader::ArchiveReader(std::string_view bytes)
    : file_(Safetensors::parse(bytes)),
      // A sparse row grows when it is loaded. This allows for 2,000 labels, and no more.
      spare_bytes_(
          std::min<double>(limits::model_bytes,
                           64.0 * limits::mebibyte + 2048.0 * static_cast<double>(bytes.size()))) {
  if (!has("checksum")) throw Error("it is a safetensors file of some other kind");
  const std::size_t sealed = bytes.size() - checksum_bytes;
  const std::uint64_t checksum = hash_bytes(bytes.substr(0, sealed));
  if (std::memcmp(&checksum, &bytes[sealed], checksum_bytes) != 0) {
    throw Error("its checksum is wrong");
  }
}

template <typename Value>
std::vector<Value> ArchiveReader::get(const std::string& name) const {
  const Tensor& tensor = file_.tensor(name);
  expect_tensor(tensor.type == data_type_of<Value>(), name);
  std::vector<Value> values(tensor.count());
  std::ranges::copy(tensor.bytes, reinterpret_cast<char*>(values.data()));
  return values;
}

std::vector<std::uint32_t> ArchiveReader::get_integers(const std::string& name, std::size_t count,
                                                       std::uint64_t bound) const {
  const auto widen = [](const auto& narrow) {
    return std::vector<std::uint32_t>(narrow.begin(), narrow.end());
  };
  const DataType type = file_.tensor(name).type;
  auto values = type == DataType::u8    ? widen(get<std::uint8_t>(name))
                : type == DataType::u16 ? widen(get<std::uint16_t>(name))
                                        : get<std::uint32_t>(name);
  expect_tensor(values.size() == count && (count == 0 || std::ranges::max(values) < bound), name);
  return values;
}

std::vector<float> ArchiveReader::get_floats(const std::string& name, std::size_t count) const {
  std::vector<float> values = get<float>(name);
  expect_tensor(values.size() == count &&
                    std::ranges::all_of(values, [](float value) { return std::isfinite(value); }),
                name);
  return values;
}

StringList ArchiveReader::get_strings(const std::string& name) const {
  const std::string_view text = file_.tensor(name).bytes;
  const bool is_ascii =
      (std::reduce(text.begin(), text.end(), char{0}, std::bit_or<char>()) & 0x80) == 0;
  expect_tensor(is_ascii || utf8::is_valid(text), name);
  const std::string lengths = name + ".lengths";
  std::vector<std::size_t> ends;
  ends.reserve(file_.tensor(lengths).count());
  std::size_t end = 0;
  for (const std::uint32_t length :
       get_integers(lengths, file_.tensor(lengths).count(), text.size() + 1)) {
    ends.push_back(end += length);
    expect_tensor(end == text.size() || (end < text.size() && (text[end] & 0xc0) != 0x80), name);
  }
  return {text, std::move(ends)};
}

KeyIndex ArchiveReader::get_keys(const std::string& name) const {
  if (file_.tensor(name).type == DataType::u64) return KeyIndex(get<std::uint64_t>(name));
  return KeyIndex::of_short_keys(get<std::uint32_t>(name));
}

template <typename Value>
void ArchiveReader::get_weights(const Block& block, AlignedVector<Value>& padded) const {
  const std::string& name = block.name;
  const std::size_t lines = block.shape.rows * block.shape.depth;
  const std::size_t columns = block.shape.columns;
  if (!has(name + ".counts")) {
    const Tensor& tensor = file_.tensor(name);
    expect_tensor(tensor.type == data_type_of<Value>() && tensor.shape == dense_shape(block.shape),
                  name);
    padded.resize(lines * block.stride());
    const std::size_t bytes = columns * sizeof(Value);
    for (std::size_t line = 0; line < lines; ++line) {
      std::memcpy(&padded[line * block.stride()], &tensor.bytes[line * bytes], bytes);
    }
    return;
  }
  const std::vector<Value> values = get<Value>(name);
  const auto counts = get_integers(name + ".counts", lines, columns + 1);
  const auto places = get_integers(name + ".columns", values.size(), columns);
  // The first release could leave spare values at the end of a checkpoint's tensor.
  expect_tensor(std::reduce(counts.begin(), counts.end(), std::uint64_t{0}) <= values.size(), name);
  padded.resize(lines * block.stride());
  for (std::size_t line = 0, index = 0; line < lines; ++line) {
    Value* weights = &padded[line * block.stride()];
    for (const std::size_t end = index + counts[line]; index < end; ++index) {
      weights[places[index]] = values[index];
    }
  }
}

Block ArchiveReader::get_block(const std::string& name, Block::Shape shape, bool may_forbid) {
  const DataType type = file_.tensor(name).type;
  spare_bytes_ -= shape.bytes(size_of(type));
  if (spare_bytes_ < 0) throw Error("its weights would take more memory than the limit allows");
  Block block;
  block.name = name;
  block.shape = shape;
  if (type != DataType::i8) {
    get_weights(block, block.values);
    expect_tensor(are_moderate(block.values, may_forbid), name);
    return block;
  }
  get_weights(block, block.integers);
  const std::string units = name + ".units";
  block.scales = get_floats(units, file_.tensor(units).count() == 1 ? 1 : shape.rows);
  expect_tensor(!block.scales.empty() && are_moderate(block.scales, false), units);
  return block;
}

}  // namespace trellis
