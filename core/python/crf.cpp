// What trellis_tagger.CRF runs on: feature dicts in, and labels or probabilities out.
#include <trellis/api/crfsuite/fitting.hpp>
#include <trellis/base/format.hpp>
#include <trellis/lattice/marginals.hpp>
#include <trellis/lattice/viterbi.hpp>
#include <trellis/model/model_file.hpp>

#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <cmath>
#include <utility>

#include "bindings.hpp"
#include "feature_dicts.hpp"
#include "long_work.hpp"

namespace trellis::python {
namespace {

using crfsuite::ItemModel;

// Reading dicts needs the GIL. It is given up after about this many items, a few milliseconds.
constexpr std::size_t items_at_a_time = 10'000;

// Where a sequence is among the arguments, as the user would index it: "X[3]".
struct SequencePlace {
  std::string_view argument;
  std::optional<std::size_t> index;

  std::string text() const {
    return index ? fmt::format("{}[{}]", argument, *index) : std::string(argument);
  }
};

[[noreturn]] void refuse_sequence(const std::string& place, std::string_view wanted,
                                  nb::handle found) {
  throw nb::type_error(
      fmt::format("{} must be {}, not {}", place, wanted, nb::inst_name(found).c_str()).c_str());
}

bool can_iterate(nb::handle object) {
  return PyList_Check(object.ptr()) || nb::hasattr(object, "__iter__") ||
         PySequence_Check(object.ptr()) != 0;
}

// A tuple stays as it is, whatever the user's own code does while it is read.
nb::tuple items_of(nb::handle sequence, const SequencePlace& place) {
  const bool is_one_item = PyDict_Check(sequence.ptr()) || PyUnicode_Check(sequence.ptr());
  if (!is_one_item && can_iterate(sequence)) return nb::tuple(sequence);
  // python-crfsuite's ItemSequence.
  if (!is_one_item && nb::hasattr(sequence, "items")) return nb::tuple(sequence.attr("items")());
  refuse_sequence(place.text(), "a sequence: a list with the features of each token", sequence);
}

// Calls work(), and puts the item's place before whatever it refuses.
void at_item(const SequencePlace& place, std::size_t item, const auto& work) {
  const auto placed = [&](const char* cause) {
    return fmt::format("{}[{}]: {}", place.text(), item, cause);
  };
  try {
    work();
  } catch (const nb::builtin_exception& error) {
    throw nb::builtin_exception(error.type(), placed(error.what()).c_str());
  } catch (const Error& error) {
    throw Error(placed(error.what()));
  }
}

std::string_view label_text(nb::handle label, std::string& scratch) {
  if (PyUnicode_Check(label.ptr())) {
    Py_ssize_t size = 0;
    const char* text = PyUnicode_AsUTF8AndSize(label.ptr(), &size);
    if (text == nullptr) throw nb::python_error();
    return {text, static_cast<std::size_t>(size)};
  }
  if (!PyBytes_Check(label.ptr())) refuse_sequence("a label", "a string", label);
  return scratch = nb::cast<std::string>(label.attr("decode")());
}

nb::tuple labels_for(const nb::tuple& items, const SequencePlace& x, nb::handle labels,
                     const SequencePlace& y) {
  if (!can_iterate(labels)) refuse_sequence(y.text(), "a list with a label for each token", labels);
  nb::tuple listed(labels);
  if (listed.size() != items.size()) {
    throw Error(fmt::format("{} and {} differ in length: {} and {}. Each token needs one label",
                            x.text(), y.text(), items.size(), listed.size()));
  }
  return listed;
}

void read_corpus(nb::handle sequences, nb::handle labels, bool is_held_out,
                 crfsuite::ItemCorpus& corpus) {
  SequencePlace x{is_held_out ? "X_dev" : "X", 0};
  SequencePlace y{is_held_out ? "y_dev" : "y", 0};
  if (!can_iterate(sequences))
    refuse_sequence(std::string(x.argument), "a list of sequences", sequences);
  if (!can_iterate(labels))
    refuse_sequence(std::string(y.argument), "a list of lists of labels", labels);
  const auto refuse_count = [](const SequencePlace& shorter, const SequencePlace& longer) {
    throw Error(fmt::format("{} has more sequences than {}, which has {}", longer.argument,
                            shorter.argument, *shorter.index));
  };
  FeatureDictReader reader;
  std::string scratch;
  std::size_t items_read = 0;
  nb::iterator next_labels = nb::iter(labels);
  for (const nb::handle sequence : sequences) {
    if (next_labels == nb::iterator::sentinel()) refuse_count(y, x);
    const nb::tuple items = items_of(sequence, x);
    const nb::tuple gold = labels_for(items, x, *next_labels, y);
    corpus.begin_sequence(is_held_out);
    for (std::size_t item = 0; item < items.size(); ++item) {
      at_item(y, item, [&] { corpus.begin_item(label_text(gold[item], scratch)); });
      at_item(x, item, [&] {
        reader.read(items[item],
                    [&](std::string_view name, float value) { corpus.add(name, value); });
      });
    }
    corpus.end_sequence();
    x.index = y.index = *x.index + 1;
    ++next_labels;
    if ((items_read += items.size() + 1) < items_at_a_time) continue;
    without_gil([&] { items_read = 0; });
    answer_ctrl_c();
  }
  if (next_labels != nb::iterator::sentinel()) refuse_count(x, y);
}

nb::str text_of_bytes(std::string_view bytes) {
  PyObject* text = PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "backslashreplace");
  if (text == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(text);
}

/// A model, with its labels as Python's strings. Threads may share it.
class FittedCrf {
 public:
  explicit FittedCrf(ItemModel model) : model_(std::move(model)) {
    for (int label = 0; label < model_.labels().size(); ++label) {
      labels_.push_back(text_of_bytes(model_.labels().name(label)));
    }
  }

  const ItemModel& model() const { return model_; }
  const std::vector<nb::str>& labels() const { return labels_; }

  nb::list predict(nb::handle sequences, bool is_single) const {
    Viterbi viterbi;
    return map<Path>(
        sequences, is_single,
        [&](const Lattice& scores, Path& path) { viterbi.decode(scores, path); },
        [this](const Path& path) {
          nb::list names;
          for (const int label : path) names.append(labels_[label]);
          return names;
        });
  }

  nb::list marginals(nb::handle sequences, bool is_single) const {
    Marginals marginals;
    const auto compute = [&](const Lattice& scores, std::vector<float>& all) {
      all.clear();
      if (scores.tokens() > 0) marginals.compute(scores);
      for (int item = 0; item < scores.tokens(); ++item) {
        all.insert(all.end(), marginals.at(item), marginals.at(item) + scores.labels());
      }
    };
    return map<std::vector<float>>(sequences, is_single, compute,
                                   [this](const std::vector<float>& all) {
                                     nb::list items;
                                     for (auto next = all.begin(); next != all.end();) {
                                       nb::dict probabilities;
                                       for (const nb::str& label : labels_)
                                         probabilities[label] = std::min(*next++, 1.0F);
                                       items.append(probabilities);
                                     }
                                     return items;
                                   });
  }

  double probability(nb::handle sequence, nb::handle labels) const {
    const SequencePlace x{"xseq"};
    const SequencePlace y{"yseq"};
    const nb::tuple items = items_of(sequence, x);
    Path path;
    std::string scratch;
    for (const nb::handle label : labels_for(items, x, labels, y)) {
      at_item(y, path.size(), [&] {
        const std::string_view name = label_text(label, scratch);
        const int number = model_.labels().find(name);
        if (number == LabelSet::missing)
          throw Error(fmt::format("the model has no label {}", quote(name)));
        path.push_back(number);
      });
    }
    if (path.empty()) return 1;
    FeatureDictReader reader;
    FeatureKeys keys;
    FeatureRows rows;
    Lattice scores;
    Marginals marginals;
    read_keys(items, x, reader, keys);
    model_.score(keys, rows, scores);
    marginals.compute(scores);
    return std::min(1.0, std::exp(scores.score(path) - marginals.log_partition()));
  }

  nb::list attributes() const {
    nb::list names;
    for (std::size_t attribute = 0; attribute < model_.attribute_count(); ++attribute) {
      names.append(text_of_bytes(model_.attribute_name(attribute)));
    }
    return names;
  }

  nb::dict state_features() const {
    return weights_of(attributes(),
                      [this](auto row, int label) { return model_.state_weight(row, label); });
  }
  nb::dict transition_features() const {
    return weights_of(nb::cast(labels_),
                      [this](int row, int label) { return model_.transition_weight(row, label); });
  }

 private:
  void read_keys(const nb::tuple& items, const SequencePlace& place, FeatureDictReader& reader,
                 FeatureKeys& keys) const {
    keys.clear();
    for (std::size_t item = 0; item < items.size(); ++item) {
      at_item(place, item, [&] {
        reader.read(items[item], [&](std::string_view name, float value) {
          model_.add_attribute(name, value, keys);
        });
      });
      keys.ends.push_back(keys.ids.size());
    }
  }

  // Reads some sequences, gives each one's scores to solve() without the GIL, and lists what
  // convert() makes of the results. Then it does the same for the next ones.
  template <typename Result>
  nb::list map(nb::handle sequences, bool is_single, const auto& solve, const auto& convert) const {
    if (!can_iterate(sequences)) refuse_sequence("X", "a list of sequences", sequences);
    FeatureDictReader reader;
    std::vector<std::pair<FeatureKeys, Result>> batch;
    std::size_t count = 0;
    std::size_t items = 0;
    FeatureRows rows;
    Lattice scores;
    nb::list results;
    const auto solve_batch = [&] {
      for (auto& [keys, result] : std::span(batch).first(count)) {
        model_.score(keys, rows, scores);
        solve(scores, result);
      }
    };
    const auto finish_batch = [&] {
      // To get the GIL back can take longer than a few sentences do.
      constexpr std::size_t few_items = 200;
      items < few_items ? solve_batch() : without_gil(solve_batch);
      for (const auto& solved : std::span(batch).first(count))
        results.append(convert(solved.second));
      count = items = 0;
      answer_ctrl_c();
    };
    for (std::size_t index = 0; const nb::handle sequence : sequences) {
      const SequencePlace place = is_single ? SequencePlace{"xseq"} : SequencePlace{"X", index++};
      if (count == batch.size()) batch.emplace_back();
      FeatureKeys& keys = batch[count++].first;
      read_keys(items_of(sequence, place), place, reader, keys);
      if ((items += keys.ends.size() + 1) >= items_at_a_time) finish_batch();
    }
    finish_batch();
    return results;
  }

  // {(source, label): weight}, without the weights of 0.
  nb::dict weights_of(nb::handle sources, const auto& weight_of) const {
    nb::dict weights;
    for (int row = 0; const nb::handle source : sources) {
      for (int label = 0; label < std::ssize(labels_); ++label) {
        const float weight = weight_of(row, label);
        if (weight != 0) weights[nb::make_tuple(source, labels_[label])] = weight;
      }
      ++row;
    }
    return weights;
  }

  ItemModel model_;
  std::vector<nb::str> labels_;
};

// The keys are those of python-crfsuite's log.
nb::dict iteration_dict(const crfsuite::IterationReport& report, const LabelSet& labels) {
  nb::dict entry;
  entry["loss"] = report.loss;
  entry["feature_norm"] = report.weight_norm;
  entry["active_features"] = report.active_features;
  entry["time"] = report.seconds;
  if (report.step) {
    entry["error_norm"] = report.step->gradient_norm;
    entry["linesearch_trials"] = report.step->trials;
    entry["linesearch_step"] = report.step->length;
  }
  if (const auto& counts = report.held_out) {
    nb::dict by_label;
    for (int label = 0; const auto& [right, predicted, gold] : counts->labels) {
      by_label[text_of_bytes(labels.name(label++))] = nb::make_tuple(right, predicted, gold);
    }
    entry["held_out"] =
        nb::make_tuple(by_label, counts->items, counts->right_sequences, counts->sequences);
  }
  return entry;
}

FittedCrf fit_crf(nb::handle sequences, nb::handle labels, nb::handle held_out,
                  nb::handle held_out_labels,
                  const std::vector<std::pair<std::string, std::string>>& given, nb::handle log) {
  crfsuite::Parameters parameters;
  OptionSet options;
  parameters.declare(options);
  for (const auto& [name, text] : given) options.set(name, {.text = text});
  parameters.check();

  crfsuite::ItemCorpus corpus;
  read_corpus(sequences, labels, false, corpus);
  if (!held_out.is_none()) read_corpus(held_out, held_out_labels, true, corpus);
  crfsuite::Fitting fitting =
      without_gil([&] { return crfsuite::Fitting(std::move(corpus), parameters); });
  log.attr("_start")(fitting.feature_count());
  std::size_t logged = 0;
  run_in_slices(
      [&] { return fitting.step(); },
      [&] {
        while (logged < fitting.iterations().size()) {
          log.attr("_add")(iteration_dict(fitting.iterations()[logged++], fitting.labels()));
        }
      });
  return FittedCrf(without_gil([&] { return fitting.finish(); }));
}

}  // namespace

void bind_crf(nb::module_& module) {
  const auto any = [](const char* name) { return nb::arg(name).none(); };
  nb::class_<FittedCrf>(module, "FittedCrf")
      .def_static("fit", fit_crf, any("sequences"), any("labels"), any("held_out"),
                  any("held_out_labels"), nb::arg("parameters"), nb::arg("log"))
      .def_static("load",
                  [](const nb::bytes& bytes, std::string_view name) {
                    const std::string_view contents(bytes.c_str(), bytes.size());
                    return FittedCrf(without_gil([&] { return ItemModel::load(contents, name); }));
                  })
      .def("save",
           [](const FittedCrf& crf) {
             const std::string bytes =
                 without_gil([&] { return save_model(*crf.model().model()); });
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("labels", &FittedCrf::labels)
      .def("attribute_count", [](const FittedCrf& crf) { return crf.model().attribute_count(); })
      .def("attributes", &FittedCrf::attributes)
      .def("state_features", &FittedCrf::state_features)
      .def("transition_features", &FittedCrf::transition_features)
      .def("predict", &FittedCrf::predict, any("sequences"), nb::arg("is_single"))
      .def("marginals", &FittedCrf::marginals, any("sequences"), nb::arg("is_single"))
      .def("probability", &FittedCrf::probability, any("sequence"), any("labels"));
}

}  // namespace trellis::python
