#include "driver/Reader.h"

#include "driver/Diagnostics.h"
#include "driver/TextLimits.h"
#include "import/prepare/Prepare.h"
#include "support/Error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/AsmParser/LLParser.h>
#include <llvm/BinaryFormat/ELF.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DebugInfo.h>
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

/// The major version of the LLVM that wrote a module, or 0 if it does not say.
unsigned writerOf(StringRef bytes) {
  std::string producer;
  if (llvm::isBitcode(bytes.bytes_begin(), bytes.bytes_end()))
    producer = llvm::expectedToOptional(llvm::getBitcodeProducerString({bytes, ""})).value_or("");
  StringRef version =
      producer.empty() ? bytes.split("clang version ").second : StringRef(producer).split("LLVM").second;
  unsigned major = 0;
  return version.consumeInteger(10, major) ? 0 : major;
}

class Reader {
public:
  Reader(StringRef name, llvm::LLVMContext& context, std::string_view triple)
      : name_(name), context_(context), requestedTriple_(triple) {}

  std::unique_ptr<llvm::Module> read(StringRef bytes) {
    bytes_ = bytes;
    if (bytes.empty())
      refuse("not LLVM IR: the file is empty");
    context_.setDiagnosticHandler(std::make_unique<SilentHandler>());
    std::unique_ptr<llvm::Module> module =
        llvm::isBitcode(bytes.bytes_begin(), bytes.bytes_end()) ? readBitcode(bytes) : readText(bytes);
    const llvm::Triple triple = chooseTriple(module->getTargetTriple().str());
    checkTriple(triple);
    module->setTargetTriple(triple);
    verify(*module);
    try {
      import::prepareModule(*module);
    } catch (const Error& error) {
      refuse(error.what());
    }
    return module;
  }

private:
  [[noreturn]] void refuse(const llvm::Twine& reason) const { fail((name_ + ": " + reason).str()); }

  /// For what LLVM rejects. Another architecture or a newer LLVM is the likelier cause than the place that it names.
  [[noreturn]] void refuseInvalid(const llvm::Twine& reason, const llvm::Twine& place = "") const {
    checkTriple(chooseTriple(ownTriple_));
    const std::string message = (name_ + place + ": " + reason).str(), newest = std::to_string(LLVM_VERSION_MAJOR);
    if (const unsigned writer = writerOf(bytes_); writer > LLVM_VERSION_MAJOR)
      fail(message + "; it comes from LLVM " + std::to_string(writer) + ", and Swell reads the IR of LLVM " + newest +
           " and earlier");
    fail(message);
  }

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
  auto layoutChooser() {
    return [this](StringRef ownTriple, StringRef /*ownLayout*/) -> std::optional<std::string> {
      const llvm::Triple triple = chooseTriple(ownTriple_ = ownTriple);
      return triple.isAMDGCN() ? std::optional(triple.computeDataLayout()) : std::nullopt;
    };
  }

  void checkBitcode(llvm::Error error) const {
    if (error)
      refuseInvalid("invalid bitcode: " + llvm::toString(std::move(error)));
  }

  std::unique_ptr<llvm::Module> readBitcode(StringRef bytes) {
    auto lazy = llvm::getLazyBitcodeModule({bytes, name_}, context_, /*ShouldLazyLoadMetadata=*/false,
                                           /*IsImporting=*/false, llvm::ParserCallbacks(layoutChooser()));
    checkBitcode(lazy.takeError());
    std::unique_ptr<llvm::Module> module = std::move(*lazy);
    if (hasCurrentDebugInfo(*module))
      materializeWithDebugInfo(*module);
    else
      checkBitcode(module->materializeAll());
    return module;
  }

  /// As its last step, LLVM verifies a module whose debug information is current, and aborts if the module is invalid.
  /// Outdated information it drops. So this calls it outdated, and meanwhile keeps it elsewhere.
  void materializeWithDebugInfo(llvm::Module& module) const {
    constexpr StringRef kVersion = "Debug Info Version", kUnits = "llvm.dbg.cu";
    for (llvm::Function& function : module)
      checkBitcode(function.materialize());
    const auto units = llvm::to_vector(module.getOrInsertNamedMetadata(kUnits)->operands());
    llvm::Module aside("", context_);
    aside.getFunctionList().splice(aside.end(), module.getFunctionList());
    module.setModuleFlag(llvm::Module::Warning, kVersion, uint32_t{0});
    llvm::Error error = module.materializeAll();
    module.setModuleFlag(llvm::Module::Warning, kVersion, uint32_t{llvm::DEBUG_METADATA_VERSION});
    module.getFunctionList().splice(module.begin(), aside.getFunctionList());
    for (llvm::MDNode* unit : units)
      module.getOrInsertNamedMetadata(kUnits)->addOperand(unit);
    checkBitcode(std::move(error));
  }

  static bool hasCurrentDebugInfo(const llvm::Module& module) {
    return hasWellFormedFlags(module) &&
           llvm::getDebugMetadataVersionFromModule(module) == llvm::DEBUG_METADATA_VERSION;
  }

  /// Looking a flag up relies on this, and the verifier has not run yet.
  static bool hasWellFormedFlags(const llvm::Module& module) {
    const llvm::NamedMDNode* flags = module.getModuleFlagsMetadata();
    return flags == nullptr || llvm::all_of(flags->operands(), [](const llvm::MDNode* flag) {
             return flag->getNumOperands() == 3 && llvm::isa_and_nonnull<llvm::MDString>(flag->getOperand(1));
           });
  }

  std::unique_ptr<llvm::Module> readText(StringRef text) {
    std::string converted;
    if (const llvm::ArrayRef bytes(text.data(), text.size());
        llvm::hasUTF16ByteOrderMark(bytes) && llvm::convertUTF16ToUTF8String(bytes, converted))
      text = converted;
    text.consume_front("\xEF\xBB\xBF");
    if (const std::optional<Excess> excess = findExcess(text); excess && !text.contains('\0'))
      fail((name_ + ":" + llvm::Twine(1 + text.take_front(excess->offset).count('\n')) + ": " + excess->what +
            " is not supported")
               .str());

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
    // Text seldom names its writer, and new syntax shows as a word that the parser did not expect.
    const bool mayBeNewer =
        diagnostic.getMessage().starts_with("expected") && text.contains("define ") && writerOf(text) == 0;
    refuseInvalid("not valid LLVM IR: " + diagnostic.getMessage() +
                      (mayBeNewer ? " (or it is newer than LLVM " + std::to_string(LLVM_VERSION_MAJOR) + "'s)" : ""),
                  ":" + llvm::Twine(diagnostic.getLineNo()) + ":" + llvm::Twine(diagnostic.getColumnNo() + 1));
  }

  /// Debug information that is broken or outdated is dropped, as by llc.
  void verify(llvm::Module& module) const {
    bool brokenDebugInfo = false;
    if (!llvm::verifyModule(module, nullptr, &brokenDebugInfo)) {
      if (brokenDebugInfo || (!module.debug_compile_units().empty() && !hasCurrentDebugInfo(module)))
        llvm::StripDebugInfo(module);
      return;
    }
    std::string report;
    llvm::raw_string_ostream out(report);
    for (const llvm::Function& function : module)
      if (!function.isDeclaration() && llvm::verifyFunction(function, &out))
        refuseInvalid(inFunction(function.getName(), "invalid IR: " + firstFinding(report)));
    llvm::verifyModule(module, &out, &brokenDebugInfo);
    refuseInvalid("invalid IR: " + firstFinding(report));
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
  std::string ownTriple_;
  StringRef bytes_;
};

} // namespace

std::unique_ptr<llvm::Module> readModule(llvm::MemoryBufferRef contents, llvm::LLVMContext& context,
                                         std::string_view triple) {
  return Reader(contents.getBufferIdentifier(), context, triple).read(contents.getBuffer());
}

} // namespace swell
