#include "import/AssemblyText.h"

#include "import/InlineAssembly.h"
#include "import/Types.h"
#include "support/Error.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Instructions.h>

namespace swell::import {
namespace {

using ir::Bank;
using ir::Value;
using llvm::InlineAsm;
using llvm::StringRef;

/// Where a constraint puts its operand.
struct Place {
  Bank bank;
  std::optional<Reg> first; ///< if it names registers
  unsigned count = 0;
};

/// "{v5}", "{s[4:7]}" and "{vcc}".
std::optional<Place> namedRegisters(StringRef code) {
  if (!code.consume_front("{") || !code.consume_back("}"))
    return std::nullopt;
  if (code == "vcc" || code == "vcc_lo" || code == "vcc_hi")
    return Place{Bank::Sgpr, code == "vcc_hi" ? reg::kVccHi : reg::kVcc, code == "vcc" ? 2U : 1U};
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
        constraints_(source_.ParseConstraints()), references_(constraints_.size()),
        hasEffects_(source_.hasSideEffects()) {}

  void run() {
    // Tied outputs come first, since the n-th tied operand shares the n-th result's register.
    for (const bool tied : {true, false})
      for (unsigned i = 0; i < constraints_.size(); ++i)
        if (constraints_[i].Type == InlineAsm::isOutput && constraints_[i].hasMatchingInput() == tied)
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
    uint32_t slot = 0; ///< among the results, or among the operands
    bool isResult = false;
  };

  bool exists(Place place) const { return place.bank != Bank::Agpr || cx_.fn.target.has(Feature::Agprs); }

  /// The stack's registers, and the scratch descriptor, which a program may not change.
  bool isReserved(Reg first, unsigned count) const {
    const auto overlaps = [&](Reg other, unsigned length) { return first < other + length && other < first + count; };
    return overlaps(ir::convention::kStackPointer, 2) ||
           (!cx_.fn.target.has(Feature::ArchitectedScratch) && count != 0 && overlaps(cx_.fn.scratchDescriptor(), 4));
  }

  Place requirePlace(unsigned index) const {
    const InlineAsm::ConstraintInfo& constraint = constraints_[index];
    const std::optional<Place> place = placeOf(constraint);
    if (!place || !exists(*place) || isReserved(place->first.value_or(0), place->count) || constraint.isIndirect ||
        constraint.isMultipleAlternative)
      unsupported("the inline assembly constraint '" + llvm::join(constraint.Codes, "") + "'");
    return *place;
  }

  Shape outputShape(unsigned index) const {
    const auto* several = llvm::dyn_cast<llvm::StructType>(call_.getType());
    return Shape::of(several != nullptr ? several->getElementType(index) : call_.getType(), cx_.layout);
  }

  static void constrain(std::span<Value> tuple, Place place) {
    if (place.first && place.count < tuple.size())
      fail("an operand of inline assembly does not fit in the registers that its constraint names");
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
    if (place.bank == Bank::Sgpr &&
        (several != nullptr ? several->getElementType(index) : call_.getType())->isIntegerTy(1))
      place.bank = Bank::Mask;
    references_[index] = {.slot = static_cast<uint32_t>(results_.size()), .isResult = true};
    overwritesEarly_ |= constraints_[index].isEarlyClobber;
    addResults(place, outputShape(index).packedDwords());
  }

  /// EXEC, M0 and SCC hold nothing across an instruction, and reserved registers must be restored in any case.
  void addClobber(StringRef code) {
    hasEffects_ |= code == "{memory}";
    const std::optional<Place> place = namedRegisters(code);
    for (unsigned i = 0; place && exists(*place) && i < place->count; ++i) {
      const Reg where = *place->first + i;
      const bool isOutput = llvm::any_of(results_, [&](Value result) { return result.fixed && result.reg == where; });
      if (where / 2 == ir::convention::kReturnAddress / 2)
        clobbersReturnAddress_ = !cx_.fn.isEntryPoint();
      else if (!isReserved(where, 1) && !isOutput)
        addResults({place->bank, where, 1}, 1);
      overwritesEarly_ = true;
    }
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
    if (place.bank == Bank::Sgpr && argument->getType()->isIntegerTy(1))
      place.bank = Bank::Mask;
    Values dwords = place.bank == Bank::Mask ? cx_.elements(argument) : cx_.packed(argument);
    for (Value& dword : dwords) {
      dword = dword.isUndef()            ? Value::constant(0)
              : place.bank == Bank::Sgpr ? readFirstLane(cx_.builder, dword)
                                         : dword;
      dword.tied = index != placeIndex;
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
    } else {
      piece.slot = reference.slot + (reference.isResult ? 0 : results_.size());
      assembly_.pieces.emplace_back();
    }
  }

  void emit() {
    const auto keeper = static_cast<uint32_t>(results_.size());
    if (clobbersReturnAddress_) {
      addResults({Bank::Sgpr}, 2);
      assembly_.pieces = {{"s_mov_b64 ", keeper}, {", s[30:31]\n"}};
    }
    splitText(source_.getAsmString());
    if (clobbersReturnAddress_)
      assembly_.pieces.push_back({"\ns_mov_b64 s[30:31], ", keeper});

    for (Value& operand : operands_)
      operand.late = overwritesEarly_ && !operand.tied && !operand.fixed;
    ir::Inst& inst = cx_.fn.create(hasEffects_ ? ir::Op::Assembly : ir::Op::PureAssembly, results_, operands_);
    inst.mods.imm = static_cast<int32_t>(cx_.fn.assemblies.size());
    cx_.fn.assemblies.push_back(std::move(assembly_));
    cx_.builder.append(inst);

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
  bool overwritesEarly_ = false; ///< it may write a register before it has read all operands
  bool clobbersReturnAddress_ = false;
};

} // namespace

void lowerAssemblyText(Context& cx, const llvm::CallInst& call) { AssemblyImporter(cx, call).run(); }

} // namespace swell::import
