// A tagger leans on whatever is easiest in its corpus: the names that recur, and capital letters.
// Swapping names (Dai and Adel 2020) makes it read the context, and varying case (Bodapati, Yun and
// Al-Onaizan 2019) prepares it for chat and headlines. Names are drawn from the distinct ones, so a
// rare name is as likely as a frequent one. Raw text also brings sentences run together, where
// nothing marks the end of a greeting or a signature.
#include <trellis/corpus/transforms/augmentation.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/base/key_index.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/base/random.hpp>
#include <trellis/text/fold.hpp>
#include <trellis/text/unicode.hpp>

#include <utility>

namespace trellis {
namespace {

// Only a to z have capitals here, since the Unicode table maps one way.
void append_with_capitals(std::string_view word, std::size_t count, std::string& out) {
  for (std::size_t index = 0; index < word.size(); ++index) {
    const bool changes = index < count && unicode::is_ascii_letter(word[index]);
    out += changes ? static_cast<char>(word[index] & ~0x20) : word[index];
  }
}

bool is_left_open(const StringList& words) {
  return !words.empty() &&
         unicode::category(unicode::first(words[words.size() - 1])) != unicode::Category::terminal;
}

class Augmenter {
 public:
  Augmenter(const Corpus& corpus, const Augmentation& changes, const NameLists& lists,
            Tokenizer tokenizer)
      : corpus_(&corpus), changes_(changes), labels_(scheme_of(corpus)), random_(changes.seed) {
    for (const Sentence& sentence : corpus.sentences) collect_names(sentence);
    types_ = labels_.type_names();
    if (changes.swap_names > 0 && types_.empty()) {
      throw Error(
          "these labels mark no spans, so there are no names to swap; if they are bare "
          "types, add --scheme io");
    }
    if (changes.swap_names > 0) collect_listed(lists, tokenizer);
  }

  // Moves `index` past the sentences that it takes.
  Sentence vary_next(std::size_t& index) {
    constexpr std::size_t longest_to_join = 100;
    Sentence varied{.weight = corpus_->sentences[index].weight};
    std::vector<Span> spans;
    do {
      append_sentence(index, varied, spans);
      ++index;
    } while (index < corpus_->sentences.size() && varied.size() < longest_to_join &&
             is_left_open(varied.words()) && random_.uniform() < changes_.join);
    if (labels_.scheme() != Scheme::none) spell(spans, varied);
    vary_case(varied.words());
    return varied;
  }

 private:
  struct Name {
    const StringList* words;
    int begin;
    int end;
  };

  void collect_names(const Sentence& sentence) {
    std::vector<int> path(sentence.labels.size());
    for (std::size_t token = 0; token < path.size(); ++token) {
      path[token] = labels_.add(sentence.labels[token]);
    }
    labels_.find_spans(path, SpanMode::lenient, spans_.emplace_back());
    names_.resize(labels_.type_count());
    for (const Span& span : spans_.back()) {
      std::uint64_t key = span.type;
      for (int token = span.begin; token < span.end; ++token) {
        key = hash_combine(key, hash_bytes(sentence.words()[token]));
      }
      if (const std::uint32_t next = distinct_.size(); distinct_.add(key) == next) {
        names_[span.type].push_back({&sentence.words(), span.begin, span.end});
      }
    }
  }

  void collect_listed(const NameLists& lists, Tokenizer tokenizer) {
    Segmentation cut;
    listed_.resize(types_.size());
    for (std::size_t type = 0; type < types_.size(); ++type) {
      for (const NameLists::Name& name : lists.names_of(types_[type])) {
        const Range range = name.entry->name;
        const auto text = std::string_view(name.entry->text).substr(range.begin, range.size());
        segment(text, {.tokenizer = tokenizer, .sentences = SentenceRule::lines}, cut);
        const int begin = static_cast<int>(listed_words_.size());
        for (const Range token : cut.tokens) {
          listed_words_.push_back(text.substr(token.begin, token.size()));
        }
        const int end = static_cast<int>(listed_words_.size());
        if (end > begin) listed_[type].push_back({&listed_words_, begin, end});
      }
    }
    if (!lists.empty() && listed_words_.empty()) {
      throw Error(fmt::format("no list has names of a type that the corpus has, such as {}",
                              quote(types_[0])));
    }
  }

  Name draw_name(int type) {
    const bool is_listed = !listed_[type].empty() && random_.uniform() < changes_.listed;
    const std::vector<Name>& names = is_listed ? listed_[type] : names_[type];
    return names[random_.below(names.size())];
  }

  // Appends its words and its spans or, if the scheme has no spans, its labels.
  void append_sentence(std::size_t index, Sentence& varied, std::vector<Span>& spans) {
    const Sentence& sentence = corpus_->sentences[index];
    StringList& words = varied.words();
    const auto append = [&words](const Name& name) {
      for (int token = name.begin; token < name.end; ++token) words.push_back((*name.words)[token]);
      return static_cast<int>(words.size());
    };
    int copied = 0;
    for (const Span& span : spans_[index]) {
      const Name name = random_.uniform() < changes_.swap_names
                            ? draw_name(span.type)
                            : Name{&sentence.words(), span.begin, span.end};
      const int begin = append({&sentence.words(), std::exchange(copied, span.end), span.begin});
      spans.push_back({begin, append(name), span.type});
    }
    append({&sentence.words(), copied, static_cast<int>(sentence.size())});
    for (std::size_t token = 0; labels_.scheme() == Scheme::none && token < sentence.size();
         ++token) {
      varied.labels.push_back(sentence.labels[token]);
    }
  }

  void spell(std::span<const Span> spans, Sentence& varied) {
    std::vector<int> path;
    labels_.spell_spans(spans, types_, varied.size(), path);
    for (const int label : path) varied.labels.push_back(labels_.name(label));
  }

  void vary_case(StringList& words) {
    const double draw = random_.uniform() - changes_.lower_case;
    if (draw >= changes_.upper_case + changes_.title_case) return;
    const StringList before = std::exchange(words, {});
    std::string word;
    for (std::size_t token = 0; token < before.size(); ++token) {
      word.clear();
      if (draw < 0) {
        append_lower(before[token], word);
      } else {
        append_with_capitals(before[token], draw < changes_.upper_case ? SIZE_MAX : 1, word);
      }
      words.push_back(word);
    }
  }

  const Corpus* corpus_;
  Augmentation changes_;
  LabelSet labels_;
  Random random_;
  std::vector<std::string> types_;
  std::vector<std::vector<Span>> spans_;  // For each sentence.
  KeyIndex distinct_;
  std::vector<std::vector<Name>> names_;  // For each type.
  StringList listed_words_;
  std::vector<std::vector<Name>> listed_;  // Likewise.
};

}  // namespace

void Augmentation::declare(OptionSet& options) {
  options.number("copies", copies, 1, 1000, "How many varied copies");
  options.number("swap-names", swap_names, 0.0F, 1.0F,
                 "The share of spans replaced by another of their type");
  options.number("listed", listed, 0.0F, 1.0F,
                 "The share of those swaps that draw from the lists of names");
  options.number("join", join, 0.0F, 1.0F,
                 "The share of sentences with no closing mark run into the next");
  options.number("lower-case", lower_case, 0.0F, 1.0F, "The share of sentences put in lower case");
  options.number("upper-case", upper_case, 0.0F, 1.0F, "The share put in capitals");
  options.number("title-case", title_case, 0.0F, 1.0F, "The share with a capital on every word");
  options.number("seed", seed, std::uint64_t{0}, std::uint64_t{UINT64_MAX},
                 "The seed of the choices");
}

Corpus augment(const Corpus& corpus, const Augmentation& changes, const NameLists& lists,
               Tokenizer tokenizer) {
  if (changes.lower_case + changes.upper_case + changes.title_case > 1 + 1e-6) {
    throw Error("a sentence has one case, so the chances of the three cannot sum to more than 1");
  }
  if (static_cast<double>(corpus.token_count()) * changes.copies > limits::augmented_tokens) {
    throw Error(fmt::format(
        "that many copies are past the limit of {} tokens; make fewer, or split the corpus",
        limits::augmented_tokens));
  }
  Augmenter augmenter(corpus, changes, lists, tokenizer);
  Corpus result{.layout = {.format = Format::columns, .input_columns = 1}, .scheme = corpus.scheme};
  for (int copy = 0; copy < changes.copies; ++copy) {
    for (std::size_t index = 0; index < corpus.sentences.size();) {
      result.sentences.push_back(augmenter.vary_next(index));
    }
  }
  return result;
}

}  // namespace trellis
