#pragma once

#include <trellis/encoders/plan.hpp>
#include <trellis/storage/archive.hpp>
#include <trellis/train/network.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace trellis {

/// A way of moving a network's weights, a few milliseconds at a time.
class Learner {
 public:
  struct PassEnd {
    double loss = 0;
    bool has_converged = false;
  };

  virtual ~Learner() = default;

  /// Does a little more of pass number `pass`, from 0, and says so if that ended it.
  virtual std::optional<PassEnd> advance(int pass) = 0;
  /// How much of the pass is done, from 0 to 1.
  virtual double fraction() const = 0;
  /// The model's encoders as they stand.
  virtual Encoders freeze() = 0;

  /// All that the next step depends on. Only online learners can.
  virtual void save(ArchiveWriter& /*archive*/) const { refuse_checkpoints(); }
  virtual void load(ArchiveReader& /*archive*/) { refuse_checkpoints(); }
  [[noreturn]] static void refuse_checkpoints() {
    throw Error("checkpoints are for online optimizers, not for L-BFGS or an HMM");
  }
};

/// Shuffles the corpus for each pass, and takes a step for each batch.
std::unique_ptr<Learner> online_learner(std::unique_ptr<Network> network, const Plan& plan,
                                        std::uint64_t seed);

/// A pass is one step of L-BFGS, and its loss includes the penalties.
std::unique_ptr<Learner> batch_learner(std::unique_ptr<Network> network, const Plan& plan);

/// For an HMM. An epoch's loss is minus the log likelihood: of the words, under the tables that it
/// began with; or if `is_supervised`, of words and labels, under maximum likelihood.
std::unique_ptr<Learner> counting_learner(std::unique_ptr<Network> network, bool is_supervised);

}  // namespace trellis
