#include <trellis/api/compressing.hpp>

#include <trellis/eval/model_evaluation.hpp>
#include <trellis/model/compression.hpp>

#include <algorithm>

namespace trellis {

void Compression::declare(OptionSet& options) {
  options.number("prune", prune, 0.0F, 1e6F,
                 "Drop the weights that matter less than this; 0 keeps all");
  Option& size = options.number("max-size", max_bytes, std::uint64_t{1}, std::uint64_t{1} << 40,
                                "Prune just enough to fit, such as 500KB or 1MB");
  size.argument = "SIZE";
  size.key = "maxBytes";
  options.flag("vocabulary", vocabulary,
               "Forget the training words, which eval needs only to score unknown ones");
  card.declare(options);
}

Compression::Result Compression::run(const std::shared_ptr<const Model>& model,
                                     const Corpus& dev) const {
  if (prune && max_bytes) throw Error("give --prune or --max-size, not both");
  Model carded = *model;
  if (!vocabulary) carded.vocabulary = {};
  // The score of the larger model no longer holds. The room is for this one's.
  constexpr std::uint64_t score_room = 256;
  const std::string_view old_score = model->card.get(held_out_score_key);
  if (!old_score.empty()) carded.card.set("held-out score before compression", old_score);
  carded.card.set(held_out_score_key, "");
  card.apply(carded.card);
  Result result{std::make_shared<Model>(
      max_bytes ? compress_to_size(carded, *max_bytes - std::min(*max_bytes, score_room))
                : compress(carded, prune.value_or(default_prune_threshold)))};
  if (dev.sentences.empty()) return result;
  result.score_before = headline_score(model, dev);
  result.score_after = headline_score(result.model, dev);
  result.model->card.set(held_out_score_key, describe_score(*model, *result.score_after, dev));
  return result;
}

}  // namespace trellis
