// Allocas that are kept in registers.
//
// Each dword is a variable, put into SSA form on demand (Braun et al., "Simple and Efficient Construction of Static
// Single Assignment Form", 2013). An access at a variable offset chooses among the dwords with selects.
#pragma once

#include "import/Components.h"

#include <llvm/ADT/DenseMap.h>

#include <optional>
#include <vector>

namespace llvm {
class AllocaInst;
} // namespace llvm

namespace swell::import {

class RegisterArrays {
public:
  /// Where an access is: `variable + constant` bytes into an array, which is a multiple of `alignment`.
  struct Place {
    uint32_t array;
    ir::Value variable;
    int32_t constant;
    unsigned alignment;
  };

  explicit RegisterArrays(ir::Builder& builder) : builder_(builder) {}

  /// Takes the alloca if only plain accesses see it, and if registers are cheaper than scratch memory.
  std::optional<uint32_t> tryAdd(const llvm::AllocaInst& alloca, uint64_t bytes, const llvm::DataLayout& layout);

  Values load(Place place, unsigned bytes);
  void store(Place place, std::span<const ir::Value> data, unsigned bytes);

  /// Makes the phis, once all edges are there.
  void finish();

private:
  struct Array {
    uint32_t firstVariable, dwords;
    unsigned alignment;
  };
  /// A variable's value on entry to a block, which is not yet defined.
  struct PendingPhi {
    ir::BlockId block;
    uint32_t variable;
    ir::Value result;
  };

  ir::Value readAtEnd(ir::BlockId block, uint32_t variable);
  /// A dword outside the array reads as undefined, and is not written.
  ir::Value read(const Array& array, uint32_t dword);
  void write(const Array& array, uint32_t dword, ir::Value value);
  /// The dword that holds the byte at a variable offset, and that byte's first bit in it.
  ir::Value dwordAround(const Array& array, ir::Value offset);
  ir::Value bitOf(ir::Value offset);
  void storeAtConstant(const Array& array, uint32_t offset, std::span<const ir::Value> data, unsigned bytes);

  ir::Builder& builder_;
  std::vector<Array> arrays_;
  uint32_t variables_ = 0;
  llvm::DenseMap<std::pair<ir::BlockId, uint32_t>, ir::Value> latest_;
  std::vector<PendingPhi> pending_;
};

} // namespace swell::import
