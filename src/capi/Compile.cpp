// swell_compile.
#include "capi/Boundary.h"
#include "driver/Compiler.h"
#include "driver/Reader.h"
#include "object/RegisterCounts.h"
#include "support/Error.h"

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBuffer.h>

#include <deque>

namespace swell::capi {
namespace {

struct Output {
  swell_output bit;
  FileType type;
  swell_bytes swell_module::* field;
};

constexpr Output kOutputs[] = {{SWELL_ASSEMBLY, FileType::Assembly, &swell_module::assembly},
                               {SWELL_OBJECT, FileType::Object, &swell_module::object},
                               {SWELL_CODE_OBJECT, FileType::CodeObject, &swell_module::code_object}};
constexpr uint32_t kAllOutputs = SWELL_ASSEMBLY | SWELL_OBJECT | SWELL_CODE_OBJECT;
constexpr swell_options kDefaults{.struct_size = sizeof(swell_options)};

class Module : public Result<swell_module> {
public:
  void make(const void* input, size_t size, const swell_options* given) {
    const swell_options& options = given != nullptr ? *given : kDefaults;
    const CompileOptions settings = interpret(options);
    if (input == nullptr && size != 0)
      fail("the input is null");
    const std::string name = options.name != nullptr ? options.name : "<input>";
    const ir::Module module = build({static_cast<const char*>(input), size}, name, orEmpty(options.triple), settings);

    for (const Output& output : kOutputs)
      if (((options.outputs != 0 ? options.outputs : SWELL_CODE_OBJECT) & output.bit) != 0) {
        const std::string& bytes = keep(writeModule(module, output.type));
        this->*output.field = {bytes.c_str(), bytes.size()};
      }
    describe(module);
  }

private:
  CompileOptions interpret(const swell_options& options) {
    checkSize(options.struct_size, sizeof options, "swell_options");
    if ((options.outputs & ~kAllOutputs) != 0)
      fail("outputs has bits that name no output");
    if (const std::string_view cpu = orEmpty(options.processor); !cpu.empty())
      Target::parse(cpu);
    for (const std::string_view feature : unknownAttributes(orEmpty(options.features)))
      report("warning", "ignoring '" + std::string(feature) + "', which names no feature");
    return {.import = {.cpu = std::string(orEmpty(options.processor)),
                       .attributes = std::string(orEmpty(options.features)),
                       .contractAll = options.fuse_multiply_add,
                       .codeObjectVersion = options.code_object_version},
            .pipeline = {.check = options.check},
            .threads = std::max(options.threads, 1U)};
  }

  ir::Module build(llvm::StringRef input, const std::string& name, std::string_view triple,
                   const CompileOptions& settings) {
    blame(SWELL_INVALID_IR);
    // A context never forgets a type or a constant, so each call has its own.
    llvm::LLVMContext context;
    const std::string terminated(input);
    const std::unique_ptr<llvm::Module> module = readModule({terminated, name}, context, triple);
    blame(SWELL_CANNOT_COMPILE);
    StageTimes times;
    return buildModule(*module, settings, times);
  }

  void describe(const ir::Module& module) {
    processor = keep(module.target.id()).c_str();
    wave_size = module.target.waveSize;
    max_lds_bytes = module.target.processor->ldsBytes;
    for (const ir::MachineFunction& function : module.functions)
      if (function.isEntryPoint())
        kernelList_.push_back(&kernels_.emplace_back(kernelOf(function, module.symbols[function.symbol].name)));
    kernels = kernelList_.data();
    num_kernels = kernelList_.size();
  }

  swell_kernel kernelOf(const ir::MachineFunction& function, const std::string& name) {
    std::vector<swell_parameter>& parameters = parameters_.emplace_back();
    if (function.kernel)
      for (const ir::KernelArgument& argument : function.kernel->arguments)
        if (!argument.valueKind.starts_with("hidden_"))
          parameters.push_back({keep(argument.name).c_str(), keep(std::string(argument.valueKind)).c_str(),
                                argument.offset, argument.size});
    const auto counts = object::RegisterCounts::of(function);
    const ir::Resources& resources = function.resources;
    return {.name = keep(name).c_str(),
            .parameters = parameters.data(),
            .num_parameters = static_cast<uint32_t>(parameters.size()),
            .wave_size = function.target.waveSize,
            .max_group_size = function.kernel ? function.kernel->maxGroupLanes : function.shader->maxGroupLanes,
            .occupancy = object::occupancyOf(function),
            .sgprs = counts.allocatedSgprs,
            .vgprs = counts.vgprs,
            .agprs = counts.agprs,
            .spilled_sgprs = resources.spilledSgprs,
            .spilled_vgprs = resources.spilledVgprs,
            .scratch_bytes = resources.scratchBytes,
            .lds_bytes = resources.ldsBytes,
            .dynamic_stack = resources.dynamicStack};
  }

  const std::string& keep(std::string text) { return strings_.emplace_back(std::move(text)); }

  // Deques, since the caller has pointers to their elements.
  std::deque<std::string> strings_;
  std::deque<swell_kernel> kernels_;
  std::vector<std::vector<swell_parameter>> parameters_;
  std::vector<const swell_kernel*> kernelList_;
};

} // namespace
} // namespace swell::capi

using swell::capi::Module;

const swell_module* swell_compile(const void* ir, size_t size, const swell_options* options) {
  return Module::of<Module>(ir, size, options);
}

void swell_free_module(const swell_module* module) { Module::free<Module>(module); }
