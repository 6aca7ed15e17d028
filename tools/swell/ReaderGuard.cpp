#include "ReaderGuard.h"

#include <llvm/Support/ErrorHandling.h>

#include <array>
#include <csignal>
#include <cstdlib>

#include <sys/time.h>
#include <unistd.h>

namespace swell {
namespace {

constexpr std::array kCrashSignals = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};

/// LLVM reads some 20 MB a second, so this is far more of the processor's time than any sound module takes.
constexpr time_t kSecondsForAnyFile = 3;
constexpr size_t kBytesPerSecond = 500'000;

// A signal handler can reach nothing but globals.
std::string_view guardedFile;
std::array<char, size_t{64} << 10> handlerStack;

[[noreturn]] void report(std::string_view reason) {
  using namespace std::string_view_literals;
  for (const std::string_view part : {"swell: error: "sv, guardedFile, ": invalid IR: "sv, reason, "\n"sv})
    if (::write(STDERR_FILENO, part.data(), part.size()) < 0)
      break;
  std::_Exit(1);
}

void onCrash(int /*signal*/) { report("LLVM cannot read it; it is damaged, or nested too deeply"); }
void onTimeout(int /*signal*/) {
  report("LLVM takes too long to read it; it is damaged, or has a type of absurd size");
}
void onFatalError(void* /*context*/, const char* reason, bool /*wantsBacktrace*/) { report(reason); }

void handleCrashesWith(void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_ONSTACK;
  for (const int signal : kCrashSignals)
    sigaction(signal, &action, nullptr);
}

/// 0 stops the timer.
void limitTime(time_t seconds) {
  const itimerval limit{.it_value = {.tv_sec = seconds}};
  setitimer(ITIMER_PROF, &limit, nullptr);
}

} // namespace

ReaderGuard::ReaderGuard(std::string_view file, size_t bytes) {
  guardedFile = file;
  const stack_t stack{.ss_sp = handlerStack.data(), .ss_size = handlerStack.size()};
  sigaltstack(&stack, nullptr);
  handleCrashesWith(onCrash);
  std::signal(SIGPROF, onTimeout);
  limitTime(kSecondsForAnyFile + static_cast<time_t>(bytes / kBytesPerSecond));
  llvm::install_fatal_error_handler(onFatalError);
  llvm::install_bad_alloc_error_handler(onFatalError);
}

ReaderGuard::~ReaderGuard() {
  limitTime(0);
  llvm::remove_bad_alloc_error_handler();
  llvm::remove_fatal_error_handler();
  handleCrashesWith(SIG_DFL);
}

} // namespace swell
