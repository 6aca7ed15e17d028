cmake_minimum_required(VERSION 3.25)
project(Swell VERSION 0.2.0 DESCRIPTION "A fast compiler back end and a strict emulator for AMD GPUs" LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/llvm)
include(cmake/ProfileGuided.cmake)
include(cmake/Components.cmake)
include(cmake/StaticLink.cmake)

# The base, which any folder may use.
swell_component(support LLVM Support PRECOMPILE <string_view>)
swell_component(target USES support)
swell_component(mc USES target)
swell_component(ir USES mc)
swell_component(analysis USES ir)

# The stages, in the order in which code flows. None uses another.
swell_component(import USES analysis LLVM Core PRECOMPILE ${SWELL_LLVM_IR_HEADERS})
swell_component(opt USES analysis)
swell_component(regbank USES analysis)
swell_component(select USES analysis)
swell_component(schedule USES analysis)
swell_component(flow USES analysis)
swell_component(regalloc USES analysis)
swell_component(finalize USES ir)
swell_component(object USES ir LLVM BinaryFormat)
swell_component(check USES analysis)

swell_component(explain USES regbank object)
swell_component(driver USES explain import opt regbank select schedule flow regalloc finalize object check LLVM IRReader)
swell_component(emu USES mc LLVM Object BinaryFormat PRECOMPILE <cstring>)
include(cmake/Emulator.cmake)

include(cmake/Library.cmake)
add_subdirectory(tools)
include(cmake/Packages.cmake)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
