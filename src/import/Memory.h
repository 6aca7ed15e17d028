// Loads and stores of any type, at any alignment.
//
// They become accesses of one or two bytes or of up to sixteen dwords, which say all that is known of them. Later
// stages merge and split them to suit the hardware.
#pragma once

#include "import/FunctionState.h"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Instructions.h>

namespace swell::import {

/// Where an access is, and how to make it.
struct Address {
  llvm::SmallVector<ir::Value, ir::buffer::kSlots> slots;
  ir::MemoryAccess access;
  mc::Modifiers mods;         ///< `imm` is added to the address
  uint32_t array = ir::kNone; ///< among the RegisterArrays, if it is not in memory

  static Address at(ir::Space space, ir::Pair base, uint64_t alignment);
  static Address inScratch(ir::Value base, uint64_t alignment) { return at(ir::Space::Scratch, {base, {}}, alignment); }

  bool isInBuffer() const { return access.space == ir::Space::Buffer; }
  /// In a buffer, this is the offset.
  ir::Pair base() const {
    return isInBuffer() ? ir::Pair{slots[ir::buffer::kOffset], {}}
                        : ir::Pair{slots[ir::address::kBase], slots[ir::address::kBaseHi]};
  }
  void setBase(ir::Pair base);
  /// So many bytes further on.
  Address operator+(uint64_t bytes) const;
  /// The same place with `offset` added to the base. It is a multiple of `step`, a power of two.
  Address advanced(ir::Builder& builder, ir::Pair offset, unsigned step) const;
};

Address addressOf(FunctionState& state, const llvm::Value* pointer, llvm::Align alignment);
/// That of element `index` of a vector of pointers.
Address addressOfElement(FunctionState& state, const llvm::Value* pointers, unsigned index, llvm::Align alignment);
/// Leaves in the address only a displacement that the instruction can hold.
Address withLegalOffset(Context& cx, Address address, ir::Op op);

/// One generic memory operation.
ir::Inst& emitAccess(Context& cx, ir::Op op, ir::Type type, const Address& address, unsigned bytes,
                     std::span<const ir::Value> data = {});

/// From the block after the kernel's explicit arguments. Fails if the function cannot reach that.
Values loadHiddenArgument(Context& cx, uint32_t offset, unsigned dwords);

Values loadBytes(FunctionState& state, const Address& address, unsigned bytes);
void storeBytes(FunctionState& state, const Address& address, std::span<const ir::Value> data, unsigned bytes);

/// Defines `result` as the value of its type at `address`.
void loadValue(FunctionState& state, const Address& address, const llvm::Value& result);
void storeValue(FunctionState& state, const Address& address, const llvm::Value* value);

void lowerLoad(FunctionState& state, const llvm::LoadInst& load);
void lowerStore(FunctionState& state, const llvm::StoreInst& store);

/// Records what a range or an alignment says of `value`, which has just been loaded or has just arrived.
void assumeRange(Context& cx, const llvm::Value& value, const llvm::ConstantRange& range);
void assumeAligned(Context& cx, const llvm::Value& pointer, llvm::Align alignment);

} // namespace swell::import
