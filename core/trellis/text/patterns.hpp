#pragma once

#include <trellis/text/window.hpp>

#include <cstddef>

// Tokens with a fixed form. Each function gives the end of the one that starts at `begin`, or
// `no_match`. One that fails has read a bounded number of bytes, which keeps scanning linear.
namespace trellis::scanning {

inline constexpr std::size_t no_match = 0;

/// A character as a reader sees it: with its marks, or a whole emoji sequence or flag.
std::size_t match_grapheme(Window& text, std::size_t begin);

/// An address that starts with a scheme or with www.
std::size_t match_url(Window& text, std::size_t begin);
/// The rest of an address, without the punctuation of the sentence around it. It may be empty.
std::size_t skip_url_tail(Window& text, std::size_t begin);

std::size_t match_email(Window& text, std::size_t begin);
std::size_t match_emoticon(Window& text, std::size_t begin);

/// A reference in brackets, as in an encyclopedia: [12].
std::size_t match_footnote(Window& text, std::size_t begin);

/// Digits and hyphens that are one item and not a range: 555-0100, 2024-02-29.
std::size_t match_dashed_number(Window& text, std::size_t begin);

}  // namespace trellis::scanning
