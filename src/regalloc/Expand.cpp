#include "regalloc/Expand.h"

#include "analysis/ScheduleBarriers.h"
#include "ir/LdsCopies.h"
#include "mc/MemoryMarks.h"
#include "mc/Operands.h"
#include "regalloc/InlineAssembly.h"
#include "regalloc/ParallelMove.h"
#include "regalloc/RegisterFile.h"
#include "support/Error.h"

#include <algorithm>

namespace swell {
namespace {

using namespace ir;
using namespace regalloc;

class Expander {
public:
  explicit Expander(const Function& fn) : fn_(fn), frame_(fn), moves_(frame_), assembly_(fn) {}

  MachineFunction run() {
    MachineFunction result{.symbol = fn_.symbol,
                           .target = fn_.target,
                           .floatMode = fn_.floatMode,
                           .kernel = fn_.kernel,
                           .shader = fn_.shader,
                           .callees = fn_.callees,
                           .source = fn_.source};
    if (fn_.tailCallee)
      result.callees.push_back(*fn_.tailCallee);
    result.blocks.resize(fn_.blocks.size());
    for (BlockId id = 0; id < fn_.blocks.size(); ++id) {
      result.blocks[id].loopDepth = fn_.loopDepth(id);
      expandBlock(fn_.blocks[id], result.blocks[id].insts);
    }
    assembly_.cutBlocks(result.blocks);

    std::vector<mc::Inst> prologue;
    Emitter out(fn_.target, prologue);
    out.setLocation(fn_.source.locations.empty() ? 0 : 1);
    frame_.emitPrologue(out);
    result.blocks[0].insts.insert(result.blocks[0].insts.begin(), prologue.begin(), prologue.end());
    result.resources = measure(result);
    return result;
  }

private:
  void expandBlock(const Block& block, std::vector<mc::Inst>& code) {
    code.reserve(block.insts.size() + 1);
    Emitter out(fn_.target, code);
    for (size_t index = 0; index < block.insts.size(); ++index) {
      const Inst& inst = *block.insts[index];
      out.setLocation(inst.location);
      if (inst.isMachine())
        expandMachine(inst, out);
      else if (isAssembly(inst.op))
        assembly_.expand(inst, code);
      else
        expandGeneric(inst, std::span(block.insts).subspan(index + 1), out);
    }
    if (block.waveSuccs.size() == 2)
      code.back().mods.imm = static_cast<int32_t>(block.waveSuccs[0]);
    if (!block.waveSuccs.empty())
      out.emit(Opcode::s_branch, {}, {}, {.imm = static_cast<int32_t>(block.waveSuccs.back())});
  }

  void expandGeneric(const Inst& inst, std::span<Inst* const> rest, Emitter& out) {
    switch (inst.op) {
    case Op::Copy:
    case Op::Opaque:
    case Op::Move: return expandMoves(inst, rest, out);
    case Op::Call:
      out.emit(Opcode::s_swappc_b64, {Emitter::at(convention::kReturnAddress, 2)},
               {Emitter::at(inst.operands()[0].reg, 2)});
      return;
    case Op::Return: return frame_.emitEpilogue(out, inst);
    case Op::Abandon: out.emit(Opcode::s_endpgm, {}, {}); return;
    case Op::ScheduleBarrier:
      if (stopsArithmetic(inst))
        out.emit(Opcode::s_nop, {}, {}, {.imm = kBarrierNop});
      return;
    case Op::Phi:
    case Op::Undefined:
    case Op::Inputs:
    case Op::LaneEdge:
    case Op::Jump: return;
    default: internalError(std::string(nameOf(inst.op)) + " has not been selected");
    }
  }

  unsigned dwordsOf(const Value& slot) const {
    return slot.isRegister() ? slot.payload : fn_.target.maskDwords() == 2 && fn_.bankOf(slot) == Bank::Mask ? 2 : 1;
  }

  void expandMoves(const Inst& inst, std::span<Inst* const> rest, Emitter& out) {
    for (unsigned i = 0; i < inst.numResults; ++i) {
      const Value &to = inst.results()[i], &from = inst.operands()[i];
      if (to.kill || from.isUndef())
        continue;
      for (unsigned part = 0; part < dwordsOf(to); ++part)
        moves_.add(to.reg + part, from.isConstant() && !from.fixed ? from.plain() : Value::physical(from.reg + part));
    }
    const Reg first = inst.numResults == 0 ? 0 : inst.results()[0].reg;
    // An edge may have one Move for AGPRs and one for VGPRs.
    const Inst* next = rest[rest[0]->op == Op::Move ? 1 : 0];
    if (inst.op == Op::Move && next->op == Op::LaneEdge && next->numOperands != 0 &&
        (reg::isVector(first) || spill::isVectorSlot(first)))
      moves_.emitForLanes(out, next->operands()[0].reg, next->mods.imm % 2 == 0, next->results()[0].reg);
    else
      moves_.emit(out);
  }

  void expandMachine(const Inst& inst, Emitter& out) {
    const InstructionInfo& info = inst.info();
    mc::Inst& machine = out.emit(toOpcode(inst.op), {}, {}, inst.mods);
    // A ray that the instruction rewrites leads its results, and is spelled only among its sources.
    forEachTuple(mc::isRay(info) ? inst.results().last(info.def(0).dwords) : inst.results(),
                 [&](std::span<const Value> tuple) {
                   if (machine.numDefs < info.numDefs && tuple[0].present())
                     machine.operands[machine.numDefs++] = registersOf(tuple);
                 });
    // An image instruction's addresses may go on past the table.
    const unsigned sources = info.format == Format::Mimg ? mc::Inst::kMaxOperands - machine.numDefs : info.numSources;
    const std::span<const Value> slots = inst.operands();
    unsigned index = 0;
    for (unsigned first = 0, length = 0; first < slots.size() && index < sources; first += length, ++index) {
      length = tupleLength(slots, first);
      const std::span<const Value> tuple = slots.subspan(first, length);
      machine.operands[machine.numDefs + index] =
          tuple[0].isTemp() ? registersOf(tuple)
                            : sourceOf(tuple, info.source(std::min<unsigned>(index, info.numSources - 1)), machine);
    }
    machine.numOperands = machine.numDefs + index;
    // The table has each source of a swap in the register of the other's result.
    if (mc::isPermlaneSwap(machine.opcode))
      std::swap(machine.sources()[0], machine.sources()[1]);
    if (info.format == Format::Mimg)
      respellImage(machine);
    if (info.format == Format::Flat && (inst.access.space == Space::Global || inst.access.space == Space::Constant))
      mc::markAsOnlyGlobal(machine);
    if (info.format == Format::Ds && isApartFromCopies(inst.access))
      mc::markAsApartFromCopies(machine);
  }

  /// Addresses that have come to lie side by side take the shorter encoding. A status word that only lwe asks for is
  /// not spelled in the result; the tied source still covers it.
  void respellImage(mc::Inst& image) const {
    if (image.mods.lwe && !image.mods.tfe)
      --image.operands[0].dwords;
    const std::span<mc::Operand> addresses = image.sources().subspan(mc::kImageAddressSource);
    mc::Operand whole = addresses.front();
    for (mc::Operand part : addresses.subspan(1)) {
      if (part.code != whole.code + whole.dwords)
        return;
      whole.dwords += part.dwords;
    }
    if (mc::isRay(image.info()) || mc::imageAddressDwords(fn_.target, image, false).front() != whole.dwords)
      return;
    std::ranges::fill(addresses, mc::Operand());
    addresses.front() = whole;
    image.numOperands -= addresses.size() - 1;
  }

  mc::Operand registersOf(std::span<const Value> tuple) const {
    return Emitter::at(tuple[0].reg, tuple.size() == 1 ? dwordsOf(tuple[0]) : tuple.size());
  }

  mc::Operand sourceOf(std::span<const Value> tuple, const OperandInfo& expected, mc::Inst& machine) const {
    if (!tuple[0].present())
      return {};
    if (tuple[0].tied ||
        std::ranges::any_of(tuple, [](const Value& slot) { return slot.isTemp() || slot.isRegister(); }))
      return tuple[0].tied && tuple.size() == 1 && !tuple[0].isTemp() ? machine.operands[0] : registersOf(tuple);
    const bool isMask = expected.operandClass == OperandClass::LaneMask;
    const DataType type = !isMask ? expected.type : fn_.target.maskDwords() == 2 ? DataType::B64 : DataType::B32;
    if (expected.operandClass == OperandClass::Literal) {
      machine.literal = tuple[0].bits();
      return mc::Operand::of(mc::Operand::kLiteral);
    }
    if (tuple[0].isConstant())
      return constantOf(tuple, type, machine);

    // Anything will do for what is undefined.
    if (expected.operandClass == OperandClass::Vgpr || (type == DataType::Tuple && machine.info().isValu()) ||
        machine.mods.dpp != mc::Dpp::None)
      return Emitter::at(isMask ? reg::kVcc : reg::kVgpr0, isMask ? fn_.target.maskDwords() : tuple.size());
    if (expected.operandClass == OperandClass::Sgpr || isMask)
      return Emitter::at(isMask ? reg::kVcc : reg::sgpr(0), isMask ? fn_.target.maskDwords() : tuple.size());
    return machine.constant(fn_.target, 0, type);
  }

  mc::Operand constantOf(std::span<const Value> tuple, DataType type, mc::Inst& machine) const {
    const uint32_t bits = tuple[0].bits();
    if (machine.mods.symbolRef != mc::SymbolRef::None) {
      machine.literal = bits;
      return mc::Operand::of(mc::Operand::kLiteral);
    }
    if (tuple.size() == 2)
      return machine.constant(fn_.target, Pair{tuple[0], tuple[1]}.bits(), type);
    if (type == DataType::F64)
      return machine.constant(fn_.target, uint64_t{bits} << 32, type);
    return machine.constant(fn_.target, type == DataType::B64 ? int64_t{static_cast<int32_t>(bits)} : bits, type);
  }

  /// Some processors drop a d16 gather or store unless the wave has a VGPR for each of its channels.
  uint16_t vgprsCheckedFor(const mc::Inst& image) const {
    const bool gathers = (image.info().imageTraits & image_trait::Gather) != 0;
    if (gathers ? !fn_.target.has(Feature::ImageGatherD16Bug)
                : image.numDefs != 0 || !fn_.target.has(Feature::ImageStoreD16Bug))
      return 0;
    const unsigned channels = gathers ? 4 + image.mods.tfe : std::popcount(image.mods.dmask);
    return std::min<unsigned>(image.operands[0].code + channels, reg::kAgpr0) - reg::kVgpr0;
  }

  static void count(mc::Operand operand, Resources& resources) {
    const uint16_t end = operand.code + operand.dwords;
    if (operand.isAgpr())
      resources.agprs = std::max<uint16_t>(resources.agprs, end - reg::kAgpr0);
    else if (operand.isVectorReg())
      resources.vgprs = std::max<uint16_t>(resources.vgprs, end - reg::kVgpr0);
    else if (operand.code < reg::kVcc)
      resources.sgprs = std::max(resources.sgprs, end);
    else
      resources.usesVcc |= operand.code <= reg::kVccHi;
  }

  /// Assembly may write a register that it does not spell, by indexing or in a subroutine.
  void countClobbers(Resources& resources) const {
    for (const Block& block : fn_.blocks)
      for (const Inst* inst : block.insts)
        if (isAssembly(inst->op))
          for (const Value& result : inst->results())
            if (result.fixed)
              count(Emitter::at(result.reg), resources);
  }

  Resources measure(const MachineFunction& code) const {
    Resources resources{.spilledSgprs = static_cast<uint16_t>(fn_.allocation.scalarSlots),
                        .spilledVgprs = static_cast<uint16_t>(fn_.allocation.vectorSlots),
                        .scratchBytes = frame_.bytes(),
                        .ldsBytes = fn_.ldsBytes};
    if (fn_.kernel) {
      const KernelRegisters inputs = KernelRegisters::assign(fn_.target, fn_.kernel->inputs);
      resources.sgprs = inputs.sgprs;
      resources.vgprs = inputs.vgprs;
    } else if (fn_.shader) {
      resources.sgprs = fn_.shader->sgprs;
      resources.vgprs = fn_.shader->vgprs;
    }
    for (const MachineBlock& block : code.blocks) {
      for (const mc::Inst& inst : block.insts) {
        if (inst.mods.d16 && inst.info().format == Format::Mimg)
          resources.vgprs = std::max(resources.vgprs, vgprsCheckedFor(inst));
        for (mc::Operand operand : std::span(inst.operands).first(inst.numOperands))
          count(operand, resources);
      }
    }
    if (!fn_.assemblies.empty())
      countClobbers(resources);
    return resources;
  }

  const Function& fn_;
  Frame frame_;
  ParallelMove moves_;
  AssemblyExpander assembly_;
};

} // namespace

MachineFunction expand(const Function& fn) { return Expander(fn).run(); }

} // namespace swell
