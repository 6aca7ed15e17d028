// A compiled module: all that the object writer needs.
#pragma once

#include "ir/Kernel.h"
#include "ir/Shader.h"
#include "ir/Source.h"
#include "mc/Inst.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace swell::ir {

using SymbolId = uint32_t;

/// Who loads the code: the triple's operating system.
enum class Abi : uint8_t { Hsa, Mesa, Pal, Unknown };

struct Symbol {
  enum class Kind : uint8_t { Function, Data };
  enum class Binding : uint8_t { Local, Global, Weak };
  enum class Visibility : uint8_t { Default, Hidden, Protected };

  std::string name;
  Kind kind = Kind::Function;
  Binding binding = Binding::Local;
  Visibility visibility = Visibility::Default;
  bool defined = false;
  uint32_t alignment = 1; ///< that a function asks for

  /// Whether code must find its address in the global offset table.
  bool isPreemptible() const { return binding != Binding::Local && visibility == Visibility::Default; }
};

/// A variable or a table in global or constant memory.
struct DataObject {
  /// A 64-bit address within the bytes.
  struct Pointer {
    uint64_t offset;
    SymbolId symbol;
    int64_t addend;
  };

  SymbolId symbol = 0;
  uint64_t size = 0;
  uint32_t alignment = 1;
  bool writable = false;
  std::vector<uint8_t> bytes; ///< empty if all are zero
  std::vector<Pointer> pointers;
  std::string section; ///< empty for the usual one
};

/// A variable in LDS that the loader places.
struct LdsObject {
  SymbolId symbol = 0;
  uint32_t size = 0;
  uint32_t alignment = 4;
};

/// Another name for an address within a function or a variable.
struct Alias {
  SymbolId symbol = 0;
  SymbolId target = 0; ///< not itself an alias
  int64_t offset = 0;
};

/// Which values flush to zero, and how NaNs behave.
struct FloatMode {
  bool denormals32 = true;
  bool denormals16And64 = true;
  bool ieee = true;
  bool dx10Clamp = true;
};

/// What a function needs of the hardware. Until the driver has added its callees' needs, they are its own alone.
struct Resources {
  uint16_t sgprs = 0; ///< the highest used plus one, without VCC
  uint16_t vgprs = 0; ///< without AGPRs
  uint16_t agprs = 0;
  uint16_t spilledSgprs = 0;
  uint16_t spilledVgprs = 0;
  uint32_t scratchBytes = 0; ///< per lane
  uint32_t ldsBytes = 0;     ///< static
  bool usesVcc = false;
  bool dynamicStack = false;    ///< `scratchBytes` is only a guess
  bool usesFlatScratch = false; ///< its prologue sets FLAT_SCRATCH

  bool usesScratch() const { return scratchBytes != 0 || dynamicStack; }
};

/// Falls through to the next block unless it ends in s_branch, s_setpc_b64 or s_endpgm. Only its last two instructions
/// may be branches, and a branch's `mods.imm` is the index of a block.
struct MachineBlock {
  std::vector<mc::Inst> insts;
  uint16_t loopDepth = 0;
};

/// A function after register allocation.
struct MachineFunction {
  SymbolId symbol = 0;
  Target target;
  FloatMode floatMode;
  Resources resources;
  std::optional<Kernel> kernel;
  std::optional<Shader> shader;
  std::vector<SymbolId> callees;
  std::vector<MachineBlock> blocks;
  /// Of a kernel with preloaded arguments: finished code that loads them, for firmware that does not. The blocks start
  /// 256 bytes after it does.
  std::vector<mc::Inst> preloadFallback;
  SourceMap source;

  /// Whether the hardware starts it, rather than a call or a jump.
  bool isEntryPoint() const { return kernel || (shader && !shader->isChained); }
};

struct Module {
  Target target;
  Abi abi = Abi::Hsa;
  unsigned codeObjectVersion = 6;
  std::vector<Symbol> symbols;
  std::vector<DataObject> data;
  std::vector<LdsObject> lds;
  std::vector<Alias> aliases;
  std::vector<MachineFunction> functions; ///< a local function that nothing refers to may be left out
  std::vector<std::string> printfFormats; ///< the metadata's `amdhsa.printf`
  std::string palMetadata;                ///< the front end's MsgPack document, to which the object writer adds
  std::vector<uint32_t> palRegisters;     ///< its older form: pairs of a register and a value
  SourceFile mainFile;                    ///< of the debug information, if there is any
};

} // namespace swell::ir
