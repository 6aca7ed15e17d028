; Floating-point atomics through flat pointers are right in every space, whether they are one instruction, one for each
; space, or a loop.
; RUN: %execute --no-llc --processors=gfx700,gfx803,gfx908,gfx90a,gfx942,gfx950,gfx1030,gfx1100,gfx1201
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a %s -o - | FileCheck %s --check-prefix BY-SPACE
; RUN: swell -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 %s -o - | FileCheck %s --implicit-check-not cmpswap

; BY-SPACE-DAG: ds_add_f32
; BY-SPACE-DAG: global_atomic_add_f32
; CHECK:        flat_atomic_add_f32
; CHECK:        flat_atomic_pk_add_f16
; CHECK:        flat_atomic_pk_add_bf16
; CHECK:        flat_atomic_max_f64

; LAUNCH: k 18
; LET: halves = lambda n: bits(n, "e") | bits(2 * n, "e") << 16
; LET: bfloats = lambda n: bits(n) >> 16 | bits(2 * n)
; LET: cell = lambda n, most: [bits(n), halves(n), bfloats(n), 0, 0, bits(most, "d") >> 32]
; EXPECT: out == cell(14, 39) + cell(13, 37) + cell(1, 2)

@shared = addrspace(3) global [6 x i32] poison, align 8

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %own = alloca [6 x i32], align 8, addrspace(5)
  store <6 x i32> zeroinitializer, ptr addrspace(5) %own, align 8
  store <6 x i32> zeroinitializer, ptr addrspace(3) @shared, align 8
  call void @synchronize()

  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %kind = urem i32 %lane, 3
  %is.global = icmp eq i32 %kind, 0
  %is.shared = icmp eq i32 %kind, 1
  %global = addrspacecast ptr addrspace(1) %out to ptr
  %private = addrspacecast ptr addrspace(5) %own to ptr
  %other = select i1 %is.shared, ptr addrspacecast (ptr addrspace(3) @shared to ptr), ptr %private
  %cell = select i1 %is.global, ptr %global, ptr %other
  %halves = getelementptr i32, ptr %cell, i32 1
  %bfloats = getelementptr i32, ptr %cell, i32 2
  %double = getelementptr i32, ptr %cell, i32 4
  %number = uitofp i32 %lane to double
  atomicrmw fadd ptr %cell, float 1.0 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.ignore.denormal.mode !0
  atomicrmw fadd ptr %halves, <2 x half> <half 1.0, half 2.0> syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  atomicrmw fadd ptr %bfloats, <2 x bfloat> <bfloat 1.0, bfloat 2.0> syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  atomicrmw fmax ptr %double, double %number syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  call void @synchronize()

  %is.reporter = icmp eq i32 %lane, 2
  br i1 %is.reporter, label %report, label %done
report:
  %from.shared = load <6 x i32>, ptr addrspace(3) @shared, align 8
  %second = getelementptr i32, ptr addrspace(1) %out, i32 6
  store <6 x i32> %from.shared, ptr addrspace(1) %second, align 8
  %from.own = load <6 x i32>, ptr addrspace(5) %own, align 8
  %third = getelementptr i32, ptr addrspace(1) %out, i32 12
  store <6 x i32> %from.own, ptr addrspace(1) %third, align 8
  br label %done
done:
  ret void
}

define internal void @synchronize() {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}

!0 = !{}
