; The search finds a mistake behind conditions that random inputs would not meet.
; RUN: llc -mcpu=gfx1100 -filetype=obj %s -o %t.a.o
; RUN: sed 's/i32 1111/i32 2222/' %s | llc -mcpu=gfx1100 -filetype=obj -o %t.b.o
; RUN: not swell-diff %t.a.o %t.b.o | FileCheck %s
; CHECK: {{^}}0 same, 4 differ, 0 inconclusive

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @fields(ptr addrspace(1) %out, i32 %packed) {
entry:
  %second = lshr i32 %packed, 8
  %opcode = and i32 %second, 255
  %isKnown = icmp eq i32 %opcode, 201
  br i1 %isKnown, label %known, label %done
known:
  %beside = getelementptr i32, ptr addrspace(1) %out, i32 1
  store volatile i32 0, ptr addrspace(1) %beside
  %third = lshr i32 %packed, 16
  %operand = and i32 %third, 4095
  %isRare = icmp eq i32 %operand, 3001
  br i1 %isRare, label %rare, label %done
rare:
  store i32 1111, ptr addrspace(1) %out
  br label %done
done:
  ret void
}

define amdgpu_kernel void @length(ptr addrspace(1) %out, i32 %begin, i32 %end) {
entry:
  %length = sub i32 %end, %begin
  %isRare = icmp eq i32 %length, 3841
  br i1 %isRare, label %rare, label %done
rare:
  store i32 1111, ptr addrspace(1) %out
  br label %done
done:
  ret void
}

define amdgpu_kernel void @double(ptr addrspace(1) %out, double %x) {
entry:
  %isRare = fcmp oeq double %x, 96.0
  br i1 %isRare, label %rare, label %done
rare:
  store i32 1111, ptr addrspace(1) %out
  br label %done
done:
  ret void
}

; A dword of the arguments may be read at any offset without making the trial invalid.
define amdgpu_kernel void @misaligned(ptr addrspace(1) %out, i64 %packed) {
  %arguments = call ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
  %inside = getelementptr i8, ptr addrspace(4) %arguments, i32 10
  %word = load i32, ptr addrspace(4) %inside, align 2
  %value = add i32 1111, %word
  store i32 %value, ptr addrspace(1) %out
  ret void
}
