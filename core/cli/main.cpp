#include <trellis/api/option_sets.hpp>

#include <exception>
#include <iostream>
#include <new>
#include <stdexcept>

#include "commands/commands.hpp"
#include "files/guard.hpp"
#include "files/system.hpp"

int main(int argc, char** argv) {
  try {
    trellis::cli::os::prepare_process();
    trellis::cli::guard_output("-");
    std::ios::sync_with_stdio(false);
    CLI::App app("Trellis labels sequences: parts of speech, named entities, chunks.", "trellis");
    app.allow_windows_style_options(false);  // There, "/data/a.txt" would pass for an option.
    app.set_version_flag("--version", TRELLIS_VERSION);
    app.add_subcommand("options")->group("")->callback(
        [] { std::cout << trellis::option_sets_json(); });
    app.require_subcommand(1);
    trellis::cli::add_train(app);
    trellis::cli::add_tag(app);
    trellis::cli::add_eval(app);
    trellis::cli::add_compare(app);
    trellis::cli::add_score(app);
    trellis::cli::add_stats(app);
    trellis::cli::add_convert(app);
    trellis::cli::add_augment(app);
    trellis::cli::add_distil(app);
    trellis::cli::add_compress(app);
    trellis::cli::add_import(app);
    trellis::cli::add_inspect(app);
    trellis::cli::add_explain(app);
    trellis::cli::add_likelihood(app);
    trellis::cli::add_parser(app);
    trellis::cli::add_embed(app);
    app.footer(
        "Each command has its own --help. A MODEL is a file, or the name of a shipped "
        "model.\n\nExample:\n  echo 'Ana moved to Oslo.' | trellis tag en-ner");
    CLI11_PARSE(app, argc, argv);
    if (!std::cout.flush()) throw std::runtime_error("cannot write standard output");
    return 0;
  } catch (const std::bad_alloc&) {
    std::cerr << "trellis: out of memory\n";
  } catch (const std::exception& error) {
    std::cerr << "trellis: " << error.what() << '\n';
  }
  return 1;
}
