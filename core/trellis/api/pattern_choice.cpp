#include <trellis/api/pattern_choice.hpp>

#include <trellis/base/format.hpp>

namespace trellis {

void PatternChoice::declare(OptionSet& options) {
  const auto add_source = [this](const Option::Value& value) {
    if (!value.file.empty()) return sources.push_back({value.file, value.text});
    if (value.text == shipped_patterns_name) return sources.push_back(shipped_patterns());
    throw Error(fmt::format("there is no file {}; name a file of patterns, or {}",
                            quote(value.text), shipped_patterns_name));
  };
  options.add({.name = "patterns",
               .type = Option::Type::file,
               .count = Option::Count::list,
               .help = "Mark whatever these match: a table of phrases and types, spaCy's "
                       "EntityRuler patterns, or a shipped set",
               .argument = "NAME|FILE",
               .choices = {shipped_patterns_name},
               .store = add_source});
}

std::shared_ptr<const Model> PatternChoice::add_to(const std::shared_ptr<const Model>& model,
                                                   std::optional<Tokenizer> tokenizer) const {
  if (sources.empty()) return model;
  return std::make_shared<Model>(with_patterns(*model, sources, tokenizer));
}

void PatternChoice::inherit(std::shared_ptr<const Model>& start, bool keeps_labels) {
  with_patterns(blank_model(), sources);
  if (!start || !start->patterns) return;
  const std::vector<PatternSource>& inherited = start->patterns->sources();
  if (keeps_labels) sources.insert(sources.end(), inherited.begin(), inherited.end());
  start = std::make_shared<Model>(without_patterns(*start));
}

}  // namespace trellis
