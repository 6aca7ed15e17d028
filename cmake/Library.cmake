# libswell.so, the C API. It is made of the same objects as the programs. Those are compiled for a position-independent
# executable, as clang does by default, which suits a library that lets none of its symbols be interposed.
include(GNUInstallDirs)
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/capi/*.cpp)
set(exports ${PROJECT_SOURCE_DIR}/src/capi/Exports.map)

add_library(swell_capi SHARED ${sources})
swell_link_emulator_apart(swell_capi)
set_target_properties(
  swell_capi PROPERTIES OUTPUT_NAME swell EXPORT_NAME swell VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib LINK_DEPENDS ${exports})
target_include_directories(swell_capi PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_definitions(swell_capi PRIVATE SWELL_VERSION="${PROJECT_VERSION}")
target_link_libraries(swell_capi PRIVATE swell_driver)
target_link_options(swell_capi PRIVATE -fuse-ld=lld LINKER:--version-script=${exports})
swell_profile_guided(swell_capi)
if(SWELL_STATIC)
  target_link_options(swell_capi PRIVATE -static-libstdc++ -static-libgcc LINKER:--no-undefined)
endif()
