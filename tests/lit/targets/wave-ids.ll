; Each wave of a work-group knows its number, and one of them is the first at the barrier.
; RUN: %execute --processors=gfx1201

; LAUNCH: meet 256 --group-size 128
; EXPECT: out[0::2] == [i // wave for i in range(128)]
; EXPECT: sum(out[1::2]) == wave
define amdgpu_kernel void @meet(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %wave = call i32 @llvm.amdgcn.wave.id()
  %isFirst = call i1 @llvm.amdgcn.s.barrier.signal.isfirst(i32 -1)
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  %flag = zext i1 %isFirst to i32
  %first = getelementptr [2 x i32], ptr addrspace(1) %out, i32 %id
  %second = getelementptr i32, ptr addrspace(1) %first, i32 1
  store i32 %wave, ptr addrspace(1) %first
  store i32 %flag, ptr addrspace(1) %second
  ret void
}
