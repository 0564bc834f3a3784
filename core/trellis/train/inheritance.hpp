#pragma once

#include <trellis/train/dataset.hpp>
#include <trellis/train/held_out.hpp>

#include <memory>
#include <string>
#include <vector>

// What a model hands on to one that goes on from it, apart from its weights.
namespace trellis {

/// Why the corpus is for another task than the model's; empty if it may be for the same.
std::string difference_of_task(const Model& old, const Corpus& corpus, bool partial);

/// Numbers the labels of `dataset` as `old` does, with any new ones after those.
void keep_labels(const LabelSet& old, Dataset& dataset);

/// The types of span that `old` has and `labels` lack.
std::vector<std::string> types_lacking(const LabelSet& old, const LabelSet& labels);

/// A corpus that never marks a type says nothing of it, so there its O only means "none of the
/// types that are marked". This gives those tokens the labels that the old model finds best, as far
/// as the corpus allows (Monaikul et al. 2021). `dataset` has been through keep_labels().
void fill_in_types(const std::shared_ptr<const Model>& old, const std::vector<std::string>& types,
                   const Corpus& corpus, Dataset& dataset);

/// The card that a model starts with if it goes on from one with `old`. What was said of the old
/// labels stays only if they do.
Card inherited_card(const Card& old, bool keeps_labels);

/// Carries over the credit and the terms of a model that has given a part of itself.
void add_credit(Card& card, const Card& source);

/// Adds `text` to an entry of the card, unless it is there.
void add_to_card(Card& card, std::string_view key, std::string_view text);

}  // namespace trellis
