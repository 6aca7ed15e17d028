// The guards and lowerings that bank rules name. A lowering replaces its instruction by others, or changes it, and
// hands the outcome back to the rules.
#pragma once

#include "ir/Function.h"

namespace swell::regbank {

class Assigner;

// LowerArithmetic.cpp
bool hasUniformCondition(const ir::Function& fn, const ir::Inst& inst);
bool hasScalarCondition(const ir::Function& fn, const ir::Inst& inst);
bool hasConstantField(const ir::Function& fn, const ir::Inst& inst);
bool comparesIndexWithScalar(const ir::Function& fn, const ir::Inst& inst);
bool hasWideFactor(const ir::Function& fn, const ir::Inst& inst);
bool saturatesByClamp(const ir::Function& fn, const ir::Inst& inst);
bool opaqueIsScalar(const ir::Function& fn, const ir::Inst& inst);
bool opaqueIsMask(const ir::Function& fn, const ir::Inst& inst);

void forwardOperand(Assigner& assigner, ir::Inst& inst);
void selectMaskByLogic(Assigner& assigner, ir::Inst& inst);
void unpackHalves(Assigner& assigner, ir::Inst& inst);
void unpackFloatHalves(Assigner& assigner, ir::Inst& inst);
void saturateDword(Assigner& assigner, ir::Inst& inst);
void saturateHalves(Assigner& assigner, ir::Inst& inst);
void computeAndReadLane(Assigner& assigner, ir::Inst& inst);
void multiplyByHalves(Assigner& assigner, ir::Inst& inst);
void packFieldOperands(Assigner& assigner, ir::Inst& inst);
void extractFromHalves(Assigner& assigner, ir::Inst& inst);
void extractByShifts(Assigner& assigner, ir::Inst& inst);
void compareWithSaturatedBound(Assigner& assigner, ir::Inst& inst);
void changeSignOfHighHalf(Assigner& assigner, ir::Inst& inst);

// LowerMemory.cpp
bool isScalarLoad(const ir::Function& fn, const ir::Inst& inst);
bool isWideScalarLoad(const ir::Function& fn, const ir::Inst& inst);
bool isNarrowScalarLoad(const ir::Function& fn, const ir::Inst& inst);
bool isScalarLoadWithinDword(const ir::Function& fn, const ir::Inst& inst);
bool isTooWide(const ir::Function& fn, const ir::Inst& inst);
bool isMisaligned(const ir::Function& fn, const ir::Inst& inst);
bool hasIllegalAddress(const ir::Function& fn, const ir::Inst& inst);
bool isBufferAccess(const ir::Function& fn, const ir::Inst& inst);
bool hasBaseAndOffset(const ir::Function& fn, const ir::Inst& inst);

void placeScalarLoad(Assigner& assigner, ir::Inst& inst);
void loadEnclosingDword(Assigner& assigner, ir::Inst& inst);
void widenOrSplitScalarLoad(Assigner& assigner, ir::Inst& inst);
void splitAccess(Assigner& assigner, ir::Inst& inst);
void splitBelowDword(Assigner& assigner, ir::Inst& inst);
void legalizeAddress(Assigner& assigner, ir::Inst& inst);

} // namespace swell::regbank
