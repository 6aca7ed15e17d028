#include "Campaign.h"

#include "support/Error.h"

#include <llvm/Support/FileSystem.h>

#include <atomic>
#include <csignal>
#include <cstring>

#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

namespace swell::fuzz {
namespace {

/// Of the processor's time, so that a busy machine changes nothing.
constexpr time_t kSecondsPerSeed = 20;

void restartClock() {
  const itimerval limit{.it_value = {.tv_sec = kSecondsPerSeed}};
  setitimer(ITIMER_PROF, &limit, nullptr);
}

/// A value that a process and its children all see.
template <class Value>
class Shared {
public:
  Shared() : place_(mmap(nullptr, sizeof(Value), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)) {
    if (place_ == MAP_FAILED)
      throw std::bad_alloc();
    new (place_) Value{};
  }
  Shared(const Shared&) = delete;
  ~Shared() { munmap(place_, sizeof(Value)); }
  Value& operator*() const { return *static_cast<Value*>(place_); }

private:
  void* place_;
};

pid_t startChild(const std::function<void()>& body) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child < 0)
    fail(std::string("cannot start a process: ") + std::strerror(errno));
  if (child == 0) {
    const int status = tool::runProgram("swell-fuzz", [&] { return body(), 0; });
    std::fflush(nullptr);
    std::_Exit(status);
  }
  return child;
}

/// Returns how the child died, unless it ended well.
std::string awaitChild(pid_t child) {
  int status = 0;
  waitpid(child, &status, 0);
  if (WIFSIGNALED(status))
    return WTERMSIG(status) == SIGPROF ? "hang" : std::string("crash: ") + strsignal(WTERMSIG(status));
  return status == 0 ? "" : "crash: exit status " + std::to_string(WEXITSTATUS(status));
}

} // namespace

std::string isolated(const std::function<std::string()>& body) {
  const Shared<std::array<char, 2048>> result;
  const std::string death = awaitChild(startChild([&] {
    restartClock();
    body().copy((*result).data(), (*result).size() - 1);
  }));
  return death.empty() ? (*result).data() : death;
}

int Campaign::run(const std::function<std::string(uint32_t)>& faultOf,
                  const std::function<std::string(uint32_t, const std::string&, const std::string&)>& keep) const {
  const Shared<std::atomic<uint32_t>> taken, passed;
  auto work = [&] {
    const Shared<uint32_t> seed;
    // One process serves seed after seed, up to a fault.
    auto nextFault = [&] {
      for (uint32_t index; (index = (*taken)++) < count; ++*passed) {
        restartClock();
        if (std::string fault = faultOf(*seed = firstSeed + index); !fault.empty())
          return fault;
      }
      return std::string();
    };
    for (std::string fault; !(fault = isolated(nextFault)).empty();) {
      llvm::sys::fs::create_directories(folder);
      std::printf("FAIL %s\n", keep(*seed, fault, folder + "/" + std::to_string(*seed)).c_str());
    }
  };
  std::vector<pid_t> workers(jobs);
  std::ranges::generate(workers, [&] { return startChild(work); });
  std::ranges::for_each(workers, awaitChild);
  std::printf("%u passed, %u failed\n", (*passed).load(), count - *passed);
  return *passed == count ? 0 : 1;
}

} // namespace swell::fuzz
