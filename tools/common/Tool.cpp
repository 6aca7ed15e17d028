#include "common/Tool.h"

#include "emu/Host.h"
#include "support/Error.h"

#include <llvm/Support/Errno.h>
#include <llvm/Support/MemoryBuffer.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

namespace swell::tool {
namespace {

/// Runs before other constructors, which may share templates with the emulator.
[[gnu::constructor(101)]] void refuseUnfitHost() {
  if (const char* reason = emu::whyHostIsUnfit()) {
    std::fprintf(stderr, "%s: error: %s\n", program_invocation_short_name, reason);
    std::_Exit(1);
  }
}

} // namespace

uint64_t parseNumber(std::string_view text, uint64_t least, uint64_t greatest, std::string_view what) {
  llvm::StringRef digits = text;
  const unsigned radix = digits.consume_front("0x") ? 16 : 10;
  uint64_t value;
  if (digits.getAsInteger(radix, value) || value < least || value > greatest)
    throw UsageError(std::string(what) + " takes a number from " + std::to_string(least) + " to " +
                     std::to_string(greatest) + ", not '" + std::string(text) + "'");
  return value;
}

std::vector<uint8_t> readFile(const std::string& path) {
  const auto buffer = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!buffer)
    fail("cannot read '" + path + "': " + buffer.getError().message());
  const llvm::StringRef bytes = (*buffer)->getBuffer();
  return {bytes.bytes_begin(), bytes.bytes_end()};
}

uint32_t Value::waveSize() const {
  if (text != "32" && text != "64")
    throw UsageError(std::string(option) + " takes 32 or 64, not '" + std::string(text) + "'");
  return number();
}

int runProgram(const char* name, const std::function<int()>& body) {
  reportFailedWrites();
  try {
    const int status = body();
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      fail("standard output: cannot write: " + llvm::sys::StrError());
    return status;
  } catch (const UsageError& error) {
    std::fprintf(stderr, "%s: error: %s\nTry '%s --help'.\n", name, error.what(), name);
    return 2;
  } catch (const Error& error) {
    std::fprintf(stderr, "%s: error: %s\n", name, error.what());
  } catch (const std::bad_alloc&) {
    std::fprintf(stderr, "%s: error: out of memory\n", name);
  }
  return 1;
}

int runProgram(const char* name, std::span<const char* const> words, const std::function<int()>& body) {
  if (std::ranges::find(words, std::string_view("--version")) != words.end()) {
    std::printf("%s " SWELL_VERSION "\n", name);
    return 0;
  }
  return runProgram(name, body);
}

} // namespace swell::tool
