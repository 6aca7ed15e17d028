# Each folder here is one program.
function(swell_program name component)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE swell_${component})
endfunction()
