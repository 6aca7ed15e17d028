// Swell's C API: compiles LLVM IR for AMD GPUs, and runs the result in an emulator.
//
// Any function may be called from any thread at any time. None touches a file, prints anything or keeps any state, and
// none keeps a pointer that it was given. What a call returns does not change until it is freed.
//
// Invalid or unsupported IR is an error, with a message. The exceptions are in LLVM's reader, which damaged bitcode can
// crash or hang, as can a call to an obsolete intrinsic with the wrong operands. Give IR that you do not trust to the
// `swell` program, which survives that.
//
// A structure that the caller fills starts with its own size, so that a later library can tell which fields it has.
// Zero is the default of every other field, so a designated initializer need name only those that matter.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef SWELL_SWELL_H
#define SWELL_SWELL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Such as "0.2.0".
const char* swell_version(void);

typedef enum swell_status {
  SWELL_OK,
  SWELL_BAD_ARGUMENT,   ///< the call is at fault: a null pointer, an unknown processor, a number out of range
  SWELL_INVALID_IR,     ///< the input is not valid LLVM IR for an AMD GPU
  SWELL_CANNOT_COMPILE, ///< the IR uses something that Swell or the processor does not support
  SWELL_CANNOT_LAUNCH,  ///< the code object is invalid, lacks the kernel, or does not suit the launch
  SWELL_FAULT,          ///< the emulator stopped the kernel
  SWELL_OUT_OF_MEMORY
} swell_status;

// Compiling

typedef enum swell_output {
  SWELL_ASSEMBLY = 1,
  SWELL_OBJECT = 2,     ///< relocatable, for a linker, Mesa or PAL
  SWELL_CODE_OBJECT = 4 ///< linked, for hipModuleLoadData or swell_run
} swell_output;

typedef struct swell_options {
  size_t struct_size;
  const char* name;             ///< of the input, for diagnostics
  const char* processor;        ///< as -mcpu; by default, the functions' target-cpu
  const char* features;         ///< as -mattr
  const char* triple;           ///< as -mtriple
  uint32_t outputs;             ///< any of swell_output, or-ed together; by default, the code object
  uint32_t code_object_version; ///< for a module that names none
  uint32_t threads;             ///< the most that may share the module's functions; by default, only the caller's
  bool fuse_multiply_add;       ///< as -fp-contract=fast
  bool check;                   ///< as --check
} swell_options;

/// `data` is null for an output that was not made. Otherwise a null character follows its `size` bytes.
typedef struct swell_bytes {
  const char* data;
  size_t size;
} swell_bytes;

/// A parameter that the source declares. The strings are as in the code object's metadata, or empty.
typedef struct swell_parameter {
  const char* name;
  const char* kind; ///< such as "by_value" or "global_buffer"
  uint32_t offset;  ///< in the kernel's argument segment
  uint32_t size;
} swell_parameter;

/// What a kernel or a shader needs of the hardware, together with all that it calls.
typedef struct swell_kernel {
  const char* name;
  const swell_parameter* parameters; ///< a shader has none
  uint32_t num_parameters;
  uint32_t wave_size;
  uint32_t max_group_size;
  uint32_t occupancy; ///< the waves that fit on a SIMD, if the launch adds no LDS
  uint32_t sgprs;     ///< with VCC and its kin
  uint32_t vgprs;     ///< without AGPRs
  uint32_t agprs;
  uint32_t spilled_sgprs;
  uint32_t spilled_vgprs;
  uint32_t scratch_bytes; ///< for each lane
  uint32_t lds_bytes;     ///< static
  bool dynamic_stack;     ///< it may need more than `scratch_bytes`
} swell_kernel;

/// After a failure, only the status and the diagnostics are set.
typedef struct swell_module {
  swell_status status;
  const char* diagnostics; ///< lines that start with "warning: " or "error: "; never null
  const char* processor;   ///< with its settings, as in "gfx90a:xnack-"
  uint32_t wave_size;      ///< unless a kernel has its own
  uint32_t max_lds_bytes;  ///< that the processor can give a work-group
  swell_bytes assembly;
  swell_bytes object;
  swell_bytes code_object;
  const swell_kernel* const* kernels;
  size_t num_kernels;
} swell_module;

/// Compiles a module of LLVM IR, as text or bitcode, which needs no null character at its end. `options` may be null.
/// The result never is, and must be freed whatever its status.
const swell_module* swell_compile(const void* ir, size_t size, const swell_options* options);

/// Does nothing if `module` is null.
void swell_free_module(const swell_module* module);

// Running in the emulator

typedef enum swell_argument_kind {
  SWELL_VALUE,            ///< `data` has the parameter's bytes
  SWELL_BUFFER,           ///< a pointer to `data`, which the kernel may change
  SWELL_READ_ONLY_BUFFER, ///< the same, but a store is a fault, unless the buffer overlaps one that may be changed
  SWELL_LOCAL,            ///< a pointer to `size` bytes of LDS
  SWELL_NULL              ///< zero, as wide as the parameter
} swell_argument_kind;

/// Buffers that overlap for the caller do so for the kernel.
typedef struct swell_argument {
  swell_argument_kind kind;
  void* data;
  size_t size;
} swell_argument;

typedef struct swell_launch {
  size_t struct_size;
  const char* kernel; ///< by default, the code object's only one
  uint32_t groups[3]; ///< the axes after the last that is not 0 do not count as dimensions
  uint32_t group_size[3];
  const swell_argument* arguments;
  size_t num_arguments;
  uint32_t dynamic_lds_bytes;
  uint32_t seed;             ///< as --seed
  uint64_t max_instructions; ///< as --max-instructions
  bool strict;               ///< as --strict
  bool model_cycles;
} swell_launch;

/// After a failure, only the status and the diagnostics are set.
typedef struct swell_outcome {
  swell_status status;
  const char* diagnostics; ///< as a module's, but that a fault takes several lines
  uint64_t waves;
  uint64_t instructions;
  uint64_t cycles; ///< an estimate, if the launch asks for it
} swell_outcome;

/// Runs a kernel on the calling thread, as `swell-run` does. The buffers change only if it succeeds. The result is
/// never null, and must be freed whatever its status.
const swell_outcome* swell_run(const void* code_object, size_t size, const swell_launch* launch);

/// Does nothing if `outcome` is null.
void swell_free_outcome(const swell_outcome* outcome);

#ifdef __cplusplus
}
#endif

#endif
