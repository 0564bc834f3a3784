#include "signals.hpp"

#include <atomic>
#include <csignal>
#include <utility>

#ifdef __EMSCRIPTEN__
#include <emscripten/em_asm.h>
#endif

namespace trellis::cli {
namespace {

// A handler may walk this list at any moment, so a link is never changed or freed.
struct Temporary {
  std::string path;
  const Temporary* next = nullptr;
};
std::atomic<const Temporary*> temporaries = nullptr;

std::atomic<bool> defers_stop = false;
std::atomic<int> deferred_signal = 0;

}  // namespace

bool try_to_defer(int signal) {
  // TERM and HUP often come twice, to the process and to its group.
  return defers_stop && (deferred_signal.exchange(signal) == 0 || signal != SIGINT);
}

// Under Node, signals reach only the thread of web/api/cli.ts, which shares two numbers with ours.
#ifdef __EMSCRIPTEN__
void defer_stop_signals() { EM_ASM(Module.deferStopSignals()); }
int stop_signal() { return EM_ASM_INT(return Module.stopSignal()); }
#else
void defer_stop_signals() { defers_stop = true; }
int stop_signal() { return deferred_signal; }
#endif

char* register_temporary(std::string path) {
  auto* added = new Temporary{std::move(path), temporaries};  // NOLINT(*-owning-memory)
  temporaries = added;
  return added->path.data();
}

void for_each_temporary(void (*visit)(const char* path)) {
  for (const Temporary* file = temporaries; file != nullptr; file = file->next) {
    visit(file->path.c_str());
  }
}

}  // namespace trellis::cli
