# Loading shared libraries and relocating a position-independent program take longer than compiling a small kernel.
option(SWELL_STATIC "Link the programs statically; sanitizers and heap profilers need this off" ON)

if(SWELL_STATIC)
  # LLVM's package names shared libraries for its solver and its compression, of which Swell needs only the last.
  find_library(ZLIB_ARCHIVE libz.a REQUIRED)
  find_library(ZSTD_ARCHIVE libzstd.a REQUIRED)
  set_property(TARGET LLVMSupport PROPERTY INTERFACE_LINK_LIBRARIES ${ZLIB_ARCHIVE} ${ZSTD_ARCHIVE} LLVMDemangle)
endif()
