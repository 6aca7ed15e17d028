// A random program, which can both print itself as LLVM IR and run on the host.
//
// Variables are allocas, and every expression is defined for all values of its operands. So any statement may be
// deleted, any operand replaced and any edge moved without making the program invalid.
#pragma once

#include "Type.h"

#include <array>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace swell::fuzz {

constexpr unsigned kMaxLanes = 72;
constexpr unsigned kOwnBytes = 64; ///< that each lane has in each kind of memory
constexpr unsigned kCells = 16, kCellBytes = 8;
constexpr unsigned kTextures = 4, kTextureSize = 8, kTexelBytes = 16;
constexpr unsigned kInputBytes = kTextures * kTextureSize * kTextureSize * kTexelBytes;

/// Where things lie in the host's one array of memory. The kernel's output is what precedes `kInput`.
namespace address {
constexpr unsigned kGlobal = 0;
constexpr unsigned kCanvas = kGlobal + kMaxLanes * kOwnBytes;      ///< an image with a row for each lane
constexpr unsigned kGlobalCells = kCanvas + kMaxLanes * kOwnBytes; ///< on which all lanes do atomics
constexpr unsigned kWitness = kGlobalCells + kCells * kCellBytes;  ///< a sum of what those atomics return
constexpr unsigned kInput = kWitness + 16;                         ///< the textures too
constexpr unsigned kLds = kInput + kInputBytes;
constexpr unsigned kLdsCells = kLds + kMaxLanes * kOwnBytes;
constexpr unsigned kScratch = kLdsCells + kCells * kCellBytes;
constexpr unsigned kEnd = kScratch + kMaxLanes * kOwnBytes;
} // namespace address

/// The kernel's table of descriptors has the textures', then these.
constexpr unsigned kCanvasDescriptor = kTextures, kSamplerDescriptor = kTextures + 1;

/// What every function can name. Callers pass it on.
constexpr const char* kContext = "ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(4) %descriptors, "
                                 "ptr addrspace(3) %lds, ptr addrspace(5) %scratch";

using Values = std::array<Bits, kMaxLanes>;

/// What one lane can see while the host evaluates an expression.
struct Lane {
  Bits operator[](unsigned operand) const { return operands[operand][index]; }
  Bits load(Bits address, unsigned bytes) const;
  void store(Bits address, unsigned bytes, Bits value) const;
  unsigned own(unsigned area) const { return area + index * kOwnBytes; }

  unsigned inWave() const { return index % waveSize; }
  uint64_t activeInWave() const { return static_cast<uint64_t>(active >> (index - inWave()) & lowBits(waveSize)); }
  /// An operand of another lane of the wave, or `inactive` if that is not active.
  Bits from(unsigned laneInWave, unsigned operand, Bits inactive = 0) const {
    return activeInWave() >> laneInWave & 1 ? operands[operand][index - inWave() + laneInWave] : inactive;
  }

  unsigned index; ///< in the work-group
  unsigned waveSize;
  Bits active;
  const Values* operands;
  Values* variables;
  uint8_t* memory;
};

/// Thrown by a meaning if the program runs too long, or if a reducer or a stray jump has left it without one.
struct HasNoResult {};

struct Function;

struct Expression {
  Type type;
  /// Instructions between semicolons, or a value if there is no `$` or `#`. `$0` is an operand and `#0` the same after
  /// its type, `$T` is `type`, `$F` is `Program::bufferFlags`, `$a` to `$z` are new values, and `$r` is the result.
  std::string text;
  std::vector<Expression> operands;
  std::function<Bits(const Lane&)> meaning; ///< its high bits are dropped
  /// A call has no `meaning`. It goes to the first if operand 0 is true, and the other operands are the arguments.
  std::array<const Function*, 2> callees{};
  bool isEssential = false; ///< without it, the program would read bits that are not defined
};

struct Block {
  std::vector<Expression> statements;
  std::optional<Expression> selector; ///< a boolean takes the first target if true; an index the last if too great
  std::vector<const Block*> targets;  ///< none: return
  unsigned position = 0;
};

struct Variable {
  Expression first; ///< its type, and its value unless it is a parameter
  bool isUniform;   ///< as far as the generator can tell
};

struct Function {
  std::string name;
  std::string convention;
  std::vector<Variable> variables; ///< the parameters first
  unsigned parameters = 0;
  std::optional<unsigned> result; ///< the variable that is returned; only the kernel has none
  /// In such an order that lanes meet again as early as they can if the earliest block with lanes always runs next.
  /// A function that a reducer has deleted has none.
  std::vector<Block*> blocks;
  std::deque<Block> storage;
};

struct Program {
  std::string text() const;
  /// What the output buffer holds in the end. Empty if it has no result.
  std::optional<std::vector<uint8_t>> output() const;

  std::deque<Function> functions; ///< the kernel is the last
  unsigned lanes = 0;
  unsigned waveSize = 0;
  uint32_t bufferFlags = 0;        ///< the last dword of a descriptor of raw data
  bool hasDistinctBuffers = false; ///< the kernel says `noalias`
  std::vector<Bits> arguments;     ///< after the three pointers
  std::vector<uint8_t> memory;     ///< at the start
};

} // namespace swell::fuzz
