// Options of llc for which Swell has no use, but which scripts pass.
#pragma once

#include <llvm/Support/CommandLine.h>

#include <deque>
#include <span>
#include <string>

namespace swell {

class LlcOptions {
public:
  /// Registers them with LLVM's parser, unless `words` hold only options that it knows already.
  explicit LlcOptions(std::span<const char* const> words);

  /// After parsing, each is a list such as "-a, -b", or empty. These only steer llc's own passes.
  std::string ignored() const { return namesGiven(ignored_); }
  /// These ask for another product than Swell would give.
  std::string refused() const { return namesGiven(refused_); }

private:
  using Options = std::deque<llvm::cl::opt<std::string>>;

  static void add(Options& options, llvm::StringRef names);
  static std::string namesGiven(const Options& options);

  Options ignored_, refused_;
};

} // namespace swell
