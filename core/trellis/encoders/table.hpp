#pragma once

#include <trellis/encoders/hmm/hmm_setup.hpp>
#include <trellis/encoders/pretrained/base_setup.hpp>
#include <trellis/encoders/recurrent/recurrent_setup.hpp>
#include <trellis/encoders/sparse/sparse_setup.hpp>
#include <trellis/encoders/transformer/bert_setup.hpp>
#include <trellis/encoders/transitions/transition_setup.hpp>

#include <array>
#include <tuple>

namespace trellis {

/// Every kind of encoder, with its options, in the order that they add to a lattice.
class EncoderTable {
 public:
  template <typename Setup>
  Setup& get() {
    return std::get<Setup>(setups_);
  }
  template <typename Setup>
  const Setup& get() const {
    return std::get<Setup>(setups_);
  }
  auto all() {
    return std::apply([](auto&... setup) { return std::to_array<EncoderSetup*>({&setup...}); },
                      setups_);
  }
  auto all() const {
    return std::apply(
        [](auto&... setup) { return std::to_array<const EncoderSetup*>({&setup...}); }, setups_);
  }

 private:
  std::tuple<TransitionSetup, HmmSetup, SparseSetup, RecurrentSetup, BertSetup, BaseSetup> setups_;
};

}  // namespace trellis
