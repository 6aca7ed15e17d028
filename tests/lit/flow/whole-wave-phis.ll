; The inactive lanes of a whole-wave value pass through the phis of uniform branches and loops.
; RUN: %execute --processors=gfx900,gfx1100

; Odd lanes are active. In each round two values change places, and one takes in the lane below.
; LET: def below(row): return [row[i - 1] if i % 16 else 0 for i in range(32)]
; LET: def step(a, b): return b, [x + y for x, y in zip(a, below(b))]
; LET: start = [i if i % 2 else 1000 for i in range(32)], [3 * i if i % 2 else 7 for i in range(32)]
; LAUNCH: rounds 32 --arg u32:0 --group-size 32
; EXPECT: out[1::2] == below(start[0])[1::2]
; LAUNCH: rounds 32 --arg u32:4 --group-size 32
; EXPECT: out[1::2] == below(step(*step(*step(*start)))[1])[1::2]
define amdgpu_kernel void @rounds(ptr addrspace(1) %out, i32 %count) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %isOdd = trunc i32 %id to i1
  br i1 %isOdd, label %active, label %done
active:
  %triple = mul i32 %id, 3
  %a0 = call i32 @llvm.amdgcn.set.inactive(i32 %id, i32 1000)
  %b0 = call i32 @llvm.amdgcn.set.inactive(i32 %triple, i32 7)
  %skips = icmp eq i32 %count, 0
  br i1 %skips, label %join, label %loop
loop:
  %round = phi i32 [0, %active], [%next, %loop]
  %a = phi i32 [%a0, %active], [%b, %loop]
  %b = phi i32 [%b0, %active], [%sum, %loop]
  %lower = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %b, i32 273, i32 15, i32 15, i1 false)
  %sum = add i32 %a, %lower
  %next = add i32 %round, 1
  %again = icmp ult i32 %next, %count
  br i1 %again, label %loop, label %join
join:
  %last = phi i32 [%a0, %active], [%b, %loop]
  %shifted = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %last, i32 273, i32 15, i32 15, i1 false)
  %result = call i32 @llvm.amdgcn.strict.wwm(i32 %shifted)
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %slot
  br label %done
done:
  ret void
}
