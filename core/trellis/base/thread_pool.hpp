#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace trellis {

/// Threads that share out numbered tasks. The calling thread is thread 0, and works too.
class ThreadPool {
 public:
  using Work = std::function<void(std::size_t task, std::size_t thread)>;

  /// 0 asks for a thread on each core. A WASM build always has one.
  explicit ThreadPool(int threads);
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  std::size_t size() const { return workers_.size() + 1; }

  /// Runs tasks 0 to `count` - 1 and waits for them. Rethrows the failure of the earliest task.
  void run(std::size_t count, const Work& work);

  /// Cuts [0, count) into a range for each thread. For work whose result cannot depend on the cuts.
  void share(std::size_t count,
             const std::function<void(std::size_t begin, std::size_t end)>& work) {
    run(size(), [&](std::size_t part, std::size_t /*thread*/) {
      work(count * part / size(), count * (part + 1) / size());
    });
  }

 private:
  void stop();
  void serve(std::size_t thread);
  void take_tasks(std::size_t thread);

  std::vector<std::thread> workers_;
  const Work* work_ = nullptr;
  std::size_t count_ = 0;
  std::atomic<std::int64_t> unclaimed_ = 0;  // Tasks that no thread has taken; it may go below 0.
  std::atomic<std::size_t> unfinished_ = 0;
  std::mutex mutex_;  // Guards the rest.
  std::condition_variable wake_;
  std::condition_variable finished_;
  bool stopping_ = false;
  std::exception_ptr failure_;
  std::size_t failed_task_ = 0;
};

}  // namespace trellis
