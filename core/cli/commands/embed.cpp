// Exports the page with the user's models. The page is built beforehand, by Vite; it has an empty
// JSON element, which this command fills with what the page should offer.
#include <trellis/api/compressing.hpp>
#include <trellis/base/format.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/model/model_file.hpp>

#include <nlohmann/json.hpp>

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

using std::filesystem::path;
using FileContents = std::map<std::string, std::string>;

constexpr std::string_view manifest_tag = R"(<script id="trellis-export" type="application/json">)";
constexpr std::string_view front_page = "index.html";
constexpr std::string_view frame_page = "embed.html";
constexpr std::string_view one_file_page = "one-file.html";

struct EmbedFlags {
  std::vector<std::string> models;
  std::string destination;
  std::string site;
  std::string text;
  bool single_file = false;
};

path find_site(const std::string& given) {
  const path place = given.empty() ? find_shipped("dist/site").value_or("dist/site") : path(given);
  if (exists(place / one_file_page)) return place;
  throw Error({place.string()},
              "the built site is not here; run \"npm run build\", and if need be give its "
              "dist/site folder as --site DIR");
}

std::string to_base64(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t start = 0; start < bytes.size(); start += 3) {
    const std::string_view group = bytes.substr(start, 3);
    unsigned bits = 0;
    for (std::size_t index = 0; index < group.size(); ++index) {
      bits |= unsigned{static_cast<unsigned char>(group[index])} << (16 - 8 * index);
    }
    for (std::size_t index = 0; index < 4; ++index) {
      text += index <= group.size() ? digits[(bits >> (18 - 6 * index)) & 63] : '=';
    }
  }
  return text;
}

std::string page_with_manifest(const path& page, const nlohmann::json& manifest) {
  std::string json;
  // No "</script>" in the user's text may end the element.
  for (const char byte : manifest.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) {
    json += byte == '<' ? std::string_view("\\u003c") : std::string_view(&byte, 1);
  }
  std::string html = read_file(page.string());
  const std::size_t tag = html.find(manifest_tag);
  if (tag == std::string::npos) throw Error({page.string()}, "this is not the page of Trellis");
  return html.insert(tag + manifest_tag.size(), json);
}

std::string checksum(std::string_view bytes) { return fmt::format("{:016x}", hash_bytes(bytes)); }

/// The manifest in the page of an earlier export. It is no object if the page is anything else.
nlohmann::json earlier_manifest(const path& page) {
  const std::string html = is_regular_file(page) ? peek_file(page.string()) : "";
  const std::size_t tag = html.find(manifest_tag);
  if (tag == std::string::npos) return {};
  const std::size_t start = tag + manifest_tag.size();
  return nlohmann::json::parse(html.substr(start, html.find('<', start) - start), nullptr, false);
}

/// A model counts only if it is as the export left it. The first release kept no checksums.
bool is_from_export(const nlohmann::json& manifest, const path& name, std::string_view bytes) {
  if (!manifest.is_object() || name.extension() != ".trellis") return manifest.is_object();
  const std::string model = name.stem().string();
  if (manifest.contains("checksums"))
    return manifest["checksums"].value(model, "") == checksum(bytes);
  const nlohmann::json models = manifest.value("models", nlohmann::json::array());
  return std::count(models.begin(), models.end(), model) > 0;
}

/// Writes nothing if it would lose a file that no export wrote. `page` is what marks an export.
void write_export(const path& folder, const std::string& page, const FileContents& files) {
  const nlohmann::json earlier = earlier_manifest(folder / page);
  for (const auto& [name, bytes] : files) {
    const std::string file = (folder / name).string();
    if (!exists(folder / name)) continue;
    const std::string old = peek_file(file);
    if (old == bytes) continue;
    if (!is_from_export(earlier, name, old)) {
      throw Error({file}, "this file is not from an earlier export; move it, or choose another -o");
    }
    check_writable(file);
  }
  for (const auto& [name, bytes] : files) {
    if (is_regular_file(folder / name) && peek_file((folder / name).string()) == bytes) continue;
    create_directories(absolute(folder / name).parent_path());
    write_file((folder / name).string(), bytes);
  }
  std::cout << "Wrote " << (folder / page).string()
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

/// A trained model names its features, which spell out its corpus. A compressed one does not.
void add_model(const std::string& given, FileContents& files, nlohmann::json& manifest) {
  const std::string file = model_path(given);
  std::string bytes = save_model(*Compression().run(load_model(read_model_file(file), file)).model);
  const std::string name = path(given).stem().string();
  manifest["models"].push_back(name);
  manifest["checksums"][name] = checksum(bytes);
  if (!files.emplace(fmt::format("models/{}.trellis", name), std::move(bytes)).second) {
    throw Error({given}, fmt::format("two models are named {}; rename one", quote(name)));
  }
}

void export_folder(const path& site, const nlohmann::json& manifest, FileContents files,
                   const path& destination) {
  add_site_files(site, {".js", ".css", ".wasm", ".html", ".svg"}, files);
  files.erase(std::string(one_file_page));
  // In someone else's page, only the script can tell the widget which models are here.
  files["export.js"] =
      fmt::format("(globalThis.trellisExports ?\?= {{}})[new URL(\".\", import.meta.url)] = {};\n",
                  manifest.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace));
  files["widget.js"].insert(0, "import \"./export.js\";\n");
  for (const std::string_view page : {front_page, frame_page}) {
    files[std::string(page)] = page_with_manifest(site / page, manifest);
  }
  write_export(destination, std::string(front_page), files);
}

void export_single_file(const path& site, nlohmann::json manifest, FileContents files,
                        const path& destination) {
  add_site_files(site, {".wasm"}, files);
  for (const auto& [name, bytes] : files) manifest["files"][name] = to_base64(bytes);
  const std::string extension = extension_of(destination.string());
  const bool names_page = extension == ".html" || extension == ".htm";
  const path page = names_page ? destination : destination / front_page;
  const std::string name = page.filename().string();
  write_export(page.parent_path(), name,
               {{name, page_with_manifest(site / one_file_page, manifest)}});
}

void run_embed(const EmbedFlags& flags) {
  const path site = find_site(flags.site);
  nlohmann::json manifest;
  if (!flags.text.empty()) manifest["text"] = flags.text;
  FileContents files;
  for (const std::string& model : flags.models) add_model(model, files, manifest);
  if (flags.single_file) {
    export_single_file(site, std::move(manifest), std::move(files), flags.destination);
  } else {
    export_folder(site, manifest, std::move(files), flags.destination);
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
