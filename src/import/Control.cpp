#include "import/Control.h"

#include "import/InlineAssembly.h"
#include "import/Memory.h"
#include "import/arith/Lowerings.h"
#include "mc/Immediates.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>

namespace swell::import {
namespace {

namespace id = llvm::Intrinsic;
using ir::Op;
using ir::Value;

// Source: AMDGPUUsage, "Trap Handler ABI"; "RDNA 3 Instruction Set Architecture", "Send Message Types" and "Hardware
// Register Values".
constexpr int32_t kAbortTrap = 2, kDebugTrap = 3;
constexpr int32_t kInterruptMessage = 1, kGetDoorbellMessage = 128, kGetRealTimeMessage = 131;
constexpr unsigned kShaderCyclesBits = 20;

int32_t immediateOf(const llvm::CallInst& call) {
  return static_cast<int32_t>(llvm::cast<llvm::ConstantInt>(call.getArgOperand(0))->getZExtValue());
}

mc::Modifiers shortImmediateOf(const llvm::CallInst& call) {
  return {.imm = call.arg_empty() ? 0 : immediateOf(call) & 0xffff};
}

/// The intrinsic is the instruction: its first operand is the immediate, and its result the instruction's.
void lowerAsItIs(FunctionState& state, const llvm::CallInst& call, Op op) {
  requireInstruction(state, call, op);
  const ir::Inst& inst = state.builder.machine(op, {}, shortImmediateOf(call));
  if (inst.numResults != 0)
    state.definePacked(call, resultsOf(inst));
}

/// The same, but the last operand is a scalar source, or goes to M0.
void lowerWithScalar(FunctionState& state, const llvm::CallInst& call, Op op) {
  requireInstruction(state, call, op);
  const Value scalar = readFirstLane(state.builder, state.scalar(call.getArgOperand(call.arg_size() - 1)));
  const ir::Inst& inst =
      state.builder.machine(op, {scalar}, call.arg_size() == 2 ? shortImmediateOf(call) : mc::Modifiers{});
  if (inst.numResults != 0)
    state.definePacked(call, resultsOf(inst));
}

/// Releasing the VGPRs is only safe just before the end, where `finalize` does it if it pays.
void lowerMessage(FunctionState& state, const llvm::CallInst& call, Op op) {
  if (!state.fn.target.has(Feature::VgprRelease) || immediateOf(call) != mc::message::kDeallocVgprs)
    lowerWithScalar(state, call, op);
}

void lowerMessageWithReply(FunctionState& state, const llvm::CallInst& call, Op) {
  constexpr uint32_t kLastMessage = 0xff;
  if (static_cast<uint32_t>(immediateOf(call)) > kLastMessage)
    fail("llvm.amdgcn.s.sendmsg.rtn names message " + std::to_string(immediateOf(call)) + ", and the last is 255");
  lowerAsItIs(state, call, state.shapeOf(&call).bits() == 64 ? Op::s_sendmsg_rtn_b64 : Op::s_sendmsg_rtn_b32);
}

void lowerWaveBarrier(FunctionState& state, const llvm::CallInst&, Op) {
  emitScheduleBarrier(state, kArithmeticMayCross);
}

void lowerScheduleGroup(FunctionState& state, const llvm::CallInst& call, Op) {
  const Value size = dword(immediate(call, 1)), pipeline = dword(immediate(call, 2));
  state.builder.emit(Op::ScheduleBarrier, ir::Type::None, 0, {size, pipeline}).mods.imm = immediateOf(call);
}

void lowerScheduleStrategy(FunctionState& state, const llvm::CallInst& call, Op) {
  state.builder.emit(Op::ScheduleBarrier, ir::Type::None, 0, {dword(immediate(call, 0))});
}

void lowerScheduleBarrier(FunctionState& state, const llvm::CallInst& call, Op) {
  emitScheduleBarrier(state, immediateOf(call) & (work_kind::InvariantLoad - 1));
}

void lowerSetRegister(FunctionState& state, const llvm::CallInst& call, Op) {
  writeHardwareRegister(state, shortImmediateOf(call).imm, state.scalar(call.getArgOperand(1)));
}

/// gfx11 has a bit for not waiting, and gfx12 another for waiting.
void lowerExportReadyWait(FunctionState& state, const llvm::CallInst& call, Op op) {
  constexpr int32_t kExportReady = 2;
  emitFor(state, call, op, {}, {.imm = state.fn.target.generation() == Generation::Gfx11 ? 0 : kExportReady});
}

/// Source: AMDGPUUsage, "Initial Kernel Execution State".
void lowerWaveId(FunctionState& state, const llvm::CallInst& call, Op op) {
  constexpr unsigned kShift = 25, kBits = 5;
  if (!state.fn.target.has(Feature::ArchitectedGroupIds))
    refuseOnTarget(state, call);
  const Value word = state.builder.machine(op, {Value::physical(reg::kTtmp0 + 8)}).result();
  state.define(call, state.builder.zeroExtend(state.builder.lshr(word, dword(kShift)), kBits));
}

/// The register changes while a wave polls it, so each read is a statement of its own, which nothing merges or moves.
void lowerExitingWaveId(FunctionState& state, const llvm::CallInst& call, Op) {
  if (!state.fn.target.has(Feature::PopsExitingWaveId))
    refuseOnTarget(state, call);
  state.define(call, emitOpaque(state, ir::Bank::Sgpr, {Value::physical(reg::kPopsExitingWaveId)}).front());
}

void lowerProgramCounter(FunctionState& state, const llvm::CallInst& call, Op op) {
  ir::Pair address = state.builder.machine(op, {}).resultPair();
  if (state.fn.target.has(Feature::GetPcZeroExtends))
    address.hi = state.builder.signExtend(address.hi, 16);
  state.define(call, address);
}

void lowerCycleCounter(FunctionState& state, const llvm::CallInst& call, Op op) {
  using namespace mc::hwreg;
  ir::Builder& builder = state.builder;
  const auto read = [&](unsigned field) { return readHardwareRegister(state, field); };
  if (hasInstruction(state.fn.target, ir::toOpcode(op)))
    return lowerAsItIs(state, call, op);
  if (!state.fn.target.has(Feature::ShaderCyclesHiLo))
    return state.define(call, ir::Builder::zeroExtend64(read(bits(kShaderCycles, 0, kShaderCyclesBits))));
  // If the low half wrapped between the reads, the moment when it did is as good as any.
  const Value before = read(bits(kShaderCyclesHi)), low = read(bits(kShaderCycles)), high = read(bits(kShaderCyclesHi));
  state.define(call,
               ir::Pair{builder.select(builder.compare(ir::IntPredicate::Eq, before, high), low, dword(0)), high});
}

/// Where there is no such counter, LLVM defines the result to be 0.
void lowerSteadyCounter(FunctionState& state, const llvm::CallInst& call, Op op) {
  if (hasInstruction(state.fn.target, ir::toOpcode(op)))
    lowerAsItIs(state, call, op);
  else if (hasInstruction(state.fn.target, Opcode::s_sendmsg_rtn_b64))
    state.define(call, state.builder.machine(Op::s_sendmsg_rtn_b64, {}, {.imm = kGetRealTimeMessage}).resultPair());
  else
    state.define(call, ir::Pair::constant(0));
}

void lowerTrap(FunctionState& state, const llvm::CallInst&, Op) { emitTrap(state); }

void lowerDebugTrap(FunctionState& state, const llvm::CallInst&, Op op) {
  state.builder.machine(op, {}, {.imm = kDebugTrap});
}

/// EXEC is managed by the compiler, so what a program may read is the set of active lanes.
void lowerReadRegister(FunctionState& state, const llvm::CallInst& call, Op) {
  const auto* node = llvm::cast<llvm::MDNode>(llvm::cast<llvm::MetadataAsValue>(call.getArgOperand(0))->getMetadata());
  const auto* text =
      node->getNumOperands() == 1 ? llvm::dyn_cast_or_null<llvm::MDString>(node->getOperand(0)) : nullptr;
  const llvm::StringRef name = text != nullptr ? text->getString() : "";
  const unsigned bits = name == "exec" ? 64 : name == "exec_lo" || name == "exec_hi" ? 32 : 0;
  if (bits != state.shapeOf(&call).bits())
    unsupported("reading the register '" + name.str() + "' as " + std::to_string(state.shapeOf(&call).bits()) +
                " bits");
  const unsigned dwords = state.fn.target.maskDwords();
  Values mask = resultsOf(
      state.builder.emit(Op::Ballot, dwords == 2 ? ir::Type::I64 : ir::Type::I32, dwords, {Value::boolean(true)}));
  mask.resize(2, Value::constant(0));
  state.definePacked(call, std::span(mask).subspan(name == "exec_hi" ? 1 : 0));
}

/// The wave does not come back, so it does not matter what s[0:1] held.
void passQueueToTrapHandler(Context& cx) {
  const Values queue = loadHiddenArgument(cx, hidden_argument::kQueuePointer, 2);
  for (unsigned i = 0; i < queue.size(); ++i)
    cx.builder.append(cx.fn.create(Op::s_mov_b32, {Value::physical(reg::sgpr(i))}, {queue[i]}));
}

struct ControlRule {
  id::ID key;
  void (*lower)(FunctionState&, const llvm::CallInst&, Op);
  Op op = {};
};

constexpr ControlRule kControlRules[] = {
    // clang-format off
    {id::amdgcn_wave_barrier,      lowerWaveBarrier},
    {id::amdgcn_sched_barrier,     lowerScheduleBarrier},
    {id::amdgcn_sched_group_barrier, lowerScheduleGroup},
    {id::amdgcn_iglp_opt,          lowerScheduleStrategy},
    {id::amdgcn_s_wait_bvhcnt,     lowerAsItIs,           Op::s_wait_bvhcnt},
    {id::amdgcn_s_wait_dscnt,      lowerAsItIs,           Op::s_wait_dscnt},
    {id::amdgcn_s_wait_expcnt,     lowerAsItIs,           Op::s_wait_expcnt},
    {id::amdgcn_s_wait_kmcnt,      lowerAsItIs,           Op::s_wait_kmcnt},
    {id::amdgcn_s_wait_loadcnt,    lowerAsItIs,           Op::s_wait_loadcnt},
    {id::amdgcn_s_wait_samplecnt,  lowerAsItIs,           Op::s_wait_samplecnt},
    {id::amdgcn_s_wait_storecnt,   lowerAsItIs,           Op::s_wait_storecnt},
    {id::amdgcn_s_memtime,         lowerAsItIs,           Op::s_memtime},
    {id::amdgcn_s_memrealtime,     lowerAsItIs,           Op::s_memrealtime},
    {id::amdgcn_s_dcache_inv_vol,  lowerAsItIs,           Op::s_dcache_inv_vol},
    {id::amdgcn_s_dcache_wb,       lowerAsItIs,           Op::s_dcache_wb},
    {id::amdgcn_s_dcache_wb_vol,   lowerAsItIs,           Op::s_dcache_wb_vol},
    {id::amdgcn_buffer_wbinvl1,    lowerAsItIs,           Op::buffer_wbinvl1},
    {id::amdgcn_buffer_wbinvl1_sc, lowerAsItIs,           Op::buffer_wbinvl1_sc},
    {id::amdgcn_buffer_wbinvl1_vol, lowerAsItIs,           Op::buffer_wbinvl1_vol},
    {id::amdgcn_s_sleep_var,       lowerWithScalar,       Op::s_sleep_var},
    {id::amdgcn_s_waitcnt,         lowerAsItIs,           Op::s_waitcnt},
    {id::amdgcn_s_nop,             lowerAsItIs,           Op::s_nop},
    {id::amdgcn_s_sleep,           lowerAsItIs,           Op::s_sleep},
    {id::amdgcn_s_setprio,         lowerAsItIs,           Op::s_setprio},
    {id::amdgcn_s_sethalt,         lowerAsItIs,           Op::s_sethalt},
    {id::amdgcn_s_incperflevel,    lowerAsItIs,           Op::s_incperflevel},
    {id::amdgcn_s_decperflevel,    lowerAsItIs,           Op::s_decperflevel},
    {id::amdgcn_s_ttracedata_imm,  lowerAsItIs,           Op::s_ttracedata_imm},
    {id::amdgcn_s_ttracedata,      lowerWithScalar,       Op::s_ttracedata},
    {id::amdgcn_s_dcache_inv,      lowerAsItIs,           Op::s_dcache_inv},
    {id::amdgcn_s_getpc,           lowerProgramCounter,   Op::s_getpc_b64},
    {id::amdgcn_s_getreg,          lowerAsItIs,           Op::s_getreg_b32},
    {id::amdgcn_s_setreg,          lowerSetRegister},
    {id::amdgcn_s_sendmsg,         lowerMessage,          Op::s_sendmsg},
    {id::amdgcn_s_sendmsghalt,     lowerWithScalar,       Op::s_sendmsghalt},
    {id::amdgcn_s_sendmsg_rtn,     lowerMessageWithReply},
    {id::amdgcn_s_wait_event_export_ready, lowerExportReadyWait, Op::s_wait_event},
    {id::amdgcn_s_get_waveid_in_workgroup, lowerAsItIs,   Op::s_get_waveid_in_workgroup},
    {id::amdgcn_wave_id,           lowerWaveId,           Op::s_mov_b32},
    {id::amdgcn_pops_exiting_wave_id, lowerExitingWaveId},
    {id::amdgcn_endpgm,            lowerAsItIs,           Op::s_endpgm},
    {id::readcyclecounter,         lowerCycleCounter,     Op::s_memtime},
    {id::readsteadycounter,        lowerSteadyCounter,    Op::s_memrealtime},
    {id::read_register,            lowerReadRegister},
    {id::read_volatile_register,   lowerReadRegister},
    {id::trap,                     lowerTrap},
    {id::ubsantrap,                lowerTrap},
    {id::debugtrap,                lowerDebugTrap,        Op::s_trap},
    // clang-format on
};
constexpr RuleTable kControlRulesByIntrinsic(kControlRules);

} // namespace

bool lowerControlIntrinsic(FunctionState& state, const llvm::CallInst& call) {
  const ControlRule* rule = kControlRulesByIntrinsic.find(call.getIntrinsicID());
  if (rule != nullptr)
    rule->lower(state, call, rule->op);
  return rule != nullptr;
}

void emitTrap(Context& cx) {
  ir::Builder& builder = cx.builder;
  // Only HSA has a trap handler.
  if (cx.module.abi != ir::Abi::Hsa) {
    builder.machine(Op::s_endpgm, {});
    return;
  }
  if (cx.fn.target.has(Feature::TrapNeedsQueue) &&
      cx.plan.inputs.has(cx.module.codeObjectVersion == 4 ? ir::HiddenInput::QueuePtr
                                                          : ir::HiddenInput::ImplicitArgPtr))
    passQueueToTrapHandler(cx);
  builder.machine(Op::s_trap, {}, {.imm = kAbortTrap});
  if (!cx.fn.target.has(Feature::TrapIgnoredBug))
    return;
  // Do as the trap handler would: tell the queue's owner that the wave has aborted, and halt.
  constexpr uint32_t kDoorbellBits = 10, kWaveAborted = 1 << 10;
  constexpr int32_t kHaltFatally = 5;
  const Value doorbell = builder.machine(Op::s_sendmsg_rtn_b32, {}, {.imm = kGetDoorbellMessage}).result();
  const Value report = builder.bitOr(builder.zeroExtend(doorbell, kDoorbellBits), Value::constant(kWaveAborted));
  builder.machine(Op::s_sendmsg, {report}, {.imm = kInterruptMessage});
  builder.machine(Op::s_sethalt, {}, {.imm = kHaltFatally});
}

Value readHardwareRegister(Context& cx, unsigned field) {
  return cx.builder.machine(Op::s_getreg_b32, {}, {.imm = static_cast<int32_t>(field)}).result();
}

/// It may change the mode, on which arithmetic depends without saying so.
void writeHardwareRegister(Context& cx, unsigned field, Value value) {
  value = readFirstLane(cx.builder, value);
  emitScheduleBarrier(cx, 0);
  cx.builder.machine(value.isConstant() ? Op::s_setreg_imm32_b32 : Op::s_setreg_b32, {value},
                     {.imm = static_cast<int32_t>(field)});
  emitScheduleBarrier(cx, 0);
}

void emitScheduleBarrier(Context& cx, uint32_t mayCross) {
  cx.builder.emit(Op::ScheduleBarrier, ir::Type::None, 0, {}).mods.imm = static_cast<int32_t>(mayCross);
}

} // namespace swell::import
