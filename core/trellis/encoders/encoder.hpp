#pragma once

#include <trellis/corpus/sentence.hpp>
#include <trellis/lattice/lattice.hpp>
#include <trellis/storage/archive.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace trellis {

/// One term of a path's score.
struct ScorePart {
  enum class Kind : std::uint8_t {
    start,
    transition,  ///< Into the token.
    stop,
    feature,
    emission,
    token,      ///< All that an encoder gives the token, where it has no parts to show.
    normalizer  ///< A MEMM's.
  };
  Kind kind = Kind::feature;
  int token = 0;
  std::string name;  ///< A feature's text; empty for the other kinds.
  double value = 1;  ///< A feature's value, which `score` includes.
  double score = 0;
};

/// Adds scores into a lattice. An encoder never changes, so threads may share one.
class Encoder {
 public:
  /// An encoder with its scratch memory, for one thread. The encoder must outlive it.
  class Workspace {
   public:
    virtual ~Workspace() = default;
    virtual void encode(const Sentence& sentence, Lattice& lattice) = 0;
  };

  virtual ~Encoder() = default;

  /// The name under which a Catalog finds its loader.
  virtual std::string_view kind() const = 0;
  virtual std::unique_ptr<Workspace> make_workspace() const = 0;

  /// Whether it may score a part minus infinity, and so leave a sentence no path.
  virtual bool may_forbid() const { return false; }

  /// Appends the terms that it adds to `path`'s score: the same terms, in the same order, for every
  /// path. By default, its score for each token.
  virtual void explain(const Sentence& sentence, int labels, const Path& path,
                       std::vector<ScorePart>& parts) const;

  virtual Settings save(ArchiveWriter& archive) const = 0;

  /// A smaller copy, or null if it has nothing to give up. It drops the weights that matter less
  /// than `threshold` (0 drops none), and quantises the rest.
  virtual std::shared_ptr<const Encoder> compressed(float threshold) const = 0;
};

}  // namespace trellis
