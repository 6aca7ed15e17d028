// LLVM IR to Swell IR.
#pragma once

#include "ir/Function.h"

#include <memory>

namespace llvm {
class Module;
}

namespace swell {

struct ImportOptions {
  std::string cpu;                ///< -mcpu; if empty, the functions' target-cpu decides
  std::string attributes;         ///< -mattr
  bool contractAll = false;       ///< -fp-contract=fast
  unsigned codeObjectVersion = 0; ///< for a module that does not say; 0 is the default
  bool keepNames = false;         ///< fill in SourceMap::valueNames
};

class Importer {
public:
  /// Plans the module (calls, hidden inputs, LDS), and fills in all of `output` but its functions.
  Importer(const llvm::Module& input, const ImportOptions& options, ir::Module& output);
  ~Importer();

  /// Those with a body, in the module's order.
  unsigned numFunctions() const;
  std::string_view functionName(unsigned index) const;
  /// The functions, in the order in which to compile them. Those of one round do not depend on each other.
  std::span<const std::vector<unsigned>> rounds() const;
  /// Those whose VGPRs `Function::privateCalleeVgprs` must cover. They are in earlier rounds.
  std::span<const unsigned> privateCallees(unsigned index) const;
  /// `fn` is empty. Different functions may be imported at the same time.
  void importFunction(unsigned index, ir::Function& fn) const;

private:
  struct Plan;
  std::unique_ptr<Plan> plan_;
};

} // namespace swell
