add_library(swell_campaign STATIC Campaign.cpp)
target_link_libraries(swell_campaign PUBLIC swell_tool swell_driver)

# Each folder of C++ here is one fuzzer.
function(swell_fuzzer name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE swell_campaign ${ARGN})
  target_precompile_headers(${name} REUSE_FROM swell_support)
endfunction()

swell_fuzzer(swell-fuzz programs LLVMPasses)
swell_fuzzer(swell-fuzz-input inputs)
