#include <trellis/base/system.hpp>

#include <doctest/doctest.h>

#include <array>
#include <string>
#include <thread>
#include <vector>

namespace trellis {

TEST_CASE("a shared library is loaded by its name, or the cause is given") {
#if defined(_WIN32)
  const std::string name = "msvcrt.dll";
#elif defined(__APPLE__)
  const std::string name = "/usr/lib/libSystem.B.dylib";
#else
  const std::string name = "libc.so.6";
#endif
  std::string cause;
  void* library = os::load_library(name, cause);
  REQUIRE(library != nullptr);
  CHECK(reinterpret_cast<int (*)(int)>(os::find_function(library, "abs"))(-3) == 3);
  CHECK(os::find_function(library, "no_such_function") == nullptr);
  CHECK(os::load_library("/no such folder/" + name + ".absent", cause) == nullptr);
  CHECK(!cause.empty());
}

// The kernels keep their scratch rows in such variables. base/system.cpp says what went wrong.
TEST_CASE("a thread's variables are whole when they are destroyed, and the last goes first") {
  struct Witness {
    std::vector<int>* destroyed;
    std::array<int, 4> marks;
    ~Witness() { destroyed->insert(destroyed->end(), marks.begin(), marks.end()); }
  };
  std::vector<int> destroyed;
  std::thread([&] {
    thread_local const Witness first{&destroyed, {1, 2, 3, 4}};
    thread_local const Witness second{&destroyed, {5, 6, 7, 8}};
  }).join();
  CHECK(destroyed == std::vector{5, 6, 7, 8, 1, 2, 3, 4});
}

}  // namespace trellis
