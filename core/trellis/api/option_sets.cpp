#include <trellis/api/option_sets.hpp>

#include <trellis/api/compressing.hpp>
#include <trellis/api/corpora.hpp>
#include <trellis/api/scoring.hpp>
#include <trellis/api/tagging.hpp>
#include <trellis/api/training.hpp>

#include <nlohmann/json.hpp>

namespace trellis {
namespace {

template <typename Owner>
nlohmann::ordered_json declarations_of() {
  constexpr Names<Option::Type, 7> types{
      "type", {"flag", "integer", "number", "choice", "text", "file", "model"}};
  constexpr Names<Option::Count, 3> counts{"count", {"one", "list", "pairs"}};
  Owner owner;
  OptionSet set;
  owner.declare(set);
  nlohmann::ordered_json all;
  for (const Option& option : set.all()) {
    all.push_back({{"name", option.name},
                   {"flag", option.flag()},
                   {"key", option.camel_key()},
                   {"type", types[option.type]},
                   {"count", counts[option.count]},
                   {"argument", option.argument},
                   {"choices", option.choices},
                   {"initial", option.initial},
                   {"help", option.help}});
  }
  return all;
}

}  // namespace

std::string option_sets_json() {
  return nlohmann::ordered_json{{"tag", declarations_of<TagRequest>()},
                                {"explain", declarations_of<ExplainRequest>()},
                                {"eval", declarations_of<EvalRequest>()},
                                {"score", declarations_of<ScoreRequest>()},
                                {"compare", declarations_of<CompareRequest>()},
                                {"train", declarations_of<Training>()},
                                {"compress", declarations_of<Compression>()},
                                {"convert", declarations_of<ConvertOptions>()},
                                {"reading", declarations_of<ReadOptions>()}}
      .dump();
}

}  // namespace trellis
