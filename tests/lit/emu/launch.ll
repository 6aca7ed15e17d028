; A kernel from llc sees its arguments, the hidden ones, the dispatch packet and relocated data.
; DEFINE: %{run} = swell-run %t.hsaco --kernel test --groups 2,3 --group-size 4,1,5 --global-offset 0,9 \
; DEFINE:   --dynamic-lds 10 --arg out:%t.out:48 --arg i8:-2 --arg local:3 --arg f32:1.5 --arg local:8 --arg hex:01020304
; RUN: llc -mcpu=gfx1100 -filetype=obj %s -o %t.o && ld.lld -shared %t.o -o %t.hsaco
; RUN: %{run} && od -An -td4 -w48 %t.out | FileCheck %s
; RUN: sed 's/i32 600}/i32 500}/' %s | llc -mcpu=gfx1100 -mattr=+wavefrontsize64 -filetype=obj -o %t.o
; RUN: ld.lld -shared %t.o -o %t.hsaco
; RUN: %{run} && od -An -td4 -w48 %t.out | FileCheck %s
; CHECK: -2 10 1069547520 16 67305985 3 5 9 3 8 24 42

; RUN: rm -f %t.out
; RUN: not %{run} --arg null 2>&1 | FileCheck %s --check-prefix=COUNT
; COUNT: the kernel takes 6 arguments, not 7
; RUN: not %{run} --dynamic-lds 65536 2>&1 | FileCheck %s --check-prefix=LDS
; LDS: the launch needs 65552 bytes of LDS, and a work-group has at most 65536
; RUN: not %{run} --group-size 65,1,1 2>&1 | FileCheck %s --check-prefix=GROUP
; GROUP: a work-group of 65,1,1 exceeds the kernel's limit of 64 work-items
; RUN: not %{run} --kernel other 2>&1 | FileCheck %s --check-prefix=NAME
; NAME: no kernel named 'other'; the kernels are test
; RUN: not %{run} --max-instructions 10 2>&1 | FileCheck %s --check-prefix=FAULT
; FAULT: instruction-limit
; RUN: not test -e %t.out
; RUN: not swell-run %t.o --kernel test --groups 1 --group-size 1 2>&1 | FileCheck %s --check-prefix=UNLINKED
; UNLINKED: not a linked code object
; RUN: head -c 1000 %t.hsaco > %t.cut
; RUN: not swell-run %t.cut --kernel test --groups 1 --group-size 1 2>&1 | FileCheck %s --check-prefix=CUT
; CUT: malformed ELF file
; RUN: %python -c "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read().replace(b'\xa7.offset', b'\x90\x00\x90\x00\x90\x00\x90\x00'))" < %t.hsaco > %t.keys
; RUN: not swell-run %t.keys --kernel test --groups 1 --group-size 1 2>&1 | FileCheck %s --check-prefix=KEYS
; KEYS: the metadata is not valid MessagePack

target triple = "amdgcn-amd-amdhsa"

@answer = protected addrspace(1) global i32 42
@pointer = protected addrspace(1) global ptr addrspace(1) @answer

define internal void @put(ptr addrspace(1) %out, i32 %index, i32 %value) noinline {
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %index
  store i32 %value, ptr addrspace(1) %place
  ret void
}

define internal i32 @field(ptr addrspace(4) %base, i32 %offset, i32 %mask) noinline {
  %place = getelementptr i8, ptr addrspace(4) %base, i32 %offset
  %word = load i32, ptr addrspace(4) %place
  %value = and i32 %word, %mask
  ret i32 %value
}

define amdgpu_kernel void @test(ptr addrspace(1) %out, i8 %byte, ptr addrspace(3) align 1 %first, float %real,
                                ptr addrspace(3) align 8 %second, i32 %raw) "amdgpu-flat-work-group-size"="1,64" {
  %wide = sext i8 %byte to i32
  call void @put(ptr addrspace(1) %out, i32 0, i32 %wide)
  %first.offset = ptrtoint ptr addrspace(3) %first to i32
  call void @put(ptr addrspace(1) %out, i32 1, i32 %first.offset)
  %bits = bitcast float %real to i32
  call void @put(ptr addrspace(1) %out, i32 2, i32 %bits)
  %second.offset = ptrtoint ptr addrspace(3) %second to i32
  call void @put(ptr addrspace(1) %out, i32 3, i32 %second.offset)
  call void @put(ptr addrspace(1) %out, i32 4, i32 %raw)

  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %groups.y = call i32 @field(ptr addrspace(4) %hidden, i32 4, i32 -1)
  call void @put(ptr addrspace(1) %out, i32 5, i32 %groups.y)
  %size.z = call i32 @field(ptr addrspace(4) %hidden, i32 16, i32 -1)
  call void @put(ptr addrspace(1) %out, i32 6, i32 %size.z)
  %offset.y = call i32 @field(ptr addrspace(4) %hidden, i32 48, i32 -1)
  call void @put(ptr addrspace(1) %out, i32 7, i32 %offset.y)
  %dimensions = call i32 @field(ptr addrspace(4) %hidden, i32 64, i32 65535)
  call void @put(ptr addrspace(1) %out, i32 8, i32 %dimensions)

  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %grid.x = call i32 @field(ptr addrspace(4) %packet, i32 12, i32 -1)
  call void @put(ptr addrspace(1) %out, i32 9, i32 %grid.x)
  %lds = call i32 @field(ptr addrspace(4) %packet, i32 28, i32 -1)
  call void @put(ptr addrspace(1) %out, i32 10, i32 %lds)

  %target = load ptr addrspace(1), ptr addrspace(1) @pointer
  %answer = load i32, ptr addrspace(1) %target
  call void @put(ptr addrspace(1) %out, i32 11, i32 %answer)
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
