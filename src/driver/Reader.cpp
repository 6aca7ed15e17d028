#include "driver/Reader.h"

#include "driver/Diagnostics.h"
#include "support/Error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/AsmParser/LLParser.h>
#include <llvm/BinaryFormat/ELF.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/TargetParser/Triple.h>

namespace swell {
namespace {

using llvm::StringRef;

constexpr const char* kDefaultTriple = "amdgcn-amd-amdhsa";

/// The readers' only diagnostics are warnings that debug information was dropped.
struct SilentHandler : llvm::DiagnosticHandler {
  bool handleDiagnostics(const llvm::DiagnosticInfo& /*diagnostic*/) override { return true; }
};

class Reader {
public:
  Reader(StringRef name, llvm::LLVMContext& context, std::string_view triple)
      : name_(name), context_(context), requestedTriple_(triple) {}

  std::unique_ptr<llvm::Module> read(StringRef bytes) {
    if (bytes.empty())
      refuse("not LLVM IR: the file is empty");
    context_.setDiagnosticHandler(std::make_unique<SilentHandler>());
    std::unique_ptr<llvm::Module> module =
        llvm::isBitcode(bytes.bytes_begin(), bytes.bytes_end()) ? readBitcode(bytes) : readText(bytes);
    const llvm::Triple triple = chooseTriple(module->getTargetTriple().str());
    checkTriple(triple);
    module->setTargetTriple(triple);
    verify(*module);
    return module;
  }

private:
  [[noreturn]] void refuse(const llvm::Twine& reason) const { fail((name_ + ": " + reason).str()); }

  llvm::Triple chooseTriple(std::string_view own) const {
    const std::string_view given = requestedTriple_.empty() ? own : requestedTriple_;
    return llvm::Triple(llvm::Triple::normalize(given.empty() ? kDefaultTriple : given));
  }

  void checkTriple(const llvm::Triple& triple) const {
    const std::string subject = requestedTriple_.empty() ? "the IR is for '" : "-mtriple asks for '";
    if (!triple.isAMDGCN())
      refuse(subject + triple.str() + "', which is not an AMD GPU; Swell compiles for " + kDefaultTriple);
    constexpr std::array kSystems = {llvm::Triple::AMDHSA, llvm::Triple::Mesa3D, llvm::Triple::AMDPAL,
                                     llvm::Triple::UnknownOS};
    if (!llvm::is_contained(kSystems, triple.getOS()))
      refuse(subject + triple.str() + "', whose operating system is none of amdhsa, mesa3d and amdpal");
  }

  /// The target's layout replaces whatever the module says, before alignments are derived from it.
  auto layoutChooser() const {
    return [this](StringRef ownTriple, StringRef /*ownLayout*/) -> std::optional<std::string> {
      const llvm::Triple triple = chooseTriple(ownTriple);
      return triple.isAMDGCN() ? std::optional(triple.computeDataLayout()) : std::nullopt;
    };
  }

  void checkBitcode(llvm::Error error) const {
    if (error)
      refuse("invalid bitcode: " + llvm::toString(std::move(error)));
  }

  std::unique_ptr<llvm::Module> readBitcode(StringRef bytes) const {
    auto lazy = llvm::getLazyBitcodeModule({bytes, name_}, context_, /*ShouldLazyLoadMetadata=*/false,
                                           /*IsImporting=*/false, llvm::ParserCallbacks(layoutChooser()));
    checkBitcode(lazy.takeError());
    std::unique_ptr<llvm::Module> module = std::move(*lazy);
    // LLVM verifies a module that has current debug information, and aborts if it is invalid. Outdated information,
    // of which Swell has as little need, it just drops.
    constexpr StringRef kDebugVersion = "Debug Info Version";
    if (hasWellFormedFlags(*module) && module->getModuleFlag(kDebugVersion) != nullptr)
      module->setModuleFlag(llvm::Module::Warning, kDebugVersion, uint32_t{0});
    checkBitcode(module->materializeAll());
    return module;
  }

  /// Looking a flag up relies on this, and the verifier has not run yet.
  static bool hasWellFormedFlags(const llvm::Module& module) {
    const llvm::NamedMDNode* flags = module.getModuleFlagsMetadata();
    return flags == nullptr || llvm::all_of(flags->operands(), [](const llvm::MDNode* flag) {
             return flag->getNumOperands() == 3 && llvm::isa_and_nonnull<llvm::MDString>(flag->getOperand(1));
           });
  }

  std::unique_ptr<llvm::Module> readText(StringRef text) const {
    std::string converted;
    if (const llvm::ArrayRef bytes(text.data(), text.size());
        llvm::hasUTF16ByteOrderMark(bytes) && llvm::convertUTF16ToUTF8String(bytes, converted))
      text = converted;
    text.consume_front("\xEF\xBB\xBF");

    llvm::SourceMgr sources;
    sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text, name_), {});
    llvm::SMDiagnostic diagnostic;
    auto module = std::make_unique<llvm::Module>(name_, context_);
    // Upgrading debug information would verify the module too.
    if (llvm::LLParser(text, sources, diagnostic, module.get(), nullptr, context_)
            .Run(/*UpgradeDebugInfo=*/false, layoutChooser()))
      refuseText(text, diagnostic);
    return module;
  }

  [[noreturn]] void refuseText(StringRef text, const llvm::SMDiagnostic& diagnostic) const {
    if (text.starts_with(llvm::ELF::ElfMagic))
      refuse("not LLVM IR: it is an ELF file");
    if (text.contains('\0'))
      refuse("not LLVM IR: it is neither text nor bitcode");
    fail((name_ + ":" + llvm::Twine(diagnostic.getLineNo()) + ":" + llvm::Twine(diagnostic.getColumnNo() + 1) +
          ": not valid LLVM IR: " + diagnostic.getMessage())
             .str());
  }

  void verify(const llvm::Module& module) const {
    bool brokenDebugInfo = false; // which nothing reads
    if (!llvm::verifyModule(module, nullptr, &brokenDebugInfo))
      return;
    std::string report;
    llvm::raw_string_ostream out(report);
    for (const llvm::Function& function : module)
      if (!function.isDeclaration() && llvm::verifyFunction(function, &out))
        refuse(inFunction(function.getName(), "invalid IR: " + firstFinding(report)));
    llvm::verifyModule(module, &out, &brokenDebugInfo);
    refuse("invalid IR: " + firstFinding(report));
  }

  /// The verifier gives a line for each finding, followed by lines that show what it is about.
  static std::string firstFinding(StringRef report) {
    const auto [finding, rest] = report.split('\n');
    const StringRef subject = rest.split('\n').first.trim();
    return (finding.rtrim("!.") + (subject.empty() ? "" : ": ") + subject).str();
  }

  StringRef name_;
  llvm::LLVMContext& context_;
  std::string_view requestedTriple_;
};

} // namespace

std::unique_ptr<llvm::Module> readModule(llvm::MemoryBufferRef contents, llvm::LLVMContext& context,
                                         std::string_view triple) {
  return Reader(contents.getBufferIdentifier(), context, triple).read(contents.getBuffer());
}

} // namespace swell
