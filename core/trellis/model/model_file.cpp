#include <trellis/model/model_file.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/features/feature_storage.hpp>
#include <trellis/storage/json.hpp>

#include <algorithm>

namespace trellis {
namespace {

constexpr int format_version = 1;
constexpr const char* metadata_key = "trellis";

constexpr std::string_view parser_task = "trees";

// A sound file, but not one for this reader.
class OtherFormat : public Error {
 public:
  using Error::Error;
};

nlohmann::json describe_model(const Model& model) {
  nlohmann::json labels = nlohmann::json::array();
  for (int label = 0; label < model.labels.size(); ++label) {
    labels.push_back(model.labels.name(label));
  }
  nlohmann::json card = nlohmann::json::array();
  for (const auto& [key, value] : model.card.entries) {
    card.push_back(nlohmann::json::array({key, value}));
  }
  return {{"version", format_version},
          {"kind", model.kind},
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

int read_model_count(const nlohmann::json& value) {
  if (!value.is_number_unsigned()) throw Error("its description has a count that is not one");
  return static_cast<int>(std::min<std::uint64_t>(value.get<std::uint64_t>(), INT32_MAX));
}

nlohmann::json open_description(const ArchiveReader& archive, bool of_parser) {
  const auto metadata = archive.file().metadata.find(metadata_key);
  if (metadata == archive.file().metadata.end()) throw Error("it has no description");
  nlohmann::json json = parse_shallow_json(metadata->second);
  if (const int version = read_model_count(json.at("version")); version > format_version) {
    throw OtherFormat(fmt::format(
        "this model has format version {}, and this Trellis reads up to {}; upgrade Trellis",
        version, format_version));
  }
  if ((json.at("task").get<std::string>() == parser_task) != of_parser) {
    throw OtherFormat(of_parser ? "this is a tagger, not a parser; use it with `trellis tag`"
                                : "this is a parser, not a tagger; use it with `trellis parser`");
  }
  return json;
}

Model read_description(const nlohmann::json& json) {
  const auto text = [](const nlohmann::json& object, const char* key) {
    return object.at(key).get<std::string>();
  };
  const nlohmann::json& layout = json.at("layout");
  Model model{.kind = text(json, "kind"),
              .labels = LabelSet(scheme_names.parse(text(json, "scheme"))),
              .has_named_labels = json.at("named_labels").get<bool>(),
              .normalization = normalization_names.parse(text(json, "normalization")),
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

Model read_model(std::string_view bytes, const Catalog& catalog) {
  ArchiveReader archive(bytes);
  const nlohmann::json json = open_description(archive, false);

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
  return model;
}

ParserModel read_parser(std::string_view bytes) {
  ArchiveReader archive(bytes);
  const nlohmann::json json = open_description(archive, true);
  ParserModel model{.kind = json.at("kind").get<std::string>(),
                    .tag_column = json.at("tag_column").get<std::string>(),
                    .relation_names = archive.get_strings("relations.labels")};
  const std::size_t relations = model.relation_names.size();
  if (relations == 0 || relations > limits::labels) throw Error("it has no relations, or too many");
  model.arcs = load_feature_table(archive, "arcs", arc_columns, 1);
  model.relations = load_feature_table(archive, "relations", static_cast<int>(relations), 1);
  return model;
}

// Runs `read`, and turns whatever it throws into a message for the owner of the file `name`.
template <typename Read>
auto explain_failure(std::string_view name, const Read& read) {
  const auto damaged = [name](std::string_view cause) {
    return Error({name}, fmt::format("this is not a Trellis model, or it is damaged: {}. Copy it "
                                     "again, or make one with `trellis train`",
                                     cause));
  };
  try {
    return read();
  } catch (const NotInCatalog& error) {
    throw NotInCatalog({name},
                       fmt::format("this model needs a newer or fuller Trellis: {}", error.what()));
  } catch (const OtherFormat& error) {
    throw Error({name}, error.what());
  } catch (const Error& error) {
    throw damaged(error.what());
  } catch (const nlohmann::json::exception&) {
    throw damaged("its description is not complete");
  }
}

}  // namespace

std::string save_model(const Model& model) {
  ArchiveWriter archive;
  nlohmann::json json = describe_model(model);
  json["encoders"] = nlohmann::json::array();
  for (const auto& encoder : model.encoders) {
    nlohmann::json entry = {{"kind", encoder->kind()}};
    for (const auto& [key, value] : encoder->save(archive)) entry[key] = value;
    json["encoders"].push_back(entry);
  }
  if (!model.vocabulary.empty()) archive.put_keys("vocabulary", model.vocabulary.words);
  return archive.finish(metadata_key,
                        json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

std::shared_ptr<const Model> load_model(std::string_view bytes, std::string_view name,
                                        const Catalog& catalog) {
  return explain_failure(name, [&] { return std::make_shared<Model>(read_model(bytes, catalog)); });
}

std::string save_parser(const ParserModel& model) {
  ArchiveWriter archive;
  archive.put_strings("relations.labels", model.relation_names);
  save_feature_table(model.arcs, archive);
  save_feature_table(model.relations, archive);
  const nlohmann::json json = {{"version", format_version},
                               {"kind", model.kind},
                               {"task", parser_task},
                               {"tag_column", model.tag_column}};
  return archive.finish(metadata_key, json.dump());
}

std::shared_ptr<const ParserModel> load_parser(std::string_view bytes, std::string_view name) {
  return explain_failure(name, [&] { return std::make_shared<ParserModel>(read_parser(bytes)); });
}

}  // namespace trellis
