// A function's scratch memory and spill slots, and the code that enters and leaves it.
//
// From its base upwards, a frame holds: stack arguments and allocas; the VGPRs that are saved for all lanes; the scalar
// slots that have no lane; the vector slots; and two spare slots if parallel moves need them. The base is 0 in a
// kernel, s32 in a leaf, and s33 in a function that calls others, where s32 points past the frame.
#pragma once

#include "regalloc/Emitter.h"

namespace swell::regalloc {

/// The scalar slot in which a function that calls others keeps its caller's frame pointer.
constexpr uint32_t kFramePointerSlot = 0;

/// What the temporary SGPRs are for.
struct Temporaries {
  explicit Temporaries(const ir::Allocation& allocation)
      : cycle(allocation.firstTemporarySgpr), transit(cycle + 1), exec(cycle + 2) {}

  Reg cycle;   ///< breaks a cycle of moves
  Reg transit; ///< a value between two slots, or an address
  Reg exec;    ///< a mask
};

/// Nothing but the prologue and the epilogue changes SCC.
class Frame {
public:
  explicit Frame(const ir::Function& fn);

  const Temporaries& temporaries() const { return temporaries_; }
  /// One of the two vector slots that hold no value.
  Reg spareSlot(unsigned which);
  /// Final once all code but the prologue has been emitted.
  uint32_t bytes() const;

  /// Up to four consecutive VGPRs or AGPRs. These return how many of them they have moved, which is at least one.
  unsigned storeVector(Emitter& out, Reg slot, Reg from, unsigned dwords);
  unsigned loadVector(Emitter& out, Reg to, Reg slot, unsigned dwords);
  /// To a VGPR or an AGPR, from any register or a constant.
  void moveVector(Emitter& out, Reg to, ir::Value from) const;
  void storeScalar(Emitter& out, Reg slot, ir::Value from);
  void loadScalar(Emitter& out, Reg to, Reg slot);
  /// To be called where code may be reached by another way than from the last access.
  void forgetAddress() { addressed_ = 0; }

  void emitPrologue(Emitter& out);
  void emitEpilogue(Emitter& out, const ir::Inst& exit);

private:
  enum class Direction : uint8_t { Store, Load };

  void access(Emitter& out, Direction direction, mc::Operand vgprs, uint32_t offset, std::optional<Reg> base);
  unsigned accessVector(Emitter& out, Direction direction, Reg slot, Reg first, unsigned dwords);
  /// An offset as the frame's registers count it.
  uint32_t scaled(uint32_t bytes) const { return throughBuffer_ ? bytes * fn_.target.waveSize : bytes; }
  void accessFirstLane(Emitter& out, Direction direction, uint32_t slot);
  void accessWholeWaveVgprs(Emitter& out, Direction direction);

  const ir::Function& fn_;
  bool throughBuffer_ = !fn_.target.has(Feature::ArchitectedScratch);
  Temporaries temporaries_;
  std::optional<Reg> base_;
  llvm::SmallVector<Reg, 4> savedVgprs_;
  size_t savedInAllLanes_; ///< the rest are saved in the inactive lanes, by a function that turns those on
  uint32_t slotsInLanes_;
  uint32_t savedVgprsAt_, scalarSlotsAt_, vectorSlotsAt_; ///< offsets
  uint32_t spareSlots_ = 0;
  uint32_t addressed_ = 0; ///< the offset to which the transit register points, if not 0
};

} // namespace swell::regalloc
