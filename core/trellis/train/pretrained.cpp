#include <trellis/train/pretrained.hpp>

#include <trellis/base/hash.hpp>
#include <trellis/encoders/pretrained/word_states.hpp>
#include <trellis/encoders/table.hpp>
#include <trellis/eval/model_evaluation.hpp>
#include <trellis/model/model_file.hpp>

#include <utility>

namespace trellis {

Pretrained::Pretrained(std::shared_ptr<const Model> source, const std::string& file)
    : model(std::move(source)), name(own_name(file)) {
  if (!model->card.get("name").empty()) name = model->card.get("name");
  const EncoderTable table;
  for (const EncoderSetup* setup : table.all()) {
    if (auto base = setup->base_in(model->trained())) {
      states = std::make_shared<WordStates>(std::move(base));
    }
  }
  refuse_if(!states,
            "this model has no network, so it cannot be a base; use en-base, or a transformer "
            "that `trellis import` made");
}

Pretrained Pretrained::open(std::string_view bytes, const std::string& file) {
  Pretrained base(load_model(bytes, file), file);
  base.hash = hash_bytes(bytes);
  return base;
}

}  // namespace trellis
