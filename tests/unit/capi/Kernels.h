// What the tests of the C API share.
#pragma once

#include "swell/swell.h"

#include <memory>
#include <string_view>

namespace swell::test {

/// to[i] = from[i] * factor
constexpr std::string_view kScale = R"(
define amdgpu_kernel void @scale(ptr addrspace(1) %to, ptr addrspace(1) %from, float %factor) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %source = getelementptr float, ptr addrspace(1) %from, i32 %i
  %value = load float, ptr addrspace(1) %source
  %product = fmul float %value, %factor
  %target = getelementptr float, ptr addrspace(1) %to, i32 %i
  store float %product, ptr addrspace(1) %target
  ret void
})";

using Module = std::unique_ptr<const swell_module, decltype(&swell_free_module)>;

inline Module compile(std::string_view ir, swell_options options = {.processor = "gfx1100"}) {
  options.struct_size = sizeof options;
  return {swell_compile(ir.data(), ir.size(), &options), swell_free_module};
}

inline std::string_view view(swell_bytes bytes) { return {bytes.data, bytes.size}; }

} // namespace swell::test
