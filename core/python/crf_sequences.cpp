#include "crf_sequences.hpp"

#include <trellis/base/format.hpp>

#include "long_work.hpp"
#include "values.hpp"

namespace trellis::python {
namespace {

bool can_iterate(nb::handle object) {
  return PySequence_Check(object.ptr()) != 0 || nb::hasattr(object, "__iter__");
}

// A tuple stays as it is, whatever the user's own code does while it is read.
nb::tuple listed_items(nb::handle sequence, const SequencePlace& place) {
  const bool is_one_item = PyDict_Check(sequence.ptr()) || PyUnicode_Check(sequence.ptr());
  if (!is_one_item && can_iterate(sequence)) return nb::tuple(sequence);
  // python-crfsuite's ItemSequence.
  if (!is_one_item && nb::hasattr(sequence, "items")) return nb::tuple(sequence.attr("items")());
  refuse_value(place.text() + " must be a sequence: a list with the features of each token",
               sequence);
}

nb::tuple listed_labels(nb::handle labels, const SequencePlace& place, std::size_t length) {
  if (!can_iterate(labels)) refuse_value(place.text() + " must be a list of labels", labels);
  nb::tuple listed(labels);
  if (listed.size() != length) {
    throw Error(fmt::format("{} must have one label for each token, which is {}, but it has {}",
                            place.text(), length, listed.size()));
  }
  return listed;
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

std::string_view text_of_label(nb::handle label, std::string& buffer) {
  if (PyBytes_Check(label.ptr())) return buffer = string_of(label.attr("decode")(), "a label");
  if (!PyUnicode_Check(label.ptr())) refuse_value("a label must be a string", label);
  Py_ssize_t size = 0;
  const char* text = PyUnicode_AsUTF8AndSize(label.ptr(), &size);
  if (text == nullptr) throw nb::python_error();
  return {text, static_cast<std::size_t>(size)};
}

}  // namespace

std::string SequencePlace::text() const {
  return index ? fmt::format("{}[{}]", argument, *index) : std::string(argument);
}

void require_sequences(nb::handle sequences, std::string_view argument) {
  if (can_iterate(sequences)) return;
  refuse_value(fmt::format("{} must be a list of sequences", argument), sequences);
}

void read_sequences(nb::handle sequences, nb::handle labels, bool is_held_out,
                    crfsuite::ItemCorpus& corpus) {
  const std::string_view x = is_held_out ? "X_dev" : "X";
  const std::string_view y = is_held_out ? "y_dev" : "y";
  require_sequences(sequences, x);
  require_sequences(labels, y);
  FeatureDictReader reader;
  std::string buffer;
  std::size_t index = 0;
  std::size_t items_read = 0;
  const auto refuse_count = [&index](std::string_view longer, std::string_view shorter) {
    throw Error(fmt::format("{} has more sequences than {}, which has {}", longer, shorter, index));
  };
  nb::iterator next_labels = nb::iter(labels);
  for (const nb::handle sequence : sequences) {
    if (next_labels == nb::iterator::sentinel()) refuse_count(x, y);
    const nb::tuple items = listed_items(sequence, {x, index});
    const nb::tuple gold = listed_labels(*next_labels, {y, index}, items.size());
    corpus.begin_sequence(is_held_out);
    for (std::size_t item = 0; item < items.size(); ++item) {
      at_item({y, index}, item, [&] { corpus.begin_item(text_of_label(gold[item], buffer)); });
      at_item({x, index}, item, [&] {
        reader.read(items[item],
                    [&](std::string_view name, float value) { corpus.add(name, value); });
      });
    }
    corpus.end_sequence();
    ++index;
    ++next_labels;
    items_read += items.size() + 1;
    if (items_read < items_at_a_time) continue;
    without_gil([&] { items_read = 0; });
    answer_ctrl_c();
  }
  if (next_labels != nb::iterator::sentinel()) refuse_count(y, x);
}

void read_keys(nb::handle sequence, const SequencePlace& place, const crfsuite::ItemModel& model,
               FeatureDictReader& reader, FeatureKeys& keys) {
  keys.clear();
  for (const nb::handle item : listed_items(sequence, place)) {
    at_item(place, keys.ends.size(), [&] {
      reader.read(item, [&](std::string_view name, float value) {
        model.add_attribute(name, value, keys);
      });
    });
    keys.ends.push_back(keys.ids.size());
  }
}

Path read_path(nb::handle labels, std::size_t length, const LabelSet& known) {
  const SequencePlace place{"yseq"};
  Path path;
  std::string buffer;
  for (const nb::handle label : listed_labels(labels, place, length)) {
    at_item(place, path.size(), [&] {
      const std::string_view name = text_of_label(label, buffer);
      path.push_back(known.find(name));
      if (path.back() == LabelSet::missing) throw Error("the model has no label " + quote(name));
    });
  }
  return path;
}

}  // namespace trellis::python
