; Whole-wave code is computed afresh for all lanes, as far back as the phis. So no optimization may put a phi into it.
; RUN: %execute --processors=gfx900,gfx1100

; Odd lanes are active, and each adds up the products of the lane below it.
; LAUNCH: product_of_counter 32 --arg u32:5 --group-size 32
; EXPECT: out[1::2] == [sum(range(1, 5)) * i for i in range(0, 32, 2)]
define amdgpu_kernel void @product_of_counter(ptr addrspace(1) %out, i32 %count) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %isOdd = trunc i32 %id to i1
  br i1 %isOdd, label %active, label %done
active:
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  br label %loop
loop:
  %round = phi i32 [1, %active], [%next, %loop]
  %sum = phi i32 [0, %active], [%total, %loop]
  %product = mul i32 %round, %lane
  %lower = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %product, i32 273, i32 15, i32 15, i1 false)
  %term = call i32 @llvm.amdgcn.strict.wwm(i32 %lower)
  %total = add i32 %sum, %term
  %next = add i32 %round, 1
  %again = icmp ult i32 %next, %count
  br i1 %again, label %loop, label %exit
exit:
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %total, ptr addrspace(1) %slot
  br label %done
done:
  ret void
}

; A long division is otherwise a branch on the size of its operands.
; LAUNCH: long_division 32 --arg u64:0x500000000 --group-size 32
; EXPECT: out[1::2] == [0x500000000 // 7] * 16
define amdgpu_kernel void @long_division(ptr addrspace(1) %out, i64 %dividend) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %isOdd = trunc i32 %id to i1
  br i1 %isOdd, label %active, label %done
active:
  %wide = zext i32 %id to i64
  %divisor = call i64 @llvm.amdgcn.set.inactive(i64 %wide, i64 7)
  %quotient = udiv i64 %dividend, %divisor
  %low = trunc i64 %quotient to i32
  %lower = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %low, i32 273, i32 15, i32 15, i1 false)
  %result = call i32 @llvm.amdgcn.strict.wwm(i32 %lower)
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %slot
  br label %done
done:
  ret void
}
