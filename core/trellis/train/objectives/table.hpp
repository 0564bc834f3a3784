#pragma once

#include <trellis/train/objectives/objective.hpp>

#include <algorithm>
#include <array>

namespace trellis {

struct ObjectiveEntry {
  ObjectiveTraits traits;
  std::unique_ptr<Objective> (*make)(const ObjectiveSettings& settings);
};

/// Every objective, by the name that --model gives it.
inline constexpr auto objective_table = std::to_array<ObjectiveEntry>({
    {{"crf"}, crf_objective},
    {{"hmm", Normalization::joint}, counting_objective},
    {{.name = "local", .is_chain = false}, local_objective},
    {{"memm", Normalization::local}, memm_objective},
    {{.name = "perceptron", .normalization = Normalization::none, .is_smooth = false},
     hinge_objective},
    {{.name = "ssvm", .normalization = Normalization::none, .is_smooth = false, .margin = 1},
     hinge_objective},
    {{.name = "search", .normalization = Normalization::local, .is_smooth = false},
     search_objective},
});

/// A row of that table. Those that programs choose most have names here.
enum class ModelKind : std::uint8_t { crf, hmm, local, memm, perceptron, ssvm, search };

inline constexpr auto model_kind_names = [] {
  Names<ModelKind, objective_table.size()> kinds{"model", {}};
  std::ranges::transform(objective_table, kinds.names.begin(),
                         [](const ObjectiveEntry& entry) { return entry.traits.name; });
  return kinds;
}();

}  // namespace trellis
