# Each folder here is one program.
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
swell_program(swell-run emu)
