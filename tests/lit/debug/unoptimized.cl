// What clang gives at -O0 -g runs, and a failed assertion is traced to its line.
// DEFINE: %{clang} = clang --target=amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -cl-std=CL2.0 -O0 -g -emit-llvm -c %s
// DEFINE: %{run} = swell-run %t.hsaco --strict --kernel squares --groups 1 --group-size 4 --arg out:%t.out:16
// RUN: %{clang} -o %t.bc && swell --check %t.bc -o %t.hsaco
// RUN: %{run} --arg u32:9 && od -An -td4 %t.out | FileCheck %s --check-prefix=RESULT
// RESULT: 0 1 5 14
// RUN: not %{run} --arg u32:2 2> %t.fault && FileCheck %s --check-prefix=FAULT < %t.fault
// FAULT: trap
// RUN: grep -o '0x[0-9a-f]* <' %t.fault | cut -d' ' -f1 | llvm-symbolizer --obj=%t.hsaco | FileCheck %s --check-prefix=WHERE

// The table is valid, and the same from bitcode, from text, through the assembler and through ld.lld.
// RUN: llvm-dwarfdump --verify %t.hsaco
// RUN: %python %S/Inputs/lines.py %t.hsaco > %t.lines && FileCheck %s --check-prefix=LINES < %t.lines
// RUN: llvm-dis %t.bc -o %t.ll && swell %t.ll -o %t.o && ld.lld -shared %t.o -o %t.so
// RUN: %python %S/Inputs/lines.py %t.so | diff - %t.lines
// RUN: swell %t.bc -o - | llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj -o %t.o && ld.lld -shared %t.o -o %t.so
// RUN: llvm-dwarfdump --verify %t.so && %python %S/Inputs/lines.py %t.so | diff - %t.lines

// It changes no code.
// RUN: swell %t.bc -o - | grep -E '^\s+[a-z]\w+_' > %t.with
// RUN: opt -strip-debug %t.bc | swell - | grep -E '^\s+[a-z]\w+_' | diff - %t.with

// RUN: %{clang} -DMISTAKE -o %t.bc && not swell %t.bc -o %t.o 2>&1 | FileCheck %s --check-prefix=ASSEMBLY
// RUN: %{clang} -DUNSUPPORTED -o %t.bc && not swell %t.bc -o %t.o 2>&1 | FileCheck %s --check-prefix=IMPORT

#define assert(condition) ((condition) ? (void)0 : __builtin_trap())

int sum_of_squares(int n, int limit) {
  // WHERE:      sum_of_squares
  // WHERE-NEXT: unoptimized.cl:[[@LINE+1]]:3
  assert(n < limit);
  int sum = 0;
  for (int i = 0; i <= n; ++i)
    // LINES: sum_of_squares unoptimized.cl:[[@LINE+1]]:14 {{[sv]_m(ul|ad)}}
    sum += i * i;
  return sum;
}

kernel void squares(global int* out, int limit) {
  int id = __builtin_amdgcn_workitem_id_x();
  // LINES: squares{{.*}} unoptimized.cl:[[@LINE+1]]:13 s_swappc_b64
  out[id] = sum_of_squares(id, limit);
#ifdef MISTAKE
  // ASSEMBLY: in function '{{.*}}squares': {{.*}}unoptimized.cl:[[@LINE+1]]:3: inline assembly, line 2, column 15: {{.*}}, in 'v_mov_b32 v0, w1'
  __asm volatile("s_nop 0\nv_mov_b32 v0, w1" ::: "s30");
#endif
#ifdef UNSUPPORTED
  // IMPORT: in function '{{.*}}squares': {{.*}}unoptimized.cl:[[@LINE+1]]:3: the inline assembly constraint 'a'
  __asm volatile("s_nop 0" ::"a"(id));
#endif
}
