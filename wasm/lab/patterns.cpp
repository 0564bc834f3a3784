// Gives a model patterns. Only this module can, since only it links the matcher.
#include <trellis/api/pattern_choice.hpp>

#include "../declared_options.hpp"

namespace trellis::wasm {
namespace {

/// The user's list, with each run of spaCy's pattern objects in it as the text of one file.
val pattern_texts_of(const val& given) {
  const val items = val::array().call<val>("concat", given);
  const val texts = val::array();
  std::string lines;
  const auto end_run = [&] {
    if (!lines.empty()) texts.call<void>("push", val(std::exchange(lines, {})));
  };
  for (const val& item : read_as<std::vector<val>>(items, "--patterns")) {
    if (item.isString()) {
      end_run();
      texts.call<void>("push", item);
    } else if (!item.isNull() && item.typeOf().as<std::string>() == "object" &&
               item.hasOwnProperty("pattern")) {
      lines += val::global("JSON").call<std::string>("stringify", item) + '\n';
    } else {
      throw Error("each of --patterns must be a name, a file's text, or {label, pattern}");
    }
  }
  end_run();
  return texts;
}

val tagger_with_patterns(Tagger& tagger, const val& patterns) {
  PatternChoice choice;
  read_options(Fields(object_of({{"patterns", pattern_texts_of(patterns)}}), "the options"),
               choice);
  return val(std::make_unique<Tagger>(choice.add_to(tagger.shared_model())));
}

val blank_tagger() { return val(std::make_unique<Tagger>(std::make_shared<Model>(blank_model()))); }

}  // namespace

EMSCRIPTEN_BINDINGS(patterns) {
  expose<tagger_with_patterns>("withPatterns");
  expose<blank_tagger>("blankModel");
}

}  // namespace trellis::wasm
