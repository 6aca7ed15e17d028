// Which values should share a register, and which should be neighbours.
//
// A *web* is a set of values that follow each other in one register: a phi and its operands, a tied operand and its
// result. A *group* is a row of consecutive *places*, each wanted by one web or by several in turn, such that the
// tuples which the webs feed or come from are parts of the row. All this is only a wish: where it cannot be met, a move
// makes up for it.
//
// Cost: nearly linear in the slots of tuples and phis.
#pragma once

#include "regalloc/Lifetimes.h"

namespace swell::regalloc {

struct Affinity {
  struct Place {
    uint32_t group;
    Time wanted = kNever; ///< when the next of its values is born
    Time end = 0;         ///< when the last one dies
  };

  struct Group {
    uint32_t firstPlace;
    uint8_t width;
    uint8_t alignment = 1, phase = 0; ///< base % alignment == phase
    uint16_t base = kNoReg;           ///< the first place's register: that which a fixed operand asks for, at first

    bool allows(Index first) const { return first % alignment == phase; }
  };

  struct Member {
    uint32_t place = ir::kNone;
    Time successor = kNever;  ///< when the place's next value is born
    ir::ValueId web = 0;      ///< one value that stands for all of the web
    uint16_t detour = kNoReg; ///< of that one: where the last of the web went that could not have its place
  };

  std::vector<Member> members; ///< for each value
  std::vector<Place> places;
  std::vector<Group> groups;
};

Affinity findAffinity(const ir::Function& fn, const RegisterClass& cls, const Lifetimes& lives);

} // namespace swell::regalloc
