// Reading what a code object says about one kernel.
// Source: LLVM's "User Guide for AMDGPU Backend", "Kernel Descriptor" and "Code Object V5 Metadata".

#include "emu/CodeObject.h"
#include "emu/Metadata.h"
#include "support/Error.h"

#include <llvm/Support/AMDHSAKernelDescriptor.h>

namespace swell::emu {
namespace {

using namespace llvm::amdhsa;
using namespace metadata;

constexpr uint64_t kDescriptorAlignment = 64;
constexpr uint64_t kEntryAlignment = 256;
constexpr unsigned kMinInitializedSgprs = 16;
constexpr unsigned kSgprsWithInitBug = 96;

struct PreloadRule {
  Preload value;
  uint32_t enableBit;
  uint8_t sgprs;
};

constexpr PreloadRule kUserSgprs[] = {
    {Preload::PrivateSegmentBuffer, KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER, 4},
    {Preload::DispatchPointer, KERNEL_CODE_PROPERTY_ENABLE_SGPR_DISPATCH_PTR, 2},
    {Preload::QueuePointer, KERNEL_CODE_PROPERTY_ENABLE_SGPR_QUEUE_PTR, 2},
    {Preload::KernargPointer, KERNEL_CODE_PROPERTY_ENABLE_SGPR_KERNARG_SEGMENT_PTR, 2},
    {Preload::DispatchId, KERNEL_CODE_PROPERTY_ENABLE_SGPR_DISPATCH_ID, 2},
    {Preload::FlatScratchInit, KERNEL_CODE_PROPERTY_ENABLE_SGPR_FLAT_SCRATCH_INIT, 2},
    {Preload::PrivateSegmentSize, KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_SIZE, 1},
};

constexpr PreloadRule kSystemSgprs[] = {
    {Preload::GroupIdX, COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_X, 1},
    {Preload::GroupIdY, COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_Y, 1},
    {Preload::GroupIdZ, COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_Z, 1},
    {Preload::GroupInfo, COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_INFO, 1},
    {Preload::ScratchWaveOffset, COMPUTE_PGM_RSRC2_ENABLE_PRIVATE_SEGMENT, 1},
};

/// Appends the enabled values, and returns the first SGPR after them.
unsigned assignSgprs(Kernel& kernel, std::span<const PreloadRule> rules, uint32_t enabled, unsigned next) {
  for (const PreloadRule& rule : rules) {
    if (enabled & rule.enableBit) {
      kernel.preloads.push_back({rule.value, static_cast<uint8_t>(next), rule.sgprs});
      next += rule.sgprs;
    }
  }
  return next;
}

unsigned assignUserSgprs(Kernel& kernel, const kernel_descriptor_t& descriptor) {
  constexpr uint32_t kScratchSgprs =
      KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER | KERNEL_CODE_PROPERTY_ENABLE_SGPR_FLAT_SCRATCH_INIT;
  if (kernel.target.has(Feature::ArchitectedScratch) && (descriptor.kernel_code_properties & kScratchSgprs))
    fail("the descriptor asks for scratch SGPRs, which a processor with architected scratch does not have");
  const unsigned next = assignSgprs(kernel, kUserSgprs, descriptor.kernel_code_properties, 0);
  const unsigned kernargs = AMDHSA_BITS_GET(descriptor.kernarg_preload, KERNARG_PRELOAD_SPEC_LENGTH);
  if (kernargs == 0)
    return next;
  kernel.preloadOffset = 4 * AMDHSA_BITS_GET(descriptor.kernarg_preload, KERNARG_PRELOAD_SPEC_OFFSET);
  if (!kernel.target.has(Feature::KernargPreload))
    fail("the descriptor asks for arguments in SGPRs, which the processor cannot preload");
  kernel.preloads.push_back({Preload::Kernargs, static_cast<uint8_t>(next), static_cast<uint8_t>(kernargs)});
  return next + kernargs;
}

void readPreloads(Kernel& kernel, const kernel_descriptor_t& descriptor) {
  const unsigned needed = assignUserSgprs(kernel, descriptor);
  const unsigned user = AMDHSA_BITS_GET(descriptor.compute_pgm_rsrc2, COMPUTE_PGM_RSRC2_GFX6_GFX120_USER_SGPR_COUNT);
  if (user < needed)
    fail("the descriptor enables " + std::to_string(needed) + " user SGPRs but counts " + std::to_string(user));
  const uint32_t absent = kernel.target.has(Feature::ArchitectedScratch) ? COMPUTE_PGM_RSRC2_ENABLE_PRIVATE_SEGMENT : 0;
  const unsigned total = assignSgprs(kernel, kSystemSgprs, descriptor.compute_pgm_rsrc2 & ~absent, user);
  if (kernel.target.has(Feature::UserSgprInit16Bug) && kernel.target.waveSize == 32 && total < kMinInitializedSgprs)
    fail("user-sgpr-init16: user and system SGPRs total " + std::to_string(total) + ", and wave32 needs at least 16");
}

uint32_t initialMode(const Target& target, uint32_t rsrc1) {
  if (!target.has(Feature::IeeeMode))
    rsrc1 &= ~(COMPUTE_PGM_RSRC1_GFX6_GFX11_ENABLE_DX10_CLAMP | COMPUTE_PGM_RSRC1_GFX6_GFX11_ENABLE_IEEE_MODE);
  // The rounding and denormal fields have the same order in both registers.
  const uint32_t floatMode = rsrc1 >> COMPUTE_PGM_RSRC1_FLOAT_ROUND_MODE_32_SHIFT & 0xff;
  return floatMode | AMDHSA_BITS_GET(rsrc1, COMPUTE_PGM_RSRC1_GFX6_GFX11_ENABLE_DX10_CLAMP) << 8 |
         AMDHSA_BITS_GET(rsrc1, COMPUTE_PGM_RSRC1_GFX6_GFX11_ENABLE_IEEE_MODE) << 9 |
         AMDHSA_BITS_GET(rsrc1, COMPUTE_PGM_RSRC1_GFX9_PLUS_FP16_OVFL) << 23;
}

KernelMetadata readEntry(DocNode& entry) {
  KernelMetadata metadata{.sgprs = optionalNumber(entry, ".sgpr_count"),
                          .maxGroupLanes = optionalNumber(entry, ".max_flat_workgroup_size")};
  if (member(entry, ".args"))
    for (DocNode& argument : requiredArray(entry, ".args"))
      metadata.parameters.push_back({requiredString(argument, ".value_kind").str(), requiredNumber(argument, ".offset"),
                                     requiredNumber(argument, ".size"),
                                     optionalNumber(argument, ".pointee_align").value_or(0)});
  if (const llvm::StringRef key = ".reqd_workgroup_size"; member(entry, key)) {
    llvm::msgpack::ArrayDocNode& size = requiredArray(entry, key);
    if (size.size() != 3)
      malformed(key);
    metadata.requiredGroupSize = {number(size[0], key), number(size[1], key), number(size[2], key)};
  }
  return metadata;
}

void readProgramResources(Kernel& kernel, uint32_t rsrc1, uint32_t rsrc3) {
  const Target& target = kernel.target;
  const bool isUnified = target.has(Feature::UnifiedVgprFile);
  const uint32_t total = (AMDHSA_BITS_GET(rsrc1, COMPUTE_PGM_RSRC1_GRANULATED_WORKITEM_VGPR_COUNT) + 1) *
                         (target.waveSize == 32 || isUnified ? 8 : 4);
  kernel.vgprs = isUnified ? 4 * (AMDHSA_BITS_GET(rsrc3, COMPUTE_PGM_RSRC3_GFX90A_ACCUM_OFFSET) + 1) : total;
  if (kernel.vgprs > total)
    fail("the AGPRs start at " + std::to_string(kernel.vgprs) + ", and the descriptor declares only " +
         std::to_string(total) + " registers");
  if (kernel.vgprs > 256)
    fail("the descriptor declares " + std::to_string(kernel.vgprs) + " VGPRs, and a wave has at most 256");
  kernel.agprs = isUnified ? std::min(total - kernel.vgprs, 256u) : target.has(Feature::Agprs) ? total : 0;
  if (target.isIn(isa::Gcn))
    kernel.sgprs = 8 * (AMDHSA_BITS_GET(rsrc1, COMPUTE_PGM_RSRC1_GRANULATED_WAVEFRONT_SGPR_COUNT) + 1);
  if (target.has(Feature::SgprInitBug) && kernel.sgprs != kSgprsWithInitBug)
    fail("sgpr-init: the descriptor declares " + std::to_string(*kernel.sgprs) + " SGPRs, and must declare 96");
  kernel.mode = initialMode(target, rsrc1);
}

} // namespace

Kernel readKernelDescriptor(std::span<const uint8_t> bytes, uint64_t address, Target target) {
  kernel_descriptor_t descriptor;
  std::memcpy(&descriptor, bytes.data(), sizeof descriptor);
  const bool isWave32 = descriptor.kernel_code_properties & KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32;
  if (isWave32 && !target.has(Feature::Wave32))
    fail("the descriptor asks for waves of 32 lanes, which the processor does not have");
  target.waveSize = isWave32 ? 32 : 64;
  if (!(descriptor.compute_pgm_rsrc1 & COMPUTE_PGM_RSRC1_GFX10_PLUS_WGP_MODE))
    target.features = target.features | FeatureSet{Feature::CuMode};
  Kernel kernel{
      .target = target,
      .descriptorAddress = address,
      .entry = address + descriptor.kernel_code_entry_byte_offset,
      .ldsBytes = descriptor.group_segment_fixed_size,
      .scratchBytes = descriptor.private_segment_fixed_size,
      .kernargBytes = descriptor.kernarg_size,
      .workItemIds = AMDHSA_BITS_GET(descriptor.compute_pgm_rsrc2, COMPUTE_PGM_RSRC2_ENABLE_VGPR_WORKITEM_ID) + 1,
      .hasScratch = (descriptor.compute_pgm_rsrc2 & COMPUTE_PGM_RSRC2_ENABLE_PRIVATE_SEGMENT) != 0,
      .hasDynamicStack = (descriptor.kernel_code_properties & KERNEL_CODE_PROPERTY_USES_DYNAMIC_STACK) != 0,
  };
  if (address % kDescriptorAlignment != 0)
    fail("the descriptor is not aligned to 64 bytes");
  if (kernel.entry % kEntryAlignment != 0)
    fail("the entry point is not aligned to 256 bytes");
  readProgramResources(kernel, descriptor.compute_pgm_rsrc1, descriptor.compute_pgm_rsrc3);
  readPreloads(kernel, descriptor);
  return kernel;
}

KernelMetadata readKernelMetadata(std::span<const std::string> notes, std::string_view symbol) {
  for (const std::string& note : notes) {
    llvm::msgpack::Document document;
    parse(note, document);
    for (DocNode& entry : requiredArray(document.getRoot(), "amdhsa.kernels"))
      if (requiredString(entry, ".symbol") == llvm::StringRef(symbol))
        return readEntry(entry);
  }
  fail("the metadata does not describe it");
}

} // namespace swell::emu
