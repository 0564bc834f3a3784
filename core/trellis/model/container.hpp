#pragma once

#include <trellis/storage/archive.hpp>
#include <trellis/storage/json.hpp>

#include <functional>
#include <string>
#include <string_view>

// What the files of taggers and of parsers share: tensors, a description in JSON, and a version.
namespace trellis {

inline constexpr std::string_view parser_task = "trees";

/// A file has the lowest version that can hold it, so that older releases read all that they can.
inline constexpr int first_format_version = 1;
inline constexpr int patterns_format_version = 2;

std::string finish_container(ArchiveWriter& archive, nlohmann::json description,
                             int version = first_format_version);

/// Calls `read`, and turns whatever goes wrong into a message for the owner of the file `name`.
void read_container(std::string_view bytes, std::string_view name, bool of_parser,
                    const std::function<void(ArchiveReader&, const nlohmann::json&)>& read);

int read_model_count(const nlohmann::json& value);

}  // namespace trellis
