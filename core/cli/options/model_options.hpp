#pragma once

#include <CLI/CLI.hpp>
#include <trellis/api/scoring.hpp>
#include <trellis/api/tagging.hpp>

#include <memory>
#include <string>
#include <vector>

#include "../files/files.hpp"
#include "read_options.hpp"

// The options of commands that use a model.
namespace trellis::cli {

/// A model's file, or a shipped model's name.
std::shared_ptr<const Model> open_model(const std::string& model);

/// Reads these files, which must outlive it, as one corpus.
ReadCorpus corpus_reader(std::span<const std::string> paths, const ReadFlags& flags);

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
