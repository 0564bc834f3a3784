#pragma once

#include <trellis/train/dataset.hpp>
#include <trellis/train/options.hpp>
#include <trellis/train/recipe.hpp>

#include <memory>
#include <optional>
#include <vector>

namespace trellis {

class Learner;

/// Trains a small recurrent network to give each word the state that a larger network gives it.
/// The result has no labels, and is a base for other models.
class BaseStudent {
 public:
  /// `options` say what the network is like and how it learns.
  BaseStudent(Corpus text, Pretrained teacher, TrainOptions options);
  ~BaseStudent();
  BaseStudent(const BaseStudent&) = delete;
  BaseStudent& operator=(const BaseStudent&) = delete;

  /// Does a little more. Returns false once there is no more to do.
  bool step();
  int epochs() const { return plan_.epochs; }
  /// For each finished epoch, the share of the states' variance that the student missed.
  const std::vector<double>& errors() const { return errors_; }

  Model model();

 private:
  Corpus text_;
  Pretrained teacher_;
  Recipe recipe_;
  Dataset dataset_;
  Plan plan_;
  std::unique_ptr<Learner> learner_;
  std::vector<double> errors_;
};

}  // namespace trellis
