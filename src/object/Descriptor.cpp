#include "object/Descriptor.h"

#include "object/Conventions.h"
#include "object/RegisterCounts.h"

#include <llvm/Support/MathExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>
#include <bit>
#include <cassert>

namespace swell::object {
namespace {

using namespace llvm::amdhsa;

/// The descriptor's dwords, by their offsets.
enum Word : uint8_t {
  GroupSize = GROUP_SEGMENT_FIXED_SIZE_OFFSET,
  PrivateSize = PRIVATE_SEGMENT_FIXED_SIZE_OFFSET,
  KernargSize = KERNARG_SIZE_OFFSET,
  Rsrc1 = COMPUTE_PGM_RSRC1_OFFSET,
  Rsrc2 = COMPUTE_PGM_RSRC2_OFFSET,
  Rsrc3 = COMPUTE_PGM_RSRC3_OFFSET,
  Properties = KERNEL_CODE_PROPERTIES_OFFSET,
};

constexpr int32_t kWholeWord = -1;
constexpr int32_t kNotEncoded = 0;
/// The preload's fields share a dword with the properties.
constexpr int32_t kPreloadLength = KERNARG_PRELOAD_SPEC_LENGTH
                                   << 8 * (KERNARG_PRELOAD_OFFSET - KERNEL_CODE_PROPERTIES_OFFSET);
constexpr unsigned kAgprGranule = 4;

constexpr InstructionSets kArchitected = isa::Gfx94 | isa::Rdna3Up, kWithDescriptor = isa::All & ~kArchitected;
constexpr InstructionSets kWithFlatScratch = kWithDescriptor & ~isa::Gfx6, kWithModes = isa::All & ~isa::Gfx12;

struct Field {
  std::string_view directive; ///< after ".amdhsa_"; none if the assembler derives the field from other directives
  Word word;
  int32_t mask;
  uint32_t value;
  InstructionSets sets = isa::All; ///< those that have it
};

uint32_t denormalMode(bool keep) { return keep ? FLOAT_DENORM_MODE_FLUSH_NONE : FLOAT_DENORM_MODE_FLUSH_SRC_DST; }

/// Fields that are not listed are 0, which is also the assembler's default for them.
auto fieldsOf(const ir::MachineFunction& function, uint64_t codeBytes) {
  using enum ir::HiddenInput;
  const Target& target = function.target;
  const ir::Resources& resources = function.resources;
  const ir::HiddenInputs inputs = function.kernel->inputs;
  const ir::FloatMode mode = function.floatMode;
  const ir::KernelRegisters registers = function.kernel->registers(target);
  const auto counts = RegisterCounts::of(function);
  const auto firstAgpr = static_cast<uint32_t>(llvm::alignTo(counts.vgprs, kAgprGranule));
  // On gfx6 the assembler adds room for a FLAT_SCRATCH that is not there, and has no directive against it.
  const unsigned nextFreeSgpr = target.isIn(isa::Gfx6) ? std::max(counts.allocatedSgprs, 4U) - 4 : counts.sgprs;
  const auto prefetchLines = [&](unsigned width) {
    return static_cast<uint32_t>(std::min(llvm::divideCeil(codeBytes, cacheLineBytes(target)), llvm::maxUIntN(width)));
  };

  // clang-format off
  return std::to_array<Field>({
      {"group_segment_fixed_size",      GroupSize,   kWholeWord, resources.ldsBytes},
      {"private_segment_fixed_size",    PrivateSize, kWholeWord, resources.scratchBytes},
      {"kernarg_size",                  KernargSize, kWholeWord, function.kernel->kernargBytes},
      {"user_sgpr_count",               Rsrc2,      COMPUTE_PGM_RSRC2_GFX6_GFX120_USER_SGPR_COUNT, registers.userSgprs},
      {"user_sgpr_private_segment_buffer", Properties, KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER, inputs.has(ScratchDescriptor), kWithDescriptor},
      {"user_sgpr_dispatch_ptr",        Properties, KERNEL_CODE_PROPERTY_ENABLE_SGPR_DISPATCH_PTR, inputs.has(DispatchPtr)},
      {"user_sgpr_queue_ptr",           Properties, KERNEL_CODE_PROPERTY_ENABLE_SGPR_QUEUE_PTR, inputs.has(QueuePtr)},
      {"user_sgpr_kernarg_segment_ptr", Properties, KERNEL_CODE_PROPERTY_ENABLE_SGPR_KERNARG_SEGMENT_PTR, inputs.has(KernargPtr)},
      {"user_sgpr_dispatch_id",         Properties, KERNEL_CODE_PROPERTY_ENABLE_SGPR_DISPATCH_ID, inputs.has(DispatchId)},
      {"user_sgpr_flat_scratch_init",   Properties, KERNEL_CODE_PROPERTY_ENABLE_SGPR_FLAT_SCRATCH_INIT, inputs.has(FlatScratchInit), kWithDescriptor},
      {"user_sgpr_kernarg_preload_length", Properties, kPreloadLength, function.kernel->preloadedDwords, isa::Cdna2Up},
      {"wavefront_size32",              Properties, KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32, target.waveSize == 32, isa::Rdna},
      {"uses_dynamic_stack",            Properties, KERNEL_CODE_PROPERTY_USES_DYNAMIC_STACK, resources.dynamicStack},
      {"enable_private_segment",        Rsrc2,      COMPUTE_PGM_RSRC2_ENABLE_PRIVATE_SEGMENT, enablesScratch(function), kArchitected},
      {"system_sgpr_private_segment_wavefront_offset", Rsrc2, COMPUTE_PGM_RSRC2_ENABLE_PRIVATE_SEGMENT, enablesScratch(function), kWithDescriptor},
      {"system_sgpr_workgroup_id_x",    Rsrc2,      COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_X, true},
      {"system_sgpr_workgroup_id_y",    Rsrc2,      COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_Y, inputs.has(GroupIdY)},
      {"system_sgpr_workgroup_id_z",    Rsrc2,      COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_Z, inputs.has(GroupIdZ)},
      {"system_vgpr_workitem_id",       Rsrc2,      COMPUTE_PGM_RSRC2_ENABLE_VGPR_WORKITEM_ID, registers.itemDimensions - 1U},
      {"next_free_vgpr",                Rsrc1,      kNotEncoded, counts.allocatedVgprs},
      {"",                              Rsrc1,      COMPUTE_PGM_RSRC1_GRANULATED_WORKITEM_VGPR_COUNT, counts.vgprBlocks},
      {"next_free_sgpr",                Rsrc1,      kNotEncoded, nextFreeSgpr},
      {"",                              Rsrc1,      COMPUTE_PGM_RSRC1_GRANULATED_WAVEFRONT_SGPR_COUNT, counts.sgprBlocks},
      {"accum_offset",                  Rsrc3,      kNotEncoded, firstAgpr, isa::Cdna2Up},
      {"",                              Rsrc3,      COMPUTE_PGM_RSRC3_GFX90A_ACCUM_OFFSET, firstAgpr / kAgprGranule - 1, isa::Cdna2Up},
      {"reserve_vcc",                   Rsrc1,      kNotEncoded, resources.usesVcc},
      {"reserve_flat_scratch",          Rsrc1,      kNotEncoded, resources.usesFlatScratch, kWithFlatScratch},
      {"float_denorm_mode_32",          Rsrc1,      COMPUTE_PGM_RSRC1_FLOAT_DENORM_MODE_32, denormalMode(mode.denormals32)},
      {"float_denorm_mode_16_64",       Rsrc1,      COMPUTE_PGM_RSRC1_FLOAT_DENORM_MODE_16_64, denormalMode(mode.denormals16And64)},
      {"dx10_clamp",                    Rsrc1,      COMPUTE_PGM_RSRC1_GFX6_GFX11_ENABLE_DX10_CLAMP, mode.dx10Clamp, kWithModes},
      {"ieee_mode",                     Rsrc1,      COMPUTE_PGM_RSRC1_GFX6_GFX11_ENABLE_IEEE_MODE, mode.ieee, kWithModes},
      {"tg_split",                      Rsrc3,      COMPUTE_PGM_RSRC3_GFX90A_TG_SPLIT, target.has(Feature::ThreadGroupSplit), isa::Cdna2Up},
      {"workgroup_processor_mode",      Rsrc1,      COMPUTE_PGM_RSRC1_GFX10_PLUS_WGP_MODE, !target.has(Feature::CuMode), isa::Rdna},
      {"memory_ordered",                Rsrc1,      COMPUTE_PGM_RSRC1_GFX10_PLUS_MEM_ORDERED, true, isa::Rdna},
      {"forward_progress",              Rsrc1,      COMPUTE_PGM_RSRC1_GFX10_PLUS_FWD_PROGRESS, true, isa::Rdna},
      {"inst_pref_size",                Rsrc3,      COMPUTE_PGM_RSRC3_GFX11_INST_PREF_SIZE, prefetchLines(COMPUTE_PGM_RSRC3_GFX11_INST_PREF_SIZE_WIDTH), isa::Gfx11},
      {"inst_pref_size",                Rsrc3,      COMPUTE_PGM_RSRC3_GFX12_PLUS_INST_PREF_SIZE, prefetchLines(COMPUTE_PGM_RSRC3_GFX12_PLUS_INST_PREF_SIZE_WIDTH), isa::Gfx12},
  });
  // clang-format on
}

} // namespace

kernel_descriptor_t encodeDescriptor(const ir::MachineFunction& function, uint64_t codeBytes) {
  std::array<uint32_t, sizeof(kernel_descriptor_t) / sizeof(uint32_t)> words{};
  for (const Field& field : fieldsOf(function, codeBytes)) {
    if (field.mask == kNotEncoded || !function.target.isIn(field.sets))
      continue;
    const auto mask = static_cast<uint32_t>(field.mask);
    const int shift = std::countr_zero(mask);
    assert(field.value <= mask >> shift);
    words[field.word / sizeof(uint32_t)] |= field.value << shift;
  }
  return std::bit_cast<kernel_descriptor_t>(words);
}

void printDescriptor(const ir::Module& module, const ir::MachineFunction& function, uint64_t codeBytes,
                     llvm::raw_ostream& out) {
  const std::string_view unknown = module.codeObjectVersion == 4 ? "uses_dynamic_stack" : "";
  for (const Field& field : fieldsOf(function, codeBytes))
    if (!field.directive.empty() && field.directive != unknown && function.target.isIn(field.sets))
      out << "\t\t.amdhsa_" << field.directive << ' ' << field.value << '\n';
}

} // namespace swell::object
