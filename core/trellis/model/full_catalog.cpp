// In a file of its own, so that a program that never calls it links nothing that it names.
#include <trellis/model/catalog.hpp>

namespace trellis {

const Catalog& full_catalog() { return small_catalog(); }

}  // namespace trellis
