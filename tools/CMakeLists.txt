# Each folder here but `common` is one program.
function(swell_program name component)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE swell_${component})
  target_compile_definitions(${name} PRIVATE SWELL_VERSION="${PROJECT_VERSION}")
  if(SWELL_STATIC)
    target_link_options(${name} PRIVATE -static)
  endif()
endfunction()

swell_program(swell driver)

add_library(swell_tool STATIC common/Tool.cpp)
target_include_directories(swell_tool PUBLIC .)
target_link_libraries(swell_tool PUBLIC swell_emu)
swell_program(swell-run tool)
swell_program(swell-diff tool)
