// Reads, converts, counts and scores corpora. Each call reads its corpus anew, and keeps nothing.
#include "corpora.hpp"

#include <trellis/api/corpora.hpp>
#include <trellis/api/corpus_files.hpp>
#include <trellis/base/format.hpp>
#include <trellis/corpus/plausibility.hpp>

#include <algorithm>
#include <map>

#include "../declared_options.hpp"
#include "../inputs.hpp"

namespace trellis::wasm {
namespace {

void add_sentences(const val& sentences, const ReadOptions& options, Corpus& corpus) {
  corpus.scheme = options.scheme;
  for (const val& given : read_as<std::vector<val>>(sentences, "the sentences")) {
    Sentence sentence = sentence_of(given);
    sentence.offsets.clear();
    if (sentence.size() == 0) continue;
    if (options.needs_labels && sentence.labels.empty()) {
      throw Error(fmt::format("sentence {} has no labels", corpus.sentences.size() + 1));
    }
    corpus.layout.input_columns = static_cast<int>(sentence.columns.size());
    corpus.sentences.push_back(std::move(sentence));
  }
}

Corpus read_given_files(const Fields& source, const std::string& name, const ReadOptions& options) {
  std::vector<std::string> names;
  std::map<std::string, std::string> contents;
  const auto add = [&](const std::string& file, const val& content) {
    names.push_back(file);
    if (contents.emplace(file, content.isString() ? read_text(content) : read_bytes(content))
            .second)
      return;
    throw Error({file}, "two files have this name; give each its own");
  };
  add(name, source.required<val>("content"));
  for (const val& given : source.value_or("otherFiles", std::vector<val>())) {
    const Fields file(given, "each of otherFiles");
    add(file.required<std::string>("name"), file.required<val>("content"));
  }
  return read_files(names,
                    {.open = [&](const std::string& file) { return bytes_of(contents.at(file)); },
                     .has = [&](const std::string& file) { return contents.contains(file); }},
                    options);
}

/// Keeps the sentences that Array.prototype.slice would.
void keep_slice(const std::vector<int>& slice, Corpus& corpus) {
  const int size = static_cast<int>(corpus.sentences.size());
  const auto bound = [&](std::size_t index, int fallback) {
    if (index >= slice.size()) return fallback;
    return std::clamp(slice[index] < 0 ? size + slice[index] : slice[index], 0, size);
  };
  corpus.sentences.resize(bound(1, size));
  const auto first = corpus.sentences.begin();
  corpus.sentences.erase(first, first + std::min(bound(0, 0), bound(1, size)));
  for (Corpus::File& file : corpus.files) file.end = corpus.sentences.size();
}

val features_of(const Sentence& sentence) {
  const Attributes& attributes = sentence.attributes;
  if (attributes.empty()) return val::undefined();
  return array_of(sentence.size(), [&](std::size_t token) {
    const auto [begin, end] = attributes.of(token);
    return record_of(array_of(end - begin, [&, first = begin](std::size_t index) {
      return entry_of(attributes.names[first + index], val(attributes.values[first + index]));
    }));
  });
}

val describe_sentence(const Sentence& sentence) {
  const auto strings = [](const StringList& list) {
    return map_to_array(list, [](std::string_view text) { return to_js(text); });
  };
  const val none = val::undefined();
  const auto columns = std::span(sentence.columns).subspan(1);
  return object_of({{"words", strings(sentence.words())},
                    {"labels", sentence.labels.empty() ? none : strings(sentence.labels)},
                    {"columns", columns.empty() ? none : map_to_array(columns, strings)},
                    {"features", features_of(sentence)}});
}

val read_corpus(const val& source) {
  Notices notices;
  const Corpus corpus = corpus_of(source, {.needs_labels = false, .notice = notices.listener()});
  return object_of({{"format", to_js(format_names[corpus.layout.format])},
                    {"wordColumn", corpus.layout.word_column},
                    {"labelColumn", corpus.layout.label_column},
                    {"scheme", to_js(scheme_names[scheme_of(corpus)])},
                    {"reading", describe_reading(corpus)},
                    {"sentences", map_to_array(corpus.sentences, describe_sentence)},
                    {"notices", notices.to_js()}});
}

val convert_source(const val& source, const val& given) {
  Notices notices;
  ConvertOptions options{.unlabelled = true};
  read_options(Fields(given, "the options"), options);
  std::string line;
  const auto read = [&](const ReadOptions& reading) {
    Corpus corpus = corpus_of(source, reading);
    line = describe_reading(corpus);
    return corpus;
  };
  const Conversion result = convert_corpus(read, {.notice = notices.listener()}, options, {});
  return object_of({{"text", result.files[0]},
                    {"reading", line},
                    {"parts", plain_array(result.files)},
                    {"notices", notices.to_js()}});
}

val corpus_stats(const val& source) {
  Notices notices;
  const Corpus corpus = corpus_of(source, {.notice = notices.listener()});
  const StatsReport report = report_statistics(corpus, false);
  val result = report_of(report.json, report.text, report.svg, notices);
  result.set("reading", describe_reading(corpus));
  return result;
}

}  // namespace

val report_of(const std::string& json, const std::string& text, const std::string& svg,
              const Notices& notices) {
  val report = val::global("JSON").call<val>("parse", json);
  report.set("text", text);
  if (!svg.empty()) report.set("svg", svg);
  report.set("notices", notices.to_js());
  return report;
}

Corpus corpus_of(const val& source, ReadOptions options) {
  const Fields fields(source, "the corpus");
  read_options(fields, options, {"content", "name", "encoding", "slice", "otherFiles"});
  const auto name = fields.value_or<std::string>("name", "the corpus");
  const val content = fields.required<val>("content");
  Corpus corpus;
  if (content.isArray()) {
    add_sentences(content, options, corpus);
  } else {
    corpus = read_given_files(fields, name, options);
  }
  if (std::vector<int> slice; fields.get("slice", slice)) keep_slice(slice, corpus);
  if (corpus.sentences.empty()) throw Error({name}, "there are no sentences");
  return corpus;
}

EMSCRIPTEN_BINDINGS(corpora) {
  expose<read_corpus>("readCorpus");
  expose<convert_source>("convertCorpus");
  expose<corpus_stats>("corpusStats");
}

}  // namespace trellis::wasm
