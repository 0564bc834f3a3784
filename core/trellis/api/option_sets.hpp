#pragma once

#include <string>

namespace trellis {

/// Every operation's declared options, as JSON. TypeScript's types and the manual's tables are
/// generated from it.
std::string option_sets_json();

}  // namespace trellis
