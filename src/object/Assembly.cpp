#include "object/Assembly.h"

#include "mc/Codec.h"
#include "object/Conventions.h"
#include "object/Descriptor.h"
#include "object/LineTable.h"
#include "object/Metadata.h"
#include "object/PalMetadata.h"
#include "object/ProgramRegisters.h"
#include "object/RegisterCounts.h"
#include "object/SymbolNames.h"
#include "support/Error.h"

#include <llvm/Support/Endian.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/raw_ostream.h>

namespace swell::object {
namespace {

class AssemblyWriter {
public:
  explicit AssemblyWriter(const ir::Module& module)
      : module_(module), sections_(module), referenced_(module.symbols.size()) {}

  std::string run() && {
    if (module_.abi == ir::Abi::Hsa) {
      out_ << "\t.amdgcn_target \"" << targetId(module_.target) << "\"\n";
      out_ << "\t.amdhsa_code_object_version " << module_.codeObjectVersion << '\n';
    }
    for (const ir::MachineFunction& function : module_.functions)
      printFunction(function);
    if (const std::optional<CodePadding> padding = codePaddingOf(module_))
      printCodePadding(*padding);
    for (const ir::LdsObject& object : module_.lds)
      out_ << "\n\t.globl " << nameOf(object.symbol) << "\n\t.amdgpu_lds " << nameOf(object.symbol) << ", "
           << object.size << ", " << object.alignment << '\n';
    for (const auto [object, section] : llvm::zip(module_.data, sections_.ofData))
      printData(object, section);
    for (const ir::Alias& alias : module_.aliases)
      printAlias(alias);
    printUndefinedSymbols();
    if (withLines_)
      printCompileUnit(module_, ".Lfunc_begin" + std::to_string(withLines_->first),
                       ".Lfunc_end" + std::to_string(withLines_->second), out_);
    out_ << "\n\t.section \".note.GNU-stack\",\"\",@progbits\n";
    if (module_.abi == ir::Abi::Hsa) {
      out_ << "\t.amdgpu_metadata\n";
      printMetadata(module_, out_);
      out_ << "\t.end_amdgpu_metadata\n";
    } else if (module_.abi == ir::Abi::Pal) {
      printPalMetadata(module_, out_);
    }
    return std::move(text_);
  }

private:
  std::string nameOf(ir::SymbolId id) const { return spellSymbol(module_.symbols[id].name); }

  void enter(SectionId id, unsigned alignment) {
    using namespace llvm::ELF;
    const SectionKind& kind = sections_.kinds[static_cast<size_t>(id)];
    const char* type = kind.type == SHT_NOBITS       ? "nobits"
                       : kind.type == SHT_INIT_ARRAY ? "init_array"
                       : kind.type == SHT_FINI_ARRAY ? "fini_array"
                                                     : "progbits";
    out_ << "\n\t.section " << (id < SectionId::FirstNamed ? kind.name : spellString(kind.name)) << ",\"a"
         << ((kind.flags & SHF_WRITE) != 0 ? "w" : "") << ((kind.flags & SHF_EXECINSTR) != 0 ? "x" : "") << "\",@"
         << type << "\n\t.p2align " << llvm::Log2_32(alignment) << '\n';
  }

  void declare(ir::SymbolId id) { declare(module_.symbols[id], nameOf(id), module_.symbols[id].kind); }

  void declare(const ir::Symbol& symbol, const std::string& name, ir::Symbol::Kind kind) {
    using ir::Symbol;
    if (symbol.binding != Symbol::Binding::Local)
      out_ << (symbol.binding == Symbol::Binding::Weak ? "\t.weak " : "\t.globl ") << name << '\n';
    if (symbol.visibility != Symbol::Visibility::Default)
      out_ << (symbol.visibility == Symbol::Visibility::Hidden ? "\t.hidden " : "\t.protected ") << name << '\n';
    if (symbol.defined)
      out_ << "\t.type " << name << (kind == Symbol::Kind::Function ? ",@function\n" : ",@object\n");
  }

  void printConfig(const ir::MachineFunction& function) {
    out_ << "\n\t.section " << kConfigSection << ",\"\",@progbits\n";
    for (const auto [address, value] : mesaRegisters(function))
      out_ << "\t.long " << address << "\n\t.long " << value << '\n';
  }

  void printDescriptorAsData(const ir::MachineFunction& function, uint64_t codeBytes) {
    constexpr unsigned kEntryField = llvm::amdhsa::KERNEL_CODE_ENTRY_BYTE_OFFSET_OFFSET;
    const ir::Symbol& code = module_.symbols[function.symbol];
    const std::string name = spellSymbol(code.name + std::string(kDescriptorSuffix));
    const auto words = std::bit_cast<std::array<uint64_t, 8>>(encodeDescriptor(function, codeBytes));
    declare(code, name, ir::Symbol::Kind::Data);
    if (code.visibility == ir::Symbol::Visibility::Default)
      out_ << "\t.protected " << nameOf(function.symbol) << '\n';
    out_ << name << ":\n";
    for (unsigned offset = 0; offset < sizeof words; offset += sizeof(uint64_t))
      if (offset == kEntryField)
        out_ << "\t.quad " << nameOf(function.symbol) << "@rel64+" << kEntryField << '\n';
      else
        out_ << "\t.quad " << llvm::format_hex(words[offset / sizeof(uint64_t)], 18) << '\n';
    out_ << "\t.size " << name << ", " << sizeof words << '\n';
  }

  void printFunction(const ir::MachineFunction& function) {
    const std::string name = nameOf(function.symbol);
    if (hasConfigSection(module_) && function.isEntryPoint())
      printConfig(function);
    enter(SectionId::Text, alignmentOf(module_, function));
    declare(function.symbol);
    out_ << name << ":\n";
    LineCursor cursor(lines_, function);
    if (const auto opening = cursor.opening()) {
      withLines_ = {withLines_ ? withLines_->first : function.symbol, function.symbol};
      out_ << ".Lfunc_begin" << function.symbol << ":\n";
      lines_.printRow(*opening, out_);
    } else if (withLines_) {
      lines_.printRow({.file = 1}, out_); // or else the last line would go on
    }
    for (const uint32_t word : kernelHeader(module_, function))
      out_ << "\t.long " << llvm::format_hex(word, 10) << '\n';
    const uint64_t codeBytes = printPreloadFallback(function) + printCode(function, cursor);
    out_ << ".Lfunc_end" << function.symbol << ":\n\t.size " << name << ", .Lfunc_end" << function.symbol << '-' << name
         << '\n';
    printSummary(function, codeBytes);
    if (!hasDescriptor(module_, function))
      return;
    enter(SectionId::ReadOnly, kDescriptorAlignment);
    // llvm-mc does not undo escapes in this directive, and would describe some other symbol.
    if (name.find('\\') != std::string::npos)
      return printDescriptorAsData(function, codeBytes);
    out_ << "\t.amdhsa_kernel " << name << '\n';
    printDescriptor(module_, function, codeBytes, out_);
    out_ << "\t.end_amdhsa_kernel\n";
  }

  static std::string labelOf(const ir::MachineFunction& function, size_t block) {
    return ".LBB" + std::to_string(function.symbol) + "_" + std::to_string(block);
  }

  static std::vector<bool> findBranchTargets(const ir::MachineFunction& function) {
    std::vector<bool> isTarget(function.blocks.size());
    for (const ir::MachineBlock& block : function.blocks)
      for (const mc::Inst& inst : block.insts)
        if (inst.info().has(trait::Branch))
          isTarget[inst.mods.imm] = true;
    return isTarget;
  }

  /// Returns its size.
  uint64_t printPreloadFallback(const ir::MachineFunction& function) {
    if (function.preloadFallback.empty())
      return 0;
    for (const mc::Inst& inst : function.preloadFallback) {
      text_ += '\t';
      mc::print(function.target, {&inst, 1}, text_);
      text_ += '\n';
    }
    out_ << "\t.p2align " << llvm::Log2_32(kPreloadFallbackBytes) << '\n';
    return kPreloadFallbackBytes;
  }

  /// Returns the size of the code.
  uint64_t printCode(const ir::MachineFunction& function, LineCursor& cursor) {
    const std::vector<bool> isTarget = findBranchTargets(function);
    uint64_t dwords = 0;
    for (size_t index = 0; index < function.blocks.size(); ++index) {
      const ir::MachineBlock& block = function.blocks[index];
      if (isTarget[index]) {
        out_ << labelOf(function, index) << ':';
        if (block.loopDepth != 0)
          out_ << " ; loop depth " << block.loopDepth;
        out_ << '\n';
      }
      cursor.enter(block);
      for (std::span<const mc::Inst> rest = block.insts; !rest.empty();) {
        if (const auto row = cursor.rowAt(rest.front()))
          lines_.printRow(*row, out_);
        dwords += mc::encodedDwords(function.target, rest);
        text_ += '\t';
        rest = rest.subspan(mc::print(function.target, rest, text_, nameInOperand(function, rest)));
        text_ += '\n';
      }
    }
    return dwords * sizeof(uint32_t);
  }

  std::string nameInOperand(const ir::MachineFunction& function, std::span<const mc::Inst> code) {
    if (code.front().info().has(trait::Branch))
      return labelOf(function, code.front().mods.imm);
    const mc::Inst* user = findSymbolUser(code);
    if (user == nullptr)
      return {};
    referenced_[user->mods.imm] = true;
    return spellOperand(module_.symbols[user->mods.imm].name);
  }

  /// Under the names that llc gives them, because scripts look for those.
  void printSummary(const ir::MachineFunction& function, uint64_t codeBytes) {
    const ir::Resources& resources = function.resources;
    out_ << "; codeLenInByte = " << codeBytes << "\n; NumSgprs: " << resources.sgprs
         << "\n; NumVgprs: " << resources.vgprs << '\n';
    if (function.target.has(Feature::Agprs))
      out_ << "; NumAgprs: " << resources.agprs
           << "\n; TotalNumVgprs: " << function.target.combinedVgprs(resources.vgprs, resources.agprs) << '\n';
    out_ << "; ScratchSize: " << resources.scratchBytes << '\n';
    if (!function.isEntryPoint())
      return;
    out_ << "; LDSByteSize: " << resources.ldsBytes << "\n; Occupancy: " << occupancyOf(function) << '\n';
  }

  void printCodePadding(CodePadding padding) {
    const auto filler = llvm::format_hex(fillerWord(module_.target, padding.filler), 10);
    enter(SectionId::Text, sizeof(uint32_t));
    out_ << "\t.p2alignl " << llvm::Log2_32(cacheLineBytes(module_.target)) << ", " << filler << '\n';
    out_ << "\t.fill " << padding.bytes / sizeof(uint32_t) << ", 4, " << filler << '\n';
  }

  void printData(const ir::DataObject& object, SectionId section) {
    const std::string name = nameOf(object.symbol);
    enter(section, object.alignment);
    declare(object.symbol);
    out_ << name << ":\n";
    uint64_t offset = 0;
    for (const ir::DataObject::Pointer& pointer : object.pointers) {
      printBytes(object, offset, pointer.offset);
      out_ << "\t.quad ";
      printAddress(pointer.symbol, pointer.addend);
      offset = pointer.offset + sizeof(uint64_t);
    }
    printBytes(object, offset, storageBytes(object));
    out_ << "\t.size " << name << ", " << object.size << '\n';
  }

  void printBytes(const ir::DataObject& object, uint64_t offset, uint64_t end) {
    constexpr unsigned kWordsPerLine = 8;
    if (object.bytes.empty() && offset != end) {
      out_ << "\t.zero " << end - offset << '\n';
      return;
    }
    while (end - offset >= sizeof(uint32_t)) {
      for (unsigned i = 0; i < kWordsPerLine && end - offset >= sizeof(uint32_t); ++i, offset += sizeof(uint32_t))
        out_ << (i == 0 ? "\t.long " : ", ")
             << llvm::format_hex(llvm::support::endian::read32le(&object.bytes[offset]), 10);
      out_ << '\n';
    }
    for (; offset < end; ++offset)
      out_ << "\t.byte " << llvm::format_hex(object.bytes[offset], 4) << '\n';
  }

  void printAddress(ir::SymbolId symbol, int64_t offset) {
    referenced_[symbol] = true;
    out_ << nameOf(symbol);
    if (offset != 0)
      out_ << (offset > 0 ? "+" : "") << offset;
    out_ << '\n';
  }

  void printAlias(const ir::Alias& alias) {
    out_ << '\n';
    declare(alias.symbol);
    out_ << "\t.set " << nameOf(alias.symbol) << ", ";
    printAddress(alias.target, alias.offset);
  }

  void printUndefinedSymbols() {
    for (ir::SymbolId id = 0; id < module_.symbols.size(); ++id)
      if (referenced_[id] && !module_.symbols[id].defined)
        declare(id);
  }

  const ir::Module& module_;
  const SectionPlan sections_;
  LineTable lines_;
  std::optional<std::pair<ir::SymbolId, ir::SymbolId>> withLines_; ///< the first such function, and the last
  std::vector<bool> referenced_;
  std::string text_;
  llvm::raw_string_ostream out_{text_}; ///< unbuffered, so it may alternate with appending to `text_`
};

} // namespace

std::string writeAssembly(const ir::Module& module) { return AssemblyWriter(module).run(); }

} // namespace swell::object
