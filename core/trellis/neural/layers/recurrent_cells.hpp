#pragma once

// One step of each kind of recurrent cell, forward and backward.
//
// A cell makes a new hidden state h from the old one and an input x. Its caller has already found
//
//     a = W x + b    the projection of the input
//     u = U h        the product of the old hidden state
//
// Both have a part of `size` floats for each gate, in PyTorch's order.
#include <trellis/neural/layers/recurrent_layer.hpp>

namespace trellis {

/// The rows of one sequence at one step.
struct CellRows {
  const float* a;
  float* gates;   ///< Comes in as u. Leaves as all that the backward pass needs.
  float* hidden;  ///< Comes in as the old state, and leaves as the new one.
  float* cell;    ///< Likewise, an LSTM's cell state.
};

/// The same on the way back.
struct CellGradientRows {
  const float* d_output;  ///< What the layer above makes of the new hidden state.
  const float* old_hidden;
  float* gates;     ///< Comes in as the forward pass left it, and leaves as d_u.
  float* d_a;       ///< It is added to, since all tokens of one word share a projection.
  float* d_hidden;  ///< Comes in from the later steps. Leaves as what goes back other than by u.
  float* d_cell;    ///< Likewise.
};

void cell_forward(CellKind kind, CellRows rows, std::size_t size);
void cell_backward(CellKind kind, CellGradientRows rows, std::size_t size);

}  // namespace trellis
