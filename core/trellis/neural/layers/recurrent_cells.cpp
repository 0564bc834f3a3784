// In int8 the hidden state is rounded at each step, which can turn a difference in its last bit
// into another label. So the forward passes use only arithmetic that is the same on every
// processor, and this file is compiled without fused multiply-adds.
#include <trellis/neural/layers/recurrent_cells.hpp>

namespace trellis {

decltype(cell_forwards) cell_forwards{RnnCell::forward, GruCell::forward, LstmCell::forward};

}  // namespace trellis
