#pragma once

#include <trellis/encoders/encoder.hpp>
#include <trellis/lattice/decoder.hpp>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace trellis {

struct Model;

struct DecoderOptions {
  std::string name = "viterbi";
  int beam = 4;  ///< The width of the decoder `beam`.
  bool operator==(const DecoderOptions&) const = default;
};

/// Thrown for an encoder or decoder that a catalog does not have. A fuller one may.
class NotInCatalog : public Error {
 public:
  using Error::Error;
};

/// The encoders and decoders that a program links, by name. A program that uses only the small
/// catalog carries no code for the rest.
struct Catalog {
  struct DecoderEntry {
    std::string_view name;
    std::unique_ptr<Decoder> (*make)(const DecoderOptions& options);
  };

  std::vector<EncoderLoader> encoders;
  std::vector<DecoderEntry> decoders;
  /// Gives a model the patterns in its file. Null in a catalog that has no matcher.
  void (*load_patterns)(const ArchiveReader& archive, Model& model) = nullptr;

  const EncoderLoader& encoder(std::string_view name) const;
  const DecoderEntry& decoder(std::string_view name) const;
  std::unique_ptr<Decoder> make_decoder(const DecoderOptions& options) const;
};

/// What the shipped models need.
const Catalog& small_catalog();
/// Everything.
const Catalog& full_catalog();

}  // namespace trellis
