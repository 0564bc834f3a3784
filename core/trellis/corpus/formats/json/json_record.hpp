#pragma once

#include <trellis/corpus/formats/records/record.hpp>

#include <nlohmann/json_fwd.hpp>

namespace trellis {

/// Reads an object as Hugging Face, spaCy, doccano, Prodigy, Label Studio or Trellis writes one.
Record parse_record(const nlohmann::json& object, Location where, const ReadOptions& options);

/// Whether parse_record() would find tokens or a text in it.
bool has_words_or_text(const nlohmann::json& object, const ReadOptions& options);

}  // namespace trellis
