#include <trellis/train/optimizers/line_search.hpp>

#include <doctest/doctest.h>

#include <cmath>
#include <functional>
#include <vector>

namespace trellis {
namespace {

using Curve = std::function<double(double)>;

double derivative_of(const Curve& curve, double at) {
  const double step = 1e-6 * (1 + at);
  return (curve(at + step) - curve(at - step)) / (2 * step);
}

LineSearch search_along(const Curve& curve, LineSearch::Kind kind, double first_length) {
  LineSearch search(kind, first_length);
  while (!search.accepts(curve(search.length()) - curve(0), derivative_of(curve, 0),
                         derivative_of(curve, search.length()))) {
    REQUIRE(search.trials() < 40);
  }
  return search;
}

}  // namespace

TEST_CASE("each line search ends at a length that meets its conditions") {
  using enum LineSearch::Kind;
  const std::vector<Curve> curves{
      [](double a) { return (a - 3) * (a - 3); }, [](double a) { return -a / (a * a + 2); },
      [](double a) { return std::pow(a + 0.1, 5) - 2 * std::pow(a + 0.1, 4); },
      [](double a) { return std::hypot(a - 1, 0.05) + 0.02 * std::sin(20 * a); },
      [](double a) { return a < 4 ? std::exp(a) - 9 * a : NAN; }};
  for (std::size_t index = 0; index < curves.size(); ++index) {
    for (const LineSearch::Kind kind : {armijo, wolfe, strong_wolfe, more_thuente}) {
      for (const double first_length : {1e-3, 0.1, 1.9, 10.0, 1e3}) {
        CAPTURE(index);
        CAPTURE(kind);
        CAPTURE(first_length);
        const Curve& curve = curves[index];
        const double length = search_along(curve, kind, first_length).length();
        const double first = derivative_of(curve, 0);
        CHECK(curve(length) - curve(0) <= 1e-4 * length * first);
        if (kind == armijo) continue;
        CHECK(derivative_of(curve, length) >= 0.9 * first);
        if (kind != wolfe) CHECK(derivative_of(curve, length) <= -0.9 * first);
      }
    }
  }
}

TEST_CASE("More and Thuente's search goes from too long a step to a cubic's minimum at once") {
  const Curve cubic = [](double a) { return -a * a * a + 33 * a * a - 63 * a; };
  const LineSearch search = search_along(cubic, LineSearch::Kind::more_thuente, 2.5);
  CHECK(search.trials() == 2);
  CHECK(search.length() == doctest::Approx(1).epsilon(0.001));
}

}  // namespace trellis
