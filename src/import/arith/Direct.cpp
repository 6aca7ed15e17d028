#include "import/arith/Direct.h"

#include "import/arith/Conversions.h"
#include "mc/Operands.h"
#include "mc/Syntax.h"
#include "target/Matrices.h"

namespace swell::import {
namespace {

using ir::Op;
using ir::Value;

/// The opcodes of an intrinsic that takes integers are all the same.
std::optional<Op> findOpcode(const Context& cx, const llvm::CallInst& call, FloatOpcodes opcodes) {
  Op op = opcodes.f32;
  if (opcodes.f16 != opcodes.f64 || opcodes.f16 != opcodes.f32) {
    const llvm::Type* type = call.getArgOperand(0)->getType();
    op = type->isVectorTy() || type->isBFloatTy() ? FloatOpcodes::kMissing : opcodes.of(computedAs(formatOf(type)));
  }
  return op != FloatOpcodes::kMissing && hasInstruction(cx.fn.target, ir::toOpcode(op)) ? std::optional(op)
                                                                                        : std::nullopt;
}

/// Where the instruction has no bits for it, SDWA picks the part.
void selectSourcePart(const Target& target, const InstructionInfo& info, unsigned part, mc::Modifiers& mods) {
  if (info.selectors != 0) {
    mods.opSel |= mc::hasByteSelect(target, info) ? mc::opSelForByte(info, part & 3) : part & 3;
  } else if (part != 0 || target.has(Feature::CvtFp8ShortFormBug)) {
    const unsigned first = info.def(0).dwords == 2 ? mc::sdwa::Word0 : mc::sdwa::Byte0;
    mods.dpp = mc::Dpp::Sdwa;
    mods.imm = static_cast<int32_t>(mc::sdwa::kSource[0].with(mc::sdwa::kWhole, first + (part & 3)));
  }
}

void applyImmediate(const Target& target, const InstructionInfo& info, Role role, uint32_t value, mc::Modifiers& mods) {
  const auto setField = [&](mc::ImmediateField field) {
    mods.imm = static_cast<int32_t>(field.with(mods.imm, value & field.max()));
  };
  const auto setScaleByte = [&](unsigned factor) {
    mods.opSel |= (value & 1) << factor;
    mods.opSelHi |= (value >> 1 & 1) << factor;
  };
  switch (role) {
  case Role::Clamp: mods.clamp = value; break;
  case Role::SignedA: mods.neg |= value; break;
  case Role::SignedB: mods.neg |= value << 1; break;
  case Role::FetchInactive: mods.opSel |= value; break;
  case Role::BoundControl: mods.opSel |= value << 1; break;
  case Role::AccumulatorHalf:
  case Role::ResultByte: mods.opSel |= value << 2; break;
  case Role::ResultHalf: mods.opSel |= value << 3; break;
  case Role::SourcePart: return selectSourcePart(target, info, value, mods);
  case Role::Cbsz: return setField(mc::mfma::kCbsz);
  case Role::Abid: return setField(mc::mfma::kAbid);
  case Role::Blgp:
    if (!info.has(trait::NegOnly))
      return setField(mc::mfma::kBlgp);
    mods.neg = value;
    break;
  case Role::ScaleByteA: return setScaleByte(0);
  case Role::ScaleByteB: return setScaleByte(1);
  case Role::TruthTable: mods.imm = static_cast<uint8_t>(value); break;
  default: break;
  }
}

mc::Modifiers modifiersFor(const Target& target, const llvm::CallInst& call, const InstructionInfo& info,
                           const Direct& row) {
  mc::Modifiers mods{.neg = row.neg};
  if (info.format == Format::Vop3p && !info.isMfma())
    mods.opSelHi = 7;
  for (unsigned i = 0; i < call.arg_size(); ++i)
    if (row.roles[i] > Role::Source4)
      applyImmediate(target, info, row.roles[i], immediate(call, i), mods);
  return mods;
}

/// `shape` has the opcode and the modifiers, which decide the widths of some operands.
ir::Tuple sourceFor(Context& cx, const llvm::CallInst& call, const llvm::Value* value, const mc::Inst& shape,
                    unsigned index) {
  const InstructionInfo& info = shape.info();
  const OperandInfo& operand = info.source(index);
  if (operand.operandClass == OperandClass::LaneMask)
    return cx.scalar(value);
  Values dwords = cx.packed(value);
  const unsigned wanted = mc::dwordsOf(cx.fn.target, shape, info.numDefs + index, false);
  // A factor of narrow floats may come in a vector that is wide enough for any.
  if (dwords.size() > wanted && info.isMfma() && operand.dwords == 0)
    dwords.truncate(wanted);
  if (dwords.size() != wanted)
    refuseOnTarget(cx, call);
  if (is16Bit(operand.type))
    dwords[0] = dwords[0].isConstant() ? cx.builder.zeroExtend(dwords[0], 16) : cx.builder.demand(dwords[0], 0xffff);
  // A scale must be in a VGPR, which the instruction table does not say.
  if (isScaled(info) && index > 2 && !cx.fn.isDivergent(dwords[0]))
    dwords[0] = cx.builder.machine(Op::v_mov_b32, {dwords[0]}).result();
  const bool isAccumulator = info.unit == Unit::Matrix && !isSparse(info) && index == 2;
  for (Value& slot : dwords)
    slot.tied = isAccumulator || mc::isPermlaneSwap(shape.opcode);
  return std::span<const Value>(dwords);
}

void lowerAs(Context& cx, const llvm::CallInst& call, const Direct& row, Op op) {
  // Mesa packs the channels that a shader does not write, too.
  if (op == Op::v_cvt_pk_rtz_f16_f32 && cx.scalar(call.getArgOperand(0)).isUndef() &&
      cx.scalar(call.getArgOperand(1)).isUndef())
    return cx.definePacked(call, std::array{Value::undef()});
  const Target& target = cx.fn.target;
  const InstructionInfo& info = infoOf(target, ir::toOpcode(op));
  const mc::Inst shape{.opcode = ir::toOpcode(op), .mods = modifiersFor(target, call, info, row)};
  llvm::SmallVector<ir::Tuple, 5> sources;
  for (unsigned i = 0; i < info.numSources; ++i) {
    const auto role = static_cast<Role>(static_cast<unsigned>(Role::Source0) + i);
    const unsigned argument = row.roles == Roles{} ? i : std::ranges::find(row.roles, role) - row.roles.begin();
    sources.push_back(sourceFor(cx, call, call.getArgOperand(argument), shape, i));
  }
  Values results = resultsOf(cx.builder.machine(op, sources, shape.mods, mc::dwordsOf(target, shape, 0, false)));
  if (call.getType()->isIntegerTy(1) || call.getType()->isStructTy())
    return cx.defineElements(call, results);
  if (info.def(0).type == DataType::B16 && call.getType()->isIntegerTy())
    results = IntegerOps(cx.builder, 16).resize(results, Sign::Signed, call.getType()->getIntegerBitWidth());
  if (results.size() != cx.shapeOf(&call).packedDwords())
    refuseOnTarget(cx, call);
  cx.definePacked(call, results);
}

} // namespace

Op opcodeFor(const Context& cx, const llvm::CallInst& call, FloatOpcodes opcodes) {
  const std::optional<Op> op = findOpcode(cx, call, opcodes);
  if (!op)
    refuseOnTarget(cx, call);
  return *op;
}

bool lowerDirect(Context& cx, const llvm::CallInst& call, std::span<const Direct> rows) {
  for (const Direct& row : rows) {
    if (const std::optional<Op> op = findOpcode(cx, call, row.opcodes)) {
      lowerAs(cx, call, row, *op);
      return true;
    }
  }
  if (!rows.empty())
    refuseOnTarget(cx, call);
  return false;
}

} // namespace swell::import
