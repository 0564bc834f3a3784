#include <trellis/eval/reports/model_reports.hpp>

#include <iostream>

#include "../options/model_options.hpp"
#include "../options/text_input.hpp"
#include "commands.hpp"

namespace trellis::cli {
namespace {

struct ExplainFlags {
  std::string model;
  int token = -1;
  std::string word;
  std::size_t top = 8;
  bool json = false;
  ExplainRequest request;
  TextInput input;
};

void run_explain(const ExplainFlags& flags, const CLI::App& command) {
  const auto model =
      flags.request.patterns.add_to(open_model(flags.model), flags.input.reading.options.tokenizer);
  Tagger tagger(model);
  flags.request.run(tagger, {}, {}, {});  // A wrong label fails before any input is awaited.
  bool found_any = false;
  flags.input.for_each(*model, command, [&](const Sentence& sentence) {
    std::vector<int> tokens;
    for (int token = 0; token < std::ssize(sentence); ++token) {
      if (flags.token >= 0 && token != flags.token) continue;
      if (flags.word.empty() || sentence.words()[token] == flags.word) tokens.push_back(token);
    }
    found_any |= !tokens.empty();
    flags.request.run(tagger, sentence, tokens, [&](const Explanation& why) {
      std::cout << (flags.json ? explanation_json(*model, sentence, why)
                               : explanation_text(*model, sentence, why, flags.top) + '\n');
    });
  });
  if (!found_any) throw Error("the input has no such token to explain");
}

}  // namespace

void add_explain(CLI::App& app) {
  const auto flags = std::make_shared<ExplainFlags>();
  CLI::App& command =
      *app.add_subcommand("explain", "Show which features and weights made a label win");
  command.add_option("MODEL", flags->model, "A model file")->required();
  command.add_option("--token", flags->token, "Only this token of each sentence, counted from 0")
      ->type_name("N")
      ->check(CLI::Range(0, INT32_MAX).description(""));
  command.add_option("--word", flags->word, "Only the tokens that are this word");
  command.add_option("--top", flags->top, "Terms to list for each token")
      ->type_name("N")
      ->capture_default_str();
  add_flags_of(command, flags->request);
  command.add_flag("--json", flags->json, "Print a line of JSON for each token, with every term");
  flags->input.add_to(command);
  command.footer(
      "Example:\n"
      "  trellis explain en-upos --text 'They back the plan.' --word back");
  command.callback([flags, &command] { run_explain(*flags, command); });
}

}  // namespace trellis::cli
