#include "object/Image.h"

#include "mc/Codec.h"
#include "object/Code.h"
#include "object/Descriptor.h"
#include "object/ElfFile.h"
#include "object/LineTable.h"
#include "object/Metadata.h"
#include "object/PalMetadata.h"
#include "object/ProgramRegisters.h"
#include "support/Error.h"
#include "support/Threads.h"

#include <llvm/Support/Endian.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace swell::object {
namespace {

using namespace llvm::ELF;

constexpr size_t kWordBytes = sizeof(uint32_t);

/// Places the functions one after another.
class CodeWriter {
public:
  CodeWriter(const ir::Module& module, Image& image, LineTable& lines)
      : module_(module), target_(module.target), image_(image), section_(image[SectionId::Text]), lines_(lines) {}

  void add(const ir::MachineFunction& function, const Code& code) {
    const unsigned alignment = alignmentOf(module_, function);
    fill(llvm::alignTo(bytes(), alignment), Opcode::s_nop);
    section_.alignment = std::max<uint64_t>(section_.alignment, alignment);
    const uint64_t start = bytes();
    words_.insert(words_.end(), code.words.begin(), code.words.end());
    for (const Relocation& relocation : code.relocations)
      section_.relocations.emplace_back(relocation).offset += start;
    addLines(function, start, start + code.bodyStart * kWordBytes);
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
  uint64_t bytes() const { return words_.size() * kWordBytes; }
  void fill(uint64_t end, Opcode filler) { words_.resize(end / kWordBytes, fillerWord(target_, filler)); }

  void addLines(const ir::MachineFunction& function, uint64_t start, uint64_t address) {
    LineCursor cursor(lines_, function);
    if (const auto opening = cursor.opening()) {
      lines_.addRow(start, *opening);
      for (const ir::MachineBlock& block : function.blocks) {
        cursor.enter(block);
        for (std::span<const mc::Inst> rest = block.insts; !rest.empty(); rest = rest.subspan(1)) {
          if (const auto row = rest[0].encoding != mc::Encoding::DualY ? cursor.rowAt(rest[0]) : std::nullopt)
            lines_.addRow(address, *row);
          address += mc::encodedDwords(function.target, rest) * kWordBytes;
        }
      }
    }
    lines_.endFunction(bytes());
  }

  const ir::Module& module_;
  const Target& target_;
  Image& image_;
  Image::Section& section_;
  LineTable& lines_;
  std::vector<uint32_t> words_;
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

Image buildImage(const ir::Module& module, unsigned threads) {
  Image image{.identity = identityOf(module)};
  std::vector<Code> encoded(module.functions.size());
  // The note is one more task, and the longest, so it goes first.
  forEachInParallel(encoded.size() + 1, threads, [&](unsigned task, unsigned /*thread*/) {
    if (task != 0)
      encoded[task - 1] = encodeFunction(module, module.functions[task - 1]);
    else if (module.abi == ir::Abi::Hsa || module.abi == ir::Abi::Pal)
      image.note = module.abi == ir::Abi::Hsa ? metadataNote(module) : palNote(module);
  });
  image.symbols.reserve(module.symbols.size() + module.functions.size());
  for (const ir::Symbol& symbol : module.symbols)
    image.symbols.push_back({symbol});

  const SectionPlan sections(module);
  for (const SectionKind& kind : sections.kinds)
    image.sections.push_back({kind});

  LineTable lines;
  CodeWriter code(module, image, lines);
  for (const auto [function, words] : llvm::zip(module.functions, encoded)) {
    code.add(function, words);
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
