#include <trellis/base/system.hpp>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <algorithm>
#include <system_error>
#else
#include <dlfcn.h>
#include <sys/mman.h>
#endif
#ifdef __linux__
#include <sys/auxv.h>
#endif

namespace trellis::os {

void advise_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
  madvise(memory, bytes, MADV_HUGEPAGE);
#endif
}

bool has_arm_dot_products() {
#ifdef __ARM_FEATURE_DOTPROD
  return true;
#elif defined(__aarch64__) && defined(__linux__)
  return (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
#else
  return false;
#endif
}

#ifdef _WIN32

void* load_library(const std::string& path, std::string& cause) {
  std::wstring wide(path.size(), L'\0');
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, path.data(), path.size(), wide.data(), wide.size()));
  std::ranges::replace(wide, L'/', L'\\');
  // The libraries that it needs may lie beside it. None is taken from the current folder.
  const DWORD beside = wide.find(L'\\') == wide.npos ? 0 : LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR;
  void* library = LoadLibraryExW(wide.c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | beside);
  if (library == nullptr) cause = std::system_category().message(GetLastError());
  return library;
}

void* find_function(void* library, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

#else

void* load_library(const std::string& path, std::string& cause) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) cause = dlerror();
  return library;
}

void* find_function(void* library, const char* name) { return dlsym(library, name); }

#endif

}  // namespace trellis::os

#if defined(__MINGW32__) && !defined(__clang__)
// When a thread ends, MinGW's runtime frees its thread_local variables first, and then runs their
// destructors on the freed memory. Each of the two is the clean-up of a pthread key, and keys are
// cleaned up in the order of their making. So this takes the place of the runtime's list of
// destructors, with a key that is made before any thread_local variable is used.
#include <pthread.h>

#include <cstdlib>

namespace {

struct ThreadDestructor {
  void (*destroy)(void*);
  void* object;
  ThreadDestructor* earlier;
};

pthread_key_t destructors_key;

void run_destructors(void* list) {
  for (auto* last = static_cast<ThreadDestructor*>(list); last != nullptr;) {
    const ThreadDestructor entry = *last;
    delete last;
    entry.destroy(entry.object);
    last = entry.earlier;
  }
}

[[gnu::constructor(101)]] void make_destructors_key() {
  pthread_key_create(&destructors_key, run_destructors);
  // The thread that ends the program cleans up no keys.
  std::atexit([] {
    void* list = pthread_getspecific(destructors_key);
    pthread_setspecific(destructors_key, nullptr);
    run_destructors(list);
  });
}

}  // namespace

extern "C" int __cxa_thread_atexit(void (*destroy)(void*), void* object, void* /*module*/) {
  auto* earlier = static_cast<ThreadDestructor*>(pthread_getspecific(destructors_key));
  return pthread_setspecific(destructors_key, new ThreadDestructor{destroy, object, earlier});
}
#endif
