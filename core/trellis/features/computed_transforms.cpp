#include <trellis/features/computed_transforms.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/lines.hpp>
#include <trellis/base/names.hpp>
#include <trellis/text/fold.hpp>
#include <trellis/text/regex.hpp>
#include <trellis/text/unicode.hpp>

#include <algorithm>
#include <map>
#include <utility>

namespace trellis {
namespace {

enum class Computation : std::uint8_t { length, count, matches, find };
/// The plain transforms follow, so that a message can list them all.
constexpr Names<Computation, 10> computation_names{
    "transform",
    {"length", "count", "matches", "find", "lower", "shape", "capital", "cluster", "prefix",
     "suffix"}};

class ComputedTransform {
 public:
  virtual ~ComputedTransform() = default;
  virtual void append(std::string_view text, std::string& out) const = 0;
};

/// Counts the characters that are among those given or, if none are, all of them.
class CharacterCount final : public ComputedTransform {
 public:
  explicit CharacterCount(std::string_view characters) {
    // The words are folded too.
    std::string folded;
    append_folded(characters, folded);
    for (std::size_t offset = 0; offset < folded.size();) codes_ += unicode::next(folded, offset);
  }

  void append(std::string_view text, std::string& out) const override {
    std::size_t count = 0;
    for (std::size_t offset = 0; offset < text.size();) {
      const char32_t code = unicode::next(text, offset);
      if (codes_.empty() || unicode::is_one_of(code, codes_)) ++count;
    }
    out += std::to_string(count);
  }

 private:
  std::u32string codes_;
};

class RegexTransform final : public ComputedTransform {
 public:
  RegexTransform(std::string_view expression, bool gives_text)
      : regex_(compile_regex(expression)), gives_text_(gives_text) {}

  void append(std::string_view text, std::string& out) const override {
    try {
      const auto found = regex_->find(text, std::min<std::size_t>(regex_->groups(), 1));
      out += gives_text_ ? found.value_or("") : found ? "yes" : "no";
    } catch (const Error&) {
      // The search took too many steps. One freak token must not stop a whole text's tagging.
      out += '?';
    }
  }

 private:
  std::shared_ptr<const Regex> regex_;
  bool gives_text_;
};

std::unique_ptr<ComputedTransform> make_computed(Computation computation, std::string_view rest) {
  if (computation == Computation::length) {
    if (!rest.empty()) throw Error(fmt::format("length has no use for {}", quote(rest)));
    return std::make_unique<CharacterCount>("");
  }
  const bool counts = computation == Computation::count;
  if (rest.size() <= 4 || !rest.starts_with("(\"") || !rest.ends_with("\")")) {
    throw Error(fmt::format(
        "{0} needs {1} in brackets and straight double quotes, as in {0}(\"{2}\")",
        computation_names[computation], counts ? "some characters" : "a regular expression",
        counts ? "aeiou" : "^[0-9]+$"));
  }
  const std::string_view argument = rest.substr(2, rest.size() - 4);
  if (counts) return std::make_unique<CharacterCount>(argument);
  return std::make_unique<RegexTransform>(argument, computation == Computation::find);
}

class AllComputedTransforms final : public ComputedTransforms {
 public:
  int add(std::string_view written) override {
    const std::size_t letters =
        std::ranges::find_if_not(written, unicode::is_ascii_letter) - written.begin();
    const Computation computation = computation_names.parse(written.substr(0, letters));
    if (computation > Computation::find) return -1;
    const auto [entry, is_new] = indices_.emplace(written, static_cast<int>(made_.size()));
    if (is_new) made_.push_back(make_computed(computation, trim_blanks(written.substr(letters))));
    return entry->second;
  }

  bool empty() const override { return made_.empty(); }

  void append(int index, std::string_view text, std::string& out) const override {
    made_[index]->append(text, out);
  }

 private:
  std::map<std::string, int> indices_;
  std::vector<std::unique_ptr<ComputedTransform>> made_;
};

}  // namespace

std::shared_ptr<ComputedTransforms> make_computed_transforms() {
  return std::make_shared<AllComputedTransforms>();
}

Template Template::parse(std::string text, std::string name) {
  return parse(std::move(text), std::move(name), make_computed_transforms());
}

}  // namespace trellis
