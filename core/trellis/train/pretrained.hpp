#pragma once

#include <trellis/model/model.hpp>

#include <cstdint>
#include <memory>
#include <string>

namespace trellis {

class WordStates;

/// A model that serves as a base. Its copies share what it has read, so a run that is given a copy
/// encodes no sentence that an earlier run did.
struct Pretrained {
  /// Throws if the model has no network. `file` names it in a card.
  Pretrained(std::shared_ptr<const Model> source, const std::string& file);
  /// The same, for a model's file.
  static Pretrained open(std::string_view bytes, const std::string& file);

  std::shared_ptr<const Model> model;
  std::string name;
  std::uint64_t hash = 0;  ///< Of its file, if it came from one, for a checkpoint to know it by.
  std::shared_ptr<WordStates> states;
};

}  // namespace trellis
