#pragma once

// For the import's sources alone: this header is not one that users include.
#include <trellis/api/checkpoint/checkpoint_folder.hpp>
#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/storage/json.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace trellis {

/// A JSON file of a checkpoint. An entry that is null counts as absent, and so do all those of a
/// file that is not there. A `path` is a JSON pointer without its first slash; empty for the whole.
class CheckpointJson {
 public:
  CheckpointJson(const CheckpointFolder& folder, std::string file) : file_(std::move(file)) {
    const std::string text = folder.read(file_).value_or("");
    exists_ = !text.empty();
    try {
      if (text.size() > limits::tokenizer_bytes) throw Error("it is too large");
      json_ = parse_shallow_json(exists_ ? std::string_view(text) : "{}");
    } catch (const std::exception&) {
      throw Error(fmt::format("{} is not valid JSON of a moderate size; download it again", file_));
    }
  }

  const std::string& file() const { return file_; }
  bool exists() const { return exists_; }
  bool has(const std::string& path) const { return entry(path) != nullptr; }
  bool has_list(const std::string& path) const { return has(path) && entry(path)->is_array(); }

  template <typename Value>
  std::optional<Value> find(const std::string& path) const {
    const nlohmann::json* value = entry(path);
    if (value == nullptr) return std::nullopt;
    try {
      if (!std::same_as<Value, std::uint32_t> || is_count(*value)) return value->get<Value>();
    } catch (const nlohmann::json::exception&) {  // NOLINT(bugprone-empty-catch): reported below.
    }
    throw Error(fmt::format("{} has the wrong kind of value for {}", file_, path));
  }

  template <typename Value>
  Value get(const std::string& path) const {
    if (auto value = find<Value>(path)) return *std::move(value);
    throw Error(fmt::format("{} does not give {}", file_, path));
  }

  std::uint32_t size(const std::string& path) const { return get<std::uint32_t>(path); }

  /// Throws if the entry is there, and is anything else.
  void expect(const std::string& path, const nlohmann::json& only) const {
    const nlohmann::json* value = entry(path);
    if (value == nullptr || *value == only) return;
    const auto shown = [](const nlohmann::json& one) {
      return quote(one.is_string() ? one.get<std::string>() : one.dump());
    };
    throw Error(fmt::format("{} has the {} {}, and Trellis reads only {}", file_, path,
                            shown(*value), shown(only)));
  }

 private:
  static bool is_count(const nlohmann::json& value) {
    return value.is_number_unsigned() && value <= UINT32_MAX;
  }

  const nlohmann::json* entry(const std::string& path) const {
    const nlohmann::json::json_pointer pointer(path.empty() ? "" : "/" + path);
    return json_.contains(pointer) && !json_[pointer].is_null() ? &json_[pointer] : nullptr;
  }

  std::string file_;
  bool exists_ = false;
  nlohmann::json json_;
};

}  // namespace trellis
