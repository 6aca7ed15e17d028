; Allocas whose size differs between lanes survive calls, and their memory is given back.
; RUN: %execute --processors=gfx1100,gfx900 --no-llc

; Fills its frame and its stack argument, which would overwrite whatever its caller had left unprotected.
define internal i32 @scribble(<32 x i32> %values) noinline {
  %own = alloca [16 x i32], addrspace(5)
  store volatile <16 x i32> splat (i32 -1), ptr addrspace(5) %own
  %last = extractelement <32 x i32> %values, i32 31
  ret i32 %last
}

; Gives 1000 + x + the misalignment of its second array.
define internal i32 @ends(i32 %count, i32 %x) noinline {
  %first = alloca i32, i32 %count, addrspace(5)
  %second = alloca i32, i32 %count, align 256, addrspace(5)
  %index = sub i32 %count, 1
  %end = getelementptr i32, ptr addrspace(5) %first, i32 %index
  store volatile i32 %x, ptr addrspace(5) %end
  store volatile ptr addrspace(5) %second, ptr addrspace(5) %second
  %passed = call i32 @scribble(<32 x i32> splat (i32 1000))
  %kept = load volatile i32, ptr addrspace(5) %end
  %address = load volatile i32, ptr addrspace(5) %second
  %low = and i32 %address, 255
  %both = add i32 %kept, %passed
  %sum = add i32 %both, %low
  ret i32 %sum
}

; LAUNCH: sizes 40
; EXPECT: out == [1000 + i for i in lanes]
define amdgpu_kernel void @sizes(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mixed = mul i32 %id, 37
  %low = and i32 %mixed, 127
  %count = add i32 %low, 1
  %result = call i32 @ends(i32 %count, i32 %id)
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %slot
  ret void
}

; Without its restores, this would need 40 times the stack that it has.
; LAUNCH: rounds 40 --arg u32:200 --dynamic-stack 1024
; EXPECT: out == [sum(range(i + 1)) for i in lanes]
define amdgpu_kernel void @rounds(ptr addrspace(1) %out, i32 %count) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %saved = call ptr addrspace(5) @llvm.stacksave.p5()
  %array = alloca i32, i32 %count, addrspace(5)
  %end = getelementptr i32, ptr addrspace(5) %array, i32 199
  store volatile i32 %i, ptr addrspace(5) %end
  %value = load volatile i32, ptr addrspace(5) %end
  call void @llvm.stackrestore.p5(ptr addrspace(5) %saved)
  %more = add i32 %sum, %value
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %id
  br i1 %again, label %loop, label %exit
exit:
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %more, ptr addrspace(1) %slot
  ret void
}

; Odd lanes give the array back while even lanes still use it.
; LAUNCH: some_restore 40 --arg u32:1
; EXPECT: out == [0 if i % 2 else 7 + i for i in lanes]
define amdgpu_kernel void @some_restore(ptr addrspace(1) %out, i32 %count) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %saved = call ptr addrspace(5) @llvm.stacksave.p5()
  %array = alloca i32, i32 %count, addrspace(5)
  store volatile i32 %id, ptr addrspace(5) %array
  %odd = trunc i32 %id to i1
  br i1 %odd, label %restore, label %join
restore:
  call void @llvm.stackrestore.p5(ptr addrspace(5) %saved)
  br label %join
join:
  %passed = call i32 @scribble(<32 x i32> splat (i32 7))
  br i1 %odd, label %exit, label %use
use:
  %kept = load volatile i32, ptr addrspace(5) %array
  %sum = add i32 %kept, %passed
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %slot
  br label %exit
exit:
  ret void
}

; The same, where only the odd lanes have saved the stack.
; LAUNCH: some_save 40 --arg u32:1
; EXPECT: out == [0 if i % 2 else 7 + i for i in lanes]
define amdgpu_kernel void @some_save(ptr addrspace(1) %out, i32 %count) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %id to i1
  br i1 %odd, label %save, label %allocate
save:
  %top = call ptr addrspace(5) @llvm.stacksave.p5()
  br label %allocate
allocate:
  %saved = phi ptr addrspace(5) [ %top, %save ], [ null, %entry ]
  %array = alloca i32, i32 %count, addrspace(5)
  store volatile i32 %id, ptr addrspace(5) %array
  br i1 %odd, label %restore, label %join
restore:
  call void @llvm.stackrestore.p5(ptr addrspace(5) %saved)
  br label %join
join:
  %passed = call i32 @scribble(<32 x i32> splat (i32 7))
  br i1 %odd, label %exit, label %use
use:
  %kept = load volatile i32, ptr addrspace(5) %array
  %sum = add i32 %kept, %passed
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %slot
  br label %exit
exit:
  ret void
}

define internal i64 @second_unnamed(...) noinline {
  %list = alloca ptr, addrspace(5)
  call void @llvm.va_start.p5(ptr addrspace(5) %list)
  %first = va_arg ptr addrspace(5) %list, i16
  %second = va_arg ptr addrspace(5) %list, i64
  ret i64 %second
}

; LAUNCH: va_arg 2
; EXPECT: out == [5, 1]
define amdgpu_kernel void @va_arg(ptr addrspace(1) %out) {
  %value = call i64 (...) @second_unnamed(i16 3, i64 4294967301)
  store i64 %value, ptr addrspace(1) %out
  ret void
}
