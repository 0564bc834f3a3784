// The short cuts of greedy and beam search, against a search that scores and sorts everything.
#include <doctest/doctest.h>
#include <trellis/lattice/greedy.hpp>
#include <trellis/lattice/row_search.hpp>
#include <trellis/lattice/viterbi.hpp>

#include <support/lattices.hpp>

#include <tuple>

using namespace trellis;
using namespace trellis::testing;

namespace {

using BeamTable = std::vector<std::vector<std::tuple<double, int, int>>>;

std::vector<std::vector<bool>> plain_reachability(const Lattice& lattice) {
  std::vector open(lattice.tokens(), std::vector<bool>(lattice.labels()));
  for (int token = lattice.tokens() - 1; token >= 0; --token) {
    for (int label = 0; label < lattice.labels(); ++label) {
      const bool is_last = token + 1 == lattice.tokens();
      bool leads_on = is_last && lattice.stop()[label] > minus_infinity;
      for (int next = 0; !is_last && !leads_on && next < lattice.labels(); ++next) {
        leads_on = open[token + 1][next] && lattice.pair(token + 1, label, next) > minus_infinity;
      }
      open[token][label] = leads_on && lattice.node(token)[label] > minus_infinity;
    }
  }
  return open;
}

// Each token's ranked candidates: minus the score, the label and the parent. None if it gets stuck.
BeamTable sorted_beam(const Lattice& lattice, std::size_t width, std::size_t extra) {
  const auto open = plain_reachability(lattice);
  BeamTable table;
  BeamTable::value_type kept{{0, 0, 0}};
  for (int token = 0; token < lattice.tokens(); ++token) {
    auto& ranked = table.emplace_back();
    for (int parent = 0; parent < std::ssize(kept); ++parent) {
      const auto [cost, previous, unused] = kept[parent];
      for (int label = 0; label < lattice.labels(); ++label) {
        const double score = -cost + lattice.step_score(token, previous, label);
        if (open[token][label] && score > minus_infinity)
          ranked.emplace_back(-score, label, parent);
      }
    }
    if (ranked.empty()) return {};
    std::ranges::sort(ranked);
    ranked.resize(std::min(ranked.size(), width + extra));
    kept = ranked;
    kept.resize(std::min(kept.size(), width));
  }
  return table;
}

BeamTable table_of(Beam& beam, const Lattice& lattice) {
  Path path;
  try {
    beam.decode(lattice, path);
  } catch (const NoPath&) {
    return {};
  }
  BeamTable table(lattice.tokens());
  for (int token = 0; token < lattice.tokens(); ++token) {
    for (const auto& [score, label, parent] : beam.step(token)) {
      table[token].emplace_back(-score, label, parent);
    }
  }
  return table;
}

// Its scores may tie, differ by less than a float can tell, cancel, or favour one label by far.
Lattice awkward_lattice(Random& random, int labels) {
  Lattice lattice = random_lattice(random, {.tokens = 1 + static_cast<int>(random.below(9)),
                                            .labels = labels,
                                            .forbidden = random.below(3) == 0 ? 0.3 : 0,
                                            .positional = labels < 50 && random.below(4) == 0,
                                            .leave = random.below(3) == 0});
  const auto change = [&](float* rows, int count, const auto& changed) {
    for (float& score : std::span(rows, count * lattice.stride())) score = changed(score);
  };
  const auto kind = random.below(5);
  if (kind < 2) {
    const auto rounded = [](float score) { return std::round(score); };
    change(lattice.start(), 2, rounded);
    change(lattice.pair(1), lattice.pair_count() * labels, rounded);
    change(lattice.node(0), lattice.tokens(),
           [&](float score) { return kind == 0 ? std::round(score) : score * 1e-8F; });
  } else if (kind == 2) {
    change(lattice.stop(), 1, [](float score) { return score + 1e5F; });
    change(lattice.pair(1), lattice.pair_count() * labels,
           [](float score) { return score - 1e5F; });
  }
  for (int token = 0; token < lattice.tokens(); ++token) {
    const auto label = static_cast<int>(random.below(labels));
    if (kind >= 3 || (kind == 0 && token > 1)) lattice.node(token)[label] += 8;
    if (random.below(30) == 0) lattice.pin(token, label);
  }
  return lattice;
}

}  // namespace

TEST_CASE("a beam's table is that of sorting every extension") {
  Random random(11);
  for (const auto& [width, extra] :
       {std::pair(1, 0), {2, 0}, {4, 0}, {1, 2}, {4, 3}, {7, 0}, {20, 0}}) {
    Beam beam(width, extra);
    for (const int labels : {1, 2, 3, 5, 9, 17, 45, 70, 260}) {
      for (int trial = 0; trial < (labels < 50 ? 25 : 2); ++trial) {
        const Lattice lattice = awkward_lattice(random, labels);
        REQUIRE(table_of(beam, lattice) == sorted_beam(lattice, width, extra));
      }
    }
  }
}

TEST_CASE("greedy search finds the path of a beam of one") {
  Random random(12);
  Greedy greedy;
  Path path;
  for (const int labels : {1, 3, 9, 45, 70, 130}) {
    for (int trial = 0; trial < (labels < 50 ? 80 : 15); ++trial) {
      const Lattice lattice = awkward_lattice(random, labels);
      Path expected;
      for (const auto& ranked : sorted_beam(lattice, 1, 0)) {
        expected.push_back(std::get<1>(ranked[0]));
      }
      if (expected.empty()) {
        CHECK_THROWS_AS(greedy.decode(lattice, path), NoPath);
        continue;
      }
      greedy.decode(lattice, path);
      REQUIRE(path == expected);
    }
  }
}

TEST_CASE("Viterbi remembers nothing of a pair matrix that has changed") {
  Random random(13);
  Viterbi reused;
  for (int trial = 0; trial < 60; ++trial) {
    Lattice lattice = random_lattice(
        random, {.tokens = 4, .labels = trial % 20 < 10 ? 66 : 5, .positional = trial % 7 == 0});
    for (int round = 0; round < 3; ++round) {
      Path path;
      Path expected;
      reused.decode(lattice, path);
      Viterbi().decode(lattice, expected);
      REQUIRE(path == expected);
      if (round > 0) lattice.pair(1, path[0], path[1]) -= 9;
    }
  }
}

TEST_CASE("a row is searched as a loop would search it") {
  Random random(14);
  for (const std::size_t count : {1, 7, 8, 9, 63, 64, 65, 128, 200}) {
    for (int trial = 0; trial < 20; ++trial) {
      Floats a(simd::padded(count), minus_infinity);
      const Floats b(a.size(), 0.5F);
      for (float& value : std::span(a).first(count)) {
        const auto drawn = static_cast<float>(random.below(count + 3));
        value = drawn == 0 ? minus_infinity : drawn;
      }
      const std::span row(a.data(), count);
      const auto top = std::ranges::max_element(row);
      const simd::Greatest found = simd::greatest_sum(a.data(), b.data(), count);
      CHECK(found.place == top - row.begin());
      CHECK(found.is_tied == (std::ranges::count(row, *top) > 1));
      CHECK(simd::forbids_any(a.data(), count) == (std::ranges::count(row, minus_infinity) > 0));

      const float bar = row[random.below(count)] + 0.5F;
      std::vector<std::uint32_t> expected;
      for (std::uint32_t j = 0; j < count; ++j) {
        if (a[j] + b[j] >= bar) expected.push_back(j);
      }
      std::vector<std::uint32_t> list(count + simd::list_overrun);
      list.resize(simd::list_sums_from(bar, a.data(), b.data(), count, list.data()) - list.data());
      CHECK(list == expected);
    }
  }
}
