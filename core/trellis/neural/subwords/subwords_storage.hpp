#pragma once

#include <trellis/neural/subwords/subwords.hpp>
#include <trellis/storage/archive.hpp>

#include <string>

namespace trellis {

/// Puts the vocabulary in tensors whose names begin with `owner` and a dot.
void put_subwords(ArchiveWriter& archive, const std::string& owner, const Subwords& vocabulary);
Subwords get_subwords(const ArchiveReader& archive, const std::string& owner);

}  // namespace trellis
