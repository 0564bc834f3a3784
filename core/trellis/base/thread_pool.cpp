#include <trellis/base/thread_pool.hpp>

#include <trellis/base/error.hpp>
#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>

#include <system_error>
#include <utility>

namespace trellis {
namespace {

// A training step lasts microseconds, less than it takes to wake a thread, so a thread that has
// nothing to do looks again for a short while before it sleeps.
template <typename Condition>
void wait_for(const Condition& holds, std::mutex& mutex, std::condition_variable& signal,
              const bool& stopping) {
  constexpr int looks = 100'000;
  for (int look = 0; look < looks; ++look) {
    if (holds()) return;
  }
  std::unique_lock lock(mutex);
  signal.wait(lock, [&] { return stopping || holds(); });
}

}  // namespace

ThreadPool::ThreadPool(int threads) {
  if (threads < 0 || threads > limits::threads) {
    throw Error(fmt::format("the number of threads must be from 1 to {}", limits::threads));
  }
#ifndef __EMSCRIPTEN__
  const std::size_t count = threads > 0 ? threads : std::thread::hardware_concurrency();
  try {
    for (std::size_t thread = 1; thread < count; ++thread) {
      workers_.emplace_back([this, thread] { serve(thread); });
    }
  } catch (const std::system_error&) {
    stop();
    throw Error(fmt::format("the system would start only {} of {} threads; lower --threads", size(),
                            count));
  }
#endif
}

ThreadPool::~ThreadPool() { stop(); }

void ThreadPool::stop() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

void ThreadPool::run(std::size_t count, const Work& work) {
  if (workers_.empty() || count <= 1) {
    for (std::size_t task = 0; task < count; ++task) work(task, 0);
    return;
  }
  work_ = &work;
  count_ = count;
  unfinished_ = count;
  {
    const std::scoped_lock lock(mutex_);
    unclaimed_ = static_cast<std::int64_t>(count);
  }
  wake_.notify_all();
  take_tasks(0);
  wait_for([this] { return unfinished_ == 0; }, mutex_, finished_, stopping_);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ThreadPool::serve(std::size_t thread) {
  for (;;) {
    wait_for([this] { return unclaimed_ > 0; }, mutex_, wake_, stopping_);
    take_tasks(thread);
    const std::scoped_lock lock(mutex_);
    if (stopping_) return;
  }
}

void ThreadPool::take_tasks(std::size_t thread) {
  for (std::int64_t left = unclaimed_--; left > 0; left = unclaimed_--) {
    const std::size_t task = count_ - static_cast<std::size_t>(left);
    try {
      (*work_)(task, thread);
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!failure_ || task < failed_task_) {
        failure_ = std::current_exception();
        failed_task_ = task;
      }
    }
    if (--unfinished_ == 0) {
      const std::scoped_lock lock(mutex_);
      finished_.notify_one();
    }
  }
}

}  // namespace trellis
