#include "ir/Text.h"

#include "ir/TextSyntax.h"
#include "support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"

#include <algorithm>

namespace swell::ir {
namespace {

constexpr uint32_t kMostValues = 1 << 22;

class LineParser {
public:
  LineParser(Function& fn, llvm::StringRef line) : fn_(fn), line_(line), rest_(line) {}

  void parse() {
    if (take("bb"))
      parseBlockHeader();
    else if (fn_.blocks.empty())
      reject("a block");
    else
      parseInstruction();
    if (!rest_.trim().empty())
      reject("the end of the line");
  }

private:
  [[noreturn]] void reject(const std::string& expected) const {
    fail("expected " + expected + " at '" + rest_.str() + "' in '" + line_.str() + "'");
  }

  bool take(llvm::StringRef token) {
    rest_ = rest_.ltrim();
    return rest_.consume_front(token);
  }

  std::string_view word() {
    rest_ = rest_.ltrim();
    const llvm::StringRef word = rest_.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
    rest_ = rest_.drop_front(word.size());
    return {word.data(), word.size()};
  }

  uint32_t number() {
    int64_t value = 0;
    rest_ = rest_.ltrim();
    if (rest_.consumeInteger(0, value))
      reject("a number");
    return static_cast<uint32_t>(value);
  }

  template <class Enum>
  Enum named(std::span<const std::string_view> names, const std::string& what) {
    const auto found = std::ranges::find(names, word());
    if (found == names.end())
      reject(what);
    return static_cast<Enum>(found - names.begin());
  }

  Reg registerName() {
    for (const syntax::NamedRegister& named : syntax::kRegisters)
      if (take(named.name))
        return named.reg;
    if (take("sslot"))
      return spill::kScalar0 + number();
    if (take("vslot"))
      return spill::kVector0 + number();
    if (take("a"))
      return reg::agpr(number());
    if (take("v"))
      return reg::vgpr(number());
    if (!take("s"))
      reject("a register");
    return reg::sgpr(number());
  }

  void parseBlockHeader() {
    if (number() != fn_.blocks.size() || !take(":"))
      reject("the next block's number and a colon");
    Block& block = fn_.blocks[fn_.addBlock()];
    const std::pair<llvm::StringRef, BlockList*> lists[] = {{"preds", &block.preds},
                                                            {"succs", &block.succs},
                                                            {"wave_preds", &block.wavePreds},
                                                            {"wave_succs", &block.waveSuccs}};
    for (const auto& [name, list] : lists) {
      if (!take(name))
        continue;
      while (take("bb"))
        list->push_back(number());
      take(",");
    }
    if (take("deferred"))
      block.deferredEdges = number();
    take(",");
    block.masked = take("masked");
  }

  Value parseValue() {
    if (take("_"))
      return {};
    if (take("undef"))
      return Value::undef();
    if (take("$")) {
      const Reg reg = registerName();
      return Value::physical(reg, take(":") ? number() : 1);
    }
    if (!take("%"))
      return Value::constant(number());
    const uint32_t id = number();
    if (id >= kMostValues)
      reject("a smaller number of a value");
    const Value temp = Value::temp(id);
    fn_.values.resize(std::max<size_t>(fn_.values.size(), temp.id() + 1));
    if (take(":"))
      fn_.info(temp).bank = named<Bank>(syntax::kBanks, "a bank");
    if (take("!"))
      fn_.info(temp).divergent = true;
    return temp;
  }

  Value parseSlot() {
    Value slot = parseValue();
    if (take("@"))
      slot = slot.fixedTo(registerName());
    slot.tied = take("+tied");
    slot.late = take("+late");
    return slot;
  }

  void parseTuple(std::vector<Value>& slots) {
    const bool bracketed = take("[");
    slots.push_back(parseSlot());
    while (bracketed && !take("]"))
      slots.emplace_back(parseSlot()).joined = true;
  }

  Op parseOp() {
    const std::string_view name = word();
    if (const std::optional<Opcode> opcode = findOpcode(name))
      return toOp(*opcode);
    for (auto op = static_cast<unsigned>(Op::Phi); op < static_cast<unsigned>(Op::Count); ++op)
      if (nameOf(static_cast<Op>(op)) == name)
        return static_cast<Op>(op);
    reject("an operation");
  }

  void parseAttribute(Inst& inst) {
    if (take("space=")) {
      inst.access.space = named<Space>(syntax::kSpaces, "an address space");
      return;
    }
    const auto* attribute = std::ranges::find(syntax::kAttributes, word(), &syntax::Attribute::name);
    if (attribute == std::end(syntax::kAttributes))
      reject("an attribute");
    attribute->set(inst, take("=") ? static_cast<int32_t>(number()) : 1);
  }

  void parseInstruction() {
    std::vector<Value> results, operands;
    if (rest_.contains(" = "))
      while (!take("="))
        parseTuple(results);
    const Op op = parseOp();
    const Type type = take(".") ? named<Type>(syntax::kTypes, "a type") : Type::None;
    if (!rest_.trim().empty() && !rest_.trim().starts_with("{"))
      do
        parseTuple(operands);
      while (take(","));
    Inst& inst = fn_.create(op, results, operands);
    inst.type = type;
    if (take("{"))
      while (!take("}"))
        parseAttribute(inst);
    fn_.append(fn_.blocks.size() - 1, inst);
  }

  Function& fn_;
  llvm::StringRef line_, rest_;
};

} // namespace

void parse(std::string_view text, Function& fn) {
  for (llvm::StringRef line : llvm::split(text, '\n'))
    if (line = line.split(';').first.trim(); !line.empty())
      LineParser(fn, line).parse();
}

} // namespace swell::ir
