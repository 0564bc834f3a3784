#include <trellis/model/explanation.hpp>

#include <trellis/base/format.hpp>
#include <trellis/lattice/viterbi.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace trellis {
namespace {

std::vector<ScorePart> parts_of(const Model& model, const Sentence& sentence,
                                const Lattice& lattice, const Path& path) {
  std::vector<ScorePart> parts;
  for (const auto& encoder : model.encoders) {
    encoder->explain(sentence, lattice.labels(), path, parts);
  }
  for (int token = 1; lattice.has_leave() && token < lattice.tokens(); ++token) {
    parts.push_back({.kind = ScorePart::Kind::normalizer,
                     .token = token,
                     .score = lattice.leave(token - 1)[path[token - 1]]});
  }
  return parts;
}

Path best_rival(Lattice lattice, int token, int label, std::optional<int> rival) {
  lattice.node(token)[label] = minus_infinity;
  if (rival) lattice.pin(token, *rival);
  try {
    Path path;
    Viterbi().decode(lattice, path);
    return path;
  } catch (const NoPath&) {
    return {};
  }
}

}  // namespace

Explanation explain(Tagger& tagger, const Sentence& sentence, int token, std::optional<int> rival,
                    const ScoreOptions& options) {
  if (token < 0 || std::cmp_greater_equal(token, sentence.size())) {
    throw Error(fmt::format("there is no token {} in a sentence of {}", token, sentence.size()));
  }
  const Tagging best = tagger.tag(sentence, {.scoring = options});
  Explanation result{.token = token, .path = best.labels, .score = best.score};

  ScoreOptions unpinned = options;
  std::erase_if(unpinned.pins, [token](const Pin& pin) { return pin.token == token; });
  const Lattice& lattice = tagger.score(sentence, unpinned);
  if (rival == result.path[token]) rival.reset();
  result.rival = best_rival(lattice, token, result.path[token], rival);
  const bool has_rival = !result.rival.empty();
  result.rival_score = has_rival ? lattice.score(result.rival) : minus_infinity;

  std::vector<ScorePart> parts = parts_of(tagger.model(), sentence, lattice, result.path);
  const auto rival_parts =
      has_rival ? parts_of(tagger.model(), sentence, lattice, result.rival) : parts;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    Explanation::Reason reason{std::move(parts[index]), rival_parts[index].score};
    const bool is_own = reason.part.token == token &&
                        (reason.part.score != 0 || reason.part.kind == ScorePart::Kind::feature);
    if (is_own || reason.gap() != 0) result.reasons.push_back(std::move(reason));
  }
  std::ranges::stable_sort(result.reasons, std::greater{}, [](const Explanation::Reason& reason) {
    return std::abs(reason.gap());
  });
  return result;
}

}  // namespace trellis
