// Checks the processor table against llc.
#include "target/Target.h"

#include <gtest/gtest.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <unistd.h>

namespace swell {
namespace {

/// What llc writes, with its messages.
std::string llc(const std::string& flags, const std::string& input = "") {
  const std::string path = testing::TempDir() + "swell-llc-" + std::to_string(getpid());
  std::ofstream(path) << input;
  FILE* pipe = popen((SWELL_LLVM_TOOLS "/llc -mtriple=amdgcn-amd-amdhsa " + flags + " 2>&1 <" + path).c_str(), "r");
  std::string output;
  for (int letter; (letter = std::fgetc(pipe)) != EOF;)
    output += static_cast<char>(letter);
  pclose(pipe);
  std::filesystem::remove(path);
  return output;
}

std::vector<std::string> processorsOfLlc() {
  std::vector<std::string> names;
  std::istringstream help(llc("-mcpu=help"));
  for (std::string line, name; std::getline(help, line);)
    if (line.find("- Select the") != std::string::npos && std::istringstream(line) >> name &&
        !name.starts_with("generic") && !name.starts_with("gfx125"))
      names.push_back(name);
  return names;
}

TEST(Oracle, EveryProcessorHasLlcsElfFlags) {
  constexpr size_t kFlagsOffset = 48;
  const std::vector<std::string> names = processorsOfLlc();
  EXPECT_GT(names.size(), allProcessors().size());
  for (const std::string& name : names) {
    const Target target = Target::parse(name, name == "gfx90a" ? "+xnack,-sramecc" : "");
    const std::string object = llc("-filetype=obj -mcpu=" + name + (name == "gfx90a" ? " -mattr=+xnack,-sramecc" : ""));
    uint32_t flags = 0;
    object.copy(reinterpret_cast<char*>(&flags), sizeof(flags), kFlagsOffset);
    EXPECT_EQ(target.elfFlags(), flags) << name;
  }
}

struct Usage {
  unsigned vgprs, sgprs, ldsBytes, lanes;
};

constexpr Usage kUsages[] = {
    {1, 1, 0, 256},    {25, 1, 0, 256},    {41, 1, 0, 256}, {65, 1, 0, 256},   {97, 1, 0, 256}, {129, 1, 0, 256},
    {256, 1, 0, 64},   {1, 50, 0, 256},    {1, 66, 0, 256}, {1, 80, 0, 256},   {1, 88, 0, 256}, {1, 1, 9000, 256},
    {1, 1, 20000, 64}, {1, 1, 32768, 512}, {1, 1, 0, 128},  {1, 1, 5000, 128}, {1, 1, 0, 1024}};

std::string kernelsWithUsages() {
  std::ostringstream text;
  for (unsigned index = 0; const Usage& usage : kUsages)
    text << "define amdgpu_kernel void @k" << index++ << "() #0 \"amdgpu-flat-work-group-size\"=\"" << usage.lanes
         << ',' << usage.lanes << "\" \"amdgpu-lds-size\"=\"" << usage.ldsBytes
         << "\" { call void asm sideeffect \"\", \"~{vcc},~{v" << usage.vgprs - 1 << "},~{s" << usage.sgprs - 1
         << "}\"() ret void }\n";
  return text.str() + "attributes #0 = { \"amdgpu-no-flat-scratch-init\" \"amdgpu-agpr-alloc\"=\"0\" }\n";
}

TEST(Oracle, OccupancyIsLlcs) {
  for (const Processor& processor : allProcessors()) {
    for (const std::string attributes : {"", "+wavefrontsize64,+cumode"}) {
      const Target target = Target::parse(processor.name, attributes);
      if (!attributes.empty() && !target.has(Feature::Wave32))
        continue;
      const std::string text =
          llc("-mcpu=" + std::string(processor.name) + " -mattr=" + attributes, kernelsWithUsages());
      size_t at = 0;
      const auto next = [&](std::string_view key) {
        at = text.find(key, at);
        return static_cast<unsigned>(std::stoul(text.substr(at + key.size(), 12)));
      };
      for (const Usage& usage : kUsages) {
        const unsigned sgprs = next("; TotalNumSgprs: "), vgprs = next("; NumVgprs: ");
        if (usage.sgprs > 1 && !target.has(Feature::SgprInitBug))
          EXPECT_EQ(usage.sgprs + target.extraSgprs(true, false), sgprs) << processor.name;
        EXPECT_EQ(std::min({target.wavesWithVgprs(vgprs), target.wavesWithSgprs(sgprs),
                            target.wavesWithLds(usage.ldsBytes, usage.lanes)}),
                  next("; Occupancy: "))
            << processor.name << attributes << ", kernel " << &usage - kUsages;
      }
    }
  }
}

} // namespace
} // namespace swell
