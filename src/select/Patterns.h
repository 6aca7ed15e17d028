// The patterns, by the file that holds them. A `select` function replaces its instruction; a function that returns a
// Form only proposes one, or returns an empty Form.
#pragma once

#include "select/Selection.h"

namespace swell::isel {

// Opcodes.cpp
/// The one instruction that does a generic operation with nothing folded into it.
Form plainForm(const ir::Inst& inst);
/// An instruction that does a vector operation and the one that defines an operand.
Form fusedForm(const Selection& s, const ir::Inst& inst);

// Substitutes.cpp
/// An instruction that the target has, for the same result. It may emit others before it, whose results are divergent
/// if `like` is.
Form substitute(Selection& s, Form form, ir::Value like);

// Integers.cpp: dwords in VGPRs.
Form integerForm(const Selection& s, const ir::Inst& inst);
void selectAbs(Selection& s, ir::Inst& inst);

// Floats.cpp: these have their modifiers folded.
Form floatForm(const Selection& s, const ir::Inst& inst);
/// For the scalar unit, which has none.
Form scalarFloatForm(const Selection& s, const ir::Inst& inst);
/// Of a machine instruction from import.
Form machineForm(const Selection& s, const ir::Inst& inst);

// Halves.cpp
/// One half of a dword.
struct Half {
  ir::Value dword;
  bool high = false;
};
/// Where the low 16 bits of a value come from.
Half halfOf(const Selection& s, ir::Value value);
void selectPack(Selection& s, ir::Inst& inst);

// Modifiers.cpp
void foldSourceModifiers(const Selection& s, Form& form);
/// Takes negations and absolute values off a float, and puts them in the modifiers of source `index`.
void foldSigns(const Selection& s, Form& form, unsigned index, DataType type);
void foldDpp(const Selection& s, Form& form);
/// Whether it can be given an SDWA control.
bool takesSdwa(const Selection& s, const Form& form);
/// Has SDWA extract the bytes and halves that it reads.
void foldFields(const Selection& s, Form& form);

// Scalars.cpp: dwords in SGPRs.
void selectScalar(Selection& s, ir::Inst& inst);
/// And, Or or Xor of dwords or of masks.
Form scalarLogicForm(const Selection& s, const ir::Inst& inst);
void selectSymbolAddress(Selection& s, ir::Inst& inst);

// Conditions.cpp
/// Emits an instruction that sets SCC to a uniform boolean. Returns whether it is the inverse instead.
bool emitSccTest(Selection& s, ir::Value condition);
void selectCompare(Selection& s, ir::Inst& inst);
void selectMaskLogic(Selection& s, ir::Inst& inst);
void selectScalarSelect(Selection& s, ir::Inst& inst);
void selectBallot(Selection& s, ir::Inst& inst);
void selectBranch(Selection& s, ir::Inst& inst);

// Wide.cpp: 64-bit integers, on either unit.
void selectWide(Selection& s, ir::Inst& inst);
/// Leaves a comparison that only detects a wrap to the sum that it tests, of either width. Returns whether it is one.
bool leaveToCarry(Selection& s, ir::Inst& compare);
/// A 32-bit sum or difference whose carry is wanted. Returns whether it is one.
bool selectWithCarry(Selection& s, ir::Inst& inst);

// Images.cpp
void selectTexelAccess(Selection& s, ir::Inst& inst);

// CachePolicy.cpp
/// Of a generic vector memory operation.
void setCacheBits(const Target& target, ir::Inst& inst);

// Memory.cpp
void selectLoad(Selection& s, ir::Inst& inst);
void selectStore(Selection& s, ir::Inst& inst);
void selectAtomic(Selection& s, ir::Inst& inst);

constexpr ir::Value imm(uint32_t bits) { return ir::Value::constant(bits); }

} // namespace swell::isel
