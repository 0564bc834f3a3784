#include <trellis/encoders/setup.hpp>

#include <trellis/encoders/base.hpp>

#include <algorithm>
#include <cmath>

namespace trellis {

std::unique_ptr<const Base> EncoderSetup::base_in(const TrainedEncoders& /*model*/) const {
  return nullptr;
}

bool EncoderSetup::is_main(const TrainingRequest& request) const {
  return std::ranges::count(names(), request.encoder) > 0;
}

int epochs_for(std::size_t tokens, double scale, int most) {
  const double epochs = scale / std::cbrt(static_cast<double>(tokens));
  return std::clamp(static_cast<int>(std::lround(epochs)), 4, most);
}

bool has_words(const Corpus& corpus) {
  return std::ranges::any_of(corpus.sentences,
                             [](const Sentence& sentence) { return sentence.words().bytes() > 0; });
}

}  // namespace trellis
