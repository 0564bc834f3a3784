// Marks as a teacher does, with the error carried forward: a blank earns its point if it has the
// key's value, or the value that follows from the student's own earlier entries.
//
// A student who writes 0.034 for 0.0336 may go on with either number. So two lists of earlier
// values are kept, what was written and what it stood for, and a later entry may follow from each.
#include <trellis/exercises/marking.hpp>

#include <algorithm>
#include <cmath>

namespace trellis {
namespace {

bool are_equal_on_paper(double one, double other) {
  return std::abs(one - other) <= 1e-9 * std::abs(other);
}

/// The worth of a positive number's last digit, if it has that many significant digits.
double unit_of_digit(double number, int digits) {
  return std::pow(10.0, std::floor(std::log10(number) + 1e-9) - digits + 1);
}

/// Without zeros at the end. A fraction such as 1/3 has as many as are looked for.
int significant_digits(double number) {
  int digits = 1;
  for (; digits < 9; ++digits) {
    const double units = number / unit_of_digit(number, digits);
    if (are_equal_on_paper(units, std::round(units))) break;
  }
  return digits;
}

/// Whether rounding `value` to that many significant digits, with a half going either way, gives
/// `entry`.
bool rounds_to(double value, int digits, double entry) {
  return std::abs(entry - value) <= unit_of_digit(value, digits) * 0.500001;
}

class ExerciseMarker {
 public:
  explicit ExerciseMarker(const Exercise& exercise) : written_(exercise.keys()), meant_(written_) {}

  BlankMark mark(const Blank& blank, std::size_t index, std::optional<double> given) {
    const WorkedStep exact = blank.work(meant_);
    const WorkedStep rounded = blank.work(written_);
    // What is left out, or cannot be built on, is taken to be what should have stood there.
    written_[index] = meant_[index] = std::isfinite(exact.value) ? exact.value : blank.key;
    if (!given) return {};
    if (!is_readable(blank, *given)) return {.verdict = BlankMark::Verdict::unreadable};

    const bool is_out_of_100 = blank.type == Blank::Type::score && *given > 1;
    const double entry = is_out_of_100 ? *given / 100 : *given;
    const bool is_exact = blank.type == Blank::Type::integer || blank.type == Blank::Type::choice;
    const auto matches = [&](double value) {
      return is_exact ? entry == value : is_rounding_of(entry, value);
    };
    const auto take = [&](double meant, BlankMark mark) {
      written_[index] = entry;
      meant_[index] = meant;
      return mark;
    };

    if (matches(blank.key)) return take(blank.key, {BlankMark::Verdict::right});
    if (std::ranges::any_of(exact.ties, matches)) return take(entry, {BlankMark::Verdict::follows});
    if (matches(exact.value) || (!is_exact && matches(rounded.value))) {
      const bool is_on_course = are_equal_on_paper(exact.value, blank.key);
      return take(meant_[index],
                  {is_on_course ? BlankMark::Verdict::right : BlankMark::Verdict::follows});
    }
    for (const WorkedStep* step : {&exact, &rounded}) {
      for (const Slip& slip : step->slips) {
        if (!matches(slip.value)) continue;
        return take(slip.value, {BlankMark::Verdict::wrong, slip.name, slip.advice});
      }
    }
    // Zeros would make every later product 0, and so earn points for no work.
    if (blank.type == Blank::Type::probability && entry <= 0) return {BlankMark::Verdict::wrong};
    if (!is_exact && exact.value > 0 && significant_digits(entry) == 1 &&
        rounds_to(exact.value, 1, entry)) {
      return take(exact.value, {BlankMark::Verdict::wrong, "too-few-digits",
                                "Close. Give a fraction, or at least two significant digits."});
    }
    return take(entry, {BlankMark::Verdict::wrong});
  }

 private:
  static bool is_readable(const Blank& blank, double entry) {
    if (blank.type != Blank::Type::choice) return std::abs(entry) < 1e15;
    return entry >= 0 && entry < static_cast<double>(blank.choices.size()) &&
           entry == std::floor(entry);
  }

  BlankValues written_;
  BlankValues meant_;
};

}  // namespace

bool is_rounding_of(double entry, double value) {
  if (!std::isfinite(value)) return false;
  if (entry <= 0 || value <= 0) return entry == value;
  if (are_equal_on_paper(entry, value)) return true;
  const int digits = std::max(2, significant_digits(entry));
  const bool is_cut_off =
      digits > 2 && entry < value && value - entry < unit_of_digit(value, digits) * 0.999999;
  return is_cut_off || rounds_to(value, digits, entry);
}

std::vector<BlankMark> mark_exercise(const Exercise& exercise,
                                     std::span<const std::optional<double>> entries) {
  if (entries.size() != exercise.blanks.size())
    throw Error("there must be an entry for each blank");
  ExerciseMarker marker(exercise);
  std::vector<BlankMark> marks;
  marks.reserve(entries.size());
  for (std::size_t index = 0; index < entries.size(); ++index) {
    marks.push_back(marker.mark(exercise.blanks[index], index, entries[index]));
  }
  return marks;
}

}  // namespace trellis
