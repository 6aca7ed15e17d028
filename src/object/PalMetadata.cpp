#include "object/PalMetadata.h"

#include "object/ElfFile.h"
#include "object/ProgramRegisters.h"
#include "object/RegisterCounts.h"
#include "support/Error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/MsgPackDocument.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <map>

namespace swell::object {
namespace {

using llvm::StringRef;
using llvm::msgpack::DocNode;
using llvm::msgpack::MapDocNode;
using llvm::msgpack::Type;
using Version = std::pair<uint64_t, uint64_t>;

/// By ir::ShaderStage.
constexpr StringRef kStageNames[] = {".ls", ".hs", ".es", ".gs", ".vs", ".ps", ".cs"};

/// By the bits of SPI_PS_INPUT_ENA.
constexpr StringRef kPixelInputNames[] = {
    ".persp_sample_ena",  ".persp_center_ena",  ".persp_centroid_ena",  ".persp_pull_model_ena",
    ".linear_sample_ena", ".linear_center_ena", ".linear_centroid_ena", ".line_stipple_tex_ena",
    ".pos_x_float_ena",   ".pos_y_float_ena",   ".pos_z_float_ena",     ".pos_w_float_ena",
    ".front_face_ena",    ".ancillary_ena",     ".sample_coverage_ena", ".pos_fixed_pt_ena"};

uint32_t scratchBytesOf(const ir::MachineFunction& function) {
  return llvm::alignTo<16>(function.resources.scratchBytes);
}

class Document {
public:
  explicit Document(const ir::Module& module) : module_(module) {
    if (!module.palMetadata.empty() && !document_.readFromBlob(module.palMetadata, /*Multi=*/false))
      fail("amdgpu.pal.metadata.msgpack is not valid MsgPack");
    MapDocNode root = mapAt(document_.getRoot());
    if (auto version = root.find("amdpal.version"); version != root.end() && version->second.isArray())
      if (auto numbers = version->second.getArray(); numbers.size() >= 2)
        version_ = {numberAt(numbers[0]), numberAt(numbers[1])};
    pipeline_ = mapAt(root["amdpal.pipelines"].getArray(/*Convert=*/true)[0]);
    for (const ir::MachineFunction& function : module.functions) {
      if (function.isEntryPoint())
        addEntryPoint(function);
      else
        addCallable(function);
    }
  }

  llvm::msgpack::Document& operator*() { return document_; }

private:
  static MapDocNode mapAt(DocNode& node) { return node.getMap(/*Convert=*/true); }
  static uint64_t numberAt(const DocNode& node) {
    return !node.isEmpty() && node.getKind() == Type::UInt ? node.getUInt() : 0;
  }
  DocNode text(const std::string& string) { return document_.getNode(string, /*Copy=*/true); }
  DocNode nameOf(const ir::MachineFunction& function) { return text(module_.symbols[function.symbol].name); }

  static void addCounts(const ir::MachineFunction& function, MapDocNode map) {
    map[".sgpr_count"] = RegisterCounts::of(function).allocatedSgprs;
    map[".vgpr_count"] = std::max<unsigned>(function.resources.vgprs, 1);
  }

  void addCallable(const ir::MachineFunction& function) {
    MapDocNode map = mapAt(mapAt(pipeline_[".shader_functions"])[nameOf(function)]);
    addCounts(function, map);
    map[".backend_stack_size"] = function.resources.scratchBytes;
    map[".stack_frame_size_in_bytes"] = function.resources.scratchBytes;
    map[".lds_size"] = function.resources.ldsBytes;
    // A library of functions has its modes in the compute stage.
    if (version_.first < 3)
      addRegisters(function);
  }

  void addEntryPoint(const ir::MachineFunction& function) {
    const StringRef name = kStageNames[static_cast<size_t>(stageOf(function))];
    MapDocNode stage = mapAt(mapAt(pipeline_[".hardware_stages"])[name]);
    if (version_ < Version(3, 6))
      stage[".entry_point"] = text("_amdgpu_" + name.drop_front().str() + "_main");
    stage[".entry_point_symbol"] = nameOf(function);
    stage[".scratch_memory_size"] = scratchBytesOf(function);
    addCounts(function, stage);
    if (version_.first >= 3)
      addFields(function, stage);
    else
      addRegisters(function);
  }

  void addRegisters(const ir::MachineFunction& function) {
    for (const auto [address, value] : palRegisters(function)) {
      DocNode& node = mapAt(pipeline_[".registers"])[document_.getNode(address / 4)];
      node = numberAt(node) | value;
    }
  }

  /// Version 3 names the fields, where earlier ones pack them into registers.
  void addFields(const ir::MachineFunction& function, MapDocNode stage) {
    const Target& target = function.target;
    if (target.has(Feature::IeeeMode))
      stage[".ieee_mode"] = function.floatMode.ieee;
    stage[".debug_mode"] = false;
    stage[".scratch_en"] = function.resources.scratchBytes != 0 || function.resources.dynamicStack;
    stage[".wgp_mode"] = target.has(Feature::Wave32) && !target.has(Feature::CuMode);
    stage[".mem_ordered"] = target.has(Feature::Wave32);
    stage[".forward_progress"] = target.has(Feature::Wave32);
    stage[".lds_size"] = static_cast<unsigned>(llvm::alignTo<512>(function.resources.ldsBytes));
    if (stageOf(function) == ir::ShaderStage::Cs) {
      stage[".trap_present"] = false;
      stage[".excp_en"] = 0U;
    }
    if (stageOf(function) != ir::ShaderStage::Ps)
      return;
    MapDocNode graphics = mapAt(pipeline_[".graphics_registers"]);
    graphics[".ps_extra_lds_size"] = extraLdsBlocks(function) * (target.generation() >= Generation::Gfx11 ? 1024 : 512);
    for (const auto [bit, name] : llvm::enumerate(kPixelInputNames)) {
      mapAt(graphics[".spi_ps_input_ena"])[name] = (function.shader->enabledInputs >> bit & 1) != 0;
      mapAt(graphics[".spi_ps_input_addr"])[name] = (function.shader->addressedInputs >> bit & 1) != 0;
    }
  }

  const ir::Module& module_;
  llvm::msgpack::Document document_;
  MapDocNode pipeline_;
  Version version_ = {2, 6};
};

bool isRegisterList(const ir::Module& module) { return module.palMetadata.empty() && !module.palRegisters.empty(); }

/// The oldest form: pairs of a key and a value. Counts have keys of their own, one for each stage.
std::vector<uint32_t> registerList(const ir::Module& module) {
  constexpr uint32_t kVgprCounts = 0x10000021, kSgprCounts = 0x10000028, kScratchSizes = 0x10000044;
  std::map<uint32_t, uint32_t> values;
  for (size_t i = 0; i + 1 < module.palRegisters.size(); i += 2)
    values[module.palRegisters[i]] |= module.palRegisters[i + 1];
  for (const ir::MachineFunction& function : module.functions) {
    if (!function.isEntryPoint())
      continue;
    for (const auto [address, value] : palRegisters(function))
      values[address / 4] |= value;
    const auto stage = static_cast<uint32_t>(stageOf(function));
    values[kVgprCounts + stage] = std::max<unsigned>(function.resources.vgprs, 1);
    values[kSgprCounts + stage] = RegisterCounts::of(function).allocatedSgprs;
    values[kScratchSizes + stage] = scratchBytesOf(function);
  }
  std::vector<uint32_t> list;
  for (const auto [key, value] : values)
    list.insert(list.end(), {key, value});
  return list;
}

} // namespace

std::string palNote(const ir::Module& module) {
  if (isRegisterList(module))
    return makeNote("AMD", llvm::ELF::NT_AMD_PAL_METADATA, bytesOf(registerList(module)));
  std::string bytes;
  (*Document(module)).writeToBlob(bytes);
  return makeNote("AMDGPU", llvm::ELF::NT_AMDGPU_METADATA, bytes);
}

void printPalMetadata(const ir::Module& module, llvm::raw_ostream& out) {
  if (isRegisterList(module)) {
    out << "\t.amd_amdgpu_pal_metadata ";
    llvm::interleaveComma(registerList(module), out,
                          [&](uint32_t word) { out << "0x" << llvm::utohexstr(word, true); });
    out << '\n';
    return;
  }
  Document document(module);
  (*document).setHexMode();
  out << "\t.amdgpu_pal_metadata\n";
  (*document).toYAML(out);
  out << "\t.end_amdgpu_pal_metadata\n";
}

} // namespace swell::object
