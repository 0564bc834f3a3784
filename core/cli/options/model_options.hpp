#pragma once

#include <CLI/CLI.hpp>
#include <trellis/api/scoring.hpp>
#include <trellis/api/tagging.hpp>

#include <memory>
#include <string>

#include "../files/files.hpp"
#include "read_options.hpp"

// The options of commands that use a model.
namespace trellis::cli {

/// The name of a model that marks nothing, for patterns to be used alone.
inline constexpr std::string_view no_model = "none";

/// A command that looks only at the file can do without a model's feature function.
enum class ModelUse : std::uint8_t { tagging, only_file };

/// A model's file, a shipped model's name, or `no_model`.
std::shared_ptr<const Model> open_model(const std::string& model, ModelUse use = ModelUse::tagging);

/// Adds --threads. 0 stands for the default.
void add_threads_option(CLI::App& command, int& threads, const std::string& help);

}  // namespace trellis::cli
