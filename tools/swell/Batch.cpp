#include "Batch.h"

#include <llvm/Support/Errno.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <vector>

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace swell {
namespace {

class Batch {
public:
  explicit Batch(size_t total) : total_(total) {}

  size_t running() const { return children_.size(); }

  void start(const Job& job, llvm::function_ref<void(const Job&)> compile) {
    // The system may have room for one more process once another has ended.
    while (!tryStart(job, compile)) {
      if (children_.empty())
        return finish(job, false, "", "cannot start a process: " + llvm::sys::StrError());
      awaitOne();
    }
  }

  void awaitOne() {
    int status = 0;
    const pid_t pid = llvm::sys::RetryAfterSignal(-1, ::wait, &status);
    const auto child = std::ranges::find(children_, pid, &Child::pid);
    if (child == children_.end()) // one that this process inherited
      return;
    const auto messages = llvm::MemoryBuffer::getOpenFile(child->messages, "", /*FileSize=*/-1);
    finish(*child->job, WIFEXITED(status) && WEXITSTATUS(status) == 0, messages ? (*messages)->getBuffer() : "",
           WIFSIGNALED(status) ? std::string("the compilation was ended: ") + ::strsignal(WTERMSIG(status)) : "");
    ::close(child->messages);
    children_.erase(child);
  }

  bool conclude() const {
    if (failed_ != 0)
      llvm::errs() << "swell: " << failed_ << " of " << total_ << " files failed\n";
    return failed_ == 0;
  }

private:
  struct Child {
    pid_t pid;
    int messages; ///< its standard error
    const Job* job;
  };

  bool tryStart(const Job& job, llvm::function_ref<void(const Job&)> compile) {
    const int messages = ::memfd_create("messages", 0);
    if (messages < 0)
      return false;
    const pid_t pid = ::fork();
    if (pid == 0) {
      ::prctl(PR_SET_PDEATHSIG, SIGTERM);
      ::dup2(messages, STDERR_FILENO);
      compile(job);
    }
    if (pid > 0)
      children_.push_back({pid, messages, &job});
    else
      ::close(messages);
    return pid > 0;
  }

  void finish(const Job& job, bool succeeded, llvm::StringRef messages, const std::string& error) {
    ++finished_;
    failed_ += succeeded ? 0 : 1;
    std::string text = showsProgress_ ? "\r\x1B[K" : "";
    llvm::raw_string_ostream out(text);
    out << messages;
    if (!error.empty())
      out << "swell: error: " << job.input << ": " << error << '\n';
    if (showsProgress_ && finished_ != total_)
      out << "swell: " << finished_ << " of " << total_ << " files";
    llvm::errs() << text;
  }

  const size_t total_;
  const bool showsProgress_ = llvm::errs().is_displayed();
  size_t finished_ = 0;
  size_t failed_ = 0;
  std::vector<Child> children_;
};

} // namespace

bool runBatch(std::span<const Job> jobs, unsigned processes, llvm::function_ref<void(const Job&)> compile) {
  // A parent may have left it ignored, and then children have no status to wait for.
  std::signal(SIGCHLD, SIG_DFL);
  Batch batch(jobs.size());
  for (const Job& job : jobs) {
    while (batch.running() >= processes)
      batch.awaitOne();
    batch.start(job, compile);
  }
  while (batch.running() != 0)
    batch.awaitOne();
  return batch.conclude();
}

} // namespace swell
