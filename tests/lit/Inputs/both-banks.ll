
; Runs a test's @body on 40 rows of 64 random bytes: once with a row for each lane, and once with a row for each wave.
; `want` gets a row's offset in `data`, and gives the dwords that @body must write.

; LET: signed = lambda value, width: (value % 2**width ^ 2**(width - 1)) - 2**(width - 1)
; LET: wide = lambda *values: [value >> shift for value in values for shift in (0, 32)]
; LET: rows = [(want(64 * row) + 64 * [0])[:64] for row in lanes]
; LAUNCH: divergent 2560 --arg data
; EXPECT: out == sum(rows, [])
; LAUNCH: uniform 2560 --arg data --groups 40 --group-size 1
; EXPECT: out == sum(rows, [])

define amdgpu_kernel void @divergent(ptr addrspace(1) noalias %out, ptr addrspace(4) noalias align 64 %in) {
  %row = call i32 @llvm.amdgcn.workitem.id.x()
  %out.row = getelementptr inbounds [64 x i32], ptr addrspace(1) %out, i32 %row
  %in.row = getelementptr inbounds [64 x i8], ptr addrspace(4) %in, i32 %row
  call void @body(ptr addrspace(1) %out.row, ptr addrspace(4) %in.row, i32 %row) alwaysinline
  ret void
}

define amdgpu_kernel void @uniform(ptr addrspace(1) noalias %out, ptr addrspace(4) noalias align 64 %in) {
  %row = call i32 @llvm.amdgcn.workgroup.id.x()
  %out.row = getelementptr inbounds [64 x i32], ptr addrspace(1) %out, i32 %row
  %in.row = getelementptr inbounds [64 x i8], ptr addrspace(4) %in, i32 %row
  call void @body(ptr addrspace(1) %out.row, ptr addrspace(4) %in.row, i32 %row) alwaysinline
  ret void
}
