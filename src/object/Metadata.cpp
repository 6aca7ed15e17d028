// Keys are written in sorted order, as the assembler writes them, so that both give the same bytes.
#include "object/Metadata.h"

#include "object/Conventions.h"
#include "object/ElfFile.h"
#include "object/RegisterCounts.h"
#include "object/Yaml.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/BinaryFormat/MsgPack.h>
#include <llvm/BinaryFormat/MsgPackWriter.h>

#include <ranges>

namespace swell::object {
namespace {

/// A MsgPack document that is written from front to back.
class Stream {
public:
  std::string_view bytes() const { return buffer_.str(); }

  void write(bool flag) { writer_.write(flag); }
  // LLVM's writer makes a virtual call for each byte of a header, so the short forms bypass it.
  void write(uint32_t number) {
    if (number > llvm::msgpack::FixMax::PositiveInt)
      return writer_.write(uint64_t{number});
    buffer_.push_back(static_cast<char>(number));
  }
  void write(std::string_view text) {
    if (text.size() > llvm::msgpack::FixMax::String)
      return writer_.write(llvm::StringRef(text));
    buffer_.push_back(static_cast<char>(llvm::msgpack::FixBits::String | text.size()));
    buffer_.append(text);
  }
  void write(const std::string& text) { write(std::string_view(text)); }
  void write(const char*) = delete; // would be taken for a bool

  template <std::ranges::sized_range List>
  void write(const List& list) {
    beginArray(list.size());
    for (const auto& element : list)
      write(element);
  }

  void beginArray(size_t size) { writer_.writeArraySize(static_cast<uint32_t>(size)); }

  /// A map's size precedes its entries but is known only after them. This leaves a byte for it.
  size_t beginMap() {
    buffer_.push_back(0);
    return buffer_.size() - 1;
  }

  void endMap(size_t start, uint32_t size) {
    buffer_[start] = static_cast<char>(llvm::msgpack::FixBits::Map | size);
    if (size <= llvm::msgpack::FixMax::Map)
      return;
    llvm::SmallString<8> header;
    llvm::raw_svector_ostream out(header);
    llvm::msgpack::Writer(out).writeMapSize(size);
    buffer_[start] = header.front();
    buffer_.insert(buffer_.begin() + start + 1, header.begin() + 1, header.end());
  }

private:
  llvm::SmallString<4096> buffer_;
  llvm::raw_svector_ostream out_{buffer_};
  llvm::msgpack::Writer writer_{out_};
};

class Map {
public:
  explicit Map(Stream& stream) : stream_(stream), start_(stream.beginMap()) {}
  Map(const Map&) = delete;
  Map& operator=(const Map&) = delete;
  ~Map() { stream_.endMap(start_, size_); }

  /// Starts an entry, whose value the caller writes next.
  Stream& key(std::string_view name) {
    ++size_;
    stream_.write(name);
    return stream_;
  }

  template <typename T>
  void add(std::string_view name, const T& value) {
    key(name).write(value);
  }

  /// Leaves out what is false, 0 or empty.
  template <typename T>
  void addIfSet(std::string_view name, const T& value) {
    if (value != T{})
      add(name, value);
  }

  template <typename T>
  void addIfSet(std::string_view name, const std::optional<T>& value) {
    if (value)
      add(name, *value);
  }

private:
  Stream& stream_;
  size_t start_;
  uint32_t size_ = 0;
};

void writeArgument(const ir::KernelArgument& argument, Stream& stream) {
  Map map(stream);
  map.addIfSet(".access", argument.access);
  map.addIfSet(".actual_access", argument.actualAccess);
  map.addIfSet(".address_space", argument.addressSpace);
  map.addIfSet(".is_const", argument.isConst);
  map.addIfSet(".is_pipe", argument.isPipe);
  map.addIfSet(".is_restrict", argument.isRestrict);
  map.addIfSet(".is_volatile", argument.isVolatile);
  map.addIfSet(".name", argument.name);
  map.add(".offset", argument.offset);
  map.addIfSet(".pointee_align", argument.pointeeAlignment);
  map.add(".size", argument.size);
  map.addIfSet(".type_name", argument.typeName);
  map.add(".value_kind", argument.valueKind);
}

void writeKernel(const ir::Module& module, const ir::MachineFunction& function, Stream& stream) {
  const std::string& name = module.symbols[function.symbol].name;
  const bool fromVersion5 = module.codeObjectVersion >= 5;
  const ir::Kernel& kernel = *function.kernel;
  const ir::Resources& resources = function.resources;
  const auto counts = RegisterCounts::of(function);

  Map map(stream);
  if (function.target.has(Feature::Agprs))
    map.add(".agpr_count", counts.agprs);
  map.key(".args").beginArray(kernel.arguments.size());
  for (const ir::KernelArgument& argument : kernel.arguments)
    writeArgument(argument, stream);
  map.addIfSet(".device_enqueue_symbol", kernel.enqueueSymbol);
  map.add(".group_segment_fixed_size", resources.ldsBytes);
  map.add(".kernarg_segment_align", kernel.kernargAlignment);
  map.add(".kernarg_segment_size", kernel.kernargBytes);
  map.addIfSet(".kind", kernel.kind);
  map.addIfSet(".language", std::string_view(kernel.openClVersion ? "OpenCL C" : ""));
  map.addIfSet(".language_version", kernel.openClVersion);
  map.add(".max_flat_workgroup_size", kernel.maxGroupLanes);
  map.addIfSet(".max_num_workgroups_x", kernel.maxGroups[0]);
  map.addIfSet(".max_num_workgroups_y", kernel.maxGroups[1]);
  map.addIfSet(".max_num_workgroups_z", kernel.maxGroups[2]);
  map.add(".name", name);
  map.add(".private_segment_fixed_size", resources.scratchBytes);
  map.addIfSet(".reqd_workgroup_size", kernel.requiredGroupSize);
  map.add(".sgpr_count", counts.allocatedSgprs);
  map.add(".sgpr_spill_count", uint32_t{resources.spilledSgprs});
  map.add(".symbol", std::string(name).append(kDescriptorSuffix));
  map.addIfSet(".uniform_work_group_size", uint32_t{kernel.uniformGroups && fromVersion5});
  if (fromVersion5)
    map.add(".uses_dynamic_stack", resources.dynamicStack);
  map.addIfSet(".vec_type_hint", kernel.vectorTypeHint);
  map.add(".vgpr_count", function.target.combinedVgprs(counts.vgprs, counts.agprs));
  map.add(".vgpr_spill_count", uint32_t{resources.spilledVgprs});
  map.add(".wavefront_size", uint32_t{function.target.waveSize});
  if (function.target.has(Feature::Wave32) && fromVersion5)
    map.add(".workgroup_processor_mode", uint32_t{!function.target.has(Feature::CuMode)});
  map.addIfSet(".workgroup_size_hint", kernel.groupSizeHint);
}

void writeDocument(const ir::Module& module, Stream& stream) {
  Map map(stream);
  map.key("amdhsa.kernels").beginArray(llvm::count_if(module.functions, [](const ir::MachineFunction& function) {
    return function.kernel.has_value();
  }));
  for (const ir::MachineFunction& function : module.functions)
    if (function.kernel)
      writeKernel(module, function, stream);
  map.addIfSet("amdhsa.printf", module.printfFormats);
  map.add("amdhsa.target", targetId(module.target));
  map.add("amdhsa.version", std::array{1U, module.codeObjectVersion == 4 ? 1U : 2U});
}

} // namespace

std::string metadataNote(const ir::Module& module) {
  Stream stream;
  writeDocument(module, stream);
  return makeNote("AMDGPU", llvm::ELF::NT_AMDGPU_METADATA, stream.bytes());
}

void printMetadata(const ir::Module& module, llvm::raw_ostream& out) {
  Stream stream;
  writeDocument(module, stream);
  out << toYaml(stream.bytes());
}

} // namespace swell::object
