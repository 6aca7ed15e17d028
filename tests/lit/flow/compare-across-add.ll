; A 64-bit comparison feeds a select and a branch, and an addition that writes SCC lies between them.
; RUN: %execute

; LAUNCH: compare 4 --arg u64:4294967296 --arg u64:4294967296
; EXPECT: out == [0, 2, 11, 1]
; LAUNCH: compare 4 --arg u64:4294967295 --arg u64:1
; EXPECT: out == [0, 1, 22, 0]
define amdgpu_kernel void @compare(ptr addrspace(1) %out, i64 %a, i64 %b) {
entry:
  %same = icmp eq i64 %a, %b
  %chosen = select i1 %same, i32 11, i32 22
  %sum = add i64 %a, %b
  store i64 %sum, ptr addrspace(1) %out
  %third = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %chosen, ptr addrspace(1) %third
  br i1 %same, label %equal, label %exit
equal:
  %fourth = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i32 1, ptr addrspace(1) %fourth
  br label %exit
exit:
  ret void
}
