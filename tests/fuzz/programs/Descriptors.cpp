// Buffers and images. A descriptor that differs between lanes needs a waterfall loop.
#include "Maker.h"

#include <bit>

namespace swell::fuzz {
namespace {

constexpr unsigned kTextureBytes = kInputBytes / kTextures;

Type bufferType(Random& random) { return random.pick({kI32, kI32, kI8, kI16, kI32.times(2), kI32.times(4)}); }

/// Leaves in `$o` an offset into the lane's own global memory, made of operand 0.
std::string ownOffset(unsigned fixed) {
  return bufferAt("%out", kMaxLanes * kOwnBytes) +
         join("$l = mul nuw nsw i32 %lane, ", kOwnBytes,
              ";$i = and #0, 16;$j = add nuw nsw i32 $l, $i;$o = add nuw nsw i32 $j, ", fixed, ";");
}

Expression makeOwnBufferLoad(Maker& maker, Request request) {
  const Type type = bufferType(maker.random);
  const unsigned fixed = maker.random.below(16 / type.bytes() + 1) * type.bytes();
  return {
      type,
      ownOffset(fixed) + "$r = call $T @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) $d, i32 $o, i32 0, i32 0)",
      {maker.make(request.as(kI32))},
      [=](const Lane& lane) { return lane.load(lane.own(address::kGlobal) + (lane[0] & 16) + fixed, type.bytes()); }};
}

/// Leaves an image's descriptor in `$d`.
std::string imageAt(const std::string& index) {
  return "$e = getelementptr inbounds <8 x i32>, ptr addrspace(4) %descriptors, i32 " + index +
         ";$d = load <8 x i32>, ptr addrspace(4) $e, align 16;";
}

Bits channelsOf(Bits texel, unsigned mask) {
  Bits result = 0;
  for (unsigned channel = 4; channel-- != 0;)
    if (mask >> channel & 1)
      result = result << 32 | kI32.element(texel, channel);
  return result;
}

/// Calls an intrinsic that reads the channels of `mask`, perhaps with a status, which is 0.
std::string readImage(Maker& maker, const char* name, unsigned mask, const std::string& operands) {
  const Type floats = kFloat.times(std::popcount(mask));
  const std::string call = join(" @llvm.amdgcn.image.", name, ".2d(i32 ", mask, ", ", operands, ", i32 ");
  if (!maker.dialect.hasTextures || maker.random.percent(75))
    return join("$f = call ", floats, call, "0, i32 0);$r = bitcast ", floats, " $f to $T");
  const std::string pair = join("{", floats, ", i32}");
  return join("$t = call ", pair, call, "1, i32 0);$f = extractvalue ", pair, " $t, 0;$u = extractvalue ", pair,
              " $t, 1;$g = bitcast ", floats,
              " $f to $T;$z = icmp eq i32 $u, 0;$r = select i1 $z, $T $g, $T zeroinitializer");
}

Expression makeCanvasLoad(Maker& maker, Request request, unsigned mask) {
  return {kI32.times(std::popcount(mask)),
          imageAt(join(kCanvasDescriptor)) + "$x = and #0, 3;" +
              readImage(maker, "load", mask, "i32 $x, i32 %lane, <8 x i32> $d"),
          {maker.make(request.as(kI32))},
          [mask](const Lane& lane) {
            return channelsOf(lane.load(lane.own(address::kCanvas) + lane[0] % 4 * kTexelBytes, kTexelBytes), mask);
          }};
}

} // namespace

std::string bufferAt(const char* base, unsigned bytes) {
  return join("$d = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) ", base, ", i16 0, i64 ",
              bytes, ", i32 $F);");
}

/// The descriptor and both offsets are each divergent or not. Some lanes are out of range.
Expression makeBufferLoad(Maker& maker, Request request) {
  if (!request.isUniform && maker.random.percent(30))
    return makeOwnBufferLoad(maker, request);
  constexpr unsigned kBaseMask = 0x700, kScalarMask = 0x30, kOffsetMask = 0x130, kBytes = 0x100;
  // Before gfx8, a scalar offset defeats the range check.
  const unsigned scalarMask = maker.dialect.generation >= 8 ? kScalarMask : 0;
  const Type type = bufferType(maker.random);
  std::vector<Expression> operands;
  for (int i = 0; i < 3; ++i)
    operands.push_back(maker.make({kI32, request.isUniform || maker.random.percent(50), request.depth}));
  return {type,
          join("$a = and #0, ", kBaseMask, ";$s = and #1, ", scalarMask, ";$o = and #2, ", kOffsetMask,
               ";$b = getelementptr i8, ptr addrspace(1) %in, i32 $a;", bufferAt("$b", kBytes),
               "$r = call $T @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) $d, i32 $o, i32 $s, i32 0)"),
          std::move(operands), [=](const Lane& lane) {
            const Bits offset = lane[2] & kOffsetMask;
            return offset >= kBytes
                       ? 0
                       : lane.load(address::kInput + (lane[0] & kBaseMask) + (lane[1] & scalarMask) + offset,
                                   type.bytes());
          }};
}

Expression makeBufferStore(Maker& maker) {
  const Type type = bufferType(maker.random);
  const unsigned fixed = maker.random.below(16 / type.bytes() + 1) * type.bytes();
  return {kVoid,
          ownOffset(fixed) +
              "call void @llvm.amdgcn.raw.ptr.buffer.store(#1, ptr addrspace(8) $d, i32 $o, i32 0, i32 0)",
          {maker.make({kI32, false, 0}), maker.make({type})},
          [=](const Lane& lane) {
            lane.store(lane.own(address::kGlobal) + (lane[0] & 16) + fixed, type.bytes(), lane[1]);
            return 0;
          }};
}

/// Loads or samples one of the textures. A load may be outside it.
Expression makeImageLoad(Maker& maker, Request request) {
  if (!maker.dialect.hasImages)
    return makeBufferLoad(maker, request);
  Random& random = maker.random;
  const unsigned mask = random.between(1, 15);
  if (!request.isUniform && random.percent(30))
    return makeCanvasLoad(maker, request, mask);
  const bool samples = maker.dialect.hasTextures && random.percent(40);
  const Type coordinate = !samples && maker.dialect.generation >= 9 && random.percent(30) ? kI16 : kI32;
  const unsigned columns = samples ? kTextureSize : 2 * kTextureSize;
  std::string text = join("$k = and #0, ", kTextures - 1, ";", imageAt("$k"), "$x = and #1, ", columns - 1,
                          ";$y = and #2, ", kTextureSize - 1, ";");
  if (samples)
    text += join("$h = getelementptr inbounds <8 x i32>, ptr addrspace(4) %descriptors, i32 ", kSamplerDescriptor,
                 ";$s = load <4 x i32>, ptr addrspace(4) $h;$a = uitofp i32 $x to float;$b = uitofp i32 $y to float;",
                 readImage(maker, "sample.lz", mask, "float $a, float $b, <8 x i32> $d, <4 x i32> $s, i1 true"));
  else
    text += readImage(maker, "load", mask, join(coordinate, " $x, ", coordinate, " $y, <8 x i32> $d"));
  return {kI32.times(std::popcount(mask)),
          text,
          {maker.make({kI32, request.isUniform || random.percent(50), 0}), maker.make(request.as(coordinate)),
           maker.make(request.as(coordinate))},
          [=](const Lane& lane) -> Bits {
            const Bits x = lane[1] % columns, texel = lane[2] % kTextureSize * kTextureSize + x;
            return x >= kTextureSize ? 0
                                     : channelsOf(lane.load(address::kInput + lane[0] % kTextures * kTextureBytes +
                                                                texel * kTexelBytes,
                                                            kTexelBytes),
                                                  mask);
          }};
}

Expression makeImageStore(Maker& maker) {
  if (!maker.dialect.hasImages)
    return makeBufferStore(maker);
  return {kVoid,
          imageAt(join(kCanvasDescriptor)) + "$x = and #0, 3;$f = bitcast #1 to <4 x float>;"
                                             "call void @llvm.amdgcn.image.store.2d(<4 x float> $f, i32 15, i32 $x, "
                                             "i32 %lane, <8 x i32> $d, i32 0, i32 0)",
          {maker.make({kI32, false, 0}), maker.make({kI32.times(4)})},
          [](const Lane& lane) {
            lane.store(lane.own(address::kCanvas) + lane[0] % 4 * kTexelBytes, kTexelBytes, lane[1]);
            return 0;
          }};
}

} // namespace swell::fuzz
