#include "object/Code.h"

#include "mc/Codec.h"
#include "object/Descriptor.h"
#include "object/ProgramRegisters.h"
#include "support/Error.h"

#include <llvm/BinaryFormat/ELF.h>
#include <llvm/Support/MathExtras.h>

namespace swell::object {
namespace {

using namespace llvm::ELF;

/// By mc::SymbolRef.
constexpr uint32_t kRelocationTypes[] = {R_AMDGPU_NONE,          R_AMDGPU_REL32_LO,      R_AMDGPU_REL32_HI,
                                         R_AMDGPU_GOTPCREL32_LO, R_AMDGPU_GOTPCREL32_HI, R_AMDGPU_ABS32_LO,
                                         R_AMDGPU_ABS32_HI};

class FunctionEncoder {
public:
  FunctionEncoder(const ir::Module& module, const ir::MachineFunction& function)
      : module_(module), function_(function) {}

  Code run() && {
    llvm::append_range(words_, kernelHeader(module_, function_));
    for (const mc::Inst& inst : function_.preloadFallback)
      mc::encode(function_.target, {&inst, 1}, words_);
    if (!function_.preloadFallback.empty())
      words_.resize(kPreloadFallbackBytes / sizeof(uint32_t), fillerWord(module_.target, Opcode::s_nop));
    const size_t bodyStart = words_.size();
    for (const ir::MachineBlock& block : function_.blocks) {
      blockStarts_.push_back(words_.size());
      for (std::span<const mc::Inst> rest = block.insts; !rest.empty();)
        rest = rest.subspan(encode(rest));
    }
    resolveBranches();
    return {std::move(words_), bodyStart, std::move(relocations_)};
  }

private:
  struct Branch {
    const mc::Inst* inst;
    size_t word;
  };

  unsigned encode(std::span<const mc::Inst> code) {
    if (code.front().info().has(trait::Branch)) {
      branches_.push_back({&code.front(), words_.size()});
      words_.push_back(0);
      return 1;
    }
    const unsigned count = mc::encode(function_.target, code, words_);
    if (const mc::Inst* user = findSymbolUser(code)) {
      words_.back() = 0;
      relocations_.push_back({.offset = (words_.size() - 1) * sizeof(uint32_t),
                              .type = kRelocationTypes[static_cast<size_t>(user->mods.symbolRef)],
                              .symbol = static_cast<ir::SymbolId>(user->mods.imm),
                              .addend = static_cast<int32_t>(user->literal),
                              .user = function_.symbol});
    }
    return count;
  }

  void resolveBranches() {
    for (const Branch& branch : branches_) {
      mc::Inst inst = *branch.inst;
      const auto distance = static_cast<int64_t>(blockStarts_[inst.mods.imm] - (branch.word + 1));
      if (!llvm::isInt<16>(distance))
        internalError("a branch in '" + module_.symbols[function_.symbol].name + "' is out of range");
      inst.mods.imm = static_cast<int32_t>(distance);
      mc::encode(function_.target, {&inst, 1}, words_);
      words_[branch.word] = words_.back();
      words_.pop_back();
    }
  }

  const ir::Module& module_;
  const ir::MachineFunction& function_;
  std::vector<uint32_t> words_;
  std::vector<Relocation> relocations_;
  std::vector<size_t> blockStarts_;
  std::vector<Branch> branches_;
};

} // namespace

Code encodeFunction(const ir::Module& module, const ir::MachineFunction& function) {
  return FunctionEncoder(module, function).run();
}

} // namespace swell::object
