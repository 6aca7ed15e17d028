#include "object/SymbolNames.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace swell::object {
namespace {

/// Those that the assembler knows, less any number or half that follows.
constexpr std::string_view kOperandWords[] = {"a",   "abs", "acc", "lit", "m",    "neg",  "null",
                                              "off", "pc",  "s",   "scc", "sext", "ttmp", "v"};
constexpr std::string_view kRegisterPrefixes[] = {"exec", "flat_scratch", "lds_direct", "pops_", "private_",  "shared_",
                                                  "src_", "tba",          "tma",        "vcc",   "xnack_mask"};

bool isIdentifier(std::string_view name) {
  return !name.empty() && (llvm::isAlpha(name.front()) || name.front() == '_') &&
         llvm::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_' || c == '.' || c == '$'; });
}

bool resemblesOperand(std::string_view name) {
  return llvm::is_contained(kOperandWords, name.substr(0, name.find_first_of(".0123456789"))) ||
         llvm::any_of(kRegisterPrefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

/// llvm-mc knows only these two escapes in a name, and takes a line break as it is.
std::string quote(std::string_view name) {
  std::string text = "\"";
  for (const char c : name) {
    if (c == '"' || c == '\\')
      text += '\\';
    text += c;
  }
  return text + '"';
}

} // namespace

std::string spellString(std::string_view text) {
  std::string spelled = "\"";
  for (const unsigned char c : text) {
    if (llvm::isPrint(c) && c != '"' && c != '\\')
      spelled += static_cast<char>(c);
    else
      spelled += {'\\', llvm::hexdigit(c >> 6), llvm::hexdigit(c >> 3 & 7), llvm::hexdigit(c & 7)};
  }
  return spelled + '"';
}

std::string spellSymbol(std::string_view name) { return isIdentifier(name) ? std::string(name) : quote(name); }

std::string spellOperand(std::string_view name) { return resemblesOperand(name) ? quote(name) : spellSymbol(name); }

} // namespace swell::object
