// An instruction, decoded once into the form in which it is executed and checked.
#pragma once

#include "emu/semantics/Semantics.h"
#include "mc/Inst.h"

#include <string>

namespace swell::emu {

/// Where an operand's value comes from, and what the instruction's modifiers do to it.
struct Source {
  enum class Kind : uint8_t { Constant, Sgpr, Vgpr, Flag };

  uint64_t constant = 0;
  uint32_t keep = ~0u; ///< abs clears sign bits; both masks are for the dword that holds the sign
  uint32_t flip = 0;   ///< neg toggles them
  Reg reg = 0;
  Kind kind = Kind::Constant;
  Type type = Type::None;
  uint8_t lowShift = 0;   ///< op_sel: where the value's low half comes from
  uint8_t highShift = 16; ///< and its high half
  uint8_t bitsAbove = 0;  ///< SDWA: the bits above and below the field that it selects
  uint8_t bitsBelow = 0;
  bool extendsSign = false;

  bool isField() const { return bitsAbove + bitsBelow != 0; }
  uint32_t field(uint32_t bits) const {
    const unsigned unused = bitsAbove + bitsBelow;
    return extendsSign ? static_cast<int32_t>(bits << bitsAbove) >> unused : bits << bitsAbove >> unused;
  }

  /// These two come after the selection of a field.
  bool isModified() const { return keep != ~0u || flip != 0 || lowShift != 0 || highShift != 16; }
  uint32_t modify(uint32_t bits) const {
    return (((bits >> lowShift & 0xffff) | bits >> highShift << 16) & keep) ^ flip;
  }
};

class RegisterList {
public:
  void add(mc::Operand registers) { ranges_[size_++] = registers; }
  const mc::Operand* begin() const { return ranges_.data(); }
  const mc::Operand* end() const { return ranges_.data() + size_; }
  bool empty() const { return size_ == 0; }

  bool overlaps(mc::Operand registers) const {
    for (mc::Operand range : *this)
      if (range.overlaps(registers))
        return true;
    return false;
  }

private:
  uint8_t size_ = 0;
  std::array<mc::Operand, mc::Inst::kMaxOperands> ranges_{};
};

/// Operations that finish after the wave has moved on. Those of different queues finish in any order.
/// Before gfx10, stores are in the queue of loads, and before gfx12 so are samples and rays.
enum class Queue : uint8_t {
  // clang-format off
  VectorLoad, VectorStore, Lds, ScalarLoad, Message, Sample, Bvh, Gds, LdsParam, Export, StoreData, Count
  // clang-format on
};
constexpr size_t kQueues = static_cast<size_t>(Queue::Count);

/// What a program waits on. Before gfx12, lgkmcnt is Ds and Km together.
enum class Counter : uint8_t { Vm, Vs, Ds, Km, Exp, Sample, Bvh, Count };

struct QueueInfo {
  Counter counter;
  bool inOrder;
};

/// Source: "RDNA 3 Instruction Set Architecture", 5.6, and RDNA 4's, 5.7.
constexpr std::array<QueueInfo, kQueues> kQueueInfo = {{
    {Counter::Vm, true},
    {Counter::Vs, true},
    {Counter::Ds, true},
    {Counter::Km, false},
    {Counter::Km, true},
    {Counter::Sample, true},
    {Counter::Bvh, true},
    {Counter::Ds, true},
    {Counter::Exp, true},
    {Counter::Exp, true},
    {Counter::Exp, true},
}};

/// Loads of one kind, other than None, write a register in the order of their issue.
enum class WriteOrder : uint8_t { None, Lds, LdsParam, Load, Sample, Bvh };

/// A bit for each of the rules of checks/PairRules.h.
struct HazardRoles {
  uint64_t starts = 0;
  uint64_t ends = 0;
  uint64_t cures = 0;
  uint16_t reach = 0; ///< the most wait states that any rule asks for after it
};

/// A wave stalls rather than have more operations than this on one counter.
constexpr unsigned kMaxInFlight = 63, kMaxExportsInFlight = 7;

struct Instruction {
  Executor execute = nullptr;
  const Semantics* semantics = nullptr;
  const InstructionInfo* info = nullptr;
  const Instruction* partner = nullptr; ///< the second half of a VOPD pair
  uint64_t address = 0;
  uint8_t bytes = 0;
  uint16_t queues = 0; ///< a bit for each Queue that it enters
  WriteOrder writeOrder = WriteOrder::None;
  bool breaksOrder = false; ///< while it is in flight, its queues finish in any order
  bool writesExec = false;
  bool hasVariants = false; ///< what it touches depends on the wave's state; see Program::variant
  HazardRoles hazards;
  RegisterList reads; ///< these two include the partner's
  RegisterList writes;
  RegisterList holds; ///< sources that it reads after the wave has moved on
  std::array<Source, kMaxSources> sources;
  mc::Inst inst;

  Opcode opcode() const { return inst.opcode; }
  const mc::Modifiers& mods() const { return inst.mods; }
  /// Absent if there is no such operand.
  mc::Operand def(unsigned index) const { return index < inst.numDefs ? inst.operands[index] : mc::Operand{}; }
  mc::Operand source(unsigned index) const {
    return inst.numDefs + index < inst.numOperands ? inst.operands[inst.numDefs + index] : mc::Operand{};
  }
  bool enters(Queue queue) const { return queues >> static_cast<unsigned>(queue) & 1; }
  bool isValu() const { return info->isValu(); }
  bool isScalarAlu() const { return info->format >= Format::Sop1 && info->format <= Format::Sopp; }
  bool isVectorMemory() const { return info->unit >= Unit::Lds; }
};

Instruction prepareInstruction(const Target& target, const mc::Inst& inst, const Semantics& semantics);
/// Makes a flat instruction count as a global one.
void confineToGlobalMemory(const Target& target, Instruction& flat);

} // namespace swell::emu
