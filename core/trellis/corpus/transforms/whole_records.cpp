#include <trellis/corpus/transforms/whole_records.hpp>

#include <trellis/base/limits.hpp>
#include <trellis/text/unicode.hpp>

#include <algorithm>
#include <map>
#include <utility>

namespace trellis {
namespace {

// One of the corpus's texts, put together again from its tokens.
struct WholeText {
  std::string text;
  std::vector<std::size_t> token_begins;
  std::vector<std::string_view> labels;

  void add(const Sentence& sentence) {
    for (std::size_t token = 0; token < sentence.size(); ++token) {
      if (!text.empty()) {
        text += sentence.gaps.empty() ? " "
                : token == 0          ? sentence.source.before
                                      : sentence.gaps[token];
      }
      token_begins.push_back(text.size());
      text += sentence.words()[token];
      labels.push_back(sentence.labels[token]);
    }
  }
};

std::vector<WholeText> sample_texts(const Corpus& corpus) {
  constexpr std::size_t most_tokens = 50'000;
  const std::size_t stride = 1 + corpus.token_count() / most_tokens;
  std::vector<WholeText> texts;
  std::size_t met = 0;
  for (const Sentence& sentence : corpus.sentences) {
    const bool is_new = !sentence.source.continues_text || met == 0;
    met += is_new ? 1 : 0;
    if ((met - 1) % stride != 0 || sentence.labels.size() != sentence.size()) continue;
    (is_new || texts.empty() ? texts.emplace_back() : texts.back()).add(sentence);
  }
  return texts;
}

// The rule for prose runs on from a text like this into the next one.
bool has_no_end(const WholeText& whole) {
  Segmentation cut;
  segment(whole.text + " The end", {}, cut);
  const std::size_t count = cut.sentence_ends.size();
  return count < 2 || cut.tokens[cut.sentence_ends[count - 2]].begin < whole.text.size();
}

// In a record each field comes once, where in prose a noun or a noun phrase comes back.
bool has_each_label_once(const WholeText& whole) {
  std::vector<std::string_view> runs;
  for (std::string_view label : whole.labels) {
    if (label.size() > 2 && label[1] == '-') label.remove_prefix(2);
    if (label != "O" && (runs.empty() || runs.back() != label)) runs.push_back(label);
  }
  std::ranges::sort(runs);
  return std::ranges::adjacent_find(runs) == runs.end();
}

// A sentence of prose opens like any other, wherever it stands. A record's later pieces open with
// other fields than its first. This is the total variation distance between the two.
double unlikeness_of_openings(const std::map<std::string_view, std::pair<double, double>>& counts) {
  double firsts = 0;
  double laters = 0;
  for (const auto& [label, count] : counts) {
    firsts += count.first;
    laters += count.second;
  }
  double distance = 0;
  for (const auto& [label, count] : counts) {
    distance += std::max(0.0, count.first / firsts - count.second / laters);
  }
  return distance;
}

void append_tokens(Sentence& whole, const Sentence& more) {
  const auto append = [](StringList& list, const StringList& others, std::size_t first = 0) {
    for (std::size_t index = first; index < others.size(); ++index) list.push_back(others[index]);
  };
  append(whole.words(), more.words());
  append(whole.labels, more.labels);
  whole.gaps.push_back(more.source.before);
  append(whole.gaps, more.gaps, 1);
  whole.lines.insert(whole.lines.end(), more.lines.begin(), more.lines.end());
  whole.source.after = more.source.after;
}

}  // namespace

std::optional<SentenceRule> rule_for_records(const Corpus& corpus) {
  constexpr std::size_t fewest_texts = 10;
  constexpr std::size_t longest_record = 200;
  const std::vector<WholeText> texts = sample_texts(corpus);
  if (texts.size() < fewest_texts) return std::nullopt;

  double tokens = 0;
  double outside = 0;
  std::map<std::string_view, std::pair<double, double>> openings;
  Segmentation cut;
  std::size_t cut_texts = 0;
  for (const WholeText& whole : texts) {
    tokens += static_cast<double>(whole.labels.size());
    outside += static_cast<double>(std::ranges::count(whole.labels, "O"));
    ++openings[whole.labels[0]].first;
    segment(whole.text, {}, cut);
    cut_texts += cut.sentence_ends.size() > 1 ? 1 : 0;
    for (const std::size_t first : cut.sentence_ends) {
      if (first == cut.tokens.size()) continue;
      const auto after = std::ranges::upper_bound(whole.token_begins, cut.tokens[first].begin);
      ++openings[whole.labels[after - whole.token_begins.begin() - 1]].second;
    }
  }
  const auto share_of = [&](auto test) {
    return static_cast<double>(std::ranges::count_if(texts, test)) /
           static_cast<double>(texts.size());
  };
  if (share_of([](const WholeText& whole) { return whole.labels.size() > longest_record; }) > 0.1) {
    return std::nullopt;
  }
  // Short sentences repeat no label by chance, and a few openings differ by chance.
  const bool has_fields =
      outside < tokens / 2 &&
      ((tokens >= 6 * static_cast<double>(texts.size()) && share_of(has_each_label_once) > 0.8) ||
       (cut_texts >= 2 * fewest_texts && unlikeness_of_openings(openings) > 0.6));
  // Names in headlines or chat are sparse, and such text may well come as prose next time.
  const bool has_slots =
      outside < tokens * 0.7 && scheme_of(corpus, is_partial_label) != Scheme::none;
  const double endless = share_of(has_no_end);
  const bool is_cut_wrongly = cut_texts * 10 >= texts.size() || endless > 0.5;
  if (!(has_fields && is_cut_wrongly) && !(has_slots && endless > 0.9)) return std::nullopt;
  const bool has_line_breaks = share_of([](const WholeText& whole) {
                                 return whole.text.find('\n') != std::string::npos;
                               }) > 0.2;
  return has_line_breaks ? SentenceRule::paragraphs : SentenceRule::lines;
}

void join_records(Corpus& corpus, SentenceRule rule) {
  const std::ptrdiff_t breaks_to_cut = rule == SentenceRule::paragraphs ? 2 : 1;
  Sentence* whole = nullptr;
  for (Sentence& sentence : corpus.sentences) {
    if (sentence.source.continues_text && whole != nullptr &&
        std::ranges::count(sentence.source.before, '\n') < breaks_to_cut &&
        whole->size() + sentence.size() <= limits::text_sentence_words) {
      append_tokens(*whole, sentence);
      sentence.clear();
    } else {
      whole = &sentence;
    }
  }
  keep_sentences(corpus, [](const Sentence& sentence) { return sentence.size() > 0; });
}

}  // namespace trellis
