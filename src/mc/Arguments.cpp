#include "mc/Arguments.h"

#include "mc/Operands.h"
#include "mc/Syntax.h"

#include <algorithm>

namespace swell::mc {
namespace {

using Kind = Argument::Kind;

struct RegisterFile {
  std::string_view prefix;
  Reg first;
  unsigned count;
};

constexpr RegisterFile kFiles[] = {{"v", reg::kVgpr0, 256},
                                   {"s", 0, reg::kVcc},
                                   {"a", reg::kAgpr0, 256},
                                   {"acc", reg::kAgpr0, 256},
                                   {"ttmp", reg::kTtmp0, 16}};
constexpr unsigned kWidestTuple = 32;

std::optional<Operand> namedRegister(const Target& target, std::string_view word) {
  for (const NamedRange& pair : kRegisterPairs) {
    if (!word.starts_with(pair.prefix) || !target.isIn(pair.sets))
      continue;
    const std::string_view half = word.substr(pair.prefix.size());
    if (half.empty() || half == "_lo" || half == "_hi")
      return Operand::of(pair.first + (half == "_hi"), half.empty() ? 2 : 1);
  }
  for (const NamedRange& single : kSingleRegisters)
    if (word == single.prefix || (single.prefix.starts_with("src_") && word == single.prefix.substr(4)))
      return Operand::of(single.first);
  return std::nullopt;
}

/// The SGPRs that have no other name.
unsigned plainSgprs(const Target& target) {
  return target.isIn(isa::Rdna) ? reg::kVcc : target.isIn(isa::Gfx67) ? reg::kFlatScratch : reg::kXnackMask;
}

bool acceptRegisters(const Target& target, Scanner& in, Argument& argument) {
  Scanner ahead = in;
  std::string_view word = ahead.word();
  const bool hasHalf = word.starts_with('v') && (word.ends_with(".l") || word.ends_with(".h"));
  const bool highHalf = hasHalf && word.ends_with('h');
  word.remove_suffix(hasHalf ? 2 : 0);
  const size_t digits = std::ranges::find_if(word, isDigit) - word.begin();
  const RegisterFile* file = std::ranges::find(kFiles, word.substr(0, digits), &RegisterFile::prefix);
  std::optional<Operand> registers;
  if (file == std::end(kFiles)) {
    registers = namedRegister(target, word);
  } else if (std::optional<unsigned> first = numberIn(word.substr(digits));
             first || (digits == word.size() && ahead.accept("["))) {
    unsigned last = first.value_or(0);
    if (!first) {
      first = ahead.expression(0, file->count - 1);
      last = ahead.accept(":") ? ahead.expression(*first, *first + kWidestTuple - 1) : *first;
      ahead.expect("]");
    }
    if (last >= (file->first == 0 ? plainSgprs(target) : file->count))
      in.fail("there is no such register");
    registers = Operand::of(file->first + *first, last - *first + 1);
  }
  if (!registers)
    return false;
  argument.kind = Kind::Registers;
  argument.registers = *registers;
  argument.highHalf = highHalf;
  in = ahead;
  return true;
}

/// A name, or a numbered label such as "1b".
bool isSymbol(std::string_view word) {
  return !word.empty() && (!isDigit(word[0]) ||
                           ((word.ends_with('f') || word.ends_with('b')) && numberIn(word.substr(0, word.size() - 1))));
}

void readSymbol(Scanner& in, Argument& argument) {
  argument.kind = Kind::Symbol;
  argument.symbol = in.word();
  const unsigned start = in.column();
  std::string suffix;
  while (in.accept("@"))
    suffix.append("@").append(in.word());
  const auto* found = std::ranges::find(kSymbolSuffixes, suffix);
  if (found == std::end(kSymbolSuffixes))
    throw ParseError{start, "unknown kind of relocation '" + suffix + "'"};
  argument.symbolRef = static_cast<SymbolRef>(found - kSymbolSuffixes);
  if (in.peek() == '+' || in.peek() == '-')
    argument.integer = in.expression(INT32_MIN, INT32_MAX);
}

/// `inBars` keeps the closing bar of an absolute value from being an operator.
void readValue(const Target& target, Scanner& in, Argument& argument, bool inBars) {
  if (acceptRegisters(target, in, argument))
    return;
  argument.forcedLiteral = in.acceptCall("lit");
  if (in.peekWord() == "off") {
    in.word();
  } else if (isSymbol(in.peekWord())) {
    readSymbol(in, argument);
  } else if (const std::optional<double> real = in.acceptFloat()) {
    argument.kind = Kind::Float;
    argument.real = *real;
  } else {
    argument.kind = Kind::Integer;
    argument.integer = inBars ? in.term() : in.expression();
  }
  if (argument.forcedLiteral)
    in.expect(")");
}

/// A minus sign before a number is part of it.
bool acceptNegation(Scanner& in) {
  Scanner ahead = in;
  if (!ahead.accept("-") || (ahead.peek() != '|' && !isSymbol(ahead.peekWord())))
    return false;
  in = ahead;
  return true;
}

Argument readOperand(const Target& target, Scanner& in) {
  Argument argument{.column = in.column()};
  argument.signExtend = in.acceptCall("sext");
  const bool negCall = in.acceptCall("neg");
  argument.neg = negCall || acceptNegation(in);
  const bool absCall = in.acceptCall("abs"), inBars = !absCall && in.accept("|");
  argument.abs = absCall || inBars;
  readValue(target, in, argument, inBars);
  if (inBars)
    in.expect("|");
  for (int open = argument.signExtend + negCall + absCall; open > 0; --open)
    in.expect(")");
  return argument;
}

/// An image's addresses stay apart. Elsewhere, a list spells out a tuple.
void readList(const Target& target, Scanner& in, bool keepApart, std::vector<Argument>& arguments) {
  const size_t start = arguments.size();
  do {
    Argument argument{.column = in.column(), .inList = keepApart};
    if (!acceptRegisters(target, in, argument))
      in.fail("expected a register");
    if (keepApart || arguments.size() == start) {
      arguments.push_back(argument);
      continue;
    }
    Operand& tuple = arguments.back().registers;
    if (argument.registers != Operand::of(tuple.code + tuple.dwords) || tuple.dwords == kWidestTuple)
      throw ParseError{argument.column, "the registers of a list must be consecutive"};
    ++tuple.dwords;
  } while (in.accept(","));
  in.expect("]");
}

unsigned readExportTarget(const Target& target, Scanner& in) {
  const std::string_view word = in.peekWord();
  for (const NamedRange& range : kExportTargets) {
    if (!word.starts_with(range.prefix) || !target.isIn(range.sets))
      continue;
    const std::string_view rest = word.substr(range.prefix.size());
    const std::optional<unsigned> index = range.first != range.last ? numberIn(rest)
                                          : rest.empty()            ? std::optional(0U)
                                                                    : std::nullopt;
    if (index && *index <= unsigned(range.last - range.first))
      return in.word(), range.first + *index;
  }
  in.fail("expected an export target");
}

/// What llvm-mc assumes of the modifiers that are not written.
Modifiers defaultModifiers(const Target& target, Opcode opcode) {
  constexpr unsigned kAllHighHalves = 7, kAllChannels = 0xf;
  const InstructionInfo& info = infoOf(target, opcode);
  Modifiers mods;
  mods.opSelHi = info.format == Format::Vop3p && !isMix(opcode) && !info.isMfma() ? kAllHighHalves : 0;
  mods.format = info.format == Format::Mtbuf;
  mods.setSkipsVmemWait(info.format == Format::LdsDir && target.isIn(isa::Gfx12));
  if (isRay(info)) {
    mods.dmask = kAllChannels;
    mods.r128 = 1;
    mods.unorm = !target.isIn(isa::Gfx12);
  }
  return mods;
}

} // namespace

Arguments readArguments(const Target& target, Opcode opcode, Dpp dpp, Scanner& in) {
  const InstructionInfo& info = infoOf(target, opcode);
  Arguments arguments{.mods = defaultModifiers(target, opcode)};
  if (dpp == Dpp::Sdwa)
    startSdwa(target, opcode, arguments.mods);
  if (info.format == Format::Exp)
    arguments.mods.imm = readExportTarget(target, in);
  const bool isScalar = info.unit == Unit::Control || info.unit == Unit::Salu;
  while (!in.atEnd() && !Scanner(in).accept("::")) {
    const unsigned column = in.column();
    if (arguments.positional.size() > Inst::kMaxOperands)
      in.fail("too many operands");
    if (const std::optional<unsigned> imm =
            isScalar && info.has(trait::Immediate) ? acceptSymbolicImmediate(target, in) : std::nullopt)
      arguments.positional.push_back({.kind = Kind::Integer, .column = column, .integer = *imm});
    else if (in.accept("["))
      readList(target, in, info.format == Format::Mimg && arguments.positional.size() == 1, arguments.positional);
    else if (isScalar || !acceptModifier(target, opcode, in, arguments))
      arguments.positional.push_back(readOperand(target, in));
    in.accept(",");
  }
  if (dpp == Dpp::Row16 && arguments.mods.dpp != Dpp::Row16 && arguments.mods.dpp != Dpp::Lanes8)
    in.fail("expected a DPP control");
  return arguments;
}

unsigned expectOneOf(Scanner& in, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, in.peekWord());
  if (found == names.end() || found->empty())
    in.fail("expected a name such as " + std::string(names[0]));
  in.word();
  return found - names.begin();
}

} // namespace swell::mc
