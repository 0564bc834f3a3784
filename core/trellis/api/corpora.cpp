#include <trellis/api/corpora.hpp>

#include <trellis/base/format.hpp>
#include <trellis/corpus/formats/handler.hpp>
#include <trellis/corpus/transforms/conversion.hpp>
#include <trellis/eval/reports.hpp>

namespace trellis {
namespace {

WriteOptions writing_for(std::string extension, const ConvertOptions& options,
                         const Corpus& corpus) {
  WriteOptions writing{output_like(corpus)};
  if (extension == ".tsv") writing.separator = '\t';
  // JSON stays the kind of JSON that it was.
  if (extension.starts_with(".json"))
    extension = corpus.layout.format == Format::json ? "" : ".jsonl";
  for (const std::string_view name : output_names.names) {
    if (!extension.empty() && handler_of(name).extension == extension)
      writing.format = output_names.parse(name);
  }
  writing.format = options.output.value_or(writing.format);
  return writing;
}

}  // namespace

StatsReport report_statistics(const Corpus& corpus, bool by_label) {
  const CorpusStatistics found = describe_corpus(corpus);
  const std::vector<Tally>& tallies = by_label || found.types.empty() ? found.labels : found.types;
  return {statistics_json(found), statistics_text(found, tallies), histogram_svg(tallies)};
}

void ConvertOptions::declare(OptionSet& options) {
  options
      .choice("output", output, output_names,
              "The format to write, if not that of the extension or the input")
      .alias = "--to";
  options.choice("to-scheme", changes.scheme, scheme_names, "The scheme to write").key = "scheme";
  const auto rename = [this](const Option::Value& value) {
    if (!value.text.empty() && changes.renamed.emplace(value.key, value.text).second) return;
    throw Error(fmt::format("give {} one new name, as in gpe=LOC", quote(value.key)));
  };
  options.add({.name = "map",
               .count = Option::Count::pairs,
               .help = "Rename label types",
               .argument = "OLD=NEW,...",
               .key = "rename",
               .store = rename});
  options.texts("drop", changes.dropped, "TYPE,...", "Turn these types into O");
  options.texts("keep", changes.kept, "TYPE,...", "Turn all but these, after --map, into O");
  options.flag("words-only", words_only, "Leave out other columns, and comments");
  options.flag("unlabelled", unlabelled, "Accept input that has no labels");
  const auto add_share = [this](const Option::Value& value) {
    shares.push_back(parse_number(value.text).value_or(0));
    if (shares.back() < 1e-9 || shares.back() > 1e12) throw Error("a share is a number above 0");
  };
  options.add({.name = "split",
               .type = Option::Type::number,
               .count = Option::Count::list,
               .help = "Deal the documents out, a share to each part",
               .argument = "SHARE,...",
               .store = add_share});
  options.flag("shuffle", shuffles, "Shuffle before splitting");
  options.number("seed", seed, std::uint64_t{0}, std::uint64_t{UINT64_MAX},
                 "The seed of the shuffle");
}

Conversion convert_corpus(const ReadCorpus& read, ReadOptions reading,
                          const ConvertOptions& options, std::span<const std::string> extensions) {
  if (options.seed && !options.shuffles) throw Error("--seed needs --shuffle");
  Conversion result{.is_lossless = options.shares.size() < 2};
  // Every loss has a notice, but for those of an input whose rows are not kept.
  reading.notice = [&result, notice = reading.notice](const std::string& line) {
    result.is_lossless = false;
    if (notice) notice(line);
  };
  reading.needs_labels = !options.unlabelled && reading.format != Format::text;
  reading.keeps_rows = !options.words_only;
  Corpus corpus = read(reading);
  if (options.words_only) corpus.layout.input_columns = 1;
  for (Sentence& sentence : corpus.sentences) {
    if (options.words_only) sentence.columns.resize(1);
    if (sentence.rows.empty()) result.is_lossless = false;
  }
  relabel(corpus, options.changes, reading.notice);
  const auto seed = options.shuffles ? options.seed.value_or(1) : options.seed;
  const std::vector<double> shares = options.shares.empty() ? std::vector{1.0} : options.shares;
  for (const Selection& part : split_corpus(corpus, shares, seed, reading.notice)) {
    const std::string extension = extensions.empty() ? "" : extensions[result.files.size()];
    result.files.push_back(
        write_corpus(corpus, part, writing_for(extension, options, corpus), reading.notice));
  }
  return result;
}

void AugmentOptions::declare(OptionSet& options) {
  options.number("count", count, 1, 5'000'000,
                 "How many sentences to make from those with slots, if not one of each");
  changes.declare(options);
}

std::string augment_corpus(const ReadCorpus& read, const ReadOptions& reading,
                           const AugmentOptions& options) {
  const Augmentation& changes = options.changes;
  const bool fills = options.slots.size() > 0;
  if (fills == static_cast<bool>(read)) {
    throw Error("give either labelled files to vary, or --slots with sentences to fill");
  }
  if (!fills && options.count) throw Error("--count is for --slots; for a corpus, use --copies");
  if (!fills && !options.names.empty() && changes.swap_names == 0) {
    throw Error("say how many spans to swap for those names, as in --swap-names 0.3");
  }
  const double cased = changes.lower_case + changes.upper_case + changes.title_case;
  if (!fills && changes.swap_names + changes.join + cased == 0) {
    throw Error("say what to vary, as in --swap-names 0.3 --lower-case 0.1");
  }
  const Tokenizer chosen = reading.tokenizer.value_or(Tokenizer::ud);
  const std::size_t count = options.count ? *options.count : options.slots.size();
  // Another seed, so that which name is drawn says nothing of how its sentence is varied.
  const Corpus corpus =
      fills ? options.slots.fill(options.names, count, chosen, ~changes.seed) : read(reading);
  const Corpus varied = augment(corpus, changes, options.names, corpus.tokenizer.value_or(chosen));
  return write_corpus(varied, split_corpus(varied, std::array{1.0}, {}).front(), {},
                      reading.notice);
}

}  // namespace trellis
