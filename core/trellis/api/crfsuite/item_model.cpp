#include <trellis/api/crfsuite/item_model.hpp>

#include <trellis/api/crfsuite/crfsuite_file.hpp>
#include <trellis/base/format.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/model/model_file.hpp>

#include <utf8.h>

#include <algorithm>
#include <string>
#include <utility>

namespace trellis::crfsuite {
namespace {

constexpr std::string_view item_template = "U:%attributes[0]\nB\n";
// What that template puts before an attribute, in a feature's name.
constexpr std::string_view name_prefix = "U:";

std::uint64_t key_of(const FeatureSet& features, std::string_view attribute) {
  return hash_combine(features.nodes.front().seed, hash_bytes(attribute));
}

// A name in a model must be UTF-8, which an attribute need not be. Any other byte becomes \xNN.
void append_as_text(std::string_view bytes, std::string& text) {
  for (auto bad = utf8::find_invalid(bytes); bad != std::string_view::npos;
       bad = utf8::find_invalid(bytes)) {
    text +=
        fmt::format("{}\\x{:02x}", bytes.substr(0, bad), static_cast<unsigned char>(bytes[bad]));
    bytes.remove_prefix(bad + 1);
  }
  text += bytes;
}

std::shared_ptr<const Model> model_of(ItemModel::Parts parts) {
  const auto features =
      std::make_shared<FeatureSet>(Template::parse(std::string(item_template), "its template"));
  FeatureTable states{.weights = std::move(parts.states), .usage = std::move(parts.usage)};
  std::vector<std::uint64_t> keys(parts.attributes.size());
  std::string name;
  for (std::size_t row = 0; row < keys.size(); ++row) {
    keys[row] = key_of(*features, parts.attributes[row]);
    append_as_text(parts.attributes[row], name.assign(name_prefix));
    states.names.push_back(name);
  }
  states.index = KeyIndex(std::move(keys));
  return std::make_shared<Model>(Model{
      .kind = parts.has_probabilities ? "crf" : "perceptron",
      .labels = std::move(parts.labels),
      .normalization = parts.has_probabilities ? Normalization::global : Normalization::none,
      .layout = {.format = Format::crfsuite, .label_column = "0"},
      .encoders = {std::make_shared<TransitionEncoder>(std::move(parts.transitions)),
                   std::make_shared<SparseEncoder>(features, std::move(states), FeatureTable())},
      .catalog = &full_catalog()});
}

}  // namespace

ItemModel::Parts::Parts(LabelSet label_set, std::size_t attribute_count)
    : labels(std::move(label_set)),
      transitions(labels.size()),
      states(SparseEncoder::node_block,
             {attribute_count, static_cast<std::size_t>(labels.size())}) {}

ItemModel::ItemModel(Parts parts) : ItemModel(model_of(std::move(parts))) {}

ItemModel::ItemModel(std::shared_ptr<const Model> model)
    : model_(std::move(model)),
      states_(model_->trained().find<SparseEncoder>()),
      transitions_(model_->trained().find<TransitionEncoder>()) {}

ItemModel ItemModel::load(std::string_view bytes, std::string_view name) {
  if (is_crfsuite_file(bytes)) return ItemModel(read_crfsuite_file(bytes, name));
  ItemModel loaded(load_model(bytes, name));
  const Model& model = *loaded.model_;
  const bool is_plain = model.encoders.size() == 2 && loaded.states_ && loaded.transitions_ &&
                        loaded.states_->features().written.text == item_template &&
                        !model.has_spans() && !model.patterns && model.temperature == 1 &&
                        model.normalization != Normalization::local;
  if (!is_plain) throw Error({name}, "this model was not fitted by a CRF; open it with load()");
  return loaded;
}

std::string_view ItemModel::attribute_name(std::size_t attribute) const {
  const StringList& names = states_->nodes().names;
  if (names.empty()) throw Error("this model is compressed, and so has lost its attributes' names");
  return names[attribute].substr(std::min(name_prefix.size(), names[attribute].size()));
}

Model ItemModel::for_words(Scheme scheme, Card card) const {
  Model model = *model_;
  model.labels = LabelSet(scheme);
  for (int label = 0; label < labels().size(); ++label) {
    const std::string& name = labels().name(label);
    const bool is_spelt = scheme == Scheme::none || scheme == Scheme::io || split_label(name);
    if (!is_spelt) {
      throw Error(fmt::format("the label {} is not of the scheme {}; leave out --scheme",
                              quote(name), scheme_names[scheme]));
    }
    model.labels.add(name);
  }
  model.layout = {};
  model.card = std::move(card);
  return model;
}

void ItemModel::add_attribute(std::string_view name, float value, FeatureKeys& keys) const {
  if (value == 0) return;
  keys.ids.push_back(key_of(states_->features(), name));
  keys.values.push_back(value);
}

void ItemModel::score(const FeatureKeys& keys, FeatureRows& rows, Lattice& scores) const {
  states_->nodes().look_up(keys, rows);
  scores.reset(static_cast<int>(keys.ends.size()), labels().size());
  transitions_->table().add_to(scores);
  states_->nodes().add_to_nodes(rows, scores);
}

}  // namespace trellis::crfsuite
