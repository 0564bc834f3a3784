#include <trellis/model/catalog.hpp>

#include <trellis/base/names.hpp>
#include <trellis/encoders/hmm/emission_encoder.hpp>
#include <trellis/encoders/recurrent/recurrent_encoder.hpp>
#include <trellis/encoders/sparse/sparse_encoder.hpp>
#include <trellis/encoders/transitions/transition_encoder.hpp>
#include <trellis/features/feature_storage.hpp>
#include <trellis/lattice/greedy.hpp>
#include <trellis/lattice/posterior.hpp>

namespace trellis {
namespace {

template <typename Entry>
const Entry& find_entry(const std::vector<Entry>& entries, std::string_view what,
                        std::string_view name) {
  std::vector<std::string_view> names;
  names.reserve(entries.size());
  for (const Entry& entry : entries) names.push_back(entry.name);
  try {
    return entries[find_name(what, names, name)];
  } catch (const Error& error) {
    throw NotInCatalog(error.what());
  }
}

std::shared_ptr<const Encoder> load_plain_features(ArchiveReader& archive, const Settings& settings,
                                                   int labels) {
  if (archive.has(computed_mark)) throw NotInCatalog("it has computed features");
  return SparseEncoder::load_with(load_feature_set(archive, settings), archive, labels);
}

}  // namespace

const EncoderLoader& Catalog::encoder(std::string_view name) const {
  return find_entry(encoders, "encoder", name);
}

const Catalog::DecoderEntry& Catalog::decoder(std::string_view name) const {
  return find_entry(decoders, "decoder", name);
}

std::unique_ptr<Decoder> Catalog::make_decoder(const DecoderOptions& options) const {
  return decoder(options.name).make(options);
}

const Catalog& small_catalog() {
  using Made = std::unique_ptr<Decoder>;
  using Options = const DecoderOptions&;
  static const Catalog catalog{
      .encoders = {{TransitionEncoder::name, TransitionEncoder::load},
                   {SparseEncoder::name, load_plain_features},
                   {EmissionEncoder::name, EmissionEncoder::load},
                   {RecurrentEncoder::name, RecurrentEncoder::load}},
      .decoders = {
          {"viterbi", [](Options) -> Made { return std::make_unique<Viterbi>(); }},
          {"greedy", [](Options) -> Made { return std::make_unique<Greedy>(); }},
          {"beam", [](Options options) -> Made { return std::make_unique<Beam>(options.beam); }},
          {"posterior", [](Options) -> Made { return std::make_unique<Posterior>(); }}}};
  return catalog;
}

}  // namespace trellis
