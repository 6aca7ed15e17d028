// HIP's printf, which clang has expanded, gets its hidden argument and its metadata.
// DEFINE: %{clang} = clang -x hip --offload-arch=gfx1100 --cuda-device-only -nogpulib -nogpuinc -O1 -emit-llvm -c %s -o %t.bc
// DEFINE: %{agree} = sh %S/../object/Inputs/agree.sh %t llc %t.bc
// RUN: %{clang} && %{agree} && FileCheck %s --check-prefix=HOSTCALL < %t.ours.txt
// HOSTCALL: hidden_hostcall_buffer

// RUN: %{clang} -mprintf-kind=buffered -DBUFFERED && %{agree} && FileCheck %s --check-prefix=BUFFERED < %t.ours.txt
// BUFFERED: hidden_printf_buffer
// BUFFERED: 0:0:{{[0-9a-f]+}},lane %d
// RUN: swell --check %t.bc -o %t.hsaco
// RUN: swell-run %t.hsaco --strict --kernel greet --groups 1 --group-size 2 --printf-buffer out:%t.records:44
// RUN: od -An -tu4 -w44 %t.records | FileCheck %s --check-prefix=RECORDS
// Each has its size and flags, the format's hash, and the argument.
// RECORDS: 40 82 [[HASH:[0-9]+ +[0-9]+]] 7 0 82 [[HASH]] 8 0

#define DEVICE extern "C" __attribute__((device))

DEVICE int printf(const char*, ...);

#ifdef BUFFERED
using Global = __attribute__((address_space(1))) char;

DEVICE __attribute__((used)) Global* allocate(unsigned bytes) __asm("__printf_alloc");
DEVICE Global* allocate(unsigned bytes) {
  Global* buffer = ((Global* const*)__builtin_amdgcn_implicitarg_ptr())[9];
  return buffer + 4 + __atomic_fetch_add((unsigned*)buffer, bytes, __ATOMIC_RELAXED);
}
#endif

extern "C" __attribute__((global)) void greet() { printf("lane %d", __builtin_amdgcn_workitem_id_x() + 7); }
