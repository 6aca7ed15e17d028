find_package(GTest REQUIRED)

# tests/unit/NAME holds the unit tests of src/NAME.
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*)
foreach(name IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS unit/${name}/*.cpp)
  add_executable(${name}_test ${sources})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name}_test PRIVATE swell_${name} swell_check GTest::gtest_main)
  add_test(NAME unit.${name} COMMAND ${name}_test)
endforeach()
target_compile_definitions(mc_test PRIVATE SWELL_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")
target_compile_definitions(target_test PRIVATE SWELL_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")
target_link_libraries(regalloc_test PRIVATE swell_flow)
target_link_libraries(capi_test PRIVATE GTest::gmock)

add_subdirectory(fuzz)

find_program(LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
add_test(NAME lit COMMAND ${LIT} --succinct --verbose --param build=${PROJECT_BINARY_DIR}
                          --param llvm_tools=${LLVM_TOOLS_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/lit)

# Packages are made from the release build, in which pip runs CMake again. Debian's Python is the one that has its NumPy.
if(SWELL_STATIC AND PROJECT_BINARY_DIR STREQUAL "${PROJECT_SOURCE_DIR}/build")
  find_program(SWELL_PYTHON python3 HINTS /usr/bin REQUIRED)
  add_test(NAME packages COMMAND ${SWELL_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/packages/install.py ${PROJECT_BINARY_DIR})
  set_tests_properties(packages PROPERTIES RUN_SERIAL ON)
endif()
