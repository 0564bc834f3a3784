#include <trellis/base/hash.hpp>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace trellis {

std::uint64_t hash_bytes(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace trellis
