#include "import/FormattedBuffers.h"

#include "import/CachePolicy.h"
#include "import/Texels.h"
#include "import/arith/Elements.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>

namespace swell::import {
namespace {

using ir::Op;
using ir::Tuple;
using ir::Value;

/// The operands are any data, the resource, any index, the two offsets, a typed access's format, and the cache policy.
class BufferCall {
public:
  BufferCall(FunctionState& state, const llvm::CallInst& call, bool hasIndex)
      : state(state), call(call), hasIndex_(hasIndex) {}

  FunctionState& state;
  const llvm::CallInst& call;

  [[noreturn]] void refuse() const {
    unsupported("on this processor, the intrinsic " + call.getCalledOperand()->getName().str());
  }

  /// `resultDwords` is given, since the table's count leaves out a status word and unpacked 16-bit channels.
  Values emit(Op op, const Tuple& data, unsigned resultDwords, mc::Modifiers mods = {}) const {
    const InstructionInfo& info = infoOf(ir::toOpcode(op));
    if (!hasInstruction(state.fn.target, ir::toOpcode(op)))
      refuse();
    unsigned next = info.has(trait::Stores) ? 1 : 0;
    const llvm::Value* resource = call.getArgOperand(next++);
    Tuple address;
    if ((mods.idxen = hasIndex_))
      address.push_back(state.scalar(call.getArgOperand(next++)));
    const Value offset = splitOffset(op, state.scalar(call.getArgOperand(next++)), mods.imm);
    if ((mods.offen = !offset.isConstant(0)))
      address.push_back(offset);
    const Value scalarOffset = state.scalar(call.getArgOperand(next++));
    if (info.format == Format::Mtbuf)
      mods.format = immediateOperand(call, next);

    Values operands, results;
    for (const Tuple& tuple : {address, data, Tuple(state.packed(resource)), Tuple(scalarOffset)})
      appendTuple(operands, tuple);
    ir::Inst& inst = state.builder.emit(op, ir::Type::None, resultDwords, operands);
    for (unsigned i = 1; i < resultDwords; ++i)
      inst.results()[i].joined = true;
    inst.mods = mods;
    describeAccess(state, call, ir::Space::Buffer, inst);
    if (resource->getType()->isPointerTy())
      inst.access.object = state.origins.of(resource).object;
    return resultsOf(inst);
  }

private:
  /// Moves a constant into the instruction, unless the rest could be negative, which the bounds check would catch.
  Value splitOffset(Op op, Value offset, int32_t& immediate) const {
    const ir::Inst* add = state.fn.match(offset, Op::Add, state.builder.block());
    const bool isSum = add != nullptr && add->type == ir::Type::I32 && add->operand(1).isConstant() &&
                       (add->has(ir::flag::NoUnsignedWrap) || state.fn.knownZero(add->operand(0)) >> 31 != 0);
    const Value constant = isSum ? add->operand(1) : offset;
    if (!constant.isConstant() || !offsetRangeOf(state.fn.target, ir::toOpcode(op)).has(constant.bits()))
      return offset;
    immediate = static_cast<int32_t>(constant.bits());
    return isSum ? add->operand(0) : Value::constant(0);
  }

  bool hasIndex_;
};

/// For channels of 32 bits and of 16; then by their number, less one.
using Family = std::array<std::array<Op, 4>, 2>;

// clang-format off
#define WIDTHS(name) {Op::name##_x, Op::name##_xy, Op::name##_xyz, Op::name##_xyzw}
#define FAMILY(name) {{WIDTHS(name##_format), WIDTHS(name##_d16_format)}}
constexpr Family kLoads = FAMILY(buffer_load), kStores = FAMILY(buffer_store);
constexpr Family kTypedLoads = FAMILY(tbuffer_load), kTypedStores = FAMILY(tbuffer_store);
#undef FAMILY
#undef WIDTHS
// clang-format on

/// The formats of one to four 32-bit channels.
/// Source: the tables of buffer formats in AMD's manuals.
struct DwordFormats {
  std::array<uint8_t, 4> byChannels;
  std::array<uint8_t, 3> byType; ///< added, for unsigned, signed and float
};

DwordFormats dwordFormatsOf(const Target& target) {
  if (!target.has(Feature::Wave32))
    return {{4, 11, 13, 14}, {4 << 4, 5 << 4, 7 << 4}};
  return target.generation() == Generation::Gfx10 ? DwordFormats{{20, 62, 72, 75}, {0, 1, 2}}
                                                  : DwordFormats{{20, 48, 58, 61}, {0, 1, 2}};
}

/// Mesa fetches a vertex's attribute dword by dword. Makes the block's last two loads one, if they are neighbours.
void joinPreviousLoad(Context& cx) {
  std::vector<ir::Inst*>& insts = cx.fn.blocks[cx.builder.block()].insts;
  if (insts.size() < 2)
    return;
  const ir::Inst &first = *insts.end()[-2], &next = *insts.back();
  const unsigned channels = first.numResults;
  if (channels == 0 || channels >= 4 || first.op != kTypedLoads[0][channels - 1] || next.op != kTypedLoads[0][0] ||
      first.access != next.access || !std::ranges::equal(first.operands(), next.operands()))
    return;
  const DwordFormats formats = dwordFormatsOf(cx.fn.target);
  const unsigned type = next.mods.format - formats.byChannels[0];
  mc::Modifiers mods = next.mods;
  mods.imm -= static_cast<int32_t>(4 * channels);
  mods.format = formats.byChannels[channels - 1] + type;
  if (!llvm::is_contained(formats.byType, type) || mods != first.mods)
    return;

  Values results(first.results().begin(), first.results().end());
  results.emplace_back(next.result()).joined = true;
  ir::Inst& joined = cx.fn.create(kTypedLoads[0][channels], results, first.operands());
  joined.mods = mods;
  joined.mods.format = formats.byChannels[channels] + type;
  joined.access = first.access;
  joined.location = first.location;
  insts.resize(insts.size() - 2);
  cx.builder.append(joined);
}

template <const Family& kFamily>
void lowerLoad(const BufferCall& access) {
  const Texel texel(access.state, access.call.getType());
  const bool hasStatus = access.call.getType()->isStructTy() && reportsResidency(access.state.fn.target);
  const unsigned channels = std::max<unsigned>(std::bit_width(texel.usedChannels(access.call)), 1);
  const unsigned dwords = texel.dwordsFor(channels) + hasStatus;
  const Op op = kFamily[texel.isD16()][channels - 1];
  if (hasStatus && infoOf(ir::toOpcode(op)).format == Format::Mtbuf)
    access.refuse();
  const bool keepsOld = hasStatus || infoOf(ir::toOpcode(op)).has(trait::TiedData);
  Tuple old = zeroedResult(keepsOld ? dwords : 0);
  if (keepsOld && !hasStatus)
    old.front().set(Value::undef());
  const Values results = access.emit(op, old, dwords, {.tfe = hasStatus});
  if (op == Op::tbuffer_load_format_x && !CachePolicy::of(access.state.fn.target, access.call).isSwizzled)
    joinPreviousLoad(access.state);
  texel.define(access.call, results, (1U << channels) - 1, hasStatus ? results.back() : dword(0));
}

template <const Family& kFamily>
void lowerStore(const BufferCall& access) {
  const llvm::Value* data = access.call.getArgOperand(0);
  const Texel texel(access.state, data->getType());
  access.emit(kFamily[texel.isD16()][texel.channels() - 1], texel.read(data, texel.channels()), 0);
}

void lowerLoadWithStatus(const BufferCall& access) {
  constexpr std::pair<unsigned, Op> kByBytes[] = {{1, Op::buffer_load_u8},   {2, Op::buffer_load_u16},
                                                  {4, Op::buffer_load_b32},  {8, Op::buffer_load_b64},
                                                  {12, Op::buffer_load_b96}, {16, Op::buffer_load_b128}};
  const llvm::Type* type = access.call.getType();
  if (!type->isStructTy() || type->getStructNumElements() != 2 || type->getStructElementType(0)->isAggregateType() ||
      !type->getStructElementType(1)->isIntegerTy(32))
    access.refuse();
  const Shape shape = Shape::of(type->getStructElementType(0), access.state.layout);
  const auto* row = std::ranges::find(kByBytes, shape.bytes(), &std::pair<unsigned, Op>::first);
  if (row == std::end(kByBytes))
    access.refuse();
  const bool hasStatus = reportsResidency(access.state.fn.target);
  const unsigned dwords = shape.packedDwords() + hasStatus;
  const Values results = access.emit(row->second, zeroedResult(hasStatus ? dwords : 0), dwords, {.tfe = hasStatus});
  Components components;
  unpack(access.state.builder, results, shape, components);
  components.push_back(hasStatus ? results.back() : dword(0));
  access.state.defineComponents(access.call, components);
}

struct Rule {
  llvm::Intrinsic::ID key;
  void (*lower)(const BufferCall&);
  bool hasIndex;
};

// clang-format off
#define RULES(name, lower)                                 \
  {llvm::Intrinsic::amdgcn_raw_##name, lower, false},      \
  {llvm::Intrinsic::amdgcn_raw_ptr_##name, lower, false},  \
  {llvm::Intrinsic::amdgcn_struct_##name, lower, true},    \
  {llvm::Intrinsic::amdgcn_struct_ptr_##name, lower, true}

constexpr Rule kRules[] = {
    RULES(buffer_load,                 lowerLoadWithStatus),
    RULES(buffer_load_format,          lowerLoad<kLoads>),
    RULES(buffer_store_format,         lowerStore<kStores>),
    RULES(tbuffer_load,                lowerLoad<kTypedLoads>),
    RULES(tbuffer_store,               lowerStore<kTypedStores>),
};
constexpr RuleTable kRulesByIntrinsic(kRules);
#undef RULES
// clang-format on

} // namespace

bool lowerFormattedBufferAccess(FunctionState& state, const llvm::CallInst& call) {
  const Rule* rule = kRulesByIntrinsic.find(call.getIntrinsicID());
  if (rule == nullptr || (rule->lower == lowerLoadWithStatus && !call.getType()->isAggregateType()))
    return false;
  rule->lower(BufferCall(state, call, rule->hasIndex));
  return true;
}

} // namespace swell::import
