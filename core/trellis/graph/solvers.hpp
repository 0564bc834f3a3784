#pragma once

#include <trellis/base/names.hpp>
#include <trellis/graph/factor_graph.hpp>
#include <trellis/lattice/decoder.hpp>

#include <cstdint>
#include <optional>
#include <string_view>

namespace trellis {

enum class Solver : std::uint8_t { ilp, bp, bp_sum, dual };
inline constexpr Names<Solver, 4> solver_names{"decoder", {"ilp", "bp", "bp-sum", "dual"}};

/// The solver that a decoder's name stands for, if any does.
std::optional<Solver> find_solver(std::string_view decoder);

/// Throws if this build cannot run it.
void require_solver(Solver solver);

/// Runs it with its default options.
GraphSolution solve(const FactorGraph& graph, Solver solver);

/// Decodes a lattice as a factor graph.
class GraphDecoder final : public Decoder {
 public:
  explicit GraphDecoder(Solver solver) : solver_(solver) { require_solver(solver); }
  void decode(const Lattice& lattice, Path& path) override;

 private:
  Solver solver_;
};

}  // namespace trellis
