// What trellis_tagger.CRF runs on: feature dicts in, and labels or probabilities out.
#include <trellis/api/crfsuite/fitting.hpp>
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
#include "crf_sequences.hpp"
#include "long_work.hpp"
#include "values.hpp"

namespace trellis::python {
namespace {

using crfsuite::ItemModel;

/// A model, with its labels as Python's strings. Threads may share it.
class FittedCrf {
 public:
  explicit FittedCrf(ItemModel model) : model_(std::move(model)) {
    for (int label = 0; label < model_.labels().size(); ++label) {
      labels_.push_back(to_str(model_.labels().name(label)));
    }
  }

  const ItemModel& model() const { return model_; }
  const std::vector<nb::object>& labels() const { return labels_; }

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
                                       for (const nb::object& label : labels_)
                                         probabilities[label] = std::min(*next++, 1.0F);
                                       items.append(probabilities);
                                     }
                                     return items;
                                   });
  }

  double probability(nb::handle sequence, nb::handle labels) const {
    FeatureDictReader reader;
    FeatureKeys keys;
    read_keys(sequence, {"xseq"}, model_, reader, keys);
    const Path path = read_path(labels, keys.ends.size(), model_.labels());
    FeatureRows rows;
    Lattice scores;
    model_.score(keys, rows, scores);
    Marginals marginals;
    marginals.compute(scores);
    return std::min(1.0, std::exp(scores.score(path) - marginals.log_partition()));
  }

  nb::list attributes() const {
    nb::list names;
    for (std::size_t attribute = 0; attribute < model_.attribute_count(); ++attribute) {
      names.append(to_str(model_.attribute_name(attribute)));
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
  // Reads some sequences, gives each one's scores to solve() without the GIL, and lists what
  // convert() makes of the results. Then it does the same for the next ones.
  template <typename Result>
  nb::list map(nb::handle sequences, bool is_single, const auto& solve, const auto& convert) const {
    require_sequences(sequences, "X");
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
      read_keys(sequence, place, model_, reader, keys);
      items += keys.ends.size() + 1;
      if (items >= items_at_a_time) finish_batch();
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
  std::vector<nb::object> labels_;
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
      by_label[to_str(labels.name(label++))] = nb::make_tuple(right, predicted, gold);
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
  read_sequences(sequences, labels, false, corpus);
  if (!held_out.is_none()) read_sequences(held_out, held_out_labels, true, corpus);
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
             return to_bytes(without_gil([&] { return save_model(*crf.model().model()); }));
           })
      .def("save_for_function",
           [](const FittedCrf& crf, std::string_view scheme,
              std::vector<std::pair<std::string, std::string>> card) {
             return to_bytes(
                 save_model(crf.model().for_words(scheme_names.parse(scheme), {std::move(card)})));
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
