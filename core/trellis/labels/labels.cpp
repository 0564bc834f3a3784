// Every scheme is read through the same five roles. A label *continues* a span if it is an inside
// or end label that follows a begin or inside label of its type; any other label with a type
// *opens* one. That alone is the lenient reading, conlleval's. The schemes differ only in which
// labels may open a span and which may close it, and those two rules give the decoder's
// constraints, the list of illegal steps, and the strict reading, which is seqeval's.
#include <trellis/base/format.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/labels/labels.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <tuple>

namespace trellis {
namespace {

/// The letters that a scheme writes for each role.
std::string_view prefixes_of(Scheme scheme) {
  constexpr std::array<std::string_view, 6> prefixes{"OOOOO", "OIIII", "OBIII",
                                                     "OBIIB", "OBIES", "OBILU"};
  return prefixes[static_cast<std::size_t>(scheme)];
}

SpanRole role_in(const Span& span, int token) {
  if (span.end - span.begin == 1) return SpanRole::single;
  if (token == span.begin) return SpanRole::begin;
  return token + 1 == span.end ? SpanRole::end : SpanRole::inside;
}

}  // namespace

std::optional<LabelParts> split_label(std::string_view name) {
  if (name == "O" || name == "o") return LabelParts{};
  const bool typed = name.size() > 2 && (name[1] == '-' || name[1] == '_');
  if (!typed && name.size() != 1) return std::nullopt;
  const char prefix = static_cast<char>(name[0] >= 'a' ? name[0] - 'a' + 'A' : name[0]);
  const std::string_view type = name.substr(typed ? 2 : 1);
  switch (prefix) {
    case 'B':
      return LabelParts{SpanRole::begin, prefix, type};
    case 'I':
    case 'M':  // The "middle" of BMES, which is IOBES by another name.
      return LabelParts{SpanRole::inside, 'I', type};
    case 'E':
    case 'L':
      return LabelParts{SpanRole::end, prefix, type};
    case 'S':
    case 'U':
      return LabelParts{SpanRole::single, prefix, type};
    default:
      return std::nullopt;
  }
}

const LabelSet::Label LabelSet::edge{};

LabelSet::LabelSet(Scheme scheme) : scheme_(scheme) {}

int LabelSet::add(std::string_view name) {
  if (const int known = find(name); known != missing) return known;
  if (size() == limits::labels) {
    throw Error(
        fmt::format("more than {} different labels, such as {}; if that is not a label, choose the "
                    "right column with --label-column",
                    limits::labels, quote(name)));
  }
  Label label{std::string(name)};
  std::optional<LabelParts> parts = scheme_ == Scheme::none ? LabelParts{} : split_label(name);
  const bool bare = !parts || (parts->role != SpanRole::outside && parts->type.empty());
  if (scheme_ == Scheme::io && bare) parts = LabelParts{SpanRole::inside, 'I', name};
  if (parts && parts->role != SpanRole::outside) {
    label.role = parts->role;
    label.type = add_type(parts->type);
    label.in_scheme = prefixes_of(scheme_).find(parts->prefix) != std::string_view::npos;
    types_[label.type].roles |= 1U << static_cast<unsigned>(label.role);
  }
  has_complete_label_ |= may_open(edge, label) && may_close(label);
  labels_.push_back(std::move(label));
  const bool grows = slots_.size() < 4 * labels_.size();
  if (grows) slots_.assign(std::bit_ceil(8 * labels_.size()), missing);
  for (int index = grows ? 0 : size() - 1; index < size(); ++index) {
    slots_[slot_of(labels_[index].name)] = index;
  }
  return size() - 1;
}

// The slot that has the name or, if none does, would take it.
std::size_t LabelSet::slot_of(std::string_view name) const {
  for (std::size_t slot = hash_bytes(name);; ++slot) {
    slot &= slots_.size() - 1;
    if (slots_[slot] == missing || labels_[slots_[slot]].name == name) return slot;
  }
}

int LabelSet::find(std::string_view name) const {
  return slots_.empty() ? missing : slots_[slot_of(name)];
}

std::vector<std::string> LabelSet::names_of(std::span<const int> path) const {
  std::vector<std::string> names;
  names.reserve(path.size());
  for (const int label : path) names.push_back(name(label));
  return names;
}

int LabelSet::add_type(std::string_view name) {
  const auto type = static_cast<int>(std::ranges::find(types_, name, &Type::name) - types_.begin());
  if (type == type_count()) types_.push_back({std::string(name)});
  return type;
}

std::vector<std::string> LabelSet::type_names() const {
  std::vector<std::string> names;
  names.reserve(types_.size());
  for (const Type& type : types_) names.push_back(type.name);
  return names;
}

bool LabelSet::has(int type, SpanRole role) const {
  return (types_[type].roles >> static_cast<unsigned>(role) & 1U) != 0;
}

bool LabelSet::continues(const Label& previous, const Label& label) {
  return previous.type == label.type &&
         (previous.role == SpanRole::begin || previous.role == SpanRole::inside) &&
         (label.role == SpanRole::inside || label.role == SpanRole::end);
}

bool LabelSet::may_open(const Label& previous, const Label& label) const {
  if (label.role == SpanRole::outside || scheme_ == Scheme::io) return true;
  if (scheme_ == Scheme::iob1) return label.role != SpanRole::begin || previous.type == label.type;
  return label.role == SpanRole::begin || label.role == SpanRole::single;
}

bool LabelSet::may_close(const Label& label) const {
  return !marks_ends() || (label.role != SpanRole::begin && label.role != SpanRole::inside);
}

bool LabelSet::allows(const Label& previous, const Label& label) const {
  if (continues(previous, label)) return true;
  const SpanRole opener = scheme_ == Scheme::iob1 ? SpanRole::inside : SpanRole::begin;
  return (may_close(previous) || !has(previous.type, SpanRole::end)) &&
         (may_open(previous, label) || !has(label.type, opener));
}

bool LabelSet::can_start(int label) const { return allows(edge, labels_[label]); }

bool LabelSet::can_follow(int previous, int label) const {
  return allows(labels_[previous], labels_[label]);
}

bool LabelSet::can_end(int label) const {
  return !has_complete_label_ || allows(labels_[label], edge);
}

void LabelSet::find_illegal(std::span<const int> path, std::vector<int>& tokens) const {
  const Label* previous = &edge;
  for (std::size_t token = 0; token < path.size(); ++token) {
    const Label& label = labels_[path[token]];
    const bool follows =
        continues(*previous, label) || (may_close(*previous) && may_open(*previous, label));
    const bool left_open = token + 1 == path.size() && !may_close(label);
    if (!follows || left_open || !label.in_scheme) tokens.push_back(static_cast<int>(token));
    previous = &label;
  }
}

void LabelSet::find_spans(std::span<const int> path, SpanMode mode,
                          std::vector<Span>& spans) const {
  spans.clear();
  if (types_.empty()) return;
  const bool strict = mode == SpanMode::strict;
  const auto length = static_cast<int>(path.size());
  const auto at = [&](int token) -> const Label& {
    return token < 0 || token >= length ? edge : labels_[path[token]];
  };
  for (int end = 0; end < length;) {
    const int begin = end++;
    const Label& first = labels_[path[begin]];
    if (first.role == SpanRole::outside) continue;
    if (strict && !(first.in_scheme && may_open(at(begin - 1), first))) continue;
    while (continues(at(end - 1), at(end))) ++end;
    if (strict) {
      const Label& last = at(end - 1);
      // In IOB1, seqeval does not take the step from B-X to B-Y as the end of a span.
      const bool unfinished = scheme_ == Scheme::iob1 && last.role == SpanRole::begin &&
                              at(end).role == SpanRole::begin && at(end).type != last.type;
      if (unfinished || !last.in_scheme || !may_close(last)) continue;
    }
    spans.push_back({begin, end, first.type});
  }
}

void LabelSet::spell_spans(std::span<const Span> spans, std::span<const std::string> types,
                           std::size_t length, std::vector<int>& path) {
  path.assign(length, missing);
  const Span* previous = nullptr;
  for (const Span& span : spans) {
    const std::string& type = types[span.type];
    const bool touches = previous && previous->end == span.begin && types[previous->type] == type;
    for (int token = span.begin; token < span.end; ++token) {
      SpanRole role = role_in(span, token);
      if (scheme_ == Scheme::iob1) {
        role = touches && token == span.begin ? SpanRole::begin : SpanRole::inside;
      }
      const char prefix = prefixes_of(scheme_)[static_cast<std::size_t>(role)];
      path[token] = add(scheme_ == Scheme::none
                            ? type
                            : fmt::format("{}{}{}", prefix, type.empty() ? "" : "-", type));
    }
    previous = &span;
  }
  for (int& label : path) {
    if (label == missing) label = add("O");
  }
}

LabelSet ordered_labels(const LabelSet& found) {
  const auto sort_key = [&](int label) {
    const int type = found.type_of(label);
    return std::tuple<std::string_view, SpanRole, std::string_view>(
        type == LabelSet::missing ? std::string_view() : found.type_name(type), found.role(label),
        found.name(label));
  };
  std::vector<int> order(found.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, sort_key);
  LabelSet labels(found.scheme());
  for (const int label : order) labels.add(found.name(label));
  return labels;
}

}  // namespace trellis
