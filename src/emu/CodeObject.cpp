#include "emu/CodeObject.h"

#include "emu/Fault.h"
#include "emu/Linker.h"
#include "emu/ShaderInfo.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace swell::emu {
namespace {

constexpr size_t kDescriptorBytes = 64;
constexpr uint64_t kShaderAlignment = 256;

struct RelocationRule {
  uint32_t type;
  uint8_t bytes;
  uint8_t shift;
};

constexpr RelocationRule kDynamicRelocations[] = {
    {elf::R_AMDGPU_ABS32, 4, 0}, {elf::R_AMDGPU_ABS32_LO, 4, 0},   {elf::R_AMDGPU_ABS32_HI, 4, 32},
    {elf::R_AMDGPU_ABS64, 8, 0}, {elf::R_AMDGPU_RELATIVE64, 8, 0},
};

ElfFile open(std::span<const uint8_t> file) {
  const llvm::StringRef bytes(reinterpret_cast<const char*>(file.data()), file.size());
  if (!bytes.starts_with(elf::ElfMagic))
    fail("not an ELF file");
  return require(ElfFile::create(bytes));
}

template <class R>
R* regionHolding(const std::vector<R*>& regions, uint64_t address, size_t size) {
  const auto found = std::ranges::find_if(regions, [&](R* region) { return region->holds(address, size); });
  return found == regions.end() ? nullptr : *found;
}

} // namespace

class CodeObject::Loader {
public:
  Loader(CodeObject& object, std::span<const uint8_t> file) : object_(object), file_(open(file)) {}

  void load(Memory& memory, Linking linking) {
    readHeader(linking);
    if (isRelocatable())
      linkSections(memory);
    else
      mapSegments(memory);
    for (const ElfFile::Elf_Shdr& section : require(file_.sections())) {
      if (section.sh_type == elf::SHT_SYMTAB || section.sh_type == elf::SHT_DYNSYM)
        readSymbols(section);
      else if (section.sh_type == elf::SHT_RELA && (section.sh_flags & elf::SHF_ALLOC) && !isRelocatable())
        relocate(section);
      else if (section.sh_type == elf::SHT_NOTE)
        readNotes(section);
    }
    for (std::vector<Symbol>* symbols : {&object_.functions_, &object_.variables_}) {
      // An alias is left out, but an empty function is no alias of the next.
      const auto identity = [](const Symbol& symbol) {
        return std::tuple(symbol.address, symbol.size, symbol.size == 0 ? std::string_view(symbol.name) : "");
      };
      std::ranges::sort(*symbols, {}, identity);
      symbols->erase(std::ranges::unique(*symbols, {}, identity).begin(), symbols->end());
    }
    if (!hasKernels())
      readShaders();
  }

private:
  bool isRelocatable() const { return file_.getHeader().e_type == elf::ET_REL; }
  bool hasKernels() const {
    const unsigned abi = file_.getHeader().e_ident[elf::EI_OSABI];
    return abi != elf::ELFOSABI_AMDGPU_MESA3D && abi != elf::ELFOSABI_AMDGPU_PAL;
  }

  void readHeader(Linking linking) {
    const ElfFile::Elf_Ehdr& header = file_.getHeader();
    if (header.getFileClass() != elf::ELFCLASS64 || header.e_machine != elf::EM_AMDGPU)
      fail("not an AMD GPU code object");
    if (isRelocatable() ? hasKernels() && linking == Linking::Refused : header.e_type != elf::ET_DYN)
      fail("not a linked code object; link it with 'ld.lld -shared', or compile with -filetype=hsaco");
    const unsigned version = header.e_ident[elf::EI_ABIVERSION];
    if (hasKernels() && (header.e_ident[elf::EI_OSABI] != elf::ELFOSABI_AMDGPU_HSA ||
                         version < elf::ELFABIVERSION_AMDGPU_HSA_V4 || version > elf::ELFABIVERSION_AMDGPU_HSA_V6))
      fail("not an HSA code object of version 4, 5 or 6");
    const std::optional<Target> target = Target::fromElfFlags(header.e_flags);
    if (!target)
      unsupported("the processor with ELF machine number " + hex(header.e_flags & elf::EF_AMDGPU_MACH));
    object_.target_ = *target;
  }

  void linkSections(Memory& memory) {
    LinkedImage image = link(file_, memory);
    object_.base_ = image.base;
    object_.code_ = {image.segments.front()};
    object_.segments_ = std::move(image.segments);
    sectionAddresses_ = std::move(image.sectionAddresses);
  }

  void mapSegments(Memory& memory) {
    std::vector<ElfFile::Elf_Phdr> segments;
    uint64_t end = 0;
    for (const ElfFile::Elf_Phdr& segment : require(file_.program_headers())) {
      if (segment.p_type != elf::PT_LOAD)
        continue;
      if (segment.p_vaddr < end || segment.p_filesz > segment.p_memsz || segment.p_vaddr > kMaxImageBytes ||
          segment.p_memsz > kMaxImageBytes)
        fail("the segment at " + hex(segment.p_vaddr) + " overlaps another, or has an impossible size");
      end = segment.p_vaddr + segment.p_memsz;
      segments.push_back(segment);
    }
    if (segments.empty())
      fail("no loadable segment");

    object_.base_ = memory.reserve(end + kImageAlignment) & -kImageAlignment;
    for (const ElfFile::Elf_Phdr& segment : segments) {
      std::vector<uint8_t> bytes = require(file_.getSegmentContents(segment)).vec();
      bytes.resize(segment.p_memsz);
      Region& region =
          memory.map({object_.base_ + segment.p_vaddr, std::move(bytes), (segment.p_flags & elf::PF_W) != 0,
                      "the code object's segment at " + hex(segment.p_vaddr)});
      object_.segments_.push_back(&region);
      if (segment.p_flags & elf::PF_X)
        object_.code_.push_back(&region);
    }
  }

  void readSymbols(const ElfFile::Elf_Shdr& table) {
    const llvm::StringRef names = require(file_.getStringTableForSymtab(table));
    const bool isDynamic = table.sh_type == elf::SHT_DYNSYM;
    for (const ElfFile::Elf_Sym& symbol : require(file_.symbols(&table))) {
      llvm::StringRef name = require(symbol.getName(names));
      if (symbol.isUndefined()) {
        if (isDynamic && !name.empty() && symbol.getBinding() != elf::STB_WEAK)
          fail("undefined symbol '" + name.str() + "'");
      } else if (symbol.getType() == elf::STT_FUNC) {
        object_.functions_.push_back({name.str(), addressOf(symbol), symbol.st_size});
      } else if ((isDynamic || isRelocatable()) && name.consume_back(kDescriptorSuffix)) {
        object_.descriptors_.push_back({name.str(), addressOf(symbol), symbol.st_size});
      } else if (const Region* segment = regionHolding(object_.segments_, addressOf(symbol), symbol.st_size);
                 segment && segment->writable && symbol.getType() == elf::STT_OBJECT) {
        object_.variables_.push_back({name.str(), addressOf(symbol), symbol.st_size});
      }
    }
  }

  void relocate(const ElfFile::Elf_Shdr& section) {
    const ElfFile::Elf_Shdr* symbols = require(file_.getSection(section.sh_link));
    for (const ElfFile::Elf_Rela& record : require(file_.relas(section))) {
      const uint32_t type = record.getType(false);
      const RelocationRule* rule = std::ranges::find(kDynamicRelocations, type, &RelocationRule::type);
      if (rule == std::end(kDynamicRelocations))
        fail("the runtime does not apply dynamic relocations of type " + file_.getRelocationTypeName(type).str());
      const uint64_t place = object_.base_ + record.r_offset;
      Region* segment = regionHolding(object_.segments_, place, rule->bytes);
      if (!segment)
        fail("the relocation at " + hex(record.r_offset) + " is outside every segment");

      const ElfFile::Elf_Sym* symbol = require(file_.getRelocationSymbol(record, symbols));
      const uint64_t origin = type == elf::R_AMDGPU_RELATIVE64 ? object_.base_ : symbol ? addressOf(*symbol) : 0;
      const uint64_t value = (origin + record.r_addend) >> rule->shift;
      std::memcpy(&segment->bytes[place - segment->address], &value, rule->bytes);
    }
  }

  void readNotes(const ElfFile::Elf_Shdr& section) {
    llvm::Error error = llvm::Error::success();
    for (const ElfFile::Elf_Note& note : file_.notes(section, error))
      if (note.getType() == elf::NT_AMDGPU_METADATA && note.getName() == "AMDGPU")
        object_.metadata_.push_back(note.getDescAsStringRef(4).str());
    require(std::move(error));
  }

  void readShaders() {
    std::vector<Shader>& shaders = object_.shaders_;
    for (const std::string& note : object_.metadata_)
      shaders = readPalMetadata(note);
    for (const ElfFile::Elf_Shdr& section : require(file_.sections())) {
      if (require(file_.getSectionName(section)) != ".AMDGPU.config")
        continue;
      shaders = readMesaConfig(require(file_.getSectionContents(section)), *object_.target_.processor);
      shaders.resize(std::min(shaders.size(), object_.functions_.size()));
      for (size_t index = 0; index < shaders.size(); ++index)
        shaders[index].name = object_.functions_[index].name;
    }
  }

  uint64_t addressOf(const ElfFile::Elf_Sym& symbol) const {
    if (!symbol.isUndefined() && symbol.st_shndx < sectionAddresses_.size())
      return sectionAddresses_[symbol.st_shndx] + symbol.st_value;
    return symbol.isUndefined() ? 0 : symbol.st_value + (symbol.isAbsolute() ? 0 : object_.base_);
  }

  CodeObject& object_;
  ElfFile file_;
  std::vector<uint64_t> sectionAddresses_; ///< of a relocatable object
};

CodeObject::CodeObject(std::span<const uint8_t> file, Memory& memory, Linking linking) {
  Loader(*this, file).load(memory, linking);
}

std::vector<std::string> CodeObject::kernelNames() const {
  std::vector<std::string> names;
  for (const Symbol& descriptor : descriptors_)
    names.push_back(descriptor.name);
  for (const Shader& shader : shaders_)
    names.push_back(shader.name);
  return names;
}

Kernel CodeObject::shaderKernel(const Shader& shader, unsigned waveSize) const {
  const auto function = std::ranges::find(functions_, shader.name, &Symbol::name);
  if (function == functions_.end() || !codeAt(function->address) || function->address % kShaderAlignment != 0)
    fail("shader '" + shader.name + "' has no code at a multiple of 256 bytes");
  const bool isWave32 = target_.has(Feature::Wave32) && (shader.waveSize ? shader.waveSize : waveSize) == 32;
  Target target = target_;
  target.waveSize = isWave32 ? 32 : 64;
  Kernel kernel = describeShader(shader, target);
  kernel.entry = function->address;
  return kernel;
}

Kernel CodeObject::kernel(std::string_view name, unsigned waveSize) const {
  if (const auto shader = std::ranges::find(shaders_, name, &Shader::name); shader != shaders_.end())
    return shaderKernel(*shader, waveSize);
  const auto symbol = std::ranges::find(descriptors_, name, &Symbol::name);
  if (symbol == descriptors_.end())
    fail("no kernel named '" + std::string(name) + "'; " +
         (kernelNames().empty() ? "there is none" : "the kernels are " + llvm::join(kernelNames(), ", ")));
  try {
    const Region* segment = regionHolding(segments_, symbol->address, kDescriptorBytes);
    if (!segment)
      fail("the descriptor is outside every segment");
    const auto bytes = std::span(segment->bytes).subspan(symbol->address - segment->address, kDescriptorBytes);
    Kernel kernel = readKernelDescriptor(bytes, symbol->address, target_);
    kernel.name = name;
    if (!codeAt(kernel.entry))
      fail("the entry point is outside the code");
    if (!metadata_.empty())
      kernel.metadata = readKernelMetadata(metadata_, kernel.name + kDescriptorSuffix.str());
    return kernel;
  } catch (const Error& error) {
    fail("kernel '" + symbol->name + "': " + error.what());
  }
}

const Region* CodeObject::codeAt(uint64_t address) const { return regionHolding(code_, address, 4); }

std::string CodeObject::locate(uint64_t address) const {
  const Symbol* nearest = nullptr;
  for (const Symbol& function : functions_)
    if (function.address <= address && (!nearest || function.address > nearest->address))
      nearest = &function;
  const std::string text = hex(address - base_);
  return nearest ? text + " <" + nearest->name + "+" + hex(address - nearest->address) + ">" : text;
}

} // namespace swell::emu
