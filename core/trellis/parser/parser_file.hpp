#pragma once

#include <trellis/parser/parser.hpp>

#include <memory>
#include <string>
#include <string_view>

namespace trellis {

/// As save_model() and load_model(), for a dependency parser.
std::string save_parser(const ParserModel& model);
std::shared_ptr<const ParserModel> load_parser(std::string_view bytes, std::string_view name);

}  // namespace trellis
