#pragma once

#include <CLI/CLI.hpp>

// Each function adds one subcommand, whose callback does the work and throws on failure.
namespace trellis::cli {

void add_train(CLI::App& app);
void add_distil(CLI::App& app);
void add_tag(CLI::App& app);
void add_eval(CLI::App& app);
void add_compare(CLI::App& app);
void add_score(CLI::App& app);
void add_stats(CLI::App& app);
void add_convert(CLI::App& app);
void add_augment(CLI::App& app);
void add_compress(CLI::App& app);
void add_import(CLI::App& app);
void add_inspect(CLI::App& app);
void add_explain(CLI::App& app);
void add_likelihood(CLI::App& app);
void add_parser(CLI::App& app);
void add_embed(CLI::App& app);

}  // namespace trellis::cli
