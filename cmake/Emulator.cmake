# The emulator computes with the host's floating point, so the compiler may fuse nothing by itself.
target_compile_options(swell_emu PRIVATE -ffp-contract=off -fno-math-errno)

# Loops over lanes are several times faster with wide vectors and a fused multiply-add. The results are the same.
include(CheckCXXSourceRuns)
if(NOT CMAKE_CROSSCOMPILING)
  check_cxx_source_runs("int main() { return !__builtin_cpu_supports(\"x86-64-v3\"); }" SWELL_HOST_HAS_AVX2)
endif()
option(SWELL_EMULATOR_AVX2 "Build the emulator for x86-64 processors with AVX2 and FMA" ${SWELL_HOST_HAS_AVX2})
if(SWELL_EMULATOR_AVX2)
  target_compile_options(swell_emu PRIVATE -march=x86-64-v3)
  set_source_files_properties(src/emu/Host.cpp PROPERTIES COMPILE_OPTIONS "-march=x86-64;-DSWELL_EMULATOR_AVX2"
                                                          SKIP_PRECOMPILE_HEADERS ON)
endif()

# Links the emulator into something that has other work to do, on processors without AVX2 as well. The linker keeps one
# copy of each template and inline function, so the emulator's copies are first made its own.
function(swell_link_emulator_apart target)
  if(NOT (SWELL_EMULATOR_AVX2 AND SWELL_STATIC))
    target_link_libraries(${target} PRIVATE swell_emu)
    return()
  endif()
  set(object ${PROJECT_BINARY_DIR}/${target}_emulator.o)
  add_custom_command(
    OUTPUT ${object} DEPENDS swell_emu VERBATIM
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/ld.lld -r --force-group-allocation --whole-archive $<TARGET_FILE:swell_emu> -o ${object}
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-objcopy --regex "--keep-global-symbol=_ZNK?5swell3emu.*" ${object})
  target_sources(${target} PRIVATE ${object})
  target_link_libraries(${target} PRIVATE $<TARGET_PROPERTY:swell_emu,LINK_LIBRARIES>)
endfunction()
