#include <trellis/base/random.hpp>
#include <trellis/train/optimizers/lbfgs.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

namespace trellis {

// The loss is the sum of curvature (x - centre)^2, so each weight's minimum has a closed form.
TEST_CASE("L-BFGS finds the minimum of a badly scaled bowl, and under L1 its exact zeros") {
  constexpr std::size_t size = 5000;  // More than one slice.
  Random random(1);
  std::vector<float> curvatures;
  std::vector<float> centres;
  for (std::size_t k = 0; k < size; ++k) {
    curvatures.push_back(static_cast<float>(1 + random.below(50)));
    centres.push_back(static_cast<float>(random.below(200)) / 100 - 1);
  }
  using enum LineSearch::Kind;
  const std::vector<Lbfgs::Settings> all{{},
                                         {.l2 = 2},
                                         {.l1 = 5},
                                         {.l1 = 5, .l2 = 2},
                                         {.l2 = 2, .memory = 2, .line_search = wolfe},
                                         {.l2 = 2, .memory = 20, .line_search = strong_wolfe},
                                         {.l2 = 2, .line_search = more_thuente}};
  for (const Lbfgs::Settings& settings : all) {
    const float l1 = settings.l1;
    const float l2 = settings.l2;
    CAPTURE(settings.memory);
    CAPTURE(l1);
    CAPTURE(l2);
    ThreadPool pool(1);
    Lbfgs lbfgs(Floats(size), settings, pool);
    Floats gradient(size);
    int evaluations = 0;
    for (auto outcome = Lbfgs::Outcome::searching; outcome != Lbfgs::Outcome::converged;) {
      double loss = 0;
      for (std::size_t k = 0; k < size; ++k) {
        const float distance = lbfgs.trial()[k] - centres[k];
        loss += curvatures[k] * distance * distance;
        gradient[k] = 2 * curvatures[k] * distance;
      }
      outcome = lbfgs.report(loss, gradient);
      REQUIRE(++evaluations < 100);  // Plain gradient descent would need several hundred.
    }
    float worst = 0;
    int missed_zeros = 0;
    for (std::size_t k = 0; k < size; ++k) {
      const float pull = std::abs(curvatures[k] * centres[k]) - l1 / 2;
      const float best = std::copysign(std::max(0.0F, pull), centres[k]) / (curvatures[k] + l2);
      worst = std::max(worst, std::abs(lbfgs.point()[k] - best));
      missed_zeros += static_cast<int>(pull < -0.1F && lbfgs.point()[k] != 0);
    }
    CHECK(worst < 0.01);
    CHECK(missed_zeros == 0);
  }
}

}  // namespace trellis
