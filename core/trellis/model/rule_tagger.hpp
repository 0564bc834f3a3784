#pragma once

#include <trellis/model/document_tagger.hpp>

// The names that these had in version 0.1.
namespace trellis {
using RuleTagger = DocumentTagger;
using RuledDocument = TaggedDocument;
}  // namespace trellis
