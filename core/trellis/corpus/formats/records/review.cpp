// Which records of an export are gold.
//
// Label Studio keeps an annotation for each annotator, and may mark one as the ground truth. Its
// JSON-MIN and CSV give each a record of its own. Prodigy stores each decision apart, and merges
// the spans of those that have one _input_hash when it trains. doccano exports a record that no
// one has opened just as it does one with nothing to mark, so there only their place can tell.
#include <trellis/base/format.hpp>
#include <trellis/corpus/formats/records/record.hpp>
#include <trellis/text/text_table.hpp>

#include <algorithm>
#include <map>

namespace trellis {
namespace {

/// Records of one kind, which share a notice at the first of them.
struct Incidents {
  std::size_t count = 0;
  std::size_t line = 0;

  void add(const Record& record) {
    if (count++ == 0) line = record.annotated.line;
  }
};

class Reviewer {
 public:
  Reviewer(std::deque<Record>& records, const ReadOptions& options, std::string_view file)
      : records_(records), options_(options), file_(file) {}

  void run() {
    leave_out(Review::Status::refused, "left out, since the annotator did not accept them");
    const bool has_done = std::ranges::any_of(records_, [](const Record& record) {
      return record.review.status == Review::Status::done;
    });
    if (!has_done && !records_.empty() && options_.needs_labels) {
      throw Error({file_},
                  "no one has annotated these tasks, and predictions are not gold; submit an "
                  "annotation for each, and export them again");
    }
    if (has_done) leave_out(Review::Status::unvisited, "left out, since no one has annotated them");
    merge_tasks();
    doubt_empty_records();
    Incidents related;
    for (const Record& record : records_) {
      if (record.review.has_relations && options_.keeps_rows) related.add(record);
    }
    report(related, "with relations, which are not read");
  }

 private:
  void report(const Incidents& incidents, std::string_view what) const {
    if (incidents.count == 0 || !options_.notice) return;
    options_.notice(
        located({file_, incidents.line}, fmt::format("records {}: {}", what, incidents.count)));
  }

  void leave_out(Review::Status status, std::string_view why) {
    Incidents left_out;
    std::erase_if(records_, [&](const Record& record) {
      if (record.review.status == status) left_out.add(record);
      return record.review.status == status;
    });
    report(left_out, why);
  }

  void merge_tasks() {
    std::deque<Record> merged;
    std::map<std::string, std::size_t> places;
    Incidents repeats;
    for (Record& record : records_) {
      const auto [place, is_new] = places.try_emplace(record.review.task, merged.size());
      if (is_new || record.review.task.empty() ||
          merged[place->second].annotated.text != record.annotated.text) {
        merged.push_back(std::move(record));
      } else if (Record& first = merged[place->second];
                 record.review.tool == Review::Tool::prodigy) {
        repeats.add(record);
        join_spans(first, record);
      } else {
        const std::size_t annotations = first.review.annotations + record.review.annotations;
        if (record.review.is_ground_truth && !first.review.is_ground_truth)
          first = std::move(record);
        first.review.annotations = annotations;
      }
    }
    records_ = std::move(merged);
    Incidents disputed;
    Incidents partial;
    for (const Record& record : records_) {
      if (record.review.annotations > 1 && !record.review.is_ground_truth) disputed.add(record);
      if (record.review.is_partial) partial.add(record);
    }
    report(repeats, "merged with an earlier one of the same text");
    report(conflicts_, "with a span that overlaps one of an earlier record; the longer is kept");
    report(disputed, "with several annotations and no ground truth, of which the first is used");
    report(partial, "of yes-or-no answers, in which tokens outside the accepted spans are unknown");
  }

  void join_spans(Record& first, const Record& record) {
    std::vector<CharacterSpan>& spans = first.annotated.spans;
    first.review.is_partial &= record.review.is_partial;
    for (const CharacterSpan& span : record.annotated.spans) {
      const auto overlaps = [&](const CharacterSpan& other) {
        return other.begin < span.end && span.begin < other.end;
      };
      const auto is_same = [&](const CharacterSpan& other) {
        return other.begin == span.begin && other.end == span.end && other.type == span.type;
      };
      const auto prevails = [&](const CharacterSpan& other) {
        return overlaps(other) && other.end - other.begin >= span.end - span.begin;
      };
      if (std::ranges::any_of(spans, is_same)) continue;
      if (std::ranges::any_of(spans, overlaps)) conflicts_.add(record);
      if (std::ranges::any_of(spans, prevails)) continue;
      std::erase_if(spans, overlaps);
      spans.push_back(span);
    }
  }

  /// People annotate from the top, so what they have not reached is a tail of empty records. By
  /// Laplace's rule of succession, the next record is empty with probability (empty + 1) / (seen +
  /// 2); the tail is left out if the product of those is too small for chance.
  void doubt_empty_records() {
    const auto is_empty = [](const Record& record) {
      return record.review.tool == Review::Tool::doccano && record.annotated.spans.empty();
    };
    const auto tail = std::find_if_not(records_.rbegin(), records_.rend(), is_empty).base();
    if (tail == records_.begin()) return;
    auto empty = static_cast<double>(std::count_if(records_.begin(), tail, is_empty));
    auto seen = static_cast<double>(tail - records_.begin());
    double chance = 1;
    Incidents unvisited;
    for (auto record = tail; record != records_.end(); ++record, ++empty, ++seen) {
      chance *= (empty + 1) / (seen + 2);
      unvisited.add(*record);
    }
    constexpr double least_chance = 0.01;
    if (chance < least_chance && !options_.keeps_empty) {
      records_.erase(tail, records_.end());
      report(unvisited,
             "left out from here to the end, since none has a span and so they seem unvisited "
             "(--keep-empty keeps them)");
    }
    const auto first = std::ranges::find_if(records_, is_empty);
    if (first == records_.end() || !options_.notice) return;
    options_.notice(located(
        {file_, first->annotated.line},
        fmt::format("{} of {} have no span, and are read as all O; doccano exports unvisited "
                    "records that way too, unless you tick \"Export only approved documents\"",
                    std::ranges::count_if(records_, is_empty),
                    counted(records_.size(), "record"))));
  }

  std::deque<Record>& records_;
  const ReadOptions& options_;
  std::string_view file_;
  Incidents conflicts_;
};

}  // namespace

void review_records(std::deque<Record>& records, const ReadOptions& options,
                    std::string_view file) {
  Reviewer(records, options, file).run();
}

}  // namespace trellis
