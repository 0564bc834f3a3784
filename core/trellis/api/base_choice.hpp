#pragma once

#include <trellis/train/base_trial.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace trellis {

/// What --base asks for, and what comes of that on a corpus.
class BaseChoice {
 public:
  /// The base that comes with Trellis. Only the caller can know where its file is.
  static constexpr std::string_view shipped_name = "en-base";

  /// Makes a base of a model's file. A caller that trains many times may keep the last one.
  std::function<Pretrained(std::string_view bytes, const std::string& file)> open =
      Pretrained::open;

  /// A base that the user names goes into `options`.
  void declare(OptionSet& set, TrainOptions& options);
  bool is_named() const { return wish_ == Wish::shipped || wish_ == Wish::file; }
  bool may_use_shipped() const { return wish_ == Wish::shipped || wish_ == Wish::automatic; }
  bool is_refused() const { return wish_ == Wish::none; }

  /// Whether choose() would use the shipped base, which the caller should then supply() first.
  bool needs_shipped(const Corpus& corpus, const TrainOptions& options) const;
  void supply(std::string_view shipped_bytes) { shipped_ = open(shipped_bytes, "en-base"); }
  /// The base that was supplied. Throws if none was.
  const Pretrained& shipped() const;
  bool has_shipped() const { return shipped_.has_value(); }

  /// Does a little more of choosing. Once it returns false, `options` hold the choice.
  bool choose(const Corpus& corpus, TrainOptions& options, const Notice& notice);
  /// What was chosen and why, for a card; empty if there was no trial.
  const std::string& verdict() const { return verdict_; }

 private:
  enum class Wish : std::uint8_t { unstated, automatic, none, shipped, file };

  bool is_tried(const Corpus& corpus, const TrainOptions& options) const;
  bool step_trial(const Corpus& corpus, TrainOptions& options, const Notice& notice);

  Wish wish_ = Wish::unstated;
  std::optional<Pretrained> shipped_;
  std::shared_ptr<BaseTrial> trial_;
  std::string verdict_;
};

}  // namespace trellis
