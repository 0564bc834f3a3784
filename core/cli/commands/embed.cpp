// Writes the page with the user's models, as a folder or as one file.
#include <trellis/api/page_export.hpp>
#include <trellis/base/format.hpp>

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <map>
#include <utility>

#include "../files/files.hpp"
#include "../files/home.hpp"
#include "../options/model_options.hpp"
#include "commands.hpp"

namespace trellis::cli {
namespace {

using os::path_of;
using std::filesystem::path;
using FileContents = std::map<std::string, std::string>;

constexpr std::string_view front_page = "index.html";
constexpr std::string_view frame_page = "embed.html";
constexpr std::string_view one_file_page = "one-file.html";
constexpr std::string_view notebook_page = "notebook.html";

struct EmbedFlags {
  std::vector<std::string> models;
  std::string destination;
  std::string site;
  std::string text;
  bool single_file = false;
};

path find_site(const std::string& given) {
  const path place =
      given.empty() ? find_shipped("dist/site").value_or("dist/site") : path_of(given);
  if (exists(place / one_file_page)) return place;
  throw Error({place.string()},
              "the built site is not here; run \"npm run build\", and if need be give its "
              "dist/site folder as --site DIR");
}

std::string read_page(const path& site, std::string_view page) {
  return read_file((site / page).string());
}

/// Writes nothing if it would lose a file that no export wrote. `page` is what marks an export.
void write_export(const path& folder, const std::string& page, const FileContents& files) {
  const path front = folder / path_of(page);
  const EarlierExport earlier(is_regular_file(front) ? peek_file(front.string()) : "");
  for (const auto& [name, bytes] : files) {
    const std::string file = (folder / path_of(name)).string();
    if (!exists(folder / path_of(name))) continue;
    const std::string old = peek_file(file);
    if (old == bytes) continue;
    const bool is_model = path_of(name).extension() == ".trellis";
    if (is_model ? !earlier.has_model(path_of(name).stem().string(), old) : !earlier.exists()) {
      throw Error({file}, "this file is not from an earlier export; move it, or choose another -o");
    }
    check_writable(file);
  }
  for (const auto& [name, bytes] : files) {
    const path file = folder / path_of(name);
    if (is_regular_file(file) && peek_file(file.string()) == bytes) continue;
    create_directories(absolute(file).parent_path());
    write_file(file.string(), bytes);
  }
  std::cout << "Wrote " << front.string()
            << (files.size() > 1 ? fmt::format(" and {} files beside it", files.size() - 1) : "")
            << '\n';
}

/// Adds the site's files that have one of these endings.
void add_site_files(const path& site, const std::vector<path>& endings, FileContents& files) {
  for (const auto& entry : std::filesystem::directory_iterator(site)) {
    const path& file = entry.path();
    if (std::ranges::count(endings, file.extension()) == 0) continue;
    files[file.filename().string()] = read_file(file.string());
  }
}

void export_folder(const path& site, const PageExport& exported, const path& destination) {
  FileContents files = exported.files;
  add_site_files(site, {".js", ".css", ".wasm", ".html", ".svg"}, files);
  for (const std::string_view page : {one_file_page, notebook_page}) files.erase(std::string(page));
  // In someone else's page, only the script can tell the widget which models are here.
  files["export.js"] = exported.script();
  files["widget.js"].insert(0, "import \"./export.js\";\n");
  for (const std::string_view page : {front_page, frame_page}) {
    files[std::string(page)] = exported.fill(read_page(site, page));
  }
  write_export(destination, std::string(front_page), files);
}

void export_single_file(const path& site, PageExport exported, const path& destination) {
  add_site_files(site, {".wasm"}, exported.files);
  const std::string extension = extension_of(destination.string());
  const bool names_page = extension == ".html" || extension == ".htm";
  const path page = names_page ? destination : destination / front_page;
  const std::string name = page.filename().string();
  write_export(page.parent_path(), name,
               {{name, exported.fill_with_files(read_page(site, one_file_page))}});
}

void run_embed(const EmbedFlags& flags) {
  const path site = find_site(flags.site);
  PageExport exported;
  exported.text = flags.text;
  for (const std::string& model : flags.models) {
    exported.add_model(path_of(model).stem().string(), open_model(model));
  }
  if (flags.single_file) {
    export_single_file(site, std::move(exported), path_of(flags.destination));
  } else {
    export_folder(site, exported, path_of(flags.destination));
  }
}

}  // namespace

void add_embed(CLI::App& app) {
  const auto flags = std::make_shared<EmbedFlags>();
  CLI::App& command = *app.add_subcommand("embed", "Export the web page, with your own models");
  command
      .add_option("MODEL", flags->models,
                  "Model files, which it compresses; the page opens with the first")
      ->required();
  command
      .add_option("-o", flags->destination,
                  "The folder to write; with --single-file, it may name an .html file")
      ->type_name("DIR")
      ->required();
  command.add_flag("--single-file", flags->single_file,
                   "Write one HTML file that works from disk, offline");
  command.add_option("--text", flags->text, "The text that the page opens with");
  command.add_option("--site", flags->site, "The built site (default: the project's dist/site)")
      ->type_name("DIR");
  command.footer(
      "Examples:\n  trellis embed ner.trellis pos.trellis -o public/tagger\n"
      "  trellis embed ner.trellis --single-file -o tagger.html");
  command.callback([flags] { run_embed(*flags); });
}

}  // namespace trellis::cli
