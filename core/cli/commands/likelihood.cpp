#include <trellis/base/format.hpp>
#include <trellis/text/text_table.hpp>

#include <cmath>
#include <iostream>

#include "../options/model_options.hpp"
#include "../options/text_input.hpp"
#include "commands.hpp"

namespace trellis::cli {
namespace {

struct LikelihoodFlags {
  std::string model;
  TextInput input;
};

void run_likelihood(const LikelihoodFlags& flags, const CLI::App& command) {
  const auto model = open_model(flags.model);
  Tagger tagger(model);
  double total = 0;
  std::size_t tokens = 0;
  tagger.log_likelihood({});  // A model of another kind fails before any input is awaited.
  flags.input.for_each(*model, command, [&](const Sentence& sentence) {
    const double log_likelihood = tagger.log_likelihood(sentence);
    total += log_likelihood;
    tokens += sentence.size();
    std::string line = fixed_point(log_likelihood, 6);
    for (std::size_t token = 0; token < sentence.size(); ++token) {
      line += fmt::format("{}{}", token == 0 ? '\t' : ' ', printable(sentence.words()[token]));
    }
    std::cout << line << '\n';
  });
  if (tokens == 0) return;
  std::cout.flush();
  std::cerr << fmt::format("log likelihood {} for {}; perplexity {}\n", fixed_point(total, 3),
                           counted(tokens, "token"),
                           fixed_point(std::exp(-total / static_cast<double>(tokens)), 2));
}

}  // namespace

void add_likelihood(CLI::App& app) {
  const auto flags = std::make_shared<LikelihoodFlags>();
  CLI::App& command = *app.add_subcommand(
      "likelihood", "Print the natural log of each sentence's probability under an HMM");
  command.add_option("MODEL", flags->model, "An HMM's file")->required();
  flags->input.add_to(command);
  command.footer("Example:\n  trellis likelihood gmb-pos-hmm --text 'The dog runs.'");
  command.callback([flags, &command] { run_likelihood(*flags, command); });
}

}  // namespace trellis::cli
