// Which line of the source each instruction comes from. Source: "DWARF Debugging Information Format, Version 4", 6.2.
//
// Tools find the table through a compile unit, so there is one, which says no more than which code it covers.
#pragma once

#include "object/Image.h"

#include <map>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace swell::object {

/// In its rows, files are numbered from 1, and across the module.
class LineTable {
public:
  uint32_t numberOf(const ir::SourceFile& file);

  // For an object file. Addresses are offsets in the code, and ascend.
  void addRow(uint64_t address, ir::SourceLocation location);
  void endFunction(uint64_t address);
  /// Adds nothing if there are no rows.
  void addSections(const ir::Module& module, Image& image) const;

  /// For assembly: .loc, after a .file for each file that is new.
  void printRow(ir::SourceLocation location, llvm::raw_ostream& out);

private:
  struct Sequence {
    size_t addressField; ///< in the program
    uint64_t start;
  };

  std::string header() const;

  std::vector<ir::SourceFile> files_;
  std::map<std::pair<std::string, std::string>, uint32_t> numbers_;
  size_t printedFiles_ = 0;
  std::string program_;
  std::vector<Sequence> sequences_;
  std::optional<ir::SourceLocation> last_; ///< of the sequence that is open
  uint64_t address_ = 0;
};

/// Tells where in a function's code a new row starts. An instruction with no location, such as a wait or a copy, stays
/// with the one before it, or at the start of a block with the one after.
class LineCursor {
public:
  LineCursor(LineTable& table, const ir::MachineFunction& function);

  /// The function's first row, if it has any.
  std::optional<ir::SourceLocation> opening() { return source_.locations.empty() ? std::nullopt : moveTo(1); }
  void enter(const ir::MachineBlock& block);
  std::optional<ir::SourceLocation> rowAt(const mc::Inst& inst) {
    const uint32_t location = inst.location != 0 ? inst.location : current_;
    return location != emitted_ ? moveTo(location) : std::nullopt;
  }

private:
  std::optional<ir::SourceLocation> moveTo(uint32_t location);

  const ir::SourceMap& source_;
  std::vector<uint32_t> fileNumbers_;
  uint32_t current_ = 0, emitted_ = 0;
  bool isFirstBlock_ = true;
};

/// The sections that the assembler does not derive from .loc. The labels enclose all code that has lines.
void printCompileUnit(const ir::Module& module, std::string_view begin, std::string_view end, llvm::raw_ostream& out);

} // namespace swell::object
