// Source: AMDGPUUsage, "LLVM IR Attributes" and "Code Object V5 Metadata". Where it leaves a choice, llc's is taken.
#include "import/KernelInfo.h"

#include "import/graphics/Stages.h"

#include "support/Error.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

#include <algorithm>
#include <limits>

namespace swell {
namespace {

using llvm::StringRef;

constexpr unsigned kMostGroupLanes = 1024;
constexpr uint32_t kHiddenBytes = 256, kVersion4HiddenBytes = 56;
constexpr uint32_t kHiddenAlignment = 8;

/// An attribute that is a list of `required` to N numbers. Those left out are 0.
template <size_t N>
std::optional<std::array<uint32_t, N>> numbers(const llvm::Function& function, StringRef name, size_t required = N) {
  const llvm::Attribute attribute = function.getFnAttribute(name);
  if (!attribute.isValid())
    return std::nullopt;
  llvm::SmallVector<StringRef, N> fields;
  attribute.getValueAsString().split(fields, ',');
  std::array<uint32_t, N> values{};
  bool valid = fields.size() >= required && fields.size() <= N;
  for (size_t i = 0; valid && i < fields.size(); ++i)
    valid = !fields[i].trim().getAsInteger(0, values[i]);
  if (!valid)
    fail(("the attribute \"" + name + "\" has the malformed value \"" + attribute.getValueAsString() + "\"").str());
  return values;
}

constexpr StringRef kKernelMetadataKinds[] = {"kernel_arg_name",        "kernel_arg_type",      "kernel_arg_base_type",
                                              "kernel_arg_access_qual", "kernel_arg_type_qual", "reqd_work_group_size",
                                              "work_group_size_hint",   "vec_type_hint"};

/// A metadata node that is a list of N numbers.
template <size_t N>
std::optional<std::array<uint32_t, N>> numbers(const llvm::MDNode* node) {
  if (node == nullptr || node->getNumOperands() != N)
    return std::nullopt;
  std::array<uint32_t, N> values{};
  for (unsigned i = 0; i < N; ++i) {
    const auto* value = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(node->getOperand(i));
    if (value == nullptr)
      return std::nullopt;
    values[i] = static_cast<uint32_t>(value->getLimitedValue(std::numeric_limits<uint32_t>::max()));
  }
  return values;
}

std::array<uint32_t, 2> groupLaneRange(const llvm::Function& function) {
  const auto range = numbers<2>(function, "amdgpu-flat-work-group-size");
  if (range && (*range)[0] >= 1 && (*range)[0] <= (*range)[1] && (*range)[1] <= kMostGroupLanes)
    return *range;
  return {1, kMostGroupLanes};
}

/// The least and the most waves per SIMD that the function asks for, or 0.
std::array<uint32_t, 2> waveRange(const llvm::Function& function) {
  const auto range = numbers<2>(function, "amdgpu-waves-per-eu", 1);
  if (range && (*range)[0] >= 1 && ((*range)[1] == 0 || (*range)[0] <= (*range)[1]))
    return *range;
  return {0, 0};
}

/// The lists, with a string for each argument, in which OpenCL describes a kernel's signature.
struct OpenClSignature {
  struct List {
    const llvm::MDNode* node;

    StringRef operator[](const llvm::Argument& argument) const {
      if (node == nullptr || argument.getArgNo() >= node->getNumOperands())
        return {};
      const auto* text = llvm::dyn_cast_or_null<llvm::MDString>(node->getOperand(argument.getArgNo()));
      return text != nullptr ? text->getString() : StringRef();
    }
  };

  explicit OpenClSignature(const llvm::Function& kernel)
      : names{kernel.getMetadata("kernel_arg_name")}, types{kernel.getMetadata("kernel_arg_type")},
        baseTypes{kernel.getMetadata("kernel_arg_base_type")}, access{kernel.getMetadata("kernel_arg_access_qual")},
        qualifiers{kernel.getMetadata("kernel_arg_type_qual")} {}

  List names, types, baseTypes, access, qualifiers;
};

/// By address space.
constexpr std::array<std::string_view, 6> kSpaceNames = {"generic", "global", "region", "local", "constant", "private"};
constexpr std::array<std::string_view, 3> kAccessNames = {"read_only", "write_only", "read_write"};
constexpr std::array<std::string_view, 12> kImageTypes = {
    "image1d_t",       "image1d_array_t",       "image1d_buffer_t",     "image2d_t",
    "image2d_array_t", "image2d_array_depth_t", "image2d_array_msaa_t", "image2d_array_msaa_depth_t",
    "image2d_depth_t", "image2d_msaa_t",        "image2d_msaa_depth_t", "image3d_t"};

/// The kind of an argument that stands for an object of the runtime's, or nothing.
std::string_view opaqueKind(std::string_view baseType) {
  if (baseType == "sampler_t")
    return "sampler";
  if (baseType == "queue_t")
    return "queue";
  return llvm::is_contained(kImageTypes, baseType) ? "image" : "";
}

void describePointer(const llvm::Argument& argument, unsigned space, ir::KernelArgument& entry) {
  const bool isLds = space == llvm::AMDGPUAS::LOCAL_ADDRESS;
  if (isLds)
    entry.pointeeAlignment = static_cast<uint32_t>(argument.getParamAlign().valueOrOne().value());
  // The runtime makes no descriptors, so the host passes all of a fat pointer's bytes.
  if (space == llvm::AMDGPUAS::BUFFER_FAT_POINTER && entry.valueKind.empty())
    entry.valueKind = "by_value";
  if (!entry.valueKind.empty())
    return;
  entry.valueKind = isLds ? "dynamic_shared_pointer" : "global_buffer";
  if (space < kSpaceNames.size())
    entry.addressSpace = kSpaceNames[space];
}

llvm::Type* typeInMemory(const llvm::Argument& argument) {
  return argument.hasByRefAttr() ? argument.getParamByRefType() : argument.getType();
}

ir::KernelArgument describeArgument(const llvm::Argument& argument, KernargLayout::Slot slot,
                                    const OpenClSignature& signature) {
  ir::KernelArgument entry{.offset = slot.offset, .size = slot.size};
  entry.name = signature.names[argument].empty() ? argument.getName() : signature.names[argument];
  entry.typeName = signature.types[argument];

  for (StringRef rest = signature.qualifiers[argument]; !rest.empty();) {
    StringRef qualifier;
    std::tie(qualifier, rest) = rest.split(' ');
    entry.isConst |= qualifier == "const";
    entry.isRestrict |= qualifier == "restrict";
    entry.isVolatile |= qualifier == "volatile";
    entry.isPipe |= qualifier == "pipe";
  }

  if (const auto* access = llvm::find(kAccessNames, std::string_view(signature.access[argument]));
      access != kAccessNames.end())
    entry.access = *access;
  if (argument.hasNoAliasAttr() && argument.onlyReadsMemory())
    entry.actualAccess = "read_only";
  else if (argument.hasNoAliasAttr() && argument.hasAttribute(llvm::Attribute::WriteOnly))
    entry.actualAccess = "write_only";

  entry.valueKind = entry.isPipe ? "pipe" : opaqueKind(signature.baseTypes[argument]);
  if (const auto* pointer = llvm::dyn_cast<llvm::PointerType>(typeInMemory(argument)))
    describePointer(argument, pointer->getAddressSpace(), entry);
  else if (entry.valueKind.empty())
    entry.valueKind = "by_value";
  return entry;
}

/// A field of the block after the explicit arguments. The runtime fills those that the metadata lists.
struct HiddenArgument {
  enum class Needs : uint8_t { Nothing, Printf, DynamicLds, NoApertureRegisters };

  std::string_view kind;
  uint32_t offset;
  uint32_t size;
  std::string_view unless; ///< the attribute that says it is not read
  Needs needs = Needs::Nothing;
};

constexpr HiddenArgument kHiddenArguments[] = {
    {"hidden_block_count_x", 0, 4},
    {"hidden_block_count_y", 4, 4},
    {"hidden_block_count_z", 8, 4},
    {"hidden_group_size_x", 12, 2},
    {"hidden_group_size_y", 14, 2},
    {"hidden_group_size_z", 16, 2},
    {"hidden_remainder_x", 18, 2},
    {"hidden_remainder_y", 20, 2},
    {"hidden_remainder_z", 22, 2},
    {"hidden_global_offset_x", 40, 8},
    {"hidden_global_offset_y", 48, 8},
    {"hidden_global_offset_z", 56, 8},
    {"hidden_grid_dims", 64, 2},
    {"hidden_printf_buffer", 72, 8, {}, HiddenArgument::Needs::Printf},
    {"hidden_hostcall_buffer", 80, 8, "amdgpu-no-hostcall-ptr"},
    {"hidden_multigrid_sync_arg", 88, 8, "amdgpu-no-multigrid-sync-arg"},
    {"hidden_heap_v1", 96, 8, "amdgpu-no-heap-ptr"},
    {"hidden_default_queue", 104, 8, "amdgpu-no-default-queue"},
    {"hidden_completion_action", 112, 8, "amdgpu-no-completion-action"},
    {"hidden_dynamic_lds_size", 120, 4, {}, HiddenArgument::Needs::DynamicLds},
    {"hidden_private_base", hidden_argument::kPrivateBase, 4, {}, HiddenArgument::Needs::NoApertureRegisters},
    {"hidden_shared_base", hidden_argument::kSharedBase, 4, {}, HiddenArgument::Needs::NoApertureRegisters},
    {"hidden_queue_ptr", hidden_argument::kQueuePointer, 8, "amdgpu-no-queue-ptr"},
};

bool usesPrintf(const llvm::Function& function) {
  return function.getParent()->getNamedMetadata("llvm.printf.fmts") != nullptr;
}

/// In code object version 4, each has eight bytes, and one that is not read is listed as none.
void addVersion4Arguments(const llvm::Function& function, uint32_t base, uint32_t bytes, ir::Kernel& kernel) {
  constexpr uint32_t kSize = 8;
  const std::string_view kinds[] = {
      "hidden_global_offset_x",   "hidden_global_offset_y",
      "hidden_global_offset_z",   usesPrintf(function) ? "hidden_printf_buffer" : "hidden_hostcall_buffer",
      "hidden_default_queue",     "hidden_completion_action",
      "hidden_multigrid_sync_arg"};
  for (uint32_t i = 0; i < std::size(kinds) && kSize * (i + 1) <= bytes; ++i) {
    const std::string_view unless = std::ranges::find(kHiddenArguments, kinds[i], &HiddenArgument::kind)->unless;
    const bool isRead = unless.empty() || !function.hasFnAttribute(unless);
    kernel.arguments.push_back(
        {.offset = base + kSize * i, .size = kSize, .valueKind = isRead ? kinds[i] : "hidden_none"});
  }
}

void addHiddenArguments(const llvm::Function& function, const Target& target, uint32_t base, bool usesDynamicLds,
                        ir::Kernel& kernel) {
  using enum HiddenArgument::Needs;
  for (const HiddenArgument& hidden : kHiddenArguments) {
    if ((hidden.needs == Printf && !usesPrintf(function)) || (hidden.needs == DynamicLds && !usesDynamicLds) ||
        (hidden.needs == NoApertureRegisters && target.has(Feature::ApertureRegisters)))
      continue;
    if (hidden.unless.empty() || !function.hasFnAttribute(hidden.unless))
      kernel.arguments.push_back({.offset = base + hidden.offset, .size = hidden.size, .valueKind = hidden.kind});
  }
}

/// Offline tools and the runtime expect the hidden block unless an attribute rules it out, even if no code reads it.
uint32_t hiddenBytes(const llvm::Function& function, ir::HiddenInputs inputs, unsigned codeObjectVersion) {
  if (function.hasFnAttribute("amdgpu-no-implicitarg-ptr") && !inputs.has(ir::HiddenInput::ImplicitArgPtr))
    return 0;
  const uint32_t usual = codeObjectVersion == 4 ? kVersion4HiddenBytes : kHiddenBytes;
  return numbers<1>(function, "amdgpu-implicitarg-num-bytes").value_or(std::array{usual})[0];
}

std::string openClScalarName(const llvm::Type& type, bool isSigned) {
  if (type.isHalfTy())
    return "half";
  if (type.isFloatTy())
    return "float";
  if (type.isDoubleTy())
    return "double";
  if (!type.isIntegerTy())
    return "unknown";
  const std::string sign = isSigned ? "" : "u";
  switch (const unsigned bits = type.getIntegerBitWidth()) {
  case 8: return sign + "char";
  case 16: return sign + "short";
  case 32: return sign + "int";
  case 64: return sign + "long";
  default: return sign + "i" + std::to_string(bits);
  }
}

std::string vectorTypeHint(const llvm::MDNode* hint) {
  if (hint == nullptr || hint->getNumOperands() != 2)
    return {};
  const auto* example = llvm::dyn_cast_or_null<llvm::ValueAsMetadata>(hint->getOperand(0));
  const auto* isSigned = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(hint->getOperand(1));
  if (example == nullptr || isSigned == nullptr)
    return {};
  std::string name = openClScalarName(*example->getType()->getScalarType(), !isSigned->isZero());
  if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(example->getType()))
    name += std::to_string(vector->getNumElements());
  return name;
}

std::string enqueueSymbol(const llvm::Function& function) {
  const llvm::MDNode* associated = function.getMetadata(llvm::LLVMContext::MD_associated);
  if (associated == nullptr)
    return {};
  const auto* handle = llvm::mdconst::dyn_extract_or_null<llvm::GlobalVariable>(associated->getOperand(0));
  const bool isHandle = handle != nullptr && handle->getSection() == ".amdgpu.kernel.runtime.handle";
  return isHandle ? handle->getName().str() : std::string();
}

void describeLaunch(const llvm::Function& function, ir::Kernel& kernel) {
  kernel.maxGroupLanes = groupLaneRange(function)[1];
  kernel.maxWaves = waveRange(function)[1];
  kernel.requiredGroupSize = numbers<3>(function.getMetadata("reqd_work_group_size"));
  kernel.groupSizeHint = numbers<3>(function.getMetadata("work_group_size_hint"));
  kernel.maxGroups = numbers<3>(function, "amdgpu-max-num-workgroups").value_or(ir::Extent{});
  std::ranges::replace(kernel.maxGroups, std::numeric_limits<uint32_t>::max(), 0);
  kernel.uniformGroups = function.getFnAttribute("uniform-work-group-size").getValueAsString() == "true";
  kernel.vectorTypeHint = vectorTypeHint(function.getMetadata("vec_type_hint"));
  kernel.enqueueSymbol = enqueueSymbol(function);
  if (function.hasFnAttribute("device-init"))
    kernel.kind = "init";
  else if (function.hasFnAttribute("device-fini"))
    kernel.kind = "fini";
  const llvm::NamedMDNode* version = function.getParent()->getNamedMetadata("opencl.ocl.version");
  if (version != nullptr && version->getNumOperands() != 0)
    kernel.openClVersion = numbers<2>(version->getOperand(0));
}

} // namespace

void registerKernelMetadataKinds(const llvm::Module& module) {
  for (const StringRef kind : kKernelMetadataKinds)
    module.getMDKindID(kind);
}

KernargLayout KernargLayout::of(const llvm::Function& kernel, ir::Abi abi) {
  constexpr uint64_t kMostBytes = std::numeric_limits<int32_t>::max();
  const llvm::DataLayout& dataLayout = kernel.getDataLayout();
  KernargLayout layout;
  layout.arguments.reserve(kernel.arg_size());
  for (const llvm::Argument& argument : kernel.args()) {
    llvm::Type* type = typeInMemory(argument);
    if (!type->isSized() || type->isScalableTy())
      unsupported("a kernel argument without a fixed size");
    const llvm::MaybeAlign declared = argument.hasByRefAttr() ? argument.getParamAlign() : llvm::MaybeAlign();
    const llvm::Align alignment = dataLayout.getValueOrABITypeAlignment(declared, type);
    const uint64_t offset = llvm::alignTo(layout.explicitBytes, alignment);
    const uint64_t size = dataLayout.getTypeAllocSize(type);
    if (size > kMostBytes || alignment.value() > kMostBytes || offset + size > kMostBytes)
      fail("the kernel's arguments take more than 2 GiB");
    layout.arguments.push_back({static_cast<uint32_t>(offset), static_cast<uint32_t>(size)});
    layout.explicitBytes = static_cast<uint32_t>(offset + size);
    layout.alignment = std::max(layout.alignment, static_cast<uint32_t>(alignment.value()));
  }
  // With no operating system, the grid's sizes come first: nine dwords, which do not count for alignment.
  constexpr uint32_t kGridBytes = 36;
  const uint32_t start = abi == ir::Abi::Unknown ? kGridBytes : 0;
  for (Slot& slot : layout.arguments)
    slot.offset += start;
  layout.hiddenOffset = start + llvm::alignTo(layout.explicitBytes, abi == ir::Abi::Hsa ? kHiddenAlignment : 4);
  layout.explicitBytes += start;
  return layout;
}

ir::Kernel describeKernel(const llvm::Function& function, const Target& target, const KernargLayout& layout,
                          ir::HiddenInputs inputs, bool usesDynamicLds, unsigned codeObjectVersion) {
  ir::Kernel kernel{.inputs = inputs,
                    .kernargBytes = static_cast<uint32_t>(llvm::alignTo<4>(layout.explicitBytes)),
                    .kernargAlignment = layout.alignment};
  const uint32_t hidden = hiddenBytes(function, inputs, codeObjectVersion);
  kernel.arguments.reserve(function.arg_size() + (hidden != 0 ? std::size(kHiddenArguments) : 0));

  const OpenClSignature signature(function);
  for (const llvm::Argument& argument : function.args()) {
    kernel.arguments.push_back(describeArgument(argument, layout.arguments[argument.getArgNo()], signature));
    usesDynamicLds |= kernel.arguments.back().pointeeAlignment != 0;
  }
  if (hidden != 0) {
    if (codeObjectVersion == 4)
      addVersion4Arguments(function, layout.hiddenOffset, hidden, kernel);
    else
      addHiddenArguments(function, target, layout.hiddenOffset, usesDynamicLds, kernel);
    kernel.kernargBytes = llvm::alignTo<4>(layout.hiddenOffset + hidden);
    kernel.kernargAlignment = std::max(layout.alignment, kHiddenAlignment);
  }
  describeLaunch(function, kernel);
  return kernel;
}

LaunchBounds LaunchBounds::of(const llvm::Function& function, const Target& target) {
  // Unless it says otherwise, a wave of a graphics stage is on its own.
  const bool isGraphics = import::stageOf(function).value_or(ir::ShaderStage::Cs) != ir::ShaderStage::Cs;
  const auto [minLanes, maxLanes] = isGraphics && !function.hasFnAttribute("amdgpu-flat-work-group-size")
                                        ? std::array<uint32_t, 2>{1, target.waveSize}
                                        : groupLaneRange(function);
  LaunchBounds bounds{.minGroupLanes = minLanes, .maxGroupLanes = maxLanes};

  const auto required = numbers<3>(function.getMetadata("reqd_work_group_size"));
  if (required && std::ranges::all_of(*required, [](uint32_t size) { return size >= 1 && size <= kMostGroupLanes; }))
    bounds.requiredGroupSize = required;

  if (const auto [least, most] = waveRange(function); std::max(least, most) <= target.processor->maxWaves) {
    bounds.minWaves = least;
    bounds.maxWaves = most;
  }
  if (const auto vgprs = numbers<1>(function, "amdgpu-num-vgpr"))
    bounds.maxVgprs = (*vgprs)[0];
  if (const auto sgprs = numbers<1>(function, "amdgpu-num-sgpr"))
    bounds.maxSgprs = (*sgprs)[0];
  return bounds;
}

} // namespace swell
