#include <trellis/api/page_export.hpp>

#include <trellis/api/compressing.hpp>
#include <trellis/base/format.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/model/feature_function.hpp>
#include <trellis/model/model_file.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

namespace trellis {
namespace {

constexpr std::string_view manifest_tag = R"(<script id="trellis-export" type="application/json">)";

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

std::string export_checksum(std::string_view bytes) {
  return fmt::format("{:016x}", hash_bytes(bytes));
}

std::string exported_file(std::string_view model) {
  return fmt::format("models/{}.trellis", model);
}

std::string with_manifest(std::string page, std::string_view manifest) {
  const std::size_t tag = page.find(manifest_tag);
  if (tag == std::string::npos) throw Error("the built site's page is not that of Trellis");
  std::string json;
  // No "</script>" in the user's text may end the element.
  for (const char byte : manifest) {
    json += byte == '<' ? std::string_view("\\u003c") : std::string_view(&byte, 1);
  }
  page.insert(tag + manifest_tag.size(), json);
  return page;
}

}  // namespace

// A trained model names its features, which spell out its corpus. A compressed one does not.
void PageExport::add_model(const std::string& name, const std::shared_ptr<const Model>& model) {
  refuse_feature_function(*model, "");
  if (std::ranges::count(models_, name) > 0) {
    throw Error(fmt::format("two models are named {}; rename one", quote(name)));
  }
  files[exported_file(name)] = save_model(*Compression().run(model).model);
  models_.push_back(name);
}

std::string PageExport::manifest(bool has_files) const {
  nlohmann::json json{{"models", models_}};
  if (!text.empty()) json["text"] = text;
  if (!attributes.empty()) json["attributes"] = attributes;
  for (const std::string& model : models_) {
    json["checksums"][model] = export_checksum(files.at(exported_file(model)));
  }
  if (has_files) {
    for (const auto& [name, bytes] : files) json["files"][name] = to_base64(bytes);
  }
  return json.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

std::string PageExport::fill(std::string page) const {
  return with_manifest(std::move(page), manifest(false));
}

std::string PageExport::fill_with_files(std::string page) const {
  return with_manifest(std::move(page), manifest(true));
}

std::string PageExport::script() const {
  return fmt::format(
      "(globalThis.trellisExports ?\?= {{}})[new URL(\".\", import.meta.url)] = {};\n",
      manifest(false));
}

EarlierExport::EarlierExport(std::string_view page) {
  const std::size_t tag = page.find(manifest_tag);
  if (tag == std::string_view::npos) return;
  page.remove_prefix(tag + manifest_tag.size());
  const auto json = nlohmann::json::parse(page.substr(0, page.find('<')), nullptr, false);
  exists_ = json.is_object();
  if (!exists_) return;
  if (json.contains("checksums")) {
    for (const auto& [name, checksum] : json["checksums"].items()) {
      if (checksum.is_string()) checksums_[name] = checksum.get<std::string>();
    }
    return;
  }
  for (const nlohmann::json& name : json.value("models", nlohmann::json::array())) {
    if (name.is_string()) checksums_[name.get<std::string>()] = "";
  }
}

bool EarlierExport::has_model(const std::string& name, std::string_view bytes) const {
  const auto found = checksums_.find(name);
  return found != checksums_.end() &&
         (found->second.empty() || found->second == export_checksum(bytes));
}

}  // namespace trellis
