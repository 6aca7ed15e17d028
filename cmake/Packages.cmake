# What `cmake --install` and `cpack` deliver. The target `distribution` builds all of it.
include(CMakePackageConfigHelpers)
add_custom_target(distribution ALL DEPENDS swell swell-run swell-diff swell_capi)

install(TARGETS swell swell-run swell-diff COMPONENT runtime)
install(PROGRAMS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/swell-clang TYPE BIN COMPONENT runtime)
install(TARGETS swell_capi EXPORT SwellConfig COMPONENT runtime)
install(DIRECTORY include/ TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Swell)
install(EXPORT SwellConfig NAMESPACE Swell:: DESTINATION ${package_folder})
write_basic_package_version_file(SwellConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/SwellConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH pkg_config_to_prefix /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
string(REGEX REPLACE "/$" "" pkg_config_to_prefix ${pkg_config_to_prefix})
configure_file(cmake/swell.pc.in swell.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/swell.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/swell)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${doc_folder})
install(DIRECTORY docs examples DESTINATION ${doc_folder} USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)

function(swell_manual_page name section page summary)
  set(output ${PROJECT_BINARY_DIR}/man/${name}.${section}.gz)
  set(script ${PROJECT_SOURCE_DIR}/cmake/ManualPage.cmake)
  add_custom_command(
    OUTPUT ${output} DEPENDS docs/${page} ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DLOWDOWN=${LOWDOWN} -DPAGE=${PROJECT_SOURCE_DIR}/docs/${page} -DNAME=${name}
            -DSECTION=${section} -DSUMMARY=${summary} -DVERSION=${PROJECT_VERSION} -DOUTPUT=${output} -P ${script})
  target_sources(distribution PRIVATE ${output})
  install(FILES ${output} DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section})
endfunction()

find_program(LOWDOWN lowdown)
if(LOWDOWN)
  swell_manual_page(swell 1 command-line.md "compile LLVM IR for AMD GPUs")
  swell_manual_page(swell-clang 1 clang.md "compile OpenCL or HIP for AMD GPUs")
  swell_manual_page(swell-run 1 emulator.md "run an AMD GPU kernel on the CPU")
  swell_manual_page(swell-diff 1 diff.md "compare two AMD GPU objects by running them")
  swell_manual_page(libswell 3 c-api.md "compile and run AMD GPU kernels from C")
else()
  message(WARNING "There will be no manual pages, since lowdown is not installed.")
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME swell)
set(CPACK_PACKAGE_CONTACT "The Swell developers")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_DESCRIPTION "Swell compiles LLVM IR to code objects for AMD GPUs, in place of llc and ld.lld,
and runs them on the CPU. This package has the programs and the C library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3, clang-22, clang-tools-22, rocm-device-libs, libamdhip64-dev")
include(CPack)
