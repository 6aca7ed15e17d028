#include "object/Relocatable.h"

#include "object/ElfFile.h"

namespace swell::object {

std::string writeRelocatable(Image image) {
  using namespace llvm::ELF;
  ElfFile file(ET_REL, image.identity);
  for (const SectionId id : image.sectionIds())
    file.addContents(image, id);
  if (!image.config.empty())
    file.add(kConfigSection, {.sh_type = SHT_PROGBITS}, std::move(image.config));
  if (!image.note.empty())
    file.addNote(std::move(image.note));
  file.add(".note.GNU-stack", {.sh_type = SHT_PROGBITS});
  const unsigned symbolTable = file.numSections();
  const std::vector<uint32_t> symbolIndices = file.addSymbolTable(image);

  // A record without an addend is the start of one with.
  const size_t recordBytes = image.hasAddendsInPlace ? sizeof(Elf64_Rel) : sizeof(Elf64_Rela);
  for (const SectionId id : image.sectionIds()) {
    std::string records;
    for (const Relocation& relocation : image[id].relocations) {
      Elf64_Rela record{.r_offset = relocation.offset, .r_addend = relocation.addend};
      record.setSymbolAndType(symbolIndices[relocation.symbol], relocation.type);
      records += bytesOf(record).substr(0, recordBytes);
    }
    if (records.empty())
      continue;
    file.add(std::string(image.hasAddendsInPlace ? ".rel" : ".rela").append(image[id].name),
             {.sh_type = image.hasAddendsInPlace ? SHT_REL : SHT_RELA,
              .sh_flags = SHF_INFO_LINK,
              .sh_link = symbolTable,
              .sh_info = file.indexOf(id),
              .sh_addralign = alignof(Elf64_Rela),
              .sh_entsize = recordBytes},
             std::move(records));
  }
  return std::move(file).write();
}

} // namespace swell::object
