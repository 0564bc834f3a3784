#pragma once

#include <trellis/base/names.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace trellis {

enum class Preset : std::uint8_t { standard, word, word_case, none };
inline constexpr Names<Preset, 4> preset_names{"feature preset",
                                               {"default", "word", "word-case", "none"}};

/// What a training run has to offer. A preset makes use of all of it.
struct PresetInputs {
  bool words = true;
  bool attributes = false;
  bool clusters = false;
  std::vector<std::string> word_lists;
};

/// The preset as a template.
std::string preset_text(Preset preset, const PresetInputs& inputs = {});

}  // namespace trellis
