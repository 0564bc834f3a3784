#include "signals.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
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

void on_signal(int signal) {
  const bool asks_to_stop = signal == SIGINT || signal == SIGTERM || signal == SIGHUP;
  if (!asks_to_stop || !defers_stop) end_by_signal(signal);
  // TERM and HUP often come twice, to the process and to its group.
  if (deferred_signal.exchange(signal) != 0 && signal == SIGINT) end_by_signal(signal);
}

}  // namespace

void handle_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU}) {
    if (std::signal(signal, on_signal) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  std::signal(SIGXFSZ, SIG_IGN);  // A write past `ulimit -f` then fails like any other.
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

void end_by_signal(int signal) {
  for (const Temporary* file = temporaries; file != nullptr; file = file->next) {
    unlink(file->path.c_str());
  }
#ifndef __EMSCRIPTEN__
  // A shell stops its script only if the command died of the signal, which a handler has blocked.
  sigset_t blocked{};
  sigfillset(&blocked);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  pthread_sigmask(SIG_UNBLOCK, &blocked, nullptr);
#endif
  std::_Exit(128 + signal);
}

}  // namespace trellis::cli
