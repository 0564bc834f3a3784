// CRFsuite's model file. Its integers have 32 bits, and all numbers are little-endian.
//
//     header      "lCRF", size, "FOMC", version, 3 counts (of features, labels and attributes),
//                 and 5 offsets (of the features, the labels, the attributes and two indexes)
//     features    "FEAT", size, count, and for each: kind, source, label, and weight (64 bits)
//     names       "CQDB", size, flags, byte order, count, and the offset of a list of offsets, one
//                 for each name, of: number, length, and text that ends in a 0 byte
//
// A feature's source is an attribute if its kind is 0, and the previous label if it is 1. Offsets
// among the names count from their "CQDB".
#include <trellis/api/crfsuite/crfsuite_file.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>

#include <utf8.h>

#include <bit>
#include <cmath>
#include <utility>

namespace trellis::crfsuite {
namespace {

void require(bool is_sound) {
  if (!is_sound) throw Error("this CRFsuite model is damaged or cut short");
}

std::string_view part_of(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  require(offset + size <= bytes.size());
  return bytes.substr(offset, size);
}

std::uint64_t number_at(std::string_view bytes, std::uint64_t offset, int size = 4) {
  std::uint64_t number = 0;
  for (int shift = 0; const char byte : part_of(bytes, offset, size)) {
    number |= std::uint64_t{static_cast<unsigned char>(byte)} << shift;
    shift += 8;
  }
  return number;
}

// The chunk that begins at `offset` with `mark` and its size.
std::string_view chunk_at(std::string_view bytes, std::uint64_t offset, std::string_view mark) {
  require(part_of(bytes, offset, 4) == mark);
  return part_of(bytes, offset, number_at(bytes, offset + 4));
}

StringList read_names(std::string_view chunk, std::uint64_t count) {
  StringList names;
  for (std::uint64_t index = 0; index < count; ++index) {
    const std::uint64_t record = number_at(chunk, number_at(chunk, 20) + 4 * index);
    const std::string_view text = part_of(chunk, record + 8, number_at(chunk, record + 4));
    require(number_at(chunk, record) == index && text.ends_with('\0'));
    names.push_back(text.substr(0, text.size() - 1));
    require(names.bytes() <= chunk.size());
  }
  return names;
}

ItemModel::Parts read_parts(std::string_view bytes) {
  require(part_of(bytes, 8, 4) == "FOMC");
  const StringList names =
      read_names(chunk_at(bytes, number_at(bytes, 32), "CQDB"), number_at(bytes, 20));
  if (names.empty() || names.size() > limits::labels) {
    throw Error(fmt::format("a model must have from 1 to {} labels", limits::labels));
  }
  LabelSet labels;
  for (std::size_t label = 0; label < names.size(); ++label) {
    if (!utf8::is_valid(names[label]))
      throw Error(fmt::format("its label {} is not UTF-8", quote(names[label])));
  }
  for (int label = 0; label < std::ssize(names); ++label)
    require(labels.add(names[label]) == label);
  StringList attributes =
      read_names(chunk_at(bytes, number_at(bytes, 36), "CQDB"), number_at(bytes, 24));
  ItemModel::Parts parts(std::move(labels), attributes.size());
  parts.attributes = std::move(attributes);

  const std::string_view features = chunk_at(bytes, number_at(bytes, 28), "FEAT");
  for (std::uint64_t index = 0; index < number_at(features, 8); ++index) {
    const std::string_view feature = part_of(features, 12 + 20 * index, 20);
    const std::uint64_t kind = number_at(feature, 0);
    const std::uint64_t source = number_at(feature, 4);
    const std::uint64_t label = number_at(feature, 8);
    const auto weight = std::bit_cast<double>(number_at(feature, 12, 8));
    require(kind <= 1 && source < (kind == 0 ? parts.attributes : names).size() &&
            label < names.size() && std::abs(weight) <= limits::feature_value);
    (kind == 0 ? parts.states : parts.transitions.weights).row(source)[label] =
        static_cast<float>(weight);
  }
  return parts;
}

}  // namespace

ItemModel::Parts read_crfsuite_file(std::string_view bytes, std::string_view name) {
  try {
    return read_parts(bytes);
  } catch (const Error& error) {
    throw Error({name}, error.what());
  }
}

}  // namespace trellis::crfsuite
