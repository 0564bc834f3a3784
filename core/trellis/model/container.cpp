#include <trellis/model/container.hpp>

#include <trellis/base/format.hpp>
#include <trellis/model/model.hpp>

#include <algorithm>

namespace trellis {
namespace {

constexpr int format_version = patterns_format_version;
constexpr const char* metadata_key = "trellis";

// A sound file, but not one for this reader.
class OtherFormat : public Error {
 public:
  using Error::Error;
};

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

}  // namespace

int read_model_count(const nlohmann::json& value) {
  if (!value.is_number_unsigned()) throw Error("its description has a count that is not one");
  return static_cast<int>(std::min<std::uint64_t>(value.get<std::uint64_t>(), INT32_MAX));
}

std::string finish_container(ArchiveWriter& archive, nlohmann::json description, int version) {
  description["version"] = version;
  return archive.finish(metadata_key,
                        description.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

void read_container(std::string_view bytes, std::string_view name, bool of_parser,
                    const std::function<void(ArchiveReader&, const nlohmann::json&)>& read) {
  const auto damaged = [name](std::string_view cause) {
    return Error({name}, fmt::format("this is not a Trellis model, or it is damaged: {}. Copy it "
                                     "again, or make one with `trellis train`",
                                     cause));
  };
  try {
    ArchiveReader archive(bytes);
    read(archive, open_description(archive, of_parser));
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

}  // namespace trellis
