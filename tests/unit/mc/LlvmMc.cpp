#include "LlvmMc.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <unistd.h>

namespace swell::mc::test {
namespace {

struct Run {
  std::vector<Listing> listings;
  std::vector<bool> refused; ///< for each line of input
};

Listing parseListing(const std::string& line, size_t comment) {
  Listing listing{line.substr(1, line.find_last_not_of(' ', comment - 1))};
  unsigned count = 0;
  for (size_t at = line.find('[', comment); at != std::string::npos; at = line.find(',', at + 1), ++count) {
    if (count % 4 == 0)
      listing.words.push_back(0);
    listing.words.back() |= std::strtoul(line.c_str() + at + 1, nullptr, 0) << count % 4 * 8;
  }
  return listing;
}

Run run(const Target& target, const std::vector<std::string>& lines, const std::string& flags) {
  const std::string stem = testing::TempDir() + "swell-llvm-mc-" + std::to_string(getpid());
  {
    std::ofstream input(stem + ".in");
    for (const std::string& line : lines)
      input << line << '\n';
  }
  const std::string command =
      SWELL_LLVM_TOOLS "/llvm-mc -triple=amdgcn -show-encoding -mcpu=" + std::string(target.processor->name) +
      (target.waveSize == 64 && target.has(Feature::Wave32) ? " -mattr=+wavefrontsize64 " : " ") + flags + " <" + stem +
      ".in >" + stem + ".out 2>" + stem + ".err";
  const int status = std::system(command.c_str());
  EXPECT_TRUE(WIFEXITED(status) && WEXITSTATUS(status) <= 1) << command;

  Run result{.refused = std::vector<bool>(lines.size())};
  std::ifstream output(stem + ".out"), errors(stem + ".err");
  for (std::string line; std::getline(output, line);)
    if (const size_t comment = line.find("; encoding: "); comment != std::string::npos)
      result.listings.push_back(parseListing(line, comment));
  for (std::string line; std::getline(errors, line);)
    if (line.starts_with("<stdin>:") && line.find(": error: ") != std::string::npos)
      result.refused[std::stoul(line.substr(line.find(':') + 1)) - 1] = true;
  for (const char* suffix : {".in", ".out", ".err"})
    std::filesystem::remove(stem + suffix);
  return result;
}

} // namespace

std::vector<Listing> assemble(const Target& target, const std::vector<std::string>& lines) {
  const Run result = run(target, lines, "");
  std::vector<Listing> listings;
  for (size_t next = 0; const bool refused : result.refused)
    listings.push_back(refused ? Listing{} : result.listings.at(next++));
  return listings;
}

std::vector<Listing> disassemble(const Target& target, const std::vector<Words>& candidates) {
  std::vector<std::string> lines;
  for (const Words& words : candidates) {
    std::string line = "[";
    for (unsigned byte = 0; byte < 4 * words.size(); ++byte)
      line += std::to_string(words[byte / 4] >> byte % 4 * 8 & 0xff) + ' ';
    lines.push_back(line + "]");
  }
  return run(target, lines, "--disassemble").listings;
}

} // namespace swell::mc::test
