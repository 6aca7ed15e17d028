; Atomics that all lanes of three groups contend for: by an instruction, by a loop, and within a dword.
; RUN: %execute

; LET: import functools, operator
; LET: ids = list(lanes) * 3

; LAUNCH: integers 14 --groups 3
; EXPECT: out[:5] == [sum(ids), -sum(ids), 63, functools.reduce(operator.xor, (i * i for i in ids)), -39]
; EXPECT: out[5:9] == [-1, 120 % 50, -120 % 50, 39]
; EXPECT: out[10:] == [-sum(ids), -1, 0, 39]
define amdgpu_kernel void @integers(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %square = mul i32 %id, %id
  %negative = sub i32 0, %id
  %id64 = zext i32 %id to i64
  %high = shl i64 %id64, 32
  %p1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  %p2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  %p3 = getelementptr i32, ptr addrspace(1) %out, i32 3
  %p4 = getelementptr i32, ptr addrspace(1) %out, i32 4
  %p5 = getelementptr i32, ptr addrspace(1) %out, i32 5
  %p6 = getelementptr i32, ptr addrspace(1) %out, i32 6
  %p7 = getelementptr i32, ptr addrspace(1) %out, i32 7
  %p8 = getelementptr i32, ptr addrspace(1) %out, i32 8
  %p10 = getelementptr i32, ptr addrspace(1) %out, i32 10
  %p12 = getelementptr i32, ptr addrspace(1) %out, i32 12
  atomicrmw add ptr addrspace(1) %out, i32 %id seq_cst
  atomicrmw sub ptr addrspace(1) %p1, i32 %id syncscope("agent") acq_rel
  atomicrmw or ptr addrspace(1) %p2, i32 %id syncscope("agent-one-as") monotonic
  atomicrmw xor ptr addrspace(1) %p3, i32 %square syncscope("agent") release, !amdgpu.no.remote.memory !0
  atomicrmw min ptr addrspace(1) %p4, i32 %negative syncscope("agent") acquire
  atomicrmw umax ptr addrspace(1) %p5, i32 %negative monotonic, !amdgpu.no.fine.grained.memory !0
  atomicrmw uinc_wrap ptr addrspace(1) %p6, i32 49 monotonic
  atomicrmw udec_wrap ptr addrspace(1) %p7, i32 49 monotonic, !amdgpu.no.remote.memory !0
  atomicrmw max ptr addrspace(1) %p8, i32 %id monotonic
  atomicrmw sub ptr addrspace(1) %p10, i64 %id64 monotonic
  atomicrmw umax ptr addrspace(1) %p12, i64 %high monotonic
  ret void
}

; LAUNCH: floats 8 --groups 3
; EXPECT: out[:4] == [bits(sum(ids)), bits(sum(ids)), 0, bits(-sum(ids), "d") >> 32]
; EXPECT: out[4:] == [bits(39), bits(120, "e") | bits(240, "e") << 16, bits(120) >> 16, bits(120, "e") << 16]
define amdgpu_kernel void @floats(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %single = uitofp i32 %id to float
  %double = uitofp i32 %id to double
  %p1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  %p2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  %p4 = getelementptr i32, ptr addrspace(1) %out, i32 4
  %p5 = getelementptr i32, ptr addrspace(1) %out, i32 5
  %p6 = getelementptr i32, ptr addrspace(1) %out, i32 6
  %p7 = getelementptr i8, ptr addrspace(1) %out, i32 30
  atomicrmw fadd ptr addrspace(1) %out, float %single syncscope("agent") monotonic
  atomicrmw fadd ptr addrspace(1) %p1, float %single syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  atomicrmw fsub ptr addrspace(1) %p2, double %double syncscope("agent") monotonic
  atomicrmw fmax ptr addrspace(1) %p4, float %single syncscope("agent") monotonic
  atomicrmw fadd ptr addrspace(1) %p5, <2 x half> <half 1.0, half 2.0> syncscope("agent") monotonic
  atomicrmw fadd ptr addrspace(1) %p6, bfloat 1.0 syncscope("agent") monotonic
  atomicrmw fadd ptr addrspace(1) %p7, half 1.0 syncscope("agent") monotonic
  ret void
}

; A byte's carry does not reach its neighbour, and one lane wins each exchange.
; LAUNCH: narrow 4 --groups 3
; EXPECT: out == words(bytes(sum(7 * i for i in ids if i % 4 == k) % 256 for k in range(4))) + [0x00050005, 2, 0xffd90000]
define amdgpu_kernel void @narrow(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %quarter = and i32 %id, 3
  %half = and i32 %id, 1
  %scaled = mul i32 %id, 7
  %byte = trunc i32 %scaled to i8
  %bytes = getelementptr i8, ptr addrspace(1) %out, i32 %quarter
  atomicrmw add ptr addrspace(1) %bytes, i8 %byte monotonic
  %halves = getelementptr [2 x i16], ptr addrspace(1) %out, i32 1, i32 %half
  %exchange = cmpxchg ptr addrspace(1) %halves, i16 0, i16 5 seq_cst monotonic
  %won = extractvalue { i16, i1 } %exchange, 1
  %point = zext i1 %won to i32
  %winners = getelementptr i32, ptr addrspace(1) %out, i32 2
  atomicrmw add ptr addrspace(1) %winners, i32 %point monotonic
  %negative = sub i32 0, %id
  %short = trunc i32 %negative to i16
  %lowest = getelementptr i16, ptr addrspace(1) %out, i32 7
  atomicrmw min ptr addrspace(1) %lowest, i16 %short monotonic
  ret void
}

@ticket = internal addrspace(3) global i32 poison

; Each lane draws its own ticket from LDS, and passes it through atomics in scratch.
; LAUNCH: tickets 40
; EXPECT: sorted(out) == range(1000, 1040)
define amdgpu_kernel void @tickets(ptr addrspace(1) %out) {
  %private = alloca i32, addrspace(5)
  store atomic i32 0, ptr addrspace(3) @ticket syncscope("workgroup") release, align 4
  fence syncscope("workgroup") release, !mmra !1
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire, !mmra !1
  %ticket = atomicrmw add ptr addrspace(3) @ticket, i32 1 syncscope("workgroup") acq_rel
  store i32 1, ptr addrspace(5) %private
  cmpxchg ptr addrspace(5) %private, i32 1, i32 1000 seq_cst seq_cst
  cmpxchg ptr addrspace(5) %private, i32 1, i32 2000 seq_cst seq_cst
  atomicrmw add ptr addrspace(5) %private, i32 %ticket seq_cst
  %result = load atomic i32, ptr addrspace(5) %private seq_cst, align 4
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %slot
  ret void
}

!0 = !{}
!1 = !{!"amdgpu-synchronize-as", !"local"}
