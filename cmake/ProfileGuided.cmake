# Link-time optimization, guided by a profile that the build takes on the inputs in bench/training.
#
# Each source is compiled once, to both machine code and bitcode. Tests and the emulator link the machine code. The
# bitcode is linked once with counters and no optimization, for training, and then with the counts.
option(SWELL_PROFILE_GUIDED "Optimize the compiler at link time, which needs clang and lld and takes two minutes" OFF)

# Splitting a unit, which only devirtualization needs, would take the vtables out of its machine code.
set(SWELL_LTO_OPTIONS -flto=thin -funified-lto -ffat-lto-objects -fno-split-lto-unit "SHELL:-Xclang -fno-lto-unit")
set(SWELL_PROFILE ${PROJECT_BINARY_DIR}/swell.profdata)

function(swell_keep_bitcode target)
  if(SWELL_PROFILE_GUIDED)
    target_compile_options(${target} PRIVATE ${SWELL_LTO_OPTIONS})
  endif()
endfunction()

function(swell_link_bitcode target passes)
  swell_keep_bitcode(${target})
  target_link_options(${target} PRIVATE ${SWELL_LTO_OPTIONS} -Wl,--lto=full
                                        "SHELL:-Xlinker --lto-newpm-passes=globaldce,${passes}")
endfunction()

# Makes the profile with `target`, which is another build of the swell program.
function(swell_train_with target)
  swell_link_bitcode(${target} pgo-instr-gen,instrprof)
  # The counts are written by exit, which swell skips.
  target_link_options(${target} PRIVATE -fprofile-generate -Wl,--lto-CGO0,-mllvm=-vp-counters-per-site=16
                                        -Wl,--wrap=_Exit,--defsym=__wrap__Exit=exit)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  file(GLOB inputs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bench/training/*.*)
  add_custom_command(OUTPUT ${SWELL_PROFILE} DEPENDS ${target} ${inputs} VERBATIM
                     COMMAND python3 ${PROJECT_SOURCE_DIR}/bench/training/train.py $<TARGET_FILE:${target}>
                             ${LLVM_TOOLS_BINARY_DIR} ${SWELL_PROFILE})
  add_custom_target(swell_profile DEPENDS ${SWELL_PROFILE})
endfunction()

# For a program or a library that contains the compiler.
function(swell_profile_guided target)
  if(SWELL_PROFILE_GUIDED)
    swell_link_bitcode(${target} "pgo-instr-use,thinlto<O2$<ANGLE-R>")
    target_link_options(${target} PRIVATE -Wl,--lto-partitions=4,-mllvm=-pgo-test-profile-file=${SWELL_PROFILE})
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${SWELL_PROFILE})
    add_dependencies(${target} swell_profile)
  endif()
endfunction()
