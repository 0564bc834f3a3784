// In a file of its own, so that a program that never calls it links nothing that it names.
#include <trellis/model/catalog.hpp>

#include <trellis/encoders/table.hpp>
#include <trellis/graph/solvers.hpp>
#include <trellis/model/model_patterns.hpp>

namespace trellis {
namespace {

template <Solver solver>
Catalog::DecoderEntry solver_entry() {
  return {solver_names[solver], [](const DecoderOptions&) -> std::unique_ptr<Decoder> {
            return std::make_unique<GraphDecoder>(solver);
          }};
}

}  // namespace

const Catalog& full_catalog() {
  static const Catalog catalog = [] {
    Catalog full = small_catalog();
    full.decoders.insert(full.decoders.end(),
                         {solver_entry<Solver::ilp>(), solver_entry<Solver::bp>(),
                          solver_entry<Solver::bp_sum>(), solver_entry<Solver::dual>()});
    full.encoders.clear();
    EncoderTable table;
    for (const EncoderSetup* setup : table.all()) {
      if (!setup->loader().name.empty()) full.encoders.push_back(setup->loader());
    }
    full.load_patterns = load_patterns;
    return full;
  }();
  return catalog;
}

}  // namespace trellis
