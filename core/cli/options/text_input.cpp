#include "text_input.hpp"

#include <trellis/corpus/sentence_error.hpp>

#include <iostream>

#include "../files/files.hpp"
#include "../files/guard.hpp"
#include "model_options.hpp"

namespace trellis::cli {

void TextInput::add_to(CLI::App& command) {
  auto* paths = command.add_option("FILE", files, "Text or corpus files (default: standard input)");
  command.add_option("--text", text, "The text itself")->excludes(paths);
  reading.add_to(command);
}

void TextInput::for_each(const Model& model, const CLI::App& command,
                         const std::function<void(const Sentence&)>& visit) const {
  ReadFlags flags{reading_for(model, reading.options), reading.encoding};
  const auto visit_all = [&](Reader& reader, const std::string& name) {
    for (Sentence sentence; reader.read(sentence);) {
      at_sentence(name, sentence, [&] { visit(sentence); });
    }
  };
  if (command.count("--text") > 0) {
    flags.options.format = flags.options.format.value_or(Format::text);
    flags.options.needs_labels = false;
    return visit_all(*open_reader(bytes_of(text), "--text", flags.options), "--text");
  }
  guard_inputs(or_standard_input(files));
  for (const std::string& path : or_standard_input(files)) {
    visit_all(*flags.open_for_tagging(path, [] { std::cout.flush(); }), input_name(path));
  }
}

}  // namespace trellis::cli
