# Writes bytes.cpp, which holds the file MODULE.
file(READ ${MODULE} digits HEX)
string(REGEX REPLACE ".." "\\\\x\\0" bytes ${digits})
file(WRITE bytes.cpp "#include <string_view>
using namespace std::literals;
std::string_view relaxed_module() { return \"${bytes}\"sv; }
")
