#include "object/Output.h"

#include "object/Assembly.h"
#include "object/Linker.h"
#include "object/Relocatable.h"
#include "support/Error.h"

#include <algorithm>

namespace swell {
namespace {

void checkDescriptorNamesAreFree(const ir::Module& module) {
  for (const ir::Symbol& symbol : module.symbols) {
    if (!symbol.defined || !symbol.name.ends_with(object::kDescriptorSuffix))
      continue;
    const std::string owner = symbol.name.substr(0, symbol.name.size() - object::kDescriptorSuffix.size());
    if (std::ranges::any_of(module.functions, [&](const ir::MachineFunction& function) {
          return object::hasDescriptor(module, function) && module.symbols[function.symbol].name == owner;
        }))
      fail("the name '" + symbol.name + "' is needed for the descriptor of kernel '" + owner + "'");
  }
}

} // namespace

std::string writeModule(const ir::Module& module, FileType type, unsigned threads) {
  checkDescriptorNamesAreFree(module);
  if (type == FileType::Assembly)
    return object::writeAssembly(module);
  if (type != FileType::Object && module.abi != ir::Abi::Hsa)
    fail("only code for HSA is linked; Mesa and PAL load the object that -filetype=obj gives");
  object::Image image = object::buildImage(module, threads);
  return type == FileType::Object ? object::writeRelocatable(std::move(image)) : object::link(std::move(image));
}

} // namespace swell
