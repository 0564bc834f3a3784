#include <trellis/exercises/exercise.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/exercises/kinds.hpp>
#include <trellis/text/fold.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace trellis {
namespace exercises {

std::vector<std::string> words_in(std::string_view text) {
  std::vector<std::string> words;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find(' '));
    if (!word.empty()) words.emplace_back(word);
    text.remove_prefix(std::min(text.size(), word.size() + 1));
  }
  return words;
}

std::string joined(std::span<const std::string> parts, std::string_view between) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += between;
    text += part;
  }
  return text;
}

std::string decimal(double value) {
  const double scaled = std::abs(value) * 1e8;
  const bool ends = std::abs(scaled - std::round(scaled)) < 1e-4;
  std::string text = fmt::format("{:.4g}", std::abs(value));
  if (ends) {
    text = fmt::format("{:.8f}", std::abs(value));
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
  }
  return value < 0 ? "−" + text : text;
}

std::string product_text(std::span<const double> factors) {
  std::string text;
  for (const double factor : factors) text += (text.empty() ? "" : " × ") + decimal(factor);
  return text;
}

std::string sum_text(std::span<const double> terms) {
  std::string text;
  for (const double term : terms) {
    text += text.empty() ? decimal(term) : (term < 0 ? " − " : " + ") + decimal(std::abs(term));
  }
  return text;
}

std::function<WorkedStep(const BlankValues&)> fixed_step(WorkedStep step) {
  return [step = std::move(step)](const BlankValues& /*earlier*/) { return step; };
}

ExerciseTable::Row question(std::string heading, int blank) {
  return {std::move(heading), {{.blank = blank}}};
}

}  // namespace exercises

std::string Blank::text_of(double value) const {
  return type == Type::choice ? choices[static_cast<std::size_t>(value)]
                              : exercises::decimal(value);
}

int Exercise::add(Blank blank) {
  blanks.push_back(std::move(blank));
  return static_cast<int>(blanks.size()) - 1;
}

BlankValues Exercise::keys() const {
  BlankValues values(blanks.size());
  std::ranges::transform(blanks, values.begin(), &Blank::key);
  return values;
}

std::string plain_seed(std::string_view seed) {
  std::string folded;
  append_folded(seed, folded);
  std::string lower;
  append_lower(folded, lower);
  std::erase_if(lower, [](unsigned char byte) { return byte <= ' '; });
  if (!lower.empty() && lower.find_first_not_of("0123456789") == std::string::npos) {
    lower.erase(0, std::min(lower.find_first_not_of('0'), lower.size() - 1));
  }
  return lower;
}

Exercise make_exercise(ExerciseKind kind, std::string_view seed) {
  using namespace exercises;
  constexpr std::array drawers{draw_viterbi,    draw_forward, draw_beam,  draw_hmm_counts,
                               draw_perceptron, draw_iob,     draw_scores};
  Random random(hash_combine(hash_bytes(exercise_names[kind]), hash_bytes(plain_seed(seed))));
  // Draws are independent, and each kind keeps about one in a hundred or more.
  while (true) {
    if (auto drawn = drawers[static_cast<std::size_t>(kind)](random)) return *std::move(drawn);
  }
}

}  // namespace trellis
