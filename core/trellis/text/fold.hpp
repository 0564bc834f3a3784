#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

// The forms of a word that features see. Model files depend on these results, so golden tests pin
// them. All take valid UTF-8, and append to `out`, which must not alias `text`.
namespace trellis {

/// One spelling for what writers and corpora spell in several ways: Penn's escapes (-LRB-, \/) are
/// undone, quotes, dashes and the ellipsis become a typewriter's, a letter and its combining
/// accents become the composed letter, no-break spaces become spaces, and invisible marks go.
void append_folded(std::string_view text, std::string& out);

/// Unicode's simple lower-case mapping, the same in any locale.
void append_lower(std::string_view text, std::string& out);

/// X for an upper-case letter, x for any other letter, d for a digit, and anything else as it is,
/// with each run of one symbol written once: "McDonald's" is "XxXx'x". Marks add nothing.
void append_shape(std::string_view text, std::string& out);

bool starts_with_capital(std::string_view text);

/// The first or last `count` code points, or all of a shorter text.
std::string_view prefix(std::string_view text, std::size_t count);
std::string_view suffix(std::string_view text, std::size_t count);

/// The hash of the folded word.
std::uint64_t hash_folded(std::string_view word);

}  // namespace trellis
