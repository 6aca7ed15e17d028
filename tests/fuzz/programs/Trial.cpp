#include "Trial.h"

#include "Generate.h"
#include "common/Tool.h"
#include "driver/Compiler.h"
#include "driver/Reader.h"
#include "emu/Dispatch.h"
#include "emu/image/Descriptors.h"
#include "support/Error.h"

#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBufferRef.h>

namespace swell::fuzz {
namespace {

/// These leave control flow alone, and so which lanes are active where.
constexpr const char* kLocalPasses[] = {"",
                                        "mem2reg",
                                        "mem2reg",
                                        "mem2reg",
                                        "mem2reg",
                                        "sroa<preserve-cfg>,early-cse",
                                        "sroa<preserve-cfg>,instcombine<no-verify-fixpoint>"};
constexpr const char* kGlobalPasses[] = {"sroa,simplifycfg", "sroa,simplifycfg,loop-mssa(loop-rotate,licm)",
                                         "sroa,instcombine<no-verify-fixpoint>,simplifycfg,gvn", "default<O1>"};

constexpr uint64_t kMostInstructions = 50'000'000;

std::unique_ptr<llvm::Module> moduleOf(const Program& program, const char* passes, llvm::LLVMContext& context) {
  const std::string text = program.text();
  std::unique_ptr<llvm::Module> module = readModule({text, "fuzz"}, context, "");
  if (*passes != '\0') {
    const std::unique_ptr<LLVMOpaquePassBuilderOptions, decltype(&LLVMDisposePassBuilderOptions)> options(
        LLVMCreatePassBuilderOptions(), LLVMDisposePassBuilderOptions);
    llvm::cantFail(llvm::unwrap(LLVMRunPasses(llvm::wrap(module.get()), passes, nullptr, options.get())));
  }
  return module;
}

template <class Value>
std::vector<uint8_t> bytesOf(const Value& value, size_t size = sizeof(Value)) {
  const auto* first = reinterpret_cast<const uint8_t*>(&value);
  return {first, first + size};
}

std::vector<uint8_t> descriptorTable(Generation generation, uint64_t output, uint64_t input) {
  std::array<emu::ImageWords, kSamplerDescriptor + 1> table{};
  emu::Image image{.format = {{32, 32, 32, 32}, emu::Numeric::Uint}, .width = kTextureSize, .height = kTextureSize};
  for (unsigned i = 0; i < kTextures; ++i) {
    image.base = input + i * (kInputBytes / kTextures);
    table[i] = image.encode(generation);
  }
  image.base = output + address::kCanvas;
  image.width = kOwnBytes / kTexelBytes;
  image.height = kMaxLanes;
  table[kCanvasDescriptor] = image.encode(generation);
  std::ranges::copy(emu::Sampler{.isUnnormalized = true}.encode(generation), table[kSamplerDescriptor].begin());
  return bytesOf(table);
}

/// The kernel's arguments, in the emulator's memory.
struct Buffers {
  Buffers(const Program& program, Generation generation, emu::Memory& memory)
      : output(memory.allocate({&program.memory[0], &program.memory[address::kInput]}, true, "the output")),
        input(memory.allocate({&program.memory[address::kInput], &program.memory[address::kLds]}, false, "the input")),
        descriptors(
            memory.allocate(descriptorTable(generation, output.address, input.address), false, "the descriptors")) {
    for (const emu::Region* buffer : {&output, &input, &descriptors})
      launch.arguments.emplace_back(bytesOf(buffer->address));
    for (size_t i = 0; i < program.arguments.size(); ++i)
      launch.arguments.emplace_back(
          bytesOf(program.arguments[i], program.functions.back().variables[i].first.type.bytes()));
    launch.groupSize[0] = program.lanes;
    launch.dynamicStackBytes = 8192;
  }

  const emu::Region &output, &input, &descriptors;
  emu::Launch launch;
};

std::string describeDifference(size_t offset) {
  if (offset >= address::kGlobalCells)
    return join("wrong output: byte ", offset - address::kGlobalCells, " of the shared cells");
  return join("wrong output: byte ", offset % kOwnBytes, " of lane ", offset % address::kCanvas / kOwnBytes,
              offset < address::kCanvas ? "" : " in the image");
}

std::string_view textOf(const std::vector<uint8_t>& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

} // namespace

Trial::Trial(uint64_t seed, const Settings& settings) {
  Random random(seed);
  processor_ = random.pick(settings.processors);
  const Target target = Target::parse(processor_);
  constexpr unsigned kNumbers[kGenerations] = {6, 7, 8, 9, 9, 9, 10, 11, 12};
  Dialect dialect{.generation = kNumbers[static_cast<unsigned>(target.generation())],
                  .hasImages = target.generation() != Generation::Gfx942,
                  .hasTextures = !target.isIn(isa::Cdna2Up),
                  .observesLanes = random.percent(35)};
  dialect.waveSize = dialect.generation >= 10 && random.percent(60) ? 32 : 64;
  attributes_ = join("+wavefrontsize", dialect.waveSize);
  for (const auto& [name, isOpen] : {std::pair("xnack", target.xnack == Setting::Any),
                                     {"sramecc", target.sramEcc == Setting::Any},
                                     {"cumode", dialect.generation >= 10}})
    if (isOpen && random.percent(50))
      attributes_ += join(random.pick({",+", ",-", ",-"}), name);
  passes_ = dialect.observesLanes || random.percent(60) ? random.pick(kLocalPasses) : random.pick(kGlobalPasses);
  const auto vgprs = static_cast<uint16_t>(random.between(24, 64)),
             sgprs = static_cast<uint16_t>(random.between(24, 64));
  if (random.percent(40) && settings.hasBudgets) {
    maxVgprs_ = vgprs;
    maxSgprs_ = sgprs;
  }
  do
    program = generate(random, dialect);
  while (!program.output());
}

std::string Trial::options() const {
  return join("-mcpu=", processor_, " -mattr=", attributes_,
              maxVgprs_ == 0 ? "" : join(" --max-vgprs=", maxVgprs_, " --max-sgprs=", maxSgprs_));
}

std::string Trial::fault() const {
  const std::optional<std::vector<uint8_t>> expected = program.output();
  if (!expected)
    return "";
  try {
    CompileOptions options{.import = {.cpu = processor_, .attributes = attributes_}, .fileType = FileType::CodeObject};
    options.pipeline = {.check = true, .maxVgprs = maxVgprs_, .maxSgprs = maxSgprs_};
    llvm::LLVMContext context;
    StageTimes times;
    const std::string code = compileModule(*moduleOf(program, passes_, context), options, times);

    emu::Memory memory;
    const emu::CodeObject object({reinterpret_cast<const uint8_t*>(code.data()), code.size()}, memory);
    const emu::Kernel kernel = object.kernel("fuzz");
    const Buffers buffers(program, kernel.target.generation(), memory);
    emu::dispatch(object, kernel, emu::prepareGrid(kernel, buffers.launch, memory), memory,
                  {.maxInstructions = kMostInstructions, .strict = true});
    const auto wrong = std::ranges::mismatch(*expected, buffers.output.bytes).in1;
    return wrong == expected->end() ? "" : describeDifference(wrong - expected->begin());
  } catch (const Error& error) {
    return error.what();
  }
}

void Trial::save(const std::string& stem) const {
  // The descriptors hold addresses, which are the same in swell-run: it places the code, and then each argument.
  emu::Memory memory;
  memory.reserve(1);
  const Buffers buffers(program, Target::parse(processor_).generation(), memory);
  tool::writeFile(stem + ".start", textOf(buffers.output.bytes));
  tool::writeFile(stem + ".in", textOf(buffers.input.bytes));
  tool::writeFile(stem + ".descriptors", textOf(buffers.descriptors.bytes));
  tool::writeFile(stem + ".expected", textOf(program.output().value()));

  std::string text = join("; swell --check ", options(), " ", stem, ".ll -o ", stem, ".hsaco\n; swell-run --strict ",
                          stem, ".hsaco --kernel fuzz --groups 1 --group-size ", program.lanes, " --arg inout:", stem,
                          ".start:", stem, ".out --arg in:", stem, ".in --arg in:", stem, ".descriptors");
  for (size_t i = 0; i < program.arguments.size(); ++i)
    text += join(" --arg u", program.functions.back().variables[i].first.type.bits, ":",
                 static_cast<uint64_t>(program.arguments[i]));
  text += join("\n; cmp ", stem, ".out ", stem, ".expected\n");
  tool::writeFile(stem + ".before.ll", join("; opt -passes='", passes_, "'\n", program.text()));
  llvm::LLVMContext context;
  llvm::raw_string_ostream out(text);
  moduleOf(program, passes_, context)->print(out, nullptr);
  tool::writeFile(stem + ".ll", text);
}

} // namespace swell::fuzz
