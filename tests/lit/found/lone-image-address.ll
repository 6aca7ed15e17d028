; On gfx90a an image's address starts at an even register, even if it is one dword.
; RUN: %execute --processors=gfx90a

; LAUNCH: k 40 --arg image:format=32_uint,type=1d,size=1024,in=data
; EXPECT: out == [word(4 * (lane + 1)) + word(4 * (lane + 2)) + lane for lane in lanes]
define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(4) %pointer) {
  %image = load <8 x i32>, ptr addrspace(4) %pointer
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %x = add i32 %lane, 1
  %y = add i32 %lane, 2
  %a = call i32 @llvm.amdgcn.image.load.1d(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %b = call i32 @llvm.amdgcn.image.load.1d(i32 1, i32 %y, <8 x i32> %image, i32 0, i32 0)
  %both = add i32 %a, %b
  %sum = add i32 %both, %lane
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %sum, ptr addrspace(1) %slot
  ret void
}
