#include "import/MaskedMemory.h"

#include "import/Memory.h"
#include "import/arith/Elements.h"

namespace swell::import {
namespace {

namespace id = llvm::Intrinsic;

/// Where the elements are in memory.
enum class Places : uint8_t { InOrder, ByPointers, Compressed };

/// A store's operands are the data, the pointer and the mask. A load's are the pointer, the mask and the default.
struct MaskedRule {
  id::ID key;
  bool stores;
  Places places;
};

constexpr MaskedRule kRows[] = {
    {id::masked_load, false, Places::InOrder},          {id::masked_store, true, Places::InOrder},
    {id::masked_gather, false, Places::ByPointers},     {id::masked_scatter, true, Places::ByPointers},
    {id::masked_expandload, false, Places::Compressed}, {id::masked_compressstore, true, Places::Compressed},
};
constexpr RuleTable kRules(kRows);

Values accessElement(FunctionState& state, const MaskedRule& rule, const Address& address, unsigned bytes,
                     ir::Value isEnabled, const Values& element) {
  if (!rule.stores)
    return emitIf(state.builder, isEnabled, element, [&] { return loadBytes(state, address, bytes); });
  return emitIf(state.builder, isEnabled, {}, [&] {
    storeBytes(state, address, element, bytes);
    return Values();
  });
}

} // namespace

bool lowerMaskedAccess(FunctionState& state, const llvm::CallInst& call) {
  const MaskedRule* rule = kRules.find(call.getIntrinsicID());
  if (rule == nullptr)
    return false;
  const llvm::Value *pointer = call.getArgOperand(rule->stores), *vector = call.getArgOperand(rule->stores ? 0 : 2);
  const Shape shape = state.shapeOf(vector);
  if (shape.elementBits % 8 != 0)
    unsupported("a masked access to elements that are not whole bytes");
  const unsigned bytes = shape.elementBits / 8;
  const llvm::Align alignment = call.getParamAlign(rule->stores).valueOrOne();
  const Values mask = state.elements(call.getArgOperand(rule->stores + 1)), data = state.elements(vector);

  Address address = rule->places != Places::ByPointers ? addressOf(state, pointer, alignment) : Address();
  Values results;
  for (unsigned i = 0; i < shape.elements; ++i) {
    if (rule->places == Places::ByPointers)
      address = addressOfElement(state, pointer, i, alignment);
    results.append(accessElement(state, *rule,
                                 rule->places == Places::InOrder ? address + uint64_t{i} * bytes : address, bytes,
                                 mask[i], elementOf(data, shape, i)));
    if (rule->places == Places::Compressed)
      address = address.advanced(
          state.builder, ir::Builder::zeroExtend64(state.builder.select(mask[i], dword(bytes), dword(0))), bytes);
  }
  if (!rule->stores)
    state.defineElements(call, results);
  return true;
}

} // namespace swell::import
