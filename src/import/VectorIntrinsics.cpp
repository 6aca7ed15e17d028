#include "import/VectorIntrinsics.h"

#include "import/Intrinsics.h"
#include "import/Vectors.h"
#include "import/arith/IntegerOps.h"
#include "import/arith/Lowerings.h"

namespace swell::import {
namespace {

namespace id = llvm::Intrinsic;
using ir::Value;
using llvm::CallInst;

/// What a rearrangement depends on.
struct Sizes {
  unsigned first; ///< the elements of the first operand
  unsigned all;   ///< of all the vector operands
  unsigned parts; ///< the vectors that it takes or gives, whichever are more
  unsigned place; ///< its constant operand
};

/// Element `i` of all the results is the element `kSource(i)` of all the operands.
template <unsigned (*kSource)(unsigned, Sizes)>
void rearrange(Context& cx, const CallInst& call) {
  const Shape shape = cx.shapeOf(call.getArgOperand(0));
  const unsigned width = shape.elementComponents();
  Sizes sizes{.first = shape.elements, .all = 0, .parts = 0, .place = 0};
  Components sources, results;
  for (unsigned i = 0; i < call.arg_size(); ++i) {
    if (call.getArgOperand(i)->getType()->isVectorTy())
      llvm::append_range(sources, cx.components(call.getArgOperand(i)));
    else
      sizes.place = immediate(call, i);
  }
  sizes.all = sources.size() / width;
  sizes.parts = call.getType()->isStructTy() ? call.getType()->getStructNumElements() : call.arg_size();
  for (unsigned i = 0, count = countComponents(call.getType(), cx.layout) / width; i < count; ++i)
    llvm::append_range(results,
                       llvm::ArrayRef(sources).slice(std::min(kSource(i, sizes), sizes.all - 1) * width, width));
  cx.defineComponents(call, results);
}

unsigned reversed(unsigned i, Sizes sizes) { return sizes.first - 1 - i; }
unsigned fromPlace(unsigned i, Sizes sizes) { return sizes.place + i; }
unsigned fromBeforeSecond(unsigned i, Sizes sizes) { return sizes.first - sizes.place + i; }
unsigned inserted(unsigned i, Sizes sizes) {
  return i - sizes.place < sizes.all - sizes.first ? sizes.first + i - sizes.place : i;
}
unsigned interleaved(unsigned i, Sizes sizes) { return i % sizes.parts * sizes.first + i / sizes.parts; }
unsigned deinterleaved(unsigned i, Sizes sizes) {
  const unsigned length = sizes.all / sizes.parts;
  return i % length * sizes.parts + i / length;
}

IntegerOps elementOps(Context& cx, const CallInst& call, const llvm::Value* value) {
  if (cx.shapeOf(value).isBoolean())
    refuseIntrinsic(call);
  return {cx.builder, cx.shapeOf(value).elementBits};
}

void lowerSteps(Context& cx, const CallInst& call) {
  const IntegerOps ops = elementOps(cx, call, &call);
  Values steps;
  for (unsigned i = 0; i < cx.shapeOf(&call).elements; ++i)
    steps.append(ops.constant(i));
  cx.defineElements(call, steps);
}

/// Element i tells whether `base + i` is below the limit, without wrapping.
void lowerActiveMask(Context& cx, const CallInst& call) {
  const IntegerOps ops = elementOps(cx, call, call.getArgOperand(0));
  const Words base = cx.elements(call.getArgOperand(0));
  const Words left = ops.subtractSaturating(cx.elements(call.getArgOperand(1)), base, Sign::Unsigned);
  Values mask;
  for (unsigned i = 0; i < cx.shapeOf(&call).elements; ++i)
    mask.push_back(llvm::isUIntN(ops.bits(), i) ? ops.compare(ir::IntPredicate::Ugt, left, ops.constant(i))
                                                : Value::boolean(false));
  cx.defineElements(call, mask);
}

void lowerLeadingZeroElements(Context& cx, const CallInst& call) {
  const IntegerOps counts = elementOps(cx, call, &call);
  const Shape shape = cx.shapeOf(call.getArgOperand(0));
  const Values vector = cx.elements(call.getArgOperand(0)), zero(shape.elementComponents(), dword(0));
  Words count = counts.constant(shape.elements);
  for (unsigned i = shape.elements; i-- != 0;) {
    const Value isSet =
        compareIntegers(cx.builder, llvm::CmpInst::ICMP_NE, shape.elementBits, elementOf(vector, shape, i), zero);
    count = counts.select(isSet, counts.constant(i), count);
  }
  cx.defineElements(call, count);
}

void lowerLastActive(Context& cx, const CallInst& call) {
  const Shape shape = cx.shapeOf(call.getArgOperand(0));
  const Values vector = cx.elements(call.getArgOperand(0)), mask = cx.elements(call.getArgOperand(1));
  Values last = cx.elements(call.getArgOperand(2));
  for (unsigned i = 0; i < vector.size(); ++i) {
    Value& word = last[i % last.size()];
    word = cx.builder.op(ir::Op::Select, typeOfComponents(shape), {mask[i / last.size()], vector[i], word});
  }
  cx.defineElements(call, last);
}

void lowerCompress(Context& cx, const CallInst& call) {
  constexpr unsigned kLongest = 256; // the code grows with the square of the length
  const Shape shape = cx.shapeOf(&call);
  if (shape.components() > kLongest)
    unsupported("compressing a vector of more than " + std::to_string(kLongest) + " dwords");
  const Values vector = cx.elements(call.getArgOperand(0)), mask = cx.elements(call.getArgOperand(1));
  Values result = cx.elements(call.getArgOperand(2));
  Value next = dword(0);
  for (unsigned i = 0; i < shape.elements; ++i) {
    replaceByIndex(cx.builder, typeOfComponents(shape), std::span(result).first((i + 1) * shape.elementComponents()),
                   elementOf(vector, shape, i), cx.builder.select(mask[i], next, dword(~0U)));
    next = cx.builder.add(next, cx.builder.select(mask[i], dword(1), dword(0)));
  }
  cx.defineElements(call, result);
}

void lowerPartialSum(Context& cx, const CallInst& call) {
  const IntegerOps ops = elementOps(cx, call, &call);
  const Shape shape = cx.shapeOf(&call), addends = cx.shapeOf(call.getArgOperand(1));
  if (addends.elementBits != shape.elementBits)
    refuseIntrinsic(call);
  const Values start = cx.elements(call.getArgOperand(0)), vector = cx.elements(call.getArgOperand(1));
  Values sums;
  for (unsigned i = 0; i < shape.elements; ++i) {
    Words sum = elementOf(start, shape, i);
    for (unsigned next = i; next < addends.elements; next += shape.elements)
      sum = ops.add(sum, elementOf(vector, addends, next));
    sums.append(sum);
  }
  cx.defineElements(call, sums);
}

// clang-format off
#define INTERLEAVING(parts) \
    {id::vector_interleave##parts, rearrange<interleaved>}, {id::vector_deinterleave##parts, rearrange<deinterleaved>}
constexpr IntrinsicRule kRows[] = {
    {id::vector_reverse,                          rearrange<reversed>},
    {id::vector_extract,                          rearrange<fromPlace>},
    {id::vector_insert,                           rearrange<inserted>},
    {id::vector_splice_left,                      rearrange<fromPlace>},
    {id::vector_splice_right,                     rearrange<fromBeforeSecond>},
    INTERLEAVING(2), INTERLEAVING(3), INTERLEAVING(4), INTERLEAVING(5), INTERLEAVING(6), INTERLEAVING(7), INTERLEAVING(8),
    {id::stepvector,                              lowerSteps},
    {id::get_active_lane_mask,                    lowerActiveMask},
    {id::experimental_cttz_elts,                  lowerLeadingZeroElements},
    {id::experimental_vector_extract_last_active, lowerLastActive},
    {id::experimental_vector_compress,            lowerCompress},
    {id::vector_partial_reduce_add,               lowerPartialSum},
};
#undef INTERLEAVING
// clang-format on
constexpr RuleTable kRules(kRows);

} // namespace

bool lowerVectorIntrinsic(Context& cx, const CallInst& call) {
  const IntrinsicRule* rule = kRules.find(call.getIntrinsicID());
  if (rule != nullptr)
    rule->lower(cx, call);
  return rule != nullptr;
}

} // namespace swell::import
