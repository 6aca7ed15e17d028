#include "object/Image.h"

#include "mc/Codec.h"
#include "object/Descriptor.h"
#include "object/ElfFile.h"
#include "object/LineTable.h"
#include "object/Metadata.h"
#include "object/PalMetadata.h"
#include "object/ProgramRegisters.h"
#include "support/Error.h"

#include <llvm/Support/Endian.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace swell::object {
namespace {

using namespace llvm::ELF;

constexpr size_t kWordBytes = sizeof(uint32_t);

/// By mc::SymbolRef.
constexpr uint32_t kRelocationTypes[] = {R_AMDGPU_NONE,          R_AMDGPU_REL32_LO,      R_AMDGPU_REL32_HI,
                                         R_AMDGPU_GOTPCREL32_LO, R_AMDGPU_GOTPCREL32_HI, R_AMDGPU_ABS32_LO,
                                         R_AMDGPU_ABS32_HI};

/// Encodes the functions one after another.
class CodeWriter {
public:
  CodeWriter(const ir::Module& module, Image& image, LineTable& lines)
      : module_(module), target_(module.target), image_(image), section_(image[SectionId::Text]), lines_(lines) {}

  void add(const ir::MachineFunction& function, std::span<const uint32_t> header) {
    const unsigned alignment = alignmentOf(module_, function);
    fill(llvm::alignTo(bytes(), alignment), Opcode::s_nop);
    section_.alignment = std::max<uint64_t>(section_.alignment, alignment);
    const uint64_t start = bytes();
    words_.insert(words_.end(), header.begin(), header.end());
    for (const mc::Inst& inst : function.preloadFallback)
      mc::encode(function.target, {&inst, 1}, words_);
    if (!function.preloadFallback.empty())
      fill(start + kPreloadFallbackBytes, Opcode::s_nop);
    blockStarts_.clear();
    branches_.clear();
    LineCursor cursor(lines_, function);
    if (const auto opening = cursor.opening())
      lines_.addRow(start, *opening);
    for (const ir::MachineBlock& block : function.blocks) {
      blockStarts_.push_back(words_.size());
      cursor.enter(block);
      for (std::span<const mc::Inst> rest = block.insts; !rest.empty();) {
        if (const auto row = cursor.rowAt(rest.front()))
          lines_.addRow(bytes(), *row);
        rest = rest.subspan(encode(function, rest));
      }
    }
    lines_.endFunction(bytes());
    resolveBranches(function);
    image_.symbols[function.symbol].placement = {SectionId::Text, start, bytes() - start};
  }

  void finish(std::optional<CodePadding> padding) {
    if (padding)
      fill(llvm::alignTo(bytes(), cacheLineBytes(target_)) + padding->bytes, padding->filler);
    section_.alignment = std::max<uint64_t>(section_.alignment, padding ? cacheLineBytes(target_) : kWordBytes);
    section_.bytes = bytesOf(words_);
    section_.size = bytes();
  }

private:
  struct Branch {
    const mc::Inst* inst;
    size_t word;
  };

  uint64_t bytes() const { return words_.size() * kWordBytes; }
  void fill(uint64_t end, Opcode filler) { words_.resize(end / kWordBytes, fillerWord(target_, filler)); }

  unsigned encode(const ir::MachineFunction& function, std::span<const mc::Inst> code) {
    if (code.front().info().has(trait::Branch)) {
      branches_.push_back({&code.front(), words_.size()});
      words_.push_back(0);
      return 1;
    }
    const unsigned count = mc::encode(function.target, code, words_);
    if (const mc::Inst* user = findSymbolUser(code)) {
      words_.back() = 0;
      section_.relocations.push_back({.offset = bytes() - kWordBytes,
                                      .type = kRelocationTypes[static_cast<size_t>(user->mods.symbolRef)],
                                      .symbol = static_cast<ir::SymbolId>(user->mods.imm),
                                      .addend = static_cast<int32_t>(user->literal),
                                      .user = function.symbol});
    }
    return count;
  }

  void resolveBranches(const ir::MachineFunction& function) {
    for (const Branch& branch : branches_) {
      mc::Inst inst = *branch.inst;
      const auto distance = static_cast<int64_t>(blockStarts_[inst.mods.imm] - (branch.word + 1));
      if (!llvm::isInt<16>(distance))
        internalError("a branch in '" + image_.symbols[function.symbol].name + "' is out of range");
      inst.mods.imm = static_cast<int32_t>(distance);
      mc::encode(function.target, {&inst, 1}, words_);
      words_[branch.word] = words_.back();
      words_.pop_back();
    }
  }

  const ir::Module& module_;
  const Target& target_;
  Image& image_;
  Image::Section& section_;
  LineTable& lines_;
  std::vector<uint32_t> words_;
  std::vector<size_t> blockStarts_;
  std::vector<Branch> branches_;
};

/// Appends `size` bytes that start with `bytes` and end in zeros, and returns their offset.
uint64_t append(Image& image, SectionId id, std::string_view bytes, uint64_t size, uint64_t alignment) {
  Image::Section& section = image[id];
  const uint64_t offset = llvm::alignTo(section.size, alignment);
  section.size = offset + size;
  section.alignment = std::max(section.alignment, alignment);
  if (id != SectionId::Zeros) {
    section.bytes.resize(offset);
    section.bytes += bytes;
    section.bytes.resize(section.size);
  }
  return offset;
}

void addDescriptor(const ir::MachineFunction& function, Image& image) {
  Image::Symbol& code = image.symbols[function.symbol];
  const auto descriptor = encodeDescriptor(function, code.placement->size);
  const uint64_t offset =
      append(image, SectionId::ReadOnly, bytesOf(descriptor), sizeof descriptor, kDescriptorAlignment);
  // The field holds the distance from the descriptor's start, and a relocation counts from the field.
  constexpr unsigned kField = llvm::amdhsa::KERNEL_CODE_ENTRY_BYTE_OFFSET_OFFSET;
  image[SectionId::ReadOnly].relocations.push_back(
      {offset + kField, R_AMDGPU_REL64, function.symbol, kField, function.symbol});

  Image::Symbol symbol = code;
  symbol.name += kDescriptorSuffix;
  symbol.kind = ir::Symbol::Kind::Data;
  symbol.placement = {SectionId::ReadOnly, offset, sizeof descriptor};
  // A linker resolves that distance only if nothing can replace the code.
  if (code.visibility == ir::Symbol::Visibility::Default)
    code.visibility = ir::Symbol::Visibility::Protected;
  image.symbols.push_back(std::move(symbol));
}

void addData(const ir::DataObject& object, SectionId id, Image& image) {
  const uint64_t offset = append(image, id, bytesOf(object.bytes), storageBytes(object), object.alignment);
  image.symbols[object.symbol].placement = {id, offset, object.size};
  for (const ir::DataObject::Pointer& pointer : object.pointers)
    image[id].relocations.push_back(
        {offset + pointer.offset, R_AMDGPU_ABS64, pointer.symbol, pointer.addend, object.symbol});
}

void markReferences(Image& image) {
  for (const Image::Section& section : image.sections)
    for (const Relocation& relocation : section.relocations) {
      Image::Symbol& symbol = image.symbols[relocation.symbol];
      if (symbol.defined && !symbol.placement && !symbol.lds)
        internalError("'" + symbol.name + "' is used but was not compiled");
      symbol.referenced = true;
    }
}

void putAddendsInPlace(Image& image) {
  image.hasAddendsInPlace = true;
  for (Image::Section& section : image.sections)
    for (const Relocation& relocation : section.relocations) {
      if (relocation.type == R_AMDGPU_ABS64)
        llvm::support::endian::write64le(&section.bytes[relocation.offset], relocation.addend);
      else
        llvm::support::endian::write32le(&section.bytes[relocation.offset], relocation.addend);
    }
}

Image::Identity identityOf(const ir::Module& module) {
  const Target& target = module.target;
  const uint8_t version = ELFABIVERSION_AMDGPU_HSA_V4 + (module.codeObjectVersion - 4);
  if (module.abi == ir::Abi::Hsa)
    return {ELFOSABI_AMDGPU_HSA, version, target.elfFlags()};
  // The others have kept the flags of code object version 3.
  const uint8_t system = module.abi == ir::Abi::Mesa  ? ELFOSABI_AMDGPU_MESA3D
                         : module.abi == ir::Abi::Pal ? ELFOSABI_AMDGPU_PAL
                                                      : ELFOSABI_NONE;
  return {system, 0,
          target.processor->elfMachine | (target.has(Feature::Xnack) ? +EF_AMDGPU_FEATURE_XNACK_V3 : 0U) |
              (target.has(Feature::SramEcc) ? +EF_AMDGPU_FEATURE_SRAMECC_V3 : 0U)};
}

} // namespace

Image buildImage(const ir::Module& module) {
  Image image{.identity = identityOf(module),
              .note = module.abi == ir::Abi::Hsa   ? metadataNote(module)
                      : module.abi == ir::Abi::Pal ? palNote(module)
                                                   : ""};
  image.symbols.reserve(module.symbols.size() + module.functions.size());
  for (const ir::Symbol& symbol : module.symbols)
    image.symbols.push_back({symbol});

  const SectionPlan sections(module);
  for (const SectionKind& kind : sections.kinds)
    image.sections.push_back({kind});

  LineTable lines;
  CodeWriter code(module, image, lines);
  for (const ir::MachineFunction& function : module.functions) {
    code.add(function, kernelHeader(module, function));
    if (hasDescriptor(module, function))
      addDescriptor(function, image);
    if (hasConfigSection(module) && function.isEntryPoint())
      image.config += bytesOf(mesaRegisters(function));
  }
  code.finish(codePaddingOf(module));
  lines.addSections(module, image);
  for (const ir::LdsObject& object : module.lds)
    image.symbols[object.symbol].lds = object;

  for (const auto [object, section] : llvm::zip(module.data, sections.ofData))
    addData(object, section, image);
  for (const ir::Alias& alias : module.aliases)
    if (const std::optional<Image::Placement> target = image.symbols[alias.target].placement)
      image.symbols[alias.symbol].placement = {target->section, target->offset + alias.offset, target->size};
  markReferences(image);
  if (module.abi != ir::Abi::Hsa)
    putAddendsInPlace(image);
  return image;
}

} // namespace swell::object
