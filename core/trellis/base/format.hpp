#pragma once

// How our sources include fmt. No header that users include may include this one.

// NOLINTBEGIN(*-macro-usage)
// A namespace of its own lets a program link another version of fmt beside the library.
#define FMT_BEGIN_NAMESPACE \
  namespace fmt {           \
  inline namespace in_trellis {
#define FMT_END_NAMESPACE \
  }                       \
  }
#define FMT_USE_LOCALE 0
#ifdef __EMSCRIPTEN__
// A module then carries the code for only the types that it prints.
#define FMT_BUILTIN_TYPES 0
#define FMT_OPTIMIZE_SIZE 2
#endif
// NOLINTEND(*-macro-usage)

#include <fmt/format.h>
