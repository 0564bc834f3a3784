#include <trellis/storage/safetensors.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/storage/json.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace trellis {
namespace {

static_assert(std::endian::native == std::endian::little, "tensors are copied as they are");

constexpr std::size_t length_bytes = 8;

// A plain conversion would take -1, 0.5 or 1e99 for some whole number.
std::vector<std::uint64_t> parse_counts(const nlohmann::json& list) {
  if (!std::ranges::all_of(list, &nlohmann::json::is_number_unsigned)) {
    throw Error("its header has a size that is not a whole number");
  }
  return list.get<std::vector<std::uint64_t>>();
}

Tensor parse_tensor(const std::string& name, const nlohmann::json& entry, std::string_view data) {
  const std::vector<std::uint64_t> offsets = parse_counts(entry.at("data_offsets"));
  if (offsets.size() != 2) throw Error(fmt::format("the tensor {} needs two offsets", quote(name)));
  const std::uint64_t begin = offsets[0], end = offsets[1];
  if (begin > end || end > data.size()) throw Error("it is cut short");
  Tensor tensor{.type = data_type_names.parse(entry.at("dtype").get<std::string>()),
                .bytes = data.substr(begin, end - begin)};
  auto bytes = static_cast<double>(size_of(tensor.type));
  for (const std::uint64_t extent : parse_counts(entry.at("shape"))) {
    bytes *= extent > UINT32_MAX ? NAN : static_cast<double>(extent);
    tensor.shape.push_back(extent);
  }
  if (bytes != static_cast<double>(end - begin)) {
    throw Error(fmt::format("the tensor {} is not as long as its shape says", quote(name)));
  }
  return tensor;
}

void check_no_gaps(const Safetensors& file, std::string_view data) {
  std::vector<std::pair<const char*, std::size_t>> extents;
  extents.reserve(file.tensors.size());
  for (const auto& [name, tensor] : file.tensors) {
    extents.emplace_back(tensor.bytes.data(), tensor.bytes.size());
  }
  std::ranges::sort(extents);
  const char* next = data.data();
  for (const auto& [begin, size] : extents) {
    if (begin != next) throw Error("its tensors overlap or leave gaps");
    next += size;
  }
  if (next != data.data() + data.size()) throw Error("it has bytes after its last tensor");
}

}  // namespace

std::size_t size_of(DataType type) {
  constexpr auto sizes =
      std::to_array<std::size_t>({1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 4, 4, 4, 8, 8, 8});
  static_assert(sizes.size() == data_type_names.names.size());
  return sizes[static_cast<std::size_t>(type)];
}

Safetensors Safetensors::parse(std::string_view bytes) {
  if (bytes.size() <= length_bytes || bytes[length_bytes] != '{') {
    throw Error("it does not begin as a safetensors file does");
  }
  std::uint64_t length = 0;
  std::memcpy(&length, bytes.data(), length_bytes);
  if (length > bytes.size() - length_bytes) throw Error("it is cut short");
  if (length > limits::model_header_bytes) {
    throw Error(fmt::format("its header is past the limit of {} MiB",
                            limits::model_header_bytes / limits::mebibyte));
  }
  const std::string_view data = bytes.substr(length_bytes + length);

  Safetensors file;
  try {
    const nlohmann::json header = parse_shallow_json(bytes.substr(length_bytes, length));
    for (const auto& [name, entry] : header.items()) {
      if (name != "__metadata__") {
        file.tensors.emplace(name, parse_tensor(name, entry, data));
        continue;
      }
      for (const auto& [key, value] : entry.items()) {
        file.metadata.emplace(key, value.get<std::string>());
      }
    }
  } catch (const nlohmann::json::exception&) {
    throw Error("its header is not that of a safetensors file");
  }
  check_no_gaps(file, data);
  return file;
}

const Tensor& Safetensors::tensor(std::string_view name) const {
  const auto found = tensors.find(name);
  if (found == tensors.end()) throw Error(fmt::format("it has no tensor {}", quote(name)));
  return found->second;
}

std::string write_safetensors(const std::string& key, const std::string& value,
                              const std::vector<std::pair<std::string, Tensor>>& tensors) {
  nlohmann::json header;
  header["__metadata__"][key] = value;
  std::size_t offset = 0;
  for (const auto& [name, tensor] : tensors) {
    header[name] = {{"dtype", data_type_names[tensor.type]},
                    {"shape", tensor.shape},
                    {"data_offsets", {offset, offset + tensor.bytes.size()}}};
    offset += tensor.bytes.size();
  }
  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');
  const std::uint64_t length = text.size();
  if (length > limits::model_header_bytes) {
    throw Error(
        fmt::format("a model's labels, template and card may take {} MiB in all; are the "
                    "labels in the right column?",
                    limits::model_header_bytes / limits::mebibyte));
  }

  std::string bytes;
  bytes.reserve(length_bytes + text.size() + offset);
  bytes.append(reinterpret_cast<const char*>(&length), length_bytes).append(text);
  for (const auto& [name, tensor] : tensors) bytes.append(tensor.bytes);
  return bytes;
}

}  // namespace trellis
