#include "object/Relocatable.h"

#include "object/ElfFile.h"

namespace swell::object {

std::string writeRelocatable(Image image) {
  using namespace llvm::ELF;
  ElfFile file(ET_REL, image.identity);
  for (size_t id = 0; id < kNumSections; ++id)
    file.addContents(image, static_cast<SectionId>(id));
  file.addNote(std::move(image.note));
  file.add(".note.GNU-stack", {.sh_type = SHT_PROGBITS});
  const unsigned symbolTable = file.numSections();
  const std::vector<uint32_t> symbolIndices = file.addSymbolTable(image);

  for (size_t id = 0; id < kNumSections; ++id) {
    std::string records;
    for (const Relocation& relocation : image.sections[id].relocations) {
      Elf64_Rela record{.r_offset = relocation.offset, .r_addend = relocation.addend};
      record.setSymbolAndType(symbolIndices[relocation.symbol], relocation.type);
      records += bytesOf(record);
    }
    if (records.empty())
      continue;
    file.add(std::string(".rela").append(kSectionKinds[id].name),
             {.sh_type = SHT_RELA,
              .sh_flags = SHF_INFO_LINK,
              .sh_link = symbolTable,
              .sh_info = file.indexOf(static_cast<SectionId>(id)),
              .sh_addralign = alignof(Elf64_Rela),
              .sh_entsize = sizeof(Elf64_Rela)},
             std::move(records));
  }
  return std::move(file).write();
}

} // namespace swell::object
