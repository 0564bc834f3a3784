#include <trellis/parser/parser_file.hpp>

#include <trellis/base/limits.hpp>
#include <trellis/features/feature_storage.hpp>
#include <trellis/model/container.hpp>

namespace trellis {

std::string save_parser(const ParserModel& model) {
  ArchiveWriter archive;
  archive.put_strings("relations.labels", model.relation_names);
  save_feature_table(model.arcs, archive);
  save_feature_table(model.relations, archive);
  return finish_container(
      archive, {{"kind", model.kind}, {"task", parser_task}, {"tag_column", model.tag_column}});
}

std::shared_ptr<const ParserModel> load_parser(std::string_view bytes, std::string_view name) {
  const auto model = std::make_shared<ParserModel>();
  read_container(bytes, name, true, [&](ArchiveReader& archive, const nlohmann::json& json) {
    *model = {.kind = json.at("kind").get<std::string>(),
              .tag_column = json.at("tag_column").get<std::string>(),
              .relation_names = archive.get_strings("relations.labels")};
    const std::size_t relations = model->relation_names.size();
    if (relations == 0 || relations > limits::labels)
      throw Error("it has no relations, or too many");
    model->arcs = load_feature_table(archive, "arcs", arc_columns, 1);
    model->relations = load_feature_table(archive, "relations", static_cast<int>(relations), 1);
  });
  return model;
}

}  // namespace trellis
