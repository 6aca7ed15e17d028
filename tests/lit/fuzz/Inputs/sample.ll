; A little of everything, to be damaged.
target triple = "amdgcn-amd-amdhsa"

@table = addrspace(4) constant [2 x ptr] [ptr @twice, ptr null]
@counter = addrspace(1) global i32 0
@tile = internal addrspace(3) global [64 x float] poison, align 16

define float @twice(float %x) noinline {
  %sum = fadd float %x, %x
  ret float %sum
}

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) "amdgpu-flat-work-group-size"="1,256" {
entry:
  %array = alloca [20 x i16], align 4, addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %low = and i32 %id, 15
  %mine = getelementptr float, ptr addrspace(3) @tile, i32 %low
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %element = getelementptr i16, ptr addrspace(5) %array, i32 %i
  store volatile i16 7, ptr addrspace(5) %element, align 2
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %low
  br i1 %more, label %loop, label %exit
exit:
  %ticket = atomicrmw add ptr addrspace(1) @counter, i32 %n syncscope("agent") monotonic
  %real = uitofp i32 %ticket to float
  store float %real, ptr addrspace(3) %mine
  call void @llvm.amdgcn.s.barrier()
  %four = load <4 x float>, ptr addrspace(3) @tile
  %picked = extractelement <4 x float> %four, i32 %n
  %callee = load ptr, ptr addrspace(4) @table
  %result = call float %callee(float %picked)
  %moved = call float asm "v_mov_b32 $0, $1", "=v,v"(float %result)
  %slot = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %moved, ptr addrspace(1) %slot, !nontemporal !0
  ret void
}

!0 = !{i32 1}
