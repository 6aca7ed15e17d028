// Module-level assembly may define functions. One runs from a label that .type, .globl or a declaration in the IR has
// announced to the next such label, and must not fall off its end. Anything else that would add to the file is refused.
#include "import/prepare/Prepare.h"

#include "mc/Directives.h"
#include "support/Error.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Module.h>

namespace swell::import {
namespace {

using llvm::GlobalValue;
using llvm::StringRef;

/// These say nothing that Swell does not work out.
constexpr StringRef kIgnored[] = {".text", ".size", ".ident", ".file", ".amdgcn_target", ".amdhsa_code_object_version"};

class ModuleAssembly {
public:
  explicit ModuleAssembly(llvm::Module& module) : module_(module) {}

  void read(const mc::SourceLine& line) {
    const StringRef text = StringRef(line.text).trim();
    const auto [word, rest] = llvm::getToken(text, " \t");
    const auto [label, afterLabel] = text.split(':');
    if (llvm::is_contained(kIgnored, word) || (word == ".section" && rest.trim().starts_with(".text")))
      return;
    if (announce(word, rest.split(',').first.trim()))
      return;
    const bool startsFunction = label != text && (symbols_.contains(label) || module_.getFunction(label) != nullptr);
    if (startsFunction)
      bodies_.push_back({label.str()});
    else if (bodies_.empty() || word == ".section" || word == ".data" || word == ".rodata")
      unsupported("in module-level assembly, line " + std::to_string(line.number) + ": '" + text.str() +
                  "', which is no part of a function,");
    for (const char letter : startsFunction ? afterLabel : text)
      bodies_.back().text.append(letter == '$' ? 2 : 1, letter);
    bodies_.back().text += '\n';
  }

  void define() {
    llvm::LLVMContext& context = module_.getContext();
    llvm::FunctionType* type = llvm::FunctionType::get(llvm::Type::getVoidTy(context), false);
    const auto model = llvm::find_if(module_, [](const llvm::Function& function) { return !function.isDeclaration(); });
    const llvm::AttributeList attributes = model != module_.end() ? model->getAttributes() : llvm::AttributeList();
    for (const auto& [name, text] : bodies_) {
      auto* function = llvm::dyn_cast<llvm::Function>(module_.getOrInsertFunction(name, type).getCallee());
      if (function == nullptr || !function->isDeclaration() || function->isIntrinsic())
        fail("module-level assembly defines '" + name + "' again");
      const Symbol symbol = symbols_.lookup(name);
      function->setLinkage(symbol.linkage);
      if (!function->hasLocalLinkage() && symbol.visibility != GlobalValue::DefaultVisibility)
        function->setVisibility(symbol.visibility);
      function->addFnAttr(llvm::Attribute::Naked);
      for (const char* attribute : {"target-cpu", "target-features"})
        if (attributes.hasFnAttr(attribute))
          function->addFnAttr(attributes.getFnAttr(attribute));
      llvm::IRBuilder<> builder(llvm::BasicBlock::Create(context, "", function));
      builder.CreateCall(llvm::InlineAsm::get(type, text, "", /*hasSideEffects=*/true));
      builder.CreateUnreachable();
    }
  }

private:
  struct Symbol {
    GlobalValue::LinkageTypes linkage = GlobalValue::InternalLinkage;
    GlobalValue::VisibilityTypes visibility = GlobalValue::DefaultVisibility;
  };
  struct Body {
    std::string name, text;
  };

  bool announce(StringRef directive, StringRef name) {
    if (directive == ".globl" || directive == ".global" || directive == ".weak")
      symbols_[name].linkage = directive == ".weak" ? GlobalValue::WeakAnyLinkage : GlobalValue::ExternalLinkage;
    else if (directive == ".hidden" || directive == ".protected")
      symbols_[name].visibility =
          directive == ".hidden" ? GlobalValue::HiddenVisibility : GlobalValue::ProtectedVisibility;
    else if (directive == ".type")
      symbols_.try_emplace(name);
    else
      return false;
    return true;
  }

  llvm::Module& module_;
  llvm::StringMap<Symbol> symbols_;
  std::vector<Body> bodies_;
};

} // namespace

void expandModuleAssembly(llvm::Module& module) {
  if (module.getModuleInlineAsm().empty())
    return;
  ModuleAssembly assembly(module);
  for (const mc::SourceLine& line : mc::expandDirectives(module.getModuleInlineAsm(), "module-level assembly"))
    assembly.read(line);
  assembly.define();
}

} // namespace swell::import
