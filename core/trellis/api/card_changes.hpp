#pragma once

#include <trellis/base/options.hpp>
#include <trellis/model/model.hpp>

namespace trellis {

/// What the user wants a model's card to say.
struct CardChanges {
  Card wanted;  ///< An empty value removes its entry.

  void declare(OptionSet& options) {
    options.add({.name = "card",
                 .count = Option::Count::pairs,
                 .help = "Set an entry of the model's card, such as its credit or terms",
                 .argument = "KEY=TEXT",
                 .store = [this](const Option::Value& value) {
                   wanted.entries.emplace_back(value.key, value.text);
                 }});
  }
  void apply(Card& card) const {
    for (const auto& [key, text] : wanted.entries) card.set(key, text);
  }
};

}  // namespace trellis
