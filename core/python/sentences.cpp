#include "sentences.hpp"

#include <trellis/api/corpus_files.hpp>
#include <trellis/base/format.hpp>
#include <trellis/corpus/label_dialects.hpp>

#include <memory>
#include <utility>

#include "feature_dicts.hpp"
#include "long_work.hpp"
#include "values.hpp"

namespace trellis::python {
namespace {

/// `what` is "word", "label" or "cell". A label may also be an int.
void read_strings(nb::handle given, std::string_view what, std::string_view place,
                  StringList& strings) {
  if (nb::isinstance<nb::str>(given) || !nb::hasattr(given, "__iter__")) {
    refuse_value(fmt::format("the {}s of {} must be a list", what, place), given);
  }
  std::string buffer;
  for (const nb::handle item : given) {
    if (nb::isinstance<nb::str>(item)) {
      strings.push_back(utf8_of(item, buffer));
    } else if (what == "label" && PyIndex_Check(item.ptr()) != 0) {
      strings.push_back(nb::str(nb::int_(item)).c_str());
    } else {
      refuse_value(fmt::format("{} {} of {} must be a str", what, strings.size(), place), item);
    }
  }
}

/// `place` gives the token's place, and is called only for a message.
template <typename Place>
void add_token_features(FeatureDictReader& reader, nb::handle features, Attributes& attributes,
                        const Place& place) {
  try {
    reader.read(features, [&](std::string_view name, float value) {
      if (value != 0) attributes.add(name, value);
    });
  } catch (const nb::builtin_exception& error) {
    const std::string message = fmt::format("{}: {}", place(), error.what());
    throw nb::builtin_exception(error.type(), message.c_str());
  }
  attributes.end_token();
}

void read_example(nb::handle example, std::string_view place, Sentence& sentence) {
  read_strings(example.attr("words"), "word", place, sentence.words());
  const auto require_one_each = [&](std::size_t count, std::string_view what) {
    if (count == sentence.size()) return;
    throw Error(fmt::format("{} has {} words, but {} {}", place, sentence.size(), count, what));
  };
  for (const nb::handle column : example.attr("columns")) {
    read_strings(column, "cell", place, sentence.columns.emplace_back());
    require_one_each(sentence.columns.back().size(), "cells in a column");
  }
  if (const nb::object labels = example.attr("labels"); !labels.is_none()) {
    read_strings(labels, "label", place, sentence.labels);
    require_one_each(sentence.labels.size(), "labels");
  }
  if (const nb::object features = example.attr("features"); !features.is_none()) {
    FeatureDictReader reader;
    Attributes& attributes = sentence.attributes;
    for (const nb::handle token : features) {
      add_token_features(reader, token, attributes, [&] {
        return fmt::format("token {} of {}", attributes.ends.size(), place);
      });
    }
    require_one_each(attributes.ends.size(), "sets of features");
  }
  sentence.starts_document = example.attr("starts_document").is(nb::bool_(true));
}

/// What a feature function is given: a list, which has the other columns too if there are any.
nb::object words_for_function(const Sentence& sentence) {
  nb::object words = to_list(sentence.words());
  if (sentence.columns.size() == 1) return words;
  const nb::object columns = list_of(sentence.columns.size() - 1, [&](std::size_t column) {
    return to_list(sentence.columns[column + 1]);
  });
  return nb::module_::import_("trellis_tagger._features").attr("Words")(words, columns);
}

Corpus read_examples(nb::handle examples, const ReadOptions& options) {
  Corpus corpus{.scheme = options.scheme};
  for (std::size_t index = 0; const nb::handle example : examples) {
    answer_ctrl_c();
    const std::string place = fmt::format("sentence {}", index++);
    Sentence sentence;
    read_example(example, place, sentence);
    if (sentence.size() == 0) continue;
    if (options.needs_labels && sentence.labels.empty()) throw Error(place + " has no labels");
    for (std::size_t token = 0; token < sentence.labels.size(); ++token) {
      if (!sentence.labels[token].empty()) continue;
      throw Error(fmt::format("label {} of {} is empty", token, place));
    }
    if (!corpus.sentences.empty()) {
      const Sentence& first = corpus.sentences.front();
      if (sentence.columns.size() != first.columns.size() ||
          sentence.attributes.empty() != first.attributes.empty()) {
        throw Error(place + " has other columns or features than the first; give all the same");
      }
    }
    corpus.layout.input_columns = static_cast<int>(sentence.columns.size());
    corpus.sentences.push_back(std::move(sentence));
  }
  if (corpus.sentences.empty()) throw Error("there are no sentences");
  standardise_labels(corpus.sentences, "", options);
  return corpus;
}

/// Runs without the GIL, and takes it only to have Python open a file.
Corpus read_corpus_files(nb::handle files, std::span<const std::string> names,
                         const ReadOptions& options) {
  const auto open = [files](const std::string& name) -> ByteSource {
    const nb::gil_scoped_acquire held;
    const auto read = nb::cast<nb::bytes>(files.attr("read")(to_bytes(name)));
    const auto content = std::make_shared<const std::string>(read.c_str(), read.size());
    return [content, source = bytes_of(*content)](std::span<char> buffer) {
      allow_interruption();
      return source(buffer);
    };
  };
  const auto has = [files](const std::string& name) {
    const nb::gil_scoped_acquire held;
    return nb::cast<bool>(files.attr("has")(to_bytes(name)));
  };
  return read_files(names, {open, has}, options);
}

}  // namespace

void read_sentence(nb::handle given, std::string_view place, Sentence& sentence) {
  if (nb::isinstance<nb::list>(given)) return read_strings(given, "word", place, sentence.words());
  read_example(given, place, sentence);
}

void apply_feature_function(nb::handle function, std::span<Sentence> sentences) {
  if (function.is_none()) return;
  FeatureDictReader reader;
  for (Sentence& sentence : sentences) {
    if (!sentence.attributes.empty()) {
      throw Error("these tokens come with their features, so they can take none from a function");
    }
    const nb::object words = words_for_function(sentence);
    for (std::size_t token = 0; token < sentence.size(); ++token) {
      add_token_features(reader, function(words, token), sentence.attributes, [&] {
        return fmt::format("in what the feature function gave for {}",
                           quote(sentence.words()[token]));
      });
    }
  }
}

ReadCorpus corpus_reader(nb::handle source, nb::handle function) {
  if (source.is_none()) return {};
  return [source, function](const ReadOptions& options) {
    const nb::gil_scoped_acquire held;
    Corpus corpus;
    if (nb::isinstance<nb::list>(source)) {
      corpus = read_examples(source, options);
    } else {
      std::vector<std::string> names;
      for (const nb::handle name : source.attr("names")) {
        names.emplace_back(nb::cast<nb::bytes>(name).c_str());
      }
      corpus = without_gil([&] { return read_corpus_files(source, names, options); });
    }
    apply_feature_function(function, corpus.sentences);
    return corpus;
  };
}

}  // namespace trellis::python
