// The bindings that both modules have. Each call takes a whole text, and returns typed arrays.
#include <malloc.h>

#include <trellis/base/limits.hpp>
#include <trellis/base/simd.hpp>
#include <trellis/lattice/viterbi.hpp>
#include <trellis/model/read_ahead.hpp>
#include <trellis/neural/kernels/integer_tiles.hpp>

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "inputs.hpp"
#include "results.hpp"

namespace trellis::wasm {
namespace {

/// A call to tag a text: its options, and its sentences with their lattices.
struct TextCall {
  TextCall(Tagger& given, const val& text, const TagCall& asked)
      : tagger(given),
        options(asked.decoding.resolve(tagger.model().labels)),
        pins(options.scoring.pins),
        sentences(text, asked.text),
        ahead(tagger) {}

  Packer make_packer() const { return {tagger.model(), options, sentences.token_count()}; }

  /// Moves on to the next sentence, and builds its lattice; false at the end.
  bool advance() {
    sentence = ahead.next([this](Sentence& next) { return sentences.read(next); });
    if (sentence == nullptr) {
      pins.finish();
      return false;
    }
    pins.take(sentence->size(), options.scoring.pins);
    tagger.score(*sentence, options.scoring);
    return true;
  }

  Tagger& tagger;
  TagOptions options;
  TextPins pins;
  TextSentences sentences;
  ReadAhead ahead;
  const Sentence* sentence = nullptr;
};

val tag_text(Tagger& tagger, const val& text, const val& options, bool lends) {
  TextCall call(tagger, text, {tagger.model(), options});
  Packer packer = call.make_packer();
  Tagging tagging;
  while (call.advance()) {
    tagger.decode(call.options.decoder, call.options.confidence, tagging);
    packer.add(*call.sentence, tagging);
  }
  return lends ? std::move(packer).lend() : packer.finish();
}

val compare_decoders(Tagger& tagger, const val& text, const val& options) {
  const TagCall asked(tagger.model(), options);
  if (!asked.decoding.decoder.empty()) throw Error("this call runs three decoders; drop --decoder");
  TextCall call(tagger, text, asked);
  Beam greedy(1);
  Beam beam(call.options.decoder.beam);
  Viterbi viterbi;
  struct Row {
    Decoder& decoder;
    Packer packer;
    Tagging tagging;
  };
  std::array<Row, 3> rows{
      {{greedy, call.make_packer()}, {beam, call.make_packer()}, {viterbi, call.make_packer()}}};
  const Path& best = rows[2].tagging.labels;
  const val disagreements = val::array();
  for (std::size_t sentence = 0; call.advance(); ++sentence) {
    for (auto& [decoder, packer, tagging] : rows) {
      decoder.decode(tagger.lattice(), tagging.labels);
      tagger.complete(call.options.confidence, tagging);
      packer.add(*call.sentence, tagging);
    }
    if (rows[0].tagging.labels == best && rows[1].tagging.labels == best) continue;
    val disagreement = disagreement_of(tagger.lattice(), greedy, beam, best);
    disagreement.set("sentence", sentence);
    disagreements.call<void>("push", disagreement);
  }
  return object_of({{"greedy", rows[0].packer.finish()},
                    {"beam", rows[1].packer.finish()},
                    {"viterbi", rows[2].packer.finish()},
                    {"disagreements", disagreements}});
}

val find_sentence_ends(Tagger& tagger, const val& text) {
  TextSentences sentences(text, tagger.model().text);
  std::vector<std::uint32_t> ends;
  for (Sentence sentence; sentences.read(sentence);) ends.push_back(sentence.offsets.back().end);
  return typed_array(ends);
}

val tag_tokens(Tagger& tagger, const val& tokens, const val& given) {
  const Sentence sentence = sentence_of(tokens);
  const Model& model = tagger.model();
  const TagOptions options = TagCall(model, given).decoding.resolve(model.labels);
  Packer packer(model, options, sentence.size());
  packer.add(sentence, tagger.tag(sentence, options));
  return std::move(packer).lend();
}

/// Each path is packed as a sentence of its own.
val list_best(Tagger& tagger, const val& tokens, const val& count, const val& given) {
  const Sentence sentence = sentence_of(tokens);
  const Model& model = tagger.model();
  const TagOptions options = TagCall(model, given).decoding.resolve(model.labels, true);
  Packer packer(model, options, sentence.size());
  const int wanted = read_as<int>(count, "the count");
  if (wanted > 0 && sentence.size() > limits::listed_tokens / wanted) {
    throw Error(fmt::format("the n best may have at most {} tokens in all; ask for fewer",
                            limits::listed_tokens));
  }
  tagger.score(sentence, options.scoring);
  for (const Tagging& tagging : tagger.best(wanted, options.confidence)) {
    packer.add(sentence, tagging);
  }
  return packer.finish();
}

val describe_model(Tagger& tagger) { return info_of(tagger.model()); }

val describe_runtime() {
  const bool is_relaxed = IntegerTiles::fastest(true).level != IntegerTiles::Level::int16;
  return object_of({{"simd", to_js(simd::instruction_sets())},
                    {"relaxed", is_relaxed},
                    {"heapBytes", mallinfo().uordblks}});
}

}  // namespace

EMSCRIPTEN_BINDINGS(tagging) {
  expose_handle<Tagger>("Tagger");
  expose<describe_model>("describeModel");
  expose<tag_text>("tagText");
  expose<compare_decoders>("compareDecoders");
  expose<find_sentence_ends>("findSentenceEnds");
  expose<tag_tokens>("tagTokens");
  expose<list_best>("nbest");
  expose<describe_runtime>("describeRuntime");
}

}  // namespace trellis::wasm
