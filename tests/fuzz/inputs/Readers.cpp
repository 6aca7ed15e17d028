#include "Readers.h"

#include "Mutate.h"
#include "common/Tool.h"
#include "emu/Dispatch.h"
#include "ir/Text.h"
#include "mc/Codec.h"
#include "mc/Parse.h"
#include "support/Error.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include <cstring>

#include <sys/resource.h>

namespace swell::fuzz {
namespace {

constexpr unsigned kInstructionsPerSeed = 100;
using Words = std::array<uint32_t, 5>;

/// The first line of the input names it.
Target targetOf(llvm::StringRef input) {
  const auto [processor, attributes] = input.split('\n').first.split(' ');
  return Target::parse(processor, attributes);
}

std::string someTarget(Random& random) {
  const Processor& processor = random.pick(allProcessors());
  return std::string(processor.name) + (random.percent(30) ? " +wavefrontsize64\n" : "\n");
}

/// Few bits are set, for most encodings have fields that must be zero.
Words someWords(Random& random) {
  Words words;
  for (uint32_t& word : words)
    word = random.next() & random.next() & (random.percent(50) ? random.next() : ~0U);
  words[0] = (words[0] & 0xFFFF) | (random.next() & 0xFFFF'0000) | (random.percent(60) ? 0xC000'0000 : 0);
  return words;
}

std::string makeMachineCode(Random& random, const Samples& /*samples*/) {
  std::string input = someTarget(random);
  for (unsigned i = 0; i < kInstructionsPerSeed; ++i)
    input.append(std::bit_cast<std::array<char, sizeof(Words)>>(someWords(random)).data(), sizeof(Words));
  return input;
}

std::string readMachineCode(Random& random, const std::string& input) {
  const Target target = targetOf(input);
  for (size_t at = input.find('\n') + 1; at < input.size(); at += sizeof(Words)) {
    // On the heap and cut short, so that a sanitizer sees a read beyond the end.
    std::vector<uint32_t> words(random.between(1, std::tuple_size_v<Words>));
    std::memcpy(words.data(), &input[at], words.size() * sizeof(uint32_t));
    std::string text;
    if (const std::optional<mc::Decoded> decoded = mc::decode(target, words)) {
      mc::print(target, std::span(decoded->insts).first(decoded->count), text);
      if (decoded->dwords > words.size())
        return "'" + text + "' is longer than its input";
    }
  }
  return "";
}

std::string makeAssembly(Random& random, const Samples& /*samples*/) {
  std::string input = someTarget(random), previous;
  const Target target = targetOf(input);
  for (unsigned lines = 0; lines < kInstructionsPerSeed;) {
    if (const std::optional<mc::Decoded> decoded = mc::decode(target, someWords(random))) {
      std::string line;
      mc::print(target, std::span(decoded->insts).first(decoded->count), line);
      input += damageText(random, line, std::exchange(previous, line)) + "\n";
      ++lines;
    }
  }
  return input;
}

/// Whatever the parser accepts must have an encoding that the decoder knows.
std::string readAssembly(Random& /*random*/, const std::string& input) {
  const Target target = targetOf(input);
  for (const llvm::StringRef line : llvm::split(llvm::StringRef(input).split('\n').second, '\n')) {
    const std::vector<char> alone(line.begin(), line.end());
    const mc::Parsed parsed = mc::parse(target, {alone.data(), alone.size()});
    std::vector<uint32_t> words;
    if (parsed.count != 0 &&
        (mc::encode(target, std::span(parsed.insts).first(parsed.count), words), !mc::decode(target, words)))
      return "the encoding of '" + line.str() + "' cannot be decoded";
  }
  return "";
}

std::string makeDamagedText(Random& random, const Samples& samples) {
  const std::string& sample = random.pick(samples);
  return damageText(random, sample, random.pick(samples));
}

std::string makeDamagedFile(Random& random, const Samples& samples) {
  const std::string& sample = random.pick(samples);
  return sample.find('\0') != sample.npos ? damageBytes(random, sample)
                                          : damageText(random, sample, random.pick(samples));
}

std::string readSwellIr(Random& /*random*/, const std::string& input) {
  ir::Function fn;
  fn.target = Target::parse("gfx1100");
  ir::parse(input, fn);
  ir::toString(fn);
  return "";
}

/// Loads it, and runs the start of a kernel with a buffer for each pointer.
std::string readCodeObject(Random& random, const std::string& input) {
  constexpr uint32_t kBufferBytes = 4096;
  emu::Memory memory;
  const emu::CodeObject object(std::vector<uint8_t>(input.begin(), input.end()), memory,
                               emu::CodeObject::Linking::Allowed);
  const std::vector<std::string> names = object.kernelNames();
  const emu::Kernel kernel = object.kernel(names.empty() ? "" : random.pick(names));
  const auto pointer = std::bit_cast<std::array<uint8_t, 8>>(
      memory.allocate(std::vector<uint8_t>(kBufferBytes), true, "the buffer").address);
  emu::Launch launch{.groupSize = {random.between(1, 70), 1, 1}, .dynamicStackBytes = 256};
  for (const emu::KernelMetadata metadata = kernel.metadata.value_or(emu::KernelMetadata());
       const emu::Parameter& parameter : metadata.parameters)
    if (!parameter.isHidden())
      launch.arguments.push_back(parameter.kind == "global_buffer"
                                     ? emu::Argument(emu::ValueArgument(pointer.begin(), pointer.end()))
                                     : emu::NullArgument());
  emu::dispatch(object, kernel, emu::prepareGrid(kernel, launch, memory), memory,
                {.maxInstructions = 2000, .modelCycles = random.percent(20)});
  return "";
}

/// Runs a program from the PATH, which must succeed or say why not. Its files have a limit of size.
std::string runProgram(const std::vector<llvm::StringRef>& words, const std::string& messages) {
  constexpr unsigned kSeconds = 60;
  constexpr rlim_t kLargestFile = 64 << 20;
  const auto program = llvm::sys::findProgramByName(words[0]);
  if (!program)
    return words[0].str() + " is not on the PATH";
  const rlimit limit{kLargestFile, kLargestFile};
  setrlimit(RLIMIT_FSIZE, &limit);
  const int status =
      llvm::sys::ExecuteAndWait(*program, words, std::nullopt, {"", "", llvm::StringRef(messages)}, kSeconds);
  const std::vector<uint8_t> bytes = tool::readFile(messages);
  const std::string said(bytes.begin(), bytes.end());
  const bool isFault =
      status < 0 || status > 2 || (status != 0 && said.empty()) || said.find("internal error") != said.npos;
  return isFault ? "status " + std::to_string(status) + ": " + said : "";
}

/// Calls `body` with the name of a new folder, which is then removed.
std::string inNewFolder(const std::function<std::string(const std::string&)>& body) {
  llvm::SmallString<128> folder;
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("swell-fuzz", folder))
    return "cannot make a folder: " + error.message();
  const llvm::scope_exit remove([&] { llvm::sys::fs::remove_directories(folder); });
  return body(folder.str().str() + "/");
}

std::string readLlvmIr(Random& random, const std::string& input) {
  return inNewFolder([&](const std::string& folder) -> std::string {
    const std::string source = folder + "in", output = folder + random.pick({"out.s", "out.o"}),
                      messages = folder + "messages";
    const std::string processor =
        std::string("-mcpu=") + random.pick({"gfx700", "gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1201"});
    writeFile(source, input);
    if (const std::string fault = runProgram({"swell", "--check", "-j1", processor, source, "-o", output}, messages);
        !fault.empty())
      return processor + ": " + fault;
    return llvm::sys::fs::exists(output) || !tool::readFile(messages).empty() ? "" : "no output and no message";
  });
}

/// A sample has a command on each line. Its words are damaged, but not the program's name.
std::string makeCommandLine(Random& random, const Samples& samples) {
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::StringRef(random.pick(samples)).split(lines, '\n', -1, /*KeepEmpty=*/false);
  const auto [program, words] = random.pick(lines).split(' ');
  std::string damaged = damageText(random, words, random.pick(lines).split(' ').second);
  std::erase(damaged, '/');
  return program.str() + " " + damaged;
}

/// It runs among copies of the current folder's files. No word has a slash, so it can write nowhere else.
std::string readCommandLine(Random& /*random*/, const std::string& input) {
  namespace fs = llvm::sys::fs;
  return inNewFolder([&](const std::string& folder) -> std::string {
    std::error_code error;
    for (fs::directory_iterator file(".", error), end; !error && file != end; file.increment(error))
      if (file->type() == fs::file_type::regular_file)
        fs::copy_file(file->path(), folder + file->path());
    llvm::SmallString<128> home;
    if (fs::current_path(home) || fs::set_current_path(folder))
      return "cannot enter " + folder;
    const llvm::scope_exit leave([&] { fs::set_current_path(home); });
    const auto words = llvm::split(input, ' ');
    return runProgram({words.begin(), words.end()}, folder + "messages");
  });
}

constexpr Reader kReaders[] = {{"machine-code", false, makeMachineCode, readMachineCode},
                               {"assembly", false, makeAssembly, readAssembly},
                               {"swell-ir", true, makeDamagedText, readSwellIr},
                               {"code-object", true, makeDamagedFile, readCodeObject},
                               {"llvm-ir", true, makeDamagedFile, readLlvmIr},
                               {"command-line", true, makeCommandLine, readCommandLine}};

} // namespace

std::span<const Reader> readers() { return kReaders; }

} // namespace swell::fuzz
