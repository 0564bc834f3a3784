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

void TextInput::print_each(const Model& model, const CLI::App& command,
                           const std::function<std::string(const Sentence&)>& describe) const {
  ReadFlags flags = reading_for(model, reading, command);
  const auto print_all = [&](Reader& reader, const std::string& name) {
    for (Sentence sentence; reader.read(sentence);) {
      at_sentence(name, sentence, [&] { std::cout << describe(sentence); });
    }
  };
  if (command.count("--text") > 0) {
    flags.options.format = flags.options.format.value_or(Format::text);
    flags.options.needs_labels = false;
    return print_all(*open_reader(bytes_of(text), "--text", flags.options), "--text");
  }
  guard_inputs(or_standard_input(files));
  for (const std::string& path : or_standard_input(files)) {
    print_all(*flags.open_for_tagging(path, [] { std::cout.flush(); }), input_name(path));
  }
}

}  // namespace trellis::cli
