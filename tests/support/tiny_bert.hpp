#pragma once

#include <trellis/encoders/transformer/bert_encoder.hpp>
#include <trellis/model/model.hpp>

#include <memory>
#include <support/labelled.hpp>
#include <support/matrices.hpp>

namespace trellis::testing {

inline WordPiece tiny_word_piece(WordPiece::Options options = {}) {
  return {split_at_spaces("[UNK] [CLS] [SEP] the a in met Ana Bo Oslo Zo ##rp ##s . ran"), options};
}

/// Random weights, in sizes that fill no vector evenly.
inline Transformer tiny_transformer(std::size_t labels, std::size_t positions = 12) {
  Random random(7);
  return {{.pieces = tiny_word_piece().pieces().size(),
           .positions = positions,
           .width = 10,
           .inner_width = 13,
           .heads = 2,
           .layers = 2,
           .labels = labels,
           .epsilon = 1e-12F},
          [&](const std::string& name, Block::Shape shape) {
            Block block(name, shape);
            randomize(block, random, 0.4F);
            if (name.ends_with("LayerNorm.weight")) {
              for (std::size_t column = 0; column < shape.columns; ++column) {
                block.row(0)[column] += 1;
              }
            }
            return block;
          }};
}

inline std::shared_ptr<Model> tiny_bert(Transformer network = tiny_transformer(3)) {
  auto model = std::make_shared<Model>(Model{.kind = "local", .labels = LabelSet(Scheme::iob2)});
  for (const char* label : {"O", "B-PER", "I-PER"}) model->labels.add(label);
  model->encoders.push_back(
      std::make_shared<BertEncoder>(Subwords(tiny_word_piece()), std::move(network)));
  return model;
}

}  // namespace trellis::testing
