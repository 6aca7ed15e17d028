// The passes of `finalize`, in the order in which they run. Each one's file states its contract.
#pragma once

#include "finalize/Prefixes.h"
#include "ir/Module.h"

namespace swell::finalizer {

// These change instructions in place.
void simplifyBranches(ir::MachineFunction& fn);
void combineScalarCode(ir::MachineFunction& fn);
/// Returns whether it emptied a block.
bool removeDeadScalarCode(ir::MachineFunction& fn);
void addCacheControl(ir::MachineFunction& fn);
void addWorkarounds(ir::MachineFunction& fn);
void setLdsLimit(ir::MachineFunction& fn);
void shrinkEncodings(ir::MachineFunction& fn);
void reorderAndPair(ir::MachineFunction& fn);
void shrinkVectorConstants(ir::MachineFunction& fn);

// These only say what goes before each instruction, so that blocks grow once.
void planWaits(const ir::MachineFunction& fn, Prefixes& prefixes);
void planHazardCures(const ir::MachineFunction& fn, Prefixes& prefixes);
void planOvertakingCures(const ir::MachineFunction& fn, Prefixes& prefixes);
void planWaitStates(const ir::MachineFunction& fn, Prefixes& prefixes);
void planReplayBreaks(const ir::MachineFunction& fn, Prefixes& prefixes);
void planClauses(const ir::MachineFunction& fn, Prefixes& prefixes);
void planDelays(const ir::MachineFunction& fn, Prefixes& prefixes);
void insertPrefixes(ir::MachineFunction& fn, const Prefixes& prefixes);

void relaxBranches(ir::MachineFunction& fn);

} // namespace swell::finalizer
