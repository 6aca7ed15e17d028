// The constrained intrinsics. Each is lowered as its plain counterpart, which `mapElements` holds in place.
#include "import/arith/Lowerings.h"
#include "support/Error.h"

#include <llvm/IR/IntrinsicInst.h>

namespace swell::import {
namespace {

using llvm::Instruction;
namespace id = llvm::Intrinsic;

/// Whether the lowering is right when the mode rounds otherwise than to the nearest.
enum class Directed : uint8_t { Right, RightFromDword, Wrong };

struct ConstrainedRule {
  unsigned key;
  unsigned plain;
  Directed directed = Directed::Right;
};

// clang-format off
#define INSTRUCTION(name, opcode, ...) {id::experimental_constrained_##name, instructionKey(Instruction::opcode), __VA_ARGS__}
#define INTRINSIC(name, ...) {id::experimental_constrained_##name, id::name, __VA_ARGS__}
using enum Directed;
constexpr ConstrainedRule kRows[] = {
    INSTRUCTION(fadd, FAdd),        INSTRUCTION(fsub, FSub),        INSTRUCTION(fmul, FMul),
    INSTRUCTION(fdiv, FDiv, Wrong), INSTRUCTION(frem, FRem, Wrong),
    INSTRUCTION(fcmp, FCmp),        INSTRUCTION(fcmps, FCmp),
    INSTRUCTION(fpext, FPExt),      INSTRUCTION(fptrunc, FPTrunc),
    INSTRUCTION(fptosi, FPToSI),    INSTRUCTION(sitofp, SIToFP, RightFromDword),
    INSTRUCTION(fptoui, FPToUI),    INSTRUCTION(uitofp, UIToFP, RightFromDword),

    INTRINSIC(fma),    INTRINSIC(fmuladd), INTRINSIC(ldexp),   INTRINSIC(powi),
    INTRINSIC(minnum), INTRINSIC(maxnum),  INTRINSIC(minimum), INTRINSIC(maximum),
    INTRINSIC(floor),  INTRINSIC(ceil),    INTRINSIC(trunc),   INTRINSIC(round), INTRINSIC(roundeven),
    INTRINSIC(lround), INTRINSIC(llround),

    INTRINSIC(rint, Wrong), INTRINSIC(nearbyint, Wrong), INTRINSIC(lrint, Wrong), INTRINSIC(llrint, Wrong),
    INTRINSIC(sqrt, Wrong), INTRINSIC(pow, Wrong),       INTRINSIC(sin, Wrong),   INTRINSIC(cos, Wrong),
    INTRINSIC(exp, Wrong),  INTRINSIC(exp2, Wrong),
    INTRINSIC(log, Wrong),  INTRINSIC(log2, Wrong),      INTRINSIC(log10, Wrong),
};
#undef INTRINSIC
#undef INSTRUCTION
// clang-format on
constexpr RuleTable kRules(kRows);

/// A bfloat is rounded by integer code, which knows nothing of the mode.
bool followsMode(const ConstrainedRule& rule, const llvm::CallInst& call) {
  if (call.getType()->getScalarType()->isBFloatTy())
    return false;
  return rule.directed == Right ||
         (rule.directed == RightFromDword && call.getArgOperand(0)->getType()->getScalarSizeInBits() <= 32);
}

} // namespace

bool lowerConstrainedIntrinsic(Context& cx, const llvm::CallInst& call) {
  const ConstrainedRule* rule = kRules.find(call.getIntrinsicID());
  if (rule == nullptr)
    return false;
  const std::optional<llvm::RoundingMode> rounding = llvm::cast<llvm::ConstrainedFPIntrinsic>(call).getRoundingMode();
  if (rounding && rounding != llvm::RoundingMode::NearestTiesToEven && !followsMode(*rule, call))
    unsupported("unless it rounds to the nearest, the intrinsic " + call.getCalledOperand()->getName().str());

  if (const auto* compare = llvm::dyn_cast<llvm::ConstrainedFPCmpIntrinsic>(&call))
    lowerFloatCompare(cx, call, compare->getPredicate());
  else if (rule->plain > instructionKey(0) && Instruction::isCast(rule->plain - instructionKey(0)))
    lowerCast(cx, call, rule->plain - instructionKey(0));
  else
    return lowerFloat(cx, call, rule->plain) || lowerConversionIntrinsic(cx, call, rule->plain);
  return true;
}

} // namespace swell::import
