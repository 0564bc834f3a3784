#include <trellis/corpus/transforms/split.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/random.hpp>
#include <trellis/text/text_table.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace trellis {
namespace {

/// The stretches of sentences that no cut may pass through, at least one for each of `parts`.
std::vector<Range> uncut_stretches(const Corpus& corpus, std::size_t parts, const Notice& notice) {
  const std::vector<Range> documents = corpus.documents();
  std::vector<Range> stretches;
  for (const Range& document : documents) {
    const bool is_file = corpus.starts_file(document.begin) && corpus.starts_file(document.end) &&
                         !corpus.sentences[document.begin].starts_record;
    const bool is_collection =
        is_file && (documents.size() < parts || document.size() > longest_document_file);
    if (documents.size() > 1 && !is_collection) {
      stretches.push_back(document);
      continue;
    }
    if (notice && documents.size() > 1) {
      notice(located({corpus.locate(document.begin, 0).file},
                     "this file marks no documents, and may be cut between any two sentences"));
    }
    for (std::size_t index = document.begin; index < document.end; ++index) {
      stretches.push_back({index, index + 1});
    }
  }
  if (stretches.size() < parts) {
    const bool are_sentences = stretches.size() == corpus.sentences.size();
    throw Error(fmt::format("cannot make {} parts of {}, since one would be empty; make fewer",
                            parts,
                            counted(stretches.size(), are_sentences ? "sentence" : "document")));
  }
  return stretches;
}

/// Deals the stretches out in order. Each part but the last ends as near as it can to its entry in
/// `ends`, which counts sentences, and no part is empty.
std::vector<Selection> deal_stretches(std::span<const Range> stretches,
                                      std::span<const double> ends) {
  std::vector<Selection> parts(ends.size());
  std::size_t part = 0;
  double dealt = 0;
  for (std::size_t next = 0; next < stretches.size(); ++next) {
    const Range& stretch = stretches[next];
    const std::size_t later_parts = parts.size() - 1 - part;
    const bool is_full = !parts[part].empty() && dealt + stretch.size() / 2.0 > ends[part];
    if (later_parts > 0 && (is_full || stretches.size() - next == later_parts)) ++part;
    for (std::size_t index = stretch.begin; index < stretch.end; ++index) {
      parts[part].push_back(index);
    }
    dealt += static_cast<double>(stretch.size());
  }
  return parts;
}

void require_both_sides(const Corpus& corpus, std::size_t taken) {
  if (taken > 0 && taken < corpus.sentences.size()) return;
  throw Error(fmt::format("cannot hold out that many of {}, and still have some to train on",
                          counted(corpus.sentences.size(), "sentence")));
}

}  // namespace

std::vector<Selection> split_corpus(const Corpus& corpus, std::span<const double> shares,
                                    std::optional<std::uint64_t> seed, const Notice& notice) {
  std::vector<Range> stretches =
      uncut_stretches(corpus, shares.size(), shares.size() > 1 ? notice : Notice());
  if (seed) Random(*seed).shuffle(std::span(stretches));
  const double scale = corpus.sentences.size() / std::accumulate(shares.begin(), shares.end(), 0.0);
  std::vector<double> ends;
  for (const double share : shares)
    ends.push_back((ends.empty() ? 0 : ends.back()) + share * scale);
  std::vector<Selection> parts = deal_stretches(stretches, ends);
  for (std::size_t part = 0; part < parts.size() && notice; ++part) {
    const double due = shares[part] * scale;
    if (std::abs(static_cast<double>(parts[part].size()) - due) <= 1 + due / 5) continue;
    notice(fmt::format("to keep documents whole, part {} has {} in place of {:.0f}", part + 1,
                       counted(parts[part].size(), "sentence"), due));
  }
  return parts;
}

std::vector<Range> cut_folds(const Corpus& corpus, std::size_t count, const Notice& notice) {
  const std::vector<Range> stretches = uncut_stretches(corpus, count, notice);
  std::vector<double> ends;
  for (std::uint64_t fold = 1; fold <= count; ++fold) {
    const std::uint64_t end = corpus.sentences.size() * fold / count;
    ends.push_back(static_cast<double>(end));
  }
  std::vector<Range> folds;
  for (const Selection& part : deal_stretches(stretches, ends)) {
    folds.push_back({part.front(), part.back() + 1});
  }
  return folds;
}

Corpus take_last(Corpus& corpus, std::size_t count, const Notice& notice) {
  require_both_sides(corpus, count);
  const std::size_t size = corpus.sentences.size();
  const std::array ends{static_cast<double>(size - count), static_cast<double>(size)};
  const Selection last = deal_stretches(uncut_stretches(corpus, 2, notice), ends).back();
  if (notice && last.size() != count) {
    notice(fmt::format("to keep documents whole, holding out {} in place of {}",
                       counted(last.size(), "sentence"), count));
  }
  return take_sentences(corpus, last.front(), size);
}

Corpus take_sentences(Corpus& corpus, std::size_t begin, std::size_t end) {
  require_both_sides(corpus, begin < end && end <= corpus.sentences.size() ? end - begin : 0);
  const auto first = corpus.sentences.begin() + static_cast<std::ptrdiff_t>(begin);
  const auto last = corpus.sentences.begin() + static_cast<std::ptrdiff_t>(end);
  Corpus taken{.sentences = {std::move_iterator(first), std::move_iterator(last)},
               .layout = corpus.layout,
               .scheme = corpus.scheme,
               .tokenizer = corpus.tokenizer};
  corpus.sentences.erase(first, last);
  for (Corpus::File& file : corpus.files) {
    const std::size_t removed = std::clamp(file.end, begin, end) - begin;
    if (removed > (taken.files.empty() ? 0 : taken.files.back().end)) {
      taken.files.push_back({file.name, removed});
    }
    file.end -= removed;
  }
  return taken;
}

}  // namespace trellis
