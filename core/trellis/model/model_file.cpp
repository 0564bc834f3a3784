#include <trellis/model/model_file.hpp>

#include <trellis/base/format.hpp>
#include <trellis/model/container.hpp>
#include <trellis/model/feature_function.hpp>
#include <trellis/model/model_patterns.hpp>

#include <algorithm>
#include <utility>

namespace trellis {
namespace {

nlohmann::json describe_model(const Model& model) {
  nlohmann::json labels = nlohmann::json::array();
  for (int label = 0; label < model.learnt_labels().size(); ++label) {
    labels.push_back(model.labels.name(label));
  }
  nlohmann::json card = nlohmann::json::array();
  for (const auto& [key, value] : model.card.entries) {
    card.push_back(nlohmann::json::array({key, value}));
  }
  return {{"kind", model.kind},
          {"task", model.has_spans() ? "spans" : "tokens"},
          {"labels", labels},
          {"named_labels", model.has_named_labels},
          {"scheme", scheme_names[model.labels.scheme()]},
          {"normalization", normalization_names[model.normalization]},
          {"tokenizer", tokenizer_names[model.text.tokenizer]},
          {"sentences", sentence_rule_names[model.text.sentences]},
          {"layout",
           {{"format", format_names[model.layout.format]},
            {"word_column", model.layout.word_column},
            {"label_column", model.layout.label_column},
            {"input_columns", model.layout.input_columns}}},
          {"card", card}};
}

Model read_description(const nlohmann::json& json) {
  const auto text = [](const nlohmann::json& object, const char* key) {
    return object.at(key).get<std::string>();
  };
  const nlohmann::json& layout = json.at("layout");
  const double temperature = json.value("temperature", 1.0);
  if (!(temperature >= 1e-3 && temperature <= 1e3)) throw Error("its temperature is out of range");
  Model model{.kind = text(json, "kind"),
              .labels = LabelSet(scheme_names.parse(text(json, "scheme"))),
              .has_named_labels = json.at("named_labels").get<bool>(),
              .normalization = normalization_names.parse(text(json, "normalization")),
              .temperature = static_cast<float>(temperature),
              .text = {tokenizer_names.parse(text(json, "tokenizer")),
                       sentence_rule_names.parse(text(json, "sentences"))},
              .layout = {.format = format_names.parse(text(layout, "format")),
                         .word_column = text(layout, "word_column"),
                         .label_column = text(layout, "label_column"),
                         .input_columns = read_model_count(layout.at("input_columns"))}};
  for (const nlohmann::json& label : json.at("labels")) {
    const int next = model.labels.size();
    if (model.labels.add(label.get<std::string>()) != next) throw Error("it has a label twice");
  }
  if (model.labels.size() == 0) throw Error("it has no labels");
  for (const nlohmann::json& entry : json.at("card")) {
    model.card.entries.emplace_back(entry.at(0).get<std::string>(), entry.at(1).get<std::string>());
  }
  return model;
}

Model read_model(ArchiveReader& archive, const nlohmann::json& json, const Catalog& catalog) {
  Model model = read_description(json);
  model.catalog = &catalog;
  if (archive.has("vocabulary")) model.vocabulary.words = archive.get_keys("vocabulary");
  for (const nlohmann::json& entry : json.at("encoders")) {
    Settings settings;
    for (const auto& [key, value] : entry.items()) settings.emplace(key, value.get<std::string>());
    const EncoderLoader& found = catalog.encoder(setting(settings, "kind"));
    if (std::ranges::count(model.encoders, found.name, &Encoder::kind) > 0) {
      throw Error("it has an encoder twice");
    }
    model.encoders.push_back(found.load(archive, settings, model.labels.size()));
  }
  if (!archive.has("patterns")) return model;
  if (catalog.load_patterns == nullptr) throw NotInCatalog("it has patterns");
  catalog.load_patterns(archive, model);
  return model;
}

}  // namespace

std::string save_model(const Model& model) {
  ArchiveWriter archive;
  nlohmann::json json = describe_model(model);
  if (model.temperature != 1) json["temperature"] = model.temperature;
  json["encoders"] = nlohmann::json::array();
  for (const auto& encoder : model.encoders) {
    nlohmann::json entry = {{"kind", encoder->kind()}};
    for (const auto& [key, value] : encoder->save(archive)) entry[key] = value;
    json["encoders"].push_back(entry);
  }
  if (!model.vocabulary.empty()) archive.put_keys("vocabulary", model.vocabulary.words);
  if (!model.patterns) return finish_container(archive, std::move(json));
  save_patterns(*model.patterns, archive);
  return finish_container(archive, std::move(json), patterns_format_version);
}

void refuse_feature_function(const Model& model, std::string_view name) {
  const std::string_view function = model.card.get(feature_function_key);
  if (function.empty()) return;
  throw Error({name}, fmt::format("this model needs the Python function {} for its features, so it "
                                  "runs only in Python; a model with a template runs anywhere",
                                  quote(function)));
}

std::shared_ptr<const Model> load_model(std::string_view bytes, std::string_view name,
                                        const Catalog& catalog) {
  std::shared_ptr<const Model> model = load_any_model_file(bytes, name, catalog);
  refuse_feature_function(*model, name);
  return model;
}

std::shared_ptr<const Model> load_any_model_file(std::string_view bytes, std::string_view name,
                                                 const Catalog& catalog) {
  std::shared_ptr<const Model> model;
  read_container(bytes, name, false, [&](ArchiveReader& archive, const nlohmann::json& json) {
    model = std::make_shared<Model>(read_model(archive, json, catalog));
  });
  return model;
}

}  // namespace trellis
