#pragma once

// For the sources of the cells alone: this header is not one that users include.
#include <trellis/base/eigen.hpp>
#include <trellis/base/simd.hpp>

#include <cstddef>

namespace trellis {

/// A few neighbouring units of a layer, worked on at once.
using Units = Eigen::Array<float, simd::lanes, 1>;

/// Those units in a row that has several lines, such as one for each gate, `size` floats apart.
struct UnitLines {
  std::size_t first = 0;
  std::size_t size = 0;

  Eigen::Map<Units> operator()(float* row, std::size_t line = 0) const {
    return Eigen::Map<Units>(row + line * size + first);
  }
  Eigen::Map<const Units> operator()(const float* row, std::size_t line = 0) const {
    return Eigen::Map<const Units>(row + line * size + first);
  }
};

}  // namespace trellis
