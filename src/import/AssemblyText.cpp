#include "import/AssemblyText.h"

#include "import/InlineAssembly.h"
#include "import/ModulePlan.h"
#include "import/Types.h"
#include "support/Error.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

namespace swell::import {
namespace {

using ir::Bank;
using ir::Value;
using llvm::InlineAsm;
using llvm::StringRef;

/// The four that the allocator takes, under the calling convention, unless a constraint holds on to them.
constexpr Reg kTemporarySgprs = reg::sgpr(44);

/// A wider result may be that of a matrix instruction, which must not overlap a part of a source.
constexpr unsigned kWidestOverlappingResult = 4;

/// Where a constraint puts its operand.
struct Place {
  Bank bank;
  std::optional<Reg> first; ///< if it names registers
  unsigned count = 0;
};

constexpr std::pair<Reg, unsigned> kSpecialRegisters[] = {{reg::kVcc, 2},  {reg::kVcc, 1},  {reg::kVccHi, 1},
                                                          {reg::kExec, 2}, {reg::kExec, 1}, {reg::kExecHi, 1},
                                                          {reg::kM0, 1},   {reg::kScc, 1}};

/// "{v5}", "{s[4:7]}" and "{vcc}".
std::optional<Place> namedRegisters(StringRef code) {
  if (!code.consume_front("{") || !code.consume_back("}"))
    return std::nullopt;
  for (const auto& [first, count] : kSpecialRegisters)
    if (code == ir::registerName(first, count))
      return Place{Bank::Sgpr, first, count};
  const Bank bank = code.consume_front("v")   ? Bank::Vgpr
                    : code.consume_front("a") ? Bank::Agpr
                    : code.consume_front("s") ? Bank::Sgpr
                                              : Bank::Unassigned;
  if (bank == Bank::Unassigned)
    return std::nullopt;
  unsigned low = 0, high = 0;
  const auto [from, to] = code.trim("[]").split(':');
  if (from.getAsInteger(10, low) || (to.empty() ? from : to).getAsInteger(10, high) || high < low ||
      high >= (bank == Bank::Sgpr ? reg::kVcc : reg::kAgpr0 - reg::kVgpr0))
    return std::nullopt;
  return Place{bank, ir::firstRegisterOf(bank) + low, high - low + 1};
}

std::optional<Place> placeOf(const InlineAsm::ConstraintInfo& constraint) {
  for (StringRef code : constraint.Codes) {
    if (code == "v" || code == "VA")
      return Place{Bank::Vgpr};
    if (code == "a")
      return Place{Bank::Agpr};
    if (code == "s" || code == "r")
      return Place{Bank::Sgpr};
    if (const std::optional<Place> named = namedRegisters(code))
      return named;
  }
  return std::nullopt;
}

bool takesImmediate(const InlineAsm::ConstraintInfo& constraint) {
  constexpr StringRef kCodes[] = {"i", "n", "I", "J", "A", "B", "C", "DA", "DB"};
  return llvm::any_of(constraint.Codes, [&](StringRef code) { return llvm::is_contained(kCodes, code); });
}

class AssemblyImporter {
public:
  AssemblyImporter(Context& cx, const llvm::CallInst& call)
      : cx_(cx), call_(call), source_(*llvm::cast<InlineAsm>(call.getCalledOperand())),
        constraints_(constraintsOf(source_)), references_(constraints_.size()), hasEffects_(source_.hasSideEffects()) {}

  void run() {
    // Tied outputs come first, since the n-th tied operand shares the n-th result's register.
    for (const bool tied : {true, false})
      for (unsigned i = 0; i < constraints_.size(); ++i)
        if (constraints_[i].Type == InlineAsm::isOutput && isTied(i) == tied)
          addOutput(i);
    for (unsigned i = 0; i < constraints_.size(); ++i)
      if (constraints_[i].Type == InlineAsm::isClobber)
        addClobber(constraints_[i].Codes.front());
    for (unsigned i = 0; i < constraints_.size(); ++i)
      if (constraints_[i].Type == InlineAsm::isOutput && constraints_[i].hasMatchingInput())
        addInput(constraints_[i].MatchingInput, i);
    for (unsigned i = 0; i < constraints_.size(); ++i)
      if (constraints_[i].Type == InlineAsm::isInput && !llvm::isDigit(constraints_[i].Codes.front()[0]))
        addInput(i, i);
    emit();
  }

private:
  /// What `$n` stands for.
  struct Reference {
    std::optional<int64_t> immediate;
    std::string name;  ///< of registers that are staged
    uint32_t slot = 0; ///< among the results, or among the operands
    bool isResult = false;
  };

  bool exists(Place place) const { return place.bank != Bank::Agpr || cx_.fn.target.has(Feature::Agprs); }

  bool followsConvention() const {
    return !cx_.plan.isEntryPoint() || !cx_.plan.callees.empty() || cx_.plan.callsIndirectly;
  }
  static bool isReturnAddress(Reg where) { return where / 2 == ir::convention::kReturnAddress / 2; }

  /// The return address, the stack's registers and the scratch descriptor, which must be the same afterwards.
  bool isReserved(Reg where) const {
    return (followsConvention() && (isReturnAddress(where) || where / 2 == ir::convention::kStackPointer / 2)) ||
           (!cx_.fn.target.has(Feature::ArchitectedScratch) && where / 4 == cx_.fn.scratchDescriptor() / 4);
  }
  /// M0, EXEC, SCC and the allocator's temporaries, which hold nothing across an instruction.
  bool isUnmanaged(Reg where) const {
    return (where > reg::kVccHi && !reg::isVector(where)) || (followsConvention() && where / 4 == kTemporarySgprs / 4);
  }

  /// No value can live in such registers, so moves around the text fill them and read them.
  bool isStaged(Place place) const {
    return place.first && llvm::any_of(llvm::seq<Reg>(*place.first, *place.first + place.count),
                                       [&](Reg where) { return isReserved(where) || isUnmanaged(where); });
  }

  bool isTied(unsigned output) const {
    return constraints_[output].hasMatchingInput() && !isStaged(requirePlace(output));
  }

  Place requirePlace(unsigned index) const {
    const InlineAsm::ConstraintInfo& constraint = constraints_[index];
    const std::optional<Place> place = placeOf(constraint);
    if (!place || !exists(*place) || constraint.isIndirect)
      unsupported("the inline assembly constraint '" + llvm::join(constraint.Codes, "") + "'");
    return *place;
  }

  Shape outputShape(unsigned index) const {
    const auto* several = llvm::dyn_cast<llvm::StructType>(call_.getType());
    return Shape::of(several != nullptr ? several->getElementType(index) : call_.getType(), cx_.layout);
  }

  static void checkFit(Place place, size_t dwords) {
    if (place.first && place.count < dwords)
      fail("an operand of inline assembly does not fit in the registers that its constraint names");
  }

  static void constrain(std::span<Value> tuple, Place place) {
    checkFit(place, tuple.size());
    for (unsigned i = 0; i < tuple.size(); ++i) {
      tuple[i].joined = i != 0;
      if (place.first)
        tuple[i] = tuple[i].fixedTo(*place.first + i);
    }
  }

  void addResults(Place place, unsigned count) {
    for (unsigned i = 0; i < count; ++i)
      results_.push_back(cx_.fn.addValue(place.bank));
    constrain(std::span(results_).last(count), place);
  }

  void addOutput(unsigned index) {
    Place place = requirePlace(index);
    const auto* several = llvm::dyn_cast<llvm::StructType>(call_.getType());
    if (place.bank == Bank::Sgpr && !isStaged(place) &&
        (several != nullptr ? several->getElementType(index) : call_.getType())->isIntegerTy(1))
      place.bank = Bank::Mask;
    references_[index] = {.slot = static_cast<uint32_t>(results_.size()), .isResult = true};
    overwritesEarly_ |= constraints_[index].isEarlyClobber;
    if (isStaged(place))
      return stageOutput(index, place);
    hasMatrixResult_ |= place.bank != Bank::Sgpr && outputShape(index).packedDwords() > kWidestOverlappingResult;
    addResults(place, outputShape(index).packedDwords());
  }

  void keep(Reg where) {
    if (llvm::is_contained(llvm::make_first_range(kept_), where))
      return;
    kept_.emplace_back(where, results_.size());
    addResults({Bank::Sgpr}, 1);
  }

  void overwrite(Reg where) {
    overwritesEarly_ = true;
    const bool isResult = llvm::any_of(results_, [&](Value result) { return result.fixed && result.reg == where; });
    if (isReserved(where))
      keep(where);
    else if (!isUnmanaged(where) && !isResult)
      addResults({ir::fileOf(where), where, 1}, 1);
  }

  /// As in llc, text that changes the stack's registers or the scratch descriptor must restore them.
  void addClobber(StringRef code) {
    hasEffects_ |= code == "{memory}";
    const std::optional<Place> place = namedRegisters(code);
    for (unsigned i = 0; place && exists(*place) && i < place->count; ++i) {
      const Reg where = *place->first + i;
      if (!isUnmanaged(where) && (!isReserved(where) || isReturnAddress(where)))
        overwrite(where);
    }
  }

  void stageOutput(unsigned index, Place place) {
    const unsigned dwords = outputShape(index).packedDwords();
    checkFit(place, dwords);
    references_[index].name = ir::registerName(*place.first, dwords);
    hasEffects_ |= *place.first / 2 == reg::kExec / 2;
    for (unsigned i = 0; i < dwords; ++i) {
      stagedOutputs_.emplace_back(*place.first + i, results_.size());
      addResults({Bank::Sgpr}, 1);
    }
    for (unsigned i = 0; i < dwords; ++i)
      overwrite(*place.first + i);
  }

  void stageInput(unsigned index, Place place, const llvm::Value& argument) {
    const Values dwords = cx_.packed(&argument);
    checkFit(place, dwords.size());
    references_[index].name = ir::registerName(*place.first, dwords.size());
    for (Reg where = *place.first; const Value dword : dwords) {
      overwrite(where);
      if (where / 2 == reg::kExec / 2)
        keep(where);
      stagedInputs_.emplace_back(where++, operands_.size());
      const Value bits = argument.getType()->isIntegerTy(1) ? cx_.builder.zeroExtend(dword, 1) : dword;
      operands_.push_back(bits.isUndef() ? Value::constant(0) : readFirstLane(cx_.builder, bits));
    }
    assembly_.operandBanks.resize(operands_.size(), Bank::Sgpr);
  }

  /// `placeIndex` is the output that it is tied to, or itself.
  void addInput(unsigned index, unsigned placeIndex) {
    const auto hasArgument = [](const InlineAsm::ConstraintInfo& constraint) { return constraint.hasArg(); };
    const llvm::Value* argument =
        call_.getArgOperand(std::count_if(constraints_.begin(), constraints_.begin() + index, hasArgument));
    if (takesImmediate(constraints_[index]) && llvm::isa<llvm::ConstantInt, llvm::ConstantFP>(argument)) {
      const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(argument);
      const llvm::APInt bits = integer != nullptr ? integer->getValue()
                                                  : llvm::cast<llvm::ConstantFP>(argument)->getValue().bitcastToAPInt();
      references_[index].immediate = (bits.getBitWidth() == 1 ? bits.zext(64) : bits.sextOrTrunc(64)).getSExtValue();
      return;
    }
    Place place = requirePlace(placeIndex);
    if (isStaged(place))
      return stageInput(index, place, *argument);
    if (place.bank == Bank::Sgpr && argument->getType()->isIntegerTy(1))
      place.bank = Bank::Mask;
    Values dwords = place.bank == Bank::Mask ? cx_.elements(argument) : cx_.packed(argument);
    for (Value& dword : dwords) {
      dword = dword.isUndef()            ? Value::constant(0)
              : place.bank == Bank::Sgpr ? readFirstLane(cx_.builder, dword)
                                         : dword;
      dword.tied = index != placeIndex;
      dword.late = !dword.tied && !place.first && place.bank != Bank::Sgpr && hasMatrixResult_;
    }
    if (index != placeIndex && dwords.size() != outputShape(placeIndex).packedDwords())
      fail("an operand of inline assembly is tied to one of another size");
    constrain(dwords, place);
    references_[index].slot = operands_.size();
    llvm::append_range(operands_, dwords);
    assembly_.operandBanks.resize(operands_.size(), place.bank);
  }

  /// Fills in `$n`, `${n}`, `${n:n}` (negated), `${:uid}` and `$$`.
  void splitText(StringRef text) {
    assembly_.pieces.emplace_back();
    while (!text.empty()) {
      std::string& piece = assembly_.pieces.back().text;
      piece += text.take_until([](char c) { return c == '$'; });
      text = text.drop_until([](char c) { return c == '$'; });
      if (!text.consume_front("$"))
        break;
      if (text.consume_front("$")) {
        piece += '$';
        continue;
      }
      const bool braced = text.consume_front("{");
      const StringRef field =
          braced ? text.take_until([](char c) { return c == '}'; }) : text.take_while(llvm::isDigit);
      text = text.substr(field.size() + (braced ? 1 : 0));
      appendReference(field);
    }
  }

  void appendReference(StringRef field) {
    ir::Assembly::Piece& piece = assembly_.pieces.back();
    const auto [number, modifier] = field.split(':');
    unsigned index = 0;
    // Labels are local to one piece of assembly, so any number will do.
    if (number.empty() && modifier == "uid") {
      piece.text += '0';
    } else if (number.getAsInteger(10, index) || index >= constraints_.size() ||
               constraints_[index].Type == InlineAsm::isClobber) {
      fail("inline assembly refers to '$" + field.str() + "', which is none of its operands");
    } else if (const Reference& reference = references_[index]; reference.immediate) {
      piece.text += std::to_string(modifier == "n" ? static_cast<int64_t>(0 - uint64_t(*reference.immediate))
                                                   : *reference.immediate);
    } else if (!reference.name.empty()) {
      piece.text += reference.name;
    } else {
      piece.slot = reference.slot + (reference.isResult ? 0 : results_.size());
      assembly_.pieces.emplace_back();
    }
  }

  void addMoveTo(Reg where, uint32_t slot) {
    assembly_.pieces.push_back(
        {where == reg::kScc ? "s_cmp_lg_u32 0, " : "s_mov_b32 " + ir::registerName(where, 1) + ", ", slot});
    assembly_.pieces.push_back({"\n"});
  }
  void addMoveFrom(Reg where, uint32_t slot) {
    assembly_.pieces.push_back({where == reg::kScc ? "s_cselect_b32 " : "s_mov_b32 ", slot});
    assembly_.pieces.push_back({where == reg::kScc ? ", 1, 0\n" : ", " + ir::registerName(where, 1) + "\n"});
  }

  void composeText() {
    for (const auto& [where, slot] : kept_)
      addMoveFrom(where, slot);
    for (const auto& [where, slot] : stagedInputs_)
      addMoveTo(where, results_.size() + slot);
    assembly_.addedLines = kept_.size() + stagedInputs_.size();
    splitText(source_.getAsmString());
    assembly_.pieces.back().text += '\n';
    for (const auto& [where, slot] : stagedOutputs_)
      addMoveFrom(where, slot);
    for (const auto& [where, slot] : kept_)
      addMoveTo(where, slot);
  }

  void emit() {
    composeText();
    for (Value& operand : operands_)
      operand.late |= overwritesEarly_ && !operand.tied && !operand.fixed;
    ir::Inst& inst = cx_.fn.create(hasEffects_ ? ir::Op::Assembly : ir::Op::PureAssembly, results_, operands_);
    inst.mods.imm = static_cast<int32_t>(cx_.fn.assemblies.size());
    cx_.fn.assemblies.push_back(std::move(assembly_));
    cx_.builder.place(inst);

    Components components;
    for (unsigned i = 0; i < constraints_.size() && constraints_[i].Type == InlineAsm::isOutput; ++i) {
      const Values dwords = resultsOf(inst);
      const std::span<const Value> own = std::span(dwords).subspan(references_[i].slot, outputShape(i).packedDwords());
      if (cx_.fn.bankOf(own[0]) == Bank::Mask)
        components.push_back(own[0]);
      else if (cx_.fn.bankOf(own[0]) == Bank::Agpr)
        unpack(cx_.builder, emitOpaque(cx_, Bank::Vgpr, Values(own.begin(), own.end())), outputShape(i), components);
      else
        unpack(cx_.builder, own, outputShape(i), components);
    }
    cx_.defineComponents(call_, components);
  }

  Context& cx_;
  const llvm::CallInst& call_;
  const InlineAsm& source_;
  InlineAsm::ConstraintInfoVector constraints_;
  std::vector<Reference> references_;
  Values results_, operands_;
  ir::Assembly assembly_;
  bool hasEffects_;
  bool hasMatrixResult_ = false;
  bool overwritesEarly_ = false; ///< it may write a register before it has read all operands
  /// Staged registers, each with the slot that it comes from, goes to, or is kept in meanwhile.
  llvm::SmallVector<std::pair<Reg, uint32_t>, 2> stagedInputs_, stagedOutputs_, kept_;
};

} // namespace

InlineAsm::ConstraintInfoVector constraintsOf(const InlineAsm& assembly) {
  InlineAsm::ConstraintInfoVector constraints = assembly.ParseConstraints();
  for (InlineAsm::ConstraintInfo& constraint : constraints)
    if (constraint.isMultipleAlternative)
      constraint.selectAlternative(0);
  if (llvm::any_of(constraints, [](const InlineAsm::ConstraintInfo& constraint) { return constraint.Codes.empty(); }))
    fail("inline assembly has an empty constraint");
  return constraints;
}

void lowerAssemblyText(Context& cx, const llvm::CallInst& call) { AssemblyImporter(cx, call).run(); }

Values emitAssembly(Context& cx, StringRef text, unsigned resultDwords, const Values& operands) {
  ir::Assembly assembly;
  while (!text.empty()) {
    ir::Assembly::Piece& piece = assembly.pieces.emplace_back();
    piece.text = text.split('$').first;
    text = text.split('$').second;
    text.consumeInteger(10, piece.slot);
  }
  ir::Inst& inst = cx.fn.create(ir::Op::Assembly, resultDwords, operands.size());
  for (unsigned i = 0; i < resultDwords; ++i) {
    cx.fn.define(inst, i, cx.fn.addValue(Bank::Sgpr));
    inst.results()[i].joined = i != 0;
  }
  for (auto [slot, operand] : llvm::zip(inst.operands(), operands)) {
    slot = operand;
    if (slot.isUndef())
      slot.set(Value::constant(0));
    slot.late = resultDwords != 0;
    assembly.operandBanks.push_back(slot.fixed ? ir::fileOf(slot.reg) : Bank::Sgpr);
  }
  inst.mods.imm = static_cast<int32_t>(cx.fn.assemblies.size());
  cx.fn.assemblies.push_back(std::move(assembly));
  cx.builder.place(inst);
  return resultsOf(inst);
}

} // namespace swell::import
