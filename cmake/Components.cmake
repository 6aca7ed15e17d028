add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffunction-sections -fdata-sections)
add_link_options(-Wl,--gc-sections)

# Parsing the libraries' headers would be two thirds of the build.
set(SWELL_COMMON_HEADERS
    <algorithm> <array> <bit> <bitset> <cassert> <chrono> <cmath> <functional> <memory> <numeric> <optional> <queue>
    <span> <stdexcept> <string> <vector> <llvm/ADT/DenseMap.h> <llvm/ADT/STLExtras.h> <llvm/ADT/SmallVector.h>
    <llvm/ADT/StringExtras.h> <llvm/Support/Allocator.h> <llvm/Support/MathExtras.h>)
set(SWELL_LLVM_IR_HEADERS
    <llvm/IR/Constants.h> <llvm/IR/Instructions.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/IntrinsicsAMDGPU.h>
    <llvm/IR/Module.h> <llvm/IR/Operator.h>)
add_compile_options("SHELL:-Xclang -fno-pch-timestamp") # lets ccache reuse them

# swell_component(NAME [USES components...] [LLVM libraries...] [PRECOMPILE headers...]) makes a library of everything
# in src/NAME. It shares the precompiled headers of `support` unless it lists more.
function(swell_component name)
  cmake_parse_arguments(ARG "" "" "USES;LLVM;PRECOMPILE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  list(TRANSFORM ARG_USES PREPEND swell_)
  list(TRANSFORM ARG_LLVM PREPEND LLVM)
  add_library(swell_${name} STATIC ${sources})
  target_include_directories(swell_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(swell_${name} SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
  target_link_libraries(swell_${name} PUBLIC ${ARG_USES} ${ARG_LLVM})
  if(NOT name STREQUAL emu)
    swell_keep_bitcode(swell_${name})
  endif()
  if(ARG_PRECOMPILE)
    target_precompile_headers(swell_${name} PRIVATE ${SWELL_COMMON_HEADERS} ${ARG_PRECOMPILE})
  else()
    target_precompile_headers(swell_${name} REUSE_FROM swell_support)
  endif()
endfunction()
