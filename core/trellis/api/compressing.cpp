#include <trellis/api/compressing.hpp>

#include <trellis/eval/model_evaluation.hpp>
#include <trellis/model/compression.hpp>
#include <trellis/model/model_file.hpp>

#include <algorithm>

namespace trellis {

void Compression::declare(OptionSet& options) {
  options.number("prune", prune, 0.0F, 1e6F,
                 "Drop the weights that matter less than this; 0 keeps all (default: what the "
                 "scores can spare)");
  Option& size = options.number("max-size", max_bytes, std::uint64_t{1}, std::uint64_t{1} << 40,
                                "Prune just enough to fit, such as 500KB or 1MB");
  size.argument = "SIZE";
  size.key = "maxBytes";
  options.flag("vocabulary", vocabulary,
               "Forget the training words, which eval needs only to score unknown ones");
  patterns.declare(options);
  card.declare(options);
}

Compression::Result Compression::run(const std::shared_ptr<const Model>& model,
                                     const Corpus& dev) const {
  if (prune && max_bytes) throw Error("give --prune or --max-size, not both");
  Model carded = with_patterns(*model, patterns.sources);
  if (!vocabulary) carded.vocabulary = {};
  card.apply(carded.card);
  // The room is for the scores that the card may gain.
  constexpr std::uint64_t score_room = 512;
  Result result{std::make_shared<Model>(compress(carded, max_bytes ? 0 : prune))};
  const bool is_compressed = result.model->encoders == model->encoders;
  const bool gains_score = !dev.sentences.empty() && model->card.get(held_out_score_key).empty();
  if (max_bytes && (!is_compressed || gains_score || save_model(carded).size() > *max_bytes)) {
    *result.model = compress_to_size(carded, *max_bytes - std::min(*max_bytes, score_room));
  }
  // The score of the larger model no longer holds.
  if (result.model->encoders != model->encoders) {
    Card& new_card = result.model->card;
    const std::string_view old_score = model->card.get(held_out_score_key);
    if (!old_score.empty()) new_card.set("held-out score before compression", old_score);
    new_card.set(held_out_score_key, "");
    card.apply(new_card);
  }
  if (dev.sentences.empty()) return result;
  result.score_before = headline_score(model, dev);
  result.score_after = headline_score(result.model, dev);
  result.model->card.set(held_out_score_key, describe_score(*model, *result.score_after, dev));
  return result;
}

}  // namespace trellis
