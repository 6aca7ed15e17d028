#include "support/Threads.h"

#include <llvm/Support/Threading.h>

#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace swell {

unsigned availableCores() { return llvm::hardware_concurrency().compute_thread_count(); }

void forEachInParallel(unsigned count, unsigned workers, llvm::function_ref<void(unsigned, unsigned)> task) {
  std::atomic<unsigned> next = 0;
  std::mutex failureMutex;
  unsigned failedIndex = count;
  std::exception_ptr failure;

  // Tasks start in order, so all before one that fails run to their end.
  const auto work = [&](unsigned worker) {
    for (unsigned index = next++; index < count; index = next++) {
      try {
        task(index, worker);
      } catch (...) {
        next = count;
        const std::scoped_lock lock(failureMutex);
        if (index < failedIndex) {
          failedIndex = index;
          failure = std::current_exception();
        }
      }
    }
  };

  {
    std::vector<std::jthread> helpers;
    try {
      for (unsigned worker = 1; worker < workers; ++worker)
        helpers.emplace_back(work, worker);
    } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): those that started do all the work
    }
    work(0);
  }
  if (failure)
    std::rethrow_exception(failure);
}

} // namespace swell
