#pragma once

#include <CLI/CLI.hpp>
#include <trellis/model/tagger.hpp>

#include <memory>
#include <string>
#include <vector>

#include "../files/files.hpp"
#include "read_options.hpp"

// The options of commands that use a model.
namespace trellis::cli {

/// A model's file, or a shipped model's name.
std::shared_ptr<const Model> open_model(const std::string& model);

/// `flags`, with what the user left open taken from the model: its columns and its tokenizer.
ReadFlags reading_for(const Model& model, ReadFlags flags, const CLI::App& command);

/// Adds --no-constraints, which clears `constraints`.
void add_constraints_flag(CLI::App& command, bool& constraints);

/// Adds --rule.
void add_rule_option(CLI::App& command, std::vector<std::string>& rules);

/// The options of every command that decodes.
struct DecodeFlags {
  std::string decoder;
  int beam = 0;
  bool constraints = true;
  std::vector<std::string> rules;

  /// Adds --decoder, --beam, --no-constraints and --rule. `*this` must outlive `command`.
  void add_to(CLI::App& command);
  TagOptions options() const;
};

/// Adds --pin TOKEN=LABEL.
void add_pin_option(CLI::App& command, std::vector<std::string>& pins);
std::vector<Pin> parse_pins(const std::vector<std::string>& pins, const Model& model);
/// Throws, listing the labels, if the model has no such one.
int find_label(const Model& model, const std::string& name);

/// Adds --card KEY=TEXT.
void add_card_option(CLI::App& command, std::vector<std::string>& entries);
void apply_card(const std::vector<std::string>& entries, Card& card);

/// The two sides of NAME=VALUE. `option` and `example` are for the message if there is no "=".
std::pair<std::string, std::string> split_assignment(const std::string& text,
                                                     std::string_view option,
                                                     std::string_view example);

/// Adds --threads. 0 stands for the default.
void add_threads_option(CLI::App& command, int& threads, const std::string& help);

}  // namespace trellis::cli
