#include "model_options.hpp"

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/model/model_file.hpp>

#include <filesystem>
#include <system_error>

#include "../files/files.hpp"
#include "../files/home.hpp"

namespace trellis::cli {

std::shared_ptr<const Model> open_model(const std::string& model) {
  const std::string path = model_path(model);
  return load_model(read_model_file(path), path);
}

ReadFlags reading_for(const Model& model, ReadFlags flags, const CLI::App& /*command*/) {
  flags.options.remembered = model.layout;
  if (!flags.options.tokenizer) flags.options.tokenizer = model.text.tokenizer;
  if (!flags.options.sentences) flags.options.sentences = model.text.sentences;
  return flags;
}

void add_constraints_flag(CLI::App& command, bool& constraints) {
  command.add_flag_callback(
      "--no-constraints", [&constraints] { constraints = false; },
      "Allow label sequences that the scheme forbids");
}

void add_rule_option(CLI::App& command, std::vector<std::string>& rules) {
  command
      .add_option("--rule", rules,
                  "at-least:N:LABEL or at-most:N:LABEL in each sentence, or same-type for a "
                  "repeated word; hard, unless @PENALTY follows. For the decoders ilp, bp and dual")
      ->type_name("RULE")
      ->allow_extra_args(false);
}

void DecodeFlags::add_to(CLI::App& command) {
  std::vector<std::string_view> names;
  for (const auto& entry : full_catalog().decoders) names.push_back(entry.name);
  command
      .add_option("--decoder", decoder,
                  fmt::format("{} (default: viterbi; with a rule, dual)", list_names(names)))
      ->type_name("NAME");
  command.add_option("--beam", beam, "The beam's width (default: 4); implies --decoder beam")
      ->check(CLI::Range(1, limits::beam_width));
  add_constraints_flag(command, constraints);
  add_rule_option(command, rules);
}

TagOptions DecodeFlags::options() const {
  TagOptions options{.scoring = {.constraints = constraints}};
  if (!rules.empty()) options.decoder.name = "dual";
  if (beam > 0) options.decoder = {"beam", beam};
  if (beam > 0 && !decoder.empty() && decoder != "beam") {
    throw Error(fmt::format("--beam is for the beam decoder, not for {}", quote(decoder)));
  }
  if (!decoder.empty()) options.decoder.name = decoder;
  full_catalog().make_decoder(options.decoder);  // A wrong name fails before any work is done.
  return options;
}

std::pair<std::string, std::string> split_assignment(const std::string& text,
                                                     std::string_view option,
                                                     std::string_view example) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw Error(fmt::format("{} takes a value such as {}, not {}", option, example, quote(text)));
  }
  return {text.substr(0, equals), text.substr(equals + 1)};
}

void add_pin_option(CLI::App& command, std::vector<std::string>& pins) {
  command.add_option("--pin", pins, "Hold a token, counted from 0, to a label")
      ->type_name("TOKEN=LABEL")
      ->allow_extra_args(false);
}

int find_label(const Model& model, const std::string& name) {
  const int label = model.labels.find(name);
  if (label != LabelSet::missing) return label;
  throw Error(
      fmt::format("the model has no label {}; `trellis inspect` lists its labels", quote(name)));
}

std::vector<Pin> parse_pins(const std::vector<std::string>& pins, const Model& model) {
  std::vector<Pin> parsed;
  for (const std::string& text : pins) {
    const auto [token, label] = split_assignment(text, "--pin", "3=B-PER");
    if (token.size() > 6 || token.find_first_not_of("0123456789") != std::string::npos) {
      throw Error(fmt::format("--pin needs a token's number before the =, not {}", quote(token)));
    }
    parsed.push_back({std::stoi(token), find_label(model, label)});
  }
  return parsed;
}

void add_card_option(CLI::App& command, std::vector<std::string>& entries) {
  command
      .add_option("--card", entries,
                  "Set an entry of the model's card, such as its credit or terms")
      ->type_name("KEY=TEXT")
      ->allow_extra_args(false);
}

void apply_card(const std::vector<std::string>& entries, Card& card) {
  for (const std::string& entry : entries) {
    const auto [key, text] = split_assignment(entry, "--card", "terms='CC BY 4.0'");
    card.set(key, text);
  }
}

void add_threads_option(CLI::App& command, int& threads, const std::string& help) {
  command.add_option("--threads", threads, help)->check(CLI::Range(1, limits::threads));
}

}  // namespace trellis::cli
