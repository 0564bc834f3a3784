// In a file of its own, so that a program that never calls it links nothing that it names.
#include <trellis/model/catalog.hpp>

#include <trellis/model/bert_encoder.hpp>

namespace trellis {

const Catalog& full_catalog() {
  static const Catalog catalog = [] {
    Catalog full = small_catalog();
    full.encoders.push_back({BertEncoder::name, BertEncoder::load});
    return full;
  }();
  return catalog;
}

}  // namespace trellis
