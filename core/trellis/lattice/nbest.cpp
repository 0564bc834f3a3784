// The n best paths, as detours from paths already found (after Soong and Huang 1991).
//
// A detour keeps a found path's labels after some token, takes another label there, and reaches it
// by Viterbi's best prefix. Its score is therefore known before it is spelled out. A path offers
// detours only before the token where it left its own parent, so each path is offered once. The
// time is O(n T L), whatever the ties, and only the n best offers are kept.
#include <trellis/lattice/nbest.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/lattice/viterbi.hpp>

#include <algorithm>
#include <iterator>
#include <set>

namespace trellis {
namespace {

struct Detour {
  double cost;  // Minus the score of the whole path.
  int parent;
  int token;
  int label;
  auto operator<=>(const Detour&) const = default;
};

void offer_detours(const Lattice& lattice, const Viterbi& viterbi, const Path& path, int parent,
                   int before_token, std::size_t wanted, std::set<Detour>& offers) {
  double rest = 0;  // The steps after token + 1.
  for (int token = lattice.tokens() - 1; token >= 0; --token) {
    const auto next_step = [&](int label) {
      return token + 1 < lattice.tokens() ? lattice.step_score(token + 1, label, path[token + 1])
                                          : 0;
    };
    for (int label = 0; token < before_token && label < lattice.labels(); ++label) {
      const double score = viterbi.best(lattice, token, label) + next_step(label) + rest;
      if (label == path[token] || !(score > minus_infinity)) continue;
      const Detour detour{-score, parent, token, label};
      if (offers.size() == wanted && *offers.rbegin() < detour) continue;
      offers.insert(detour);
      if (offers.size() > wanted) offers.erase(std::prev(offers.end()));
    }
    rest += next_step(path[token]);
  }
}

}  // namespace

std::vector<Path> best_paths(const Lattice& lattice, int count) {
  if (count < 1 || count > limits::nbest) {
    throw Error(fmt::format("the number of best paths must be from 1 to {}", limits::nbest));
  }
  check_lattice_size(lattice.tokens(), count, "best paths");
  Viterbi viterbi;
  std::vector<Path> paths(1);
  viterbi.decode(lattice, paths[0]);

  std::set<Detour> offers;
  int before_token = lattice.tokens();
  for (int found = 1; found < count; ++found) {
    offer_detours(lattice, viterbi, paths.back(), found - 1, before_token, count - found, offers);
    if (offers.empty()) break;
    const Detour detour = offers.extract(offers.begin()).value();
    Path path = paths[detour.parent];
    path[detour.token] = detour.label;
    for (int token = detour.token; token > 0; --token) {
      path[token - 1] = viterbi.back(lattice, token, path[token]);
    }
    paths.push_back(std::move(path));
    before_token = detour.token;
  }
  return paths;
}

}  // namespace trellis
