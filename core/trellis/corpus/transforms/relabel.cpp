#include <trellis/corpus/transforms/relabel.hpp>

#include <trellis/base/format.hpp>

#include <algorithm>
#include <set>

namespace trellis {
namespace {

class Relabeller {
 public:
  Relabeller(Corpus& corpus, const Relabelling& changes, Scheme from)
      : corpus_(corpus), changes_(changes), old_(from), new_(changes.scheme.value_or(from)) {}

  void change_whole_labels(StringList& labels) {
    const StringList old = labels;
    labels.clear();
    for (std::size_t token = 0; token < old.size(); ++token) {
      labels.push_back(old[token] == "O" ? "O" : new_name(std::string(old[token])).value_or("O"));
    }
  }

  void change_spans(std::size_t index) {
    StringList& labels = corpus_.sentences[index].labels;
    old_path_.clear();
    for (std::size_t token = 0; token < labels.size(); ++token) {
      if (is_partial_label(labels[token])) {
        throw Error(corpus_.locate(index, token),
                    fmt::format("spans cannot be changed beside the partial label {}; complete it, "
                                "or rename whole labels with --scheme none",
                                quote(labels[token])));
      }
      old_path_.push_back(old_.add(labels[token]));
    }
    old_.find_spans(old_path_, SpanMode::lenient, spans_);
    rename_spans();
    new_.spell_spans(spans_, types_, labels.size(), new_path_);
    labels.clear();
    for (std::size_t token = 0; token < old_path_.size(); ++token) {
      const bool was_outside = old_.role(old_path_[token]) == SpanRole::outside;
      labels.push_back(was_outside ? old_.name(old_path_[token]) : new_.name(new_path_[token]));
    }
  }

  /// A name that the corpus lacks is a slip, and to keep only that would drop every label.
  void check_names() const {
    const auto check = [](const std::string& name, const std::set<std::string>& known) {
      if (known.contains(name)) return;
      constexpr std::size_t most_listed = 40;
      std::vector<std::string> listed;
      for (const std::string& other : known) {
        if (listed.size() < most_listed) listed.push_back(quote(other));
      }
      const std::vector<std::string_view> views(listed.begin(), listed.end());
      throw Error(fmt::format("nothing is labelled {}{}{}", quote(name),
                              known.empty() ? "" : "; choose among ", list_names(views)));
    };
    for (const auto& [name, new_name] : changes_.renamed) check(name, old_names_);
    for (const std::string& name : changes_.dropped) check(name, old_names_);
    for (const std::string& name : changes_.kept) check(name, new_names_);
  }

  void report(const Notice& notice) const {
    if (new_names_.size() < old_names_.size()) {
      notice(fmt::format("renaming leaves {} of {} names distinct", new_names_.size(),
                         old_names_.size()));
    }
    for (const auto& [name, count] : drops_) {
      notice(fmt::format("{}{} dropped: {}",
                         old_.scheme() == Scheme::none ? "labels " : "spans of type ", quote(name),
                         count));
    }
    if (merges_ > 0) {
      notice(fmt::format(
          "without B- labels, neighbouring spans of one type become one; spans lost: {}", merges_));
    }
  }

 private:
  /// Nothing, for a name that is dropped.
  std::optional<std::string> new_name(const std::string& name) {
    const auto renaming = changes_.renamed.find(name);
    const bool is_renamed = renaming != changes_.renamed.end();
    const std::string& result = is_renamed ? renaming->second : name;
    old_names_.insert(name);
    new_names_.insert(result);
    if ((is_renamed && result == "O") || std::ranges::count(changes_.dropped, name) > 0 ||
        (!changes_.kept.empty() && std::ranges::count(changes_.kept, result) == 0)) {
      ++drops_[name];
      return std::nullopt;
    }
    return result;
  }

  /// Leaves in spans_ those that stay, with their new names in types_.
  void rename_spans() {
    const bool can_merge = new_.scheme() == Scheme::io || new_.scheme() == Scheme::none;
    types_.clear();
    for (const Span span : spans_) {
      const std::optional<std::string> type = new_name(old_.type_name(span.type));
      if (!type) continue;
      const std::size_t count = types_.size();
      if (can_merge && count > 0 && spans_[count - 1].end == span.begin && types_.back() == type) {
        ++merges_;
      }
      spans_[count] = {span.begin, span.end, static_cast<int>(count)};
      types_.push_back(*type);
    }
    spans_.resize(types_.size());
  }

  Corpus& corpus_;
  const Relabelling& changes_;
  LabelSet old_;
  LabelSet new_;
  std::vector<int> old_path_;
  std::vector<int> new_path_;
  std::vector<Span> spans_;
  std::vector<std::string> types_;
  std::set<std::string> old_names_;
  std::set<std::string> new_names_;
  std::map<std::string, std::size_t> drops_;
  std::size_t merges_ = 0;
};

}  // namespace

void relabel(Corpus& corpus, const Relabelling& changes, const Notice& notice) {
  const Scheme from = scheme_of(corpus, is_partial_label);
  const Scheme to = changes.scheme.value_or(from);
  if (from == Scheme::none && to != Scheme::none) {
    throw Error(
        fmt::format("these labels spell no spans, so they cannot become {}; if each run of one "
                    "label is a span, add --scheme io",
                    scheme_names[to]));
  }
  corpus.scheme = to;
  if (changes.renamed.empty() && changes.dropped.empty() && changes.kept.empty() &&
      !changes.scheme) {
    return;
  }
  repair_labels(corpus, from, notice, is_partial_label);
  Relabeller relabeller(corpus, changes, from);
  for (std::size_t index = 0; index < corpus.sentences.size(); ++index) {
    if (from == Scheme::none) {
      relabeller.change_whole_labels(corpus.sentences[index].labels);
    } else {
      relabeller.change_spans(index);
    }
  }
  relabeller.check_names();
  if (notice) relabeller.report(notice);
}

}  // namespace trellis
