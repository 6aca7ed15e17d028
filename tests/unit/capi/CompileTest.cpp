#include "Kernels.h"

#include <gmock/gmock.h>

#include <cfenv>
#include <string>
#include <thread>
#include <vector>

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

namespace swell::test {
namespace {

using testing::HasSubstr;

constexpr swell_options kEverything{.processor = "gfx1100",
                                    .outputs = SWELL_ASSEMBLY | SWELL_OBJECT | SWELL_CODE_OBJECT};
constexpr std::string_view kUnparsable = "define void @f() { ret i32 }";
constexpr std::string_view kUnverifiable = "define i32 @f() { %a = add i32 %a, 1  ret i32 %a }";
constexpr std::string_view kTooMuchLds = R"(
@tile = addrspace(3) global [131072 x i8] poison
define amdgpu_kernel void @k(i32 %i) {
  %p = getelementptr i8, ptr addrspace(3) @tile, i32 %i
  store volatile i8 1, ptr addrspace(3) %p
  ret void
})";

void expectFailure(const Module& module, swell_status status, const std::string& message) {
  EXPECT_EQ(module->status, status);
  EXPECT_THAT(module->diagnostics, HasSubstr(message));
  EXPECT_EQ(module->assembly.data, nullptr);
  EXPECT_EQ(module->code_object.data, nullptr);
  EXPECT_EQ(module->num_kernels, 0U);
}

TEST(Compile, GivesOnlyTheOutputsThatAreAskedFor) {
  const Module all = compile(kScale, kEverything), usual = compile(kScale);
  ASSERT_EQ(all->status, SWELL_OK);
  EXPECT_STREQ(all->diagnostics, "");
  EXPECT_THAT(all->assembly.data, HasSubstr("v_mul_f32"));
  constexpr size_t kElfType = 16;
  EXPECT_EQ(view(all->object).at(kElfType), 1);      // ET_REL
  EXPECT_EQ(view(all->code_object).at(kElfType), 3); // ET_DYN
  EXPECT_EQ(view(usual->code_object), view(all->code_object));
  EXPECT_EQ(usual->assembly.data, nullptr);
  EXPECT_EQ(usual->object.data, nullptr);
}

TEST(Compile, ReadsNoFurtherThanTheSize) {
  const std::string longer = std::string(kScale) + " nonsense";
  EXPECT_EQ(compile(std::string_view(longer).substr(0, kScale.size()))->status, SWELL_OK);
}

TEST(Compile, DescribesKernelsAsTheMetadataDoes) {
  const Module module = compile(kScale, {.processor = "gfx90a:xnack-", .outputs = SWELL_ASSEMBLY});
  EXPECT_STREQ(module->processor, "gfx90a:xnack-");
  ASSERT_EQ(module->num_kernels, 1U);
  const swell_kernel& kernel = *module->kernels[0];
  EXPECT_STREQ(kernel.name, "scale");
  EXPECT_EQ(kernel.wave_size, 64U);
  EXPECT_EQ(kernel.occupancy, 8U);
  EXPECT_THAT(module->assembly.data, testing::ContainsRegex("sgpr_count: +" + std::to_string(kernel.sgprs) + "\n"));
  EXPECT_THAT(module->assembly.data, testing::ContainsRegex("vgpr_count: +" + std::to_string(kernel.vgprs) + "\n"));
  ASSERT_EQ(kernel.num_parameters, 3U);
  EXPECT_STREQ(kernel.parameters[2].name, "factor");
  EXPECT_STREQ(kernel.parameters[2].kind, "by_value");
  EXPECT_EQ(kernel.parameters[2].offset, 16U);
  EXPECT_EQ(kernel.parameters[2].size, 4U);
}

TEST(Compile, WarnsOfAnUnknownFeature) {
  const Module module = compile(kScale, {.processor = "gfx1100", .features = "+wavefrontsize64,+sparkle"});
  ASSERT_EQ(module->status, SWELL_OK);
  EXPECT_EQ(module->kernels[0]->wave_size, 64U);
  EXPECT_STREQ(module->diagnostics, "warning: ignoring '+sparkle', which names no feature\n");
}

TEST(Compile, RefusesBadInput) {
  expectFailure(compile(""), SWELL_INVALID_IR, "error: <input>: not LLVM IR");
  expectFailure(compile(kUnparsable, {.name = "f.ll"}), SWELL_INVALID_IR, "error: f.ll:1:");
  expectFailure(compile(kUnverifiable), SWELL_INVALID_IR, "in function 'f': invalid IR");
  expectFailure(compile("BC\xC0\xDE"), SWELL_INVALID_IR, "error: ");
  expectFailure(compile(kTooMuchLds), SWELL_CANNOT_COMPILE, "in function 'k': it needs 131072 bytes of LDS");
  expectFailure(compile(kScale, {}), SWELL_CANNOT_COMPILE, "processor");
}

TEST(Compile, GivesNoOutputIfALaterOneFails) {
  expectFailure(compile("declare hidden void @g()  define void @f() { call void @g()  ret void }", kEverything),
                SWELL_CANNOT_COMPILE, "'g'");
}

TEST(Compile, RefusesBadArguments) {
  expectFailure(compile(kScale, {.processor = "gfx1"}), SWELL_BAD_ARGUMENT, "gfx1");
  expectFailure(compile(kScale, {.outputs = 8}), SWELL_BAD_ARGUMENT, "outputs");
  expectFailure({swell_compile(nullptr, 1, nullptr), swell_free_module}, SWELL_BAD_ARGUMENT, "null");
  const swell_options unsized{};
  expectFailure({swell_compile("", 0, &unsized), swell_free_module}, SWELL_BAD_ARGUMENT, "struct_size is 0");
  swell_free_module(nullptr);
}

TEST(Compile, IgnoresAndKeepsTheCallersRounding) {
  constexpr std::string_view kFolded =
      "define float @f() { %sum = fadd float 1.0, 0x3E10000000000000  ret float %sum }";
  const Module nearest = compile(kFolded);
  std::fesetround(FE_UPWARD);
  const Module upward = compile(kFolded);
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(view(upward->code_object), view(nearest->code_object));
}

TEST(Compile, GivesEveryThreadTheSameBytes) {
  std::vector<std::jthread> threads;
  for (const char* processor : {"gfx803", "gfx942", "gfx1100", "gfx1100", "gfx1201"})
    threads.emplace_back([processor, expected = compile(kScale, {.processor = processor})] {
      for (int round = 0; round < 200; ++round) {
        ASSERT_EQ(view(compile(kScale, {.processor = processor})->code_object), view(expected->code_object));
        ASSERT_EQ(compile(kUnparsable)->status, SWELL_INVALID_IR);
      }
    });
}

TEST(Compile, KeepsNoMemory) {
  // Each round has new names and constants, which a shared table would keep.
  const auto bytesAfter = [](int first, int end) {
    for (int round = first; round < end; ++round) {
      const std::string n = std::to_string(round);
      const std::string fresh = "define i32 @f" + n + "(i32 %x) { %y = mul i32 %x, " + n + "  ret i32 %y }";
      for (const std::string_view ir : {std::string_view(fresh), kScale, kUnparsable, kUnverifiable, kTooMuchLds})
        compile(ir, kEverything);
    }
    return mallinfo2().uordblks;
  };
  // The allocator counts the blocks in its caches as used. One block lost in each round would be 32,000 bytes.
  const size_t warm = bytesAfter(1000, 1300);
  EXPECT_LT(bytesAfter(1300, 2300), warm + 16000);
}

/// From here on, any system call that is not about memory, locks or time ends the process.
bool forbidSystemCalls() {
  std::vector<sock_filter> filter = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  for (const unsigned call : {SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_futex,
                              SYS_clock_gettime, SYS_exit_group}) {
    filter.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1));
    filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  }
  filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP));
  const sock_fprog program{static_cast<unsigned short>(filter.size()), filter.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

TEST(CompileDeathTest, TouchesNoFile) {
  if (__has_feature(address_sanitizer))
    GTEST_SKIP() << "the sanitizer makes system calls of its own";
  const auto compileConfined = [] {
    std::_Exit(!forbidSystemCalls() || compile(kScale, kEverything)->status != SWELL_OK ||
               compile(kUnparsable)->status != SWELL_INVALID_IR);
  };
  EXPECT_EXIT(compileConfined(), testing::ExitedWithCode(0), "");
}

} // namespace
} // namespace swell::test
