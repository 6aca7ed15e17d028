#include "common/Files.h"

#include "support/Error.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <csignal>

namespace swell {
namespace {

namespace fs = llvm::sys::fs;

std::error_code writeAll(llvm::raw_fd_ostream& out, std::string_view bytes) {
  out.SetUnbuffered();
  out << bytes;
  const std::error_code error = out.error();
  out.clear_error();
  return error;
}

std::error_code writeInPlace(const std::string& path, std::string_view bytes) {
  std::error_code error;
  llvm::raw_fd_ostream out(path, error);
  return error ? error : writeAll(out, bytes);
}

std::error_code replace(llvm::StringRef path, std::string_view bytes) {
  llvm::Expected<fs::TempFile> temporary = fs::TempFile::create(path + ".tmp%%%%%%");
  if (!temporary)
    return llvm::errorToErrorCode(temporary.takeError());
  llvm::raw_fd_ostream out(temporary->FD, /*shouldClose=*/false);
  if (const std::error_code error = writeAll(out, bytes)) {
    llvm::consumeError(temporary->discard());
    return error;
  }
  return llvm::errorToErrorCode(temporary->keep(path));
}

std::error_code write(const std::string& path, std::string_view bytes) {
  if (path == "-")
    return writeInPlace(path, bytes);
  fs::file_status status;
  if (fs::status(path, status, /*follow=*/false) || fs::is_regular_file(status))
    return replace(path, bytes);
  // Renaming a file onto a link, a device or a pipe would remove it.
  llvm::SmallString<128> target;
  if (!fs::real_path(path, target) && fs::is_regular_file(target))
    return replace(target, bytes);
  return writeInPlace(path, bytes);
}

} // namespace

void reportFailedWrites() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

std::unique_ptr<llvm::MemoryBuffer> readInput(const std::string& path) {
  auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer)
    fail(path + ": cannot read: " + buffer.getError().message());
  return std::move(*buffer);
}

void writeFile(const std::string& path, std::string_view bytes) {
  if (const std::error_code error = write(path, bytes))
    fail((path == "-" ? "standard output" : path) + ": cannot write: " + error.message());
}

bool isSameFile(const std::string& input, const std::string& output) {
  return input != "-" && output != "-" && fs::equivalent(input, output) && fs::is_regular_file(input);
}

} // namespace swell
