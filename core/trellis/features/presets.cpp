#include <trellis/features/presets.hpp>

#include <trellis/base/format.hpp>

#include <string_view>

namespace trellis {
namespace {

constexpr std::string_view standard_lines = R"(# The word, its shape and its affixes.
Uword:%x[0,0]
Ulower:%x[0,0|lower]
Ushape:%x[0,0|shape]
Uprefix1:%x[0,0|prefix1]
Uprefix2:%x[0,0|lower|prefix2]
Uprefix3:%x[0,0|lower|prefix3]
Uprefix4:%x[0,0|lower|prefix4]
Usuffix1:%x[0,0|lower|suffix1]
Usuffix2:%x[0,0|lower|suffix2]
Usuffix3:%x[0,0|lower|suffix3]
Usuffix4:%x[0,0|lower|suffix4]
# Its neighbours.
Ulower-2:%x[-2,0|lower]
Ulower-1:%x[-1,0|lower]
Ulower+1:%x[1,0|lower]
Ulower+2:%x[2,0|lower]
Ushape-1:%x[-1,0|shape]
Ushape+1:%x[1,0|shape]
Usuffix3-1:%x[-1,0|lower|suffix3]
Usuffix3+1:%x[1,0|lower|suffix3]
# The word together with a neighbour.
Uleft:%x[-1,0|lower]/%x[0,0|lower]
Uright:%x[0,0|lower]/%x[1,0|lower]
Ushapes:%x[-1,0|shape]/%x[0,0|shape]/%x[1,0|shape]
)";

constexpr std::string_view cluster_lines = R"(# Brown clusters: a shorter prefix is a broader class.
Ucluster4:%x[0,0|cluster|prefix4]
Ucluster6:%x[0,0|cluster|prefix6]
Ucluster10:%x[0,0|cluster|prefix10]
Ucluster:%x[0,0|cluster]
Ulower-cluster:%x[0,0|lower|cluster|prefix10]
Ucluster6-1:%x[-1,0|cluster|prefix6]
Ucluster6+1:%x[1,0|cluster|prefix6]
Ucluster-1:%x[-1,0|cluster]
Ucluster+1:%x[1,0|cluster]
)";

std::string_view word_lines(Preset preset) {
  switch (preset) {
    case Preset::standard:
      return standard_lines;
    case Preset::word:
      return "Uword:%x[0,0]\n";
    case Preset::word_case:
      return "Ulower:%x[0,0|lower]\nUcapital:%x[0,0|capital]\n";
    default:
      return "";
  }
}

}  // namespace

std::string preset_text(Preset preset, const PresetInputs& inputs) {
  std::string text;
  if (preset != Preset::none && inputs.words) text += fmt::format("Ubias\n{}", word_lines(preset));
  if (inputs.clusters) text += cluster_lines;
  for (const std::string& list : inputs.word_lists) {
    text += fmt::format("U{}:%list[0,{}]\n", list, list);
    text += fmt::format("U{}-shape:%list[0,{}]/%x[0,0|shape]\n", list, list);
  }
  if (inputs.attributes && preset != Preset::none) {
    text += "# The features that come with each token.\nU:%attributes[0]\n";
  }
  return text + "# Transitions from label to label.\nB\n";
}

}  // namespace trellis
