// Image instructions: from registers to a request for each lane, and from the replies back to registers.
// Source: "RDNA 3 Instruction Set Architecture", 10.1 to 10.4 and 10.9.

#include "emu/Wave.h"
#include "emu/image/Request.h"
#include "emu/semantics/MemoryOperation.h"

namespace swell::emu {
namespace {

using Kind = ImageOperation::Kind;
using Packing = ImageOperation::Packing;

/// The places of sources; see target/Instructions.h.
enum : unsigned { kData, kResource, kSampler, kFirstAddress };

/// The first row whose text is in the mnemonic wins.
constexpr std::pair<std::string_view, Kind> kKinds[] = {
    {"_atomic", Kind::Atomic},         {"_store", Kind::Store},    {"_sample", Kind::Sample},
    {"_gather4h", Kind::GatherRow},    {"_gather4", Kind::Gather}, {"_resinfo", Kind::Size},
    {"_get_lod", Kind::LevelOfDetail}, {"_ray", Kind::Ray},        {"_msaa", Kind::LoadSamples},
};

/// An atomic's verb, and what other memory instructions call it, less the number of bits.
constexpr std::pair<std::string_view, std::string_view> kAtomicVerbs[] = {
    {"swap", "swap_b"},
    {"cmpswap", "cmpswap_b"},
    {"add", "add_u"},
    {"sub", "sub_u"},
    {"smin", "min_i"},
    {"umin", "min_u"},
    {"smax", "max_i"},
    {"umax", "max_u"},
    {"and", "and_b"},
    {"or", "or_b"},
    {"xor", "xor_b"},
    {"inc", "inc_u"},
    {"dec", "dec_u"},
    {"fcmpswap", "cmpswap_f"},
    {"fmin", "min_f"},
    {"fmax", "max_f"},
    {"add_flt", "add_f"},
    {"pk_add_f16", "pk_add_f16_b"},
    {"pk_add_bf16", "pk_add_bf16_b"},
};

bool mentions(const InstructionInfo& info, std::string_view text) { return info.name.find(text) != info.name.npos; }

Kind kindOf(const InstructionInfo& info) {
  for (const auto& [text, kind] : kKinds)
    if (mentions(info, text))
      return kind;
  return Kind::Load;
}

MemoryOperation atomicOf(const InstructionInfo& info, unsigned dmask) {
  const std::string_view verb = info.name.substr(std::string_view("image_atomic_").size());
  const unsigned bits = 32 * std::popcount(dmask) / (verb.ends_with("cmpswap") ? 2 : 1);
  const auto* row = std::ranges::find(kAtomicVerbs, verb, &std::pair<std::string_view, std::string_view>::first);
  if (row != std::end(kAtomicVerbs) && (bits == 32 || bits == 64))
    if (const auto operation = parseMemoryOperation("image_" + std::string(row->second) + std::to_string(bits)))
      return *operation;
  fault("unsupported", std::string(info.name) + " with dmask " + hex(dmask) + " is not emulated");
}

ImageOperation operationOf(const Wave& wave, const Instruction& instruction) {
  const InstructionInfo& info = infoOf(instruction.opcode());
  const mc::Modifiers& mods = instruction.mods();
  ImageOperation operation{.opcode = instruction.opcode(), .kind = kindOf(info)};
  if (mentions(info, "_pck"))
    operation.packing = mentions(info, "_sgn") ? Packing::Signed : Packing::Unsigned;
  operation.dimension = static_cast<Dimension>(mods.dim);
  if (info.imageTraits & image_trait::Gather)
    operation.component = std::countr_zero(mods.dmask | 8u);
  operation.isUnnormalized = mods.unorm && operation.hasSampler();
  operation.compares = info.imageTraits & image_trait::Compare;
  operation.hasGradients = info.has(trait::CrossLane) || info.imageTraits & image_trait::Gradients;
  operation.hasHalves = mods.d16;
  operation.reportsFailure = mods.tfe;
  operation.reportsWarning = mods.lwe && operation.hasSampler();
  if (operation.kind == Kind::Atomic)
    operation.atomic = atomicOf(info, mods.dmask);
  const bool isShort = mods.r128 || operation.kind == Kind::Ray;
  std::copy_n(wave.descriptor(instruction.source(kResource)), isShort ? 4 : 8, operation.resource.begin());
  if (operation.hasSampler())
    std::copy_n(wave.descriptor(instruction.source(kSampler)), 4, operation.sampler.begin());
  return operation;
}

u32 widenFloat(u32 half) { return widen(static_cast<u16>(half), Numeric::Float); }

/// One lane's address registers, in order.
class AddressReader {
public:
  AddressReader(Wave& wave, const Instruction& instruction, unsigned lane)
      : wave_(wave), instruction_(instruction), lane_(lane) {}

  /// Before gfx10 the list may run on past the operand, whose width is not encoded.
  u32 dword() {
    if (offset_ == instruction_.source(source_).dwords && instruction_.source(source_ + 1).present()) {
      ++source_;
      offset_ = 0;
    }
    const unsigned vgpr = instruction_.source(source_).code + offset_++;
    if (offset_ > instruction_.source(source_).dwords)
      checkUnnamed(vgpr);
    return wave_.lanes(static_cast<Reg>(vgpr))[lane_];
  }

  /// A group of 16-bit values starts in a register of its own.
  void read(std::span<u32> values, bool areHalves, bool areFloats = true) {
    for (u32 i = 0, pair = 0; i < values.size(); ++i) {
      pair = areHalves && i % 2 == 1 ? pair >> 16 : dword();
      values[i] = !areHalves ? pair : areFloats ? widenFloat(pair) : pair & 0xffff;
    }
  }

private:
  void checkUnnamed(unsigned vgpr) const {
    if (size_t{vgpr - reg::kVgpr0} * wave_.size >= wave_.vgprs.size())
      fault("register-limit", "the image's address runs on to " + registerName(vgpr));
    if (!instruction_.writes.overlaps(mc::Operand::of(static_cast<Reg>(vgpr))))
      wave_.waits.checkRead(vgpr);
  }

  Wave& wave_;
  const Instruction& instruction_;
  unsigned lane_;
  unsigned source_ = kFirstAddress;
  unsigned offset_ = 0;
};

class ImageExecution {
public:
  ImageExecution(Wave& wave, const Instruction& instruction)
      : wave_(wave), instruction_(instruction), mods_(instruction.mods()), traits_(instruction.info->imageTraits),
        server_(wave.memory.imageServer ? *wave.memory.imageServer : texels_),
        operation_(operationOf(wave, instruction)) {
    if (wave.target.generation() < Generation::Gfx10)
      operation_.dimension = server_.dimensionOf(wave.target, operation_);
  }

  void run() {
    // A result may go to a register that holds an address of another lane of its quad.
    std::vector<ImageRequest> requests(wave_.size);
    forEachLane(wave_.exec(), [&](unsigned lane) { requests[lane] = requestOf(lane); });
    forEachLane(wave_.exec(), [&](unsigned lane) {
      wave_.memory.lane = lane;
      try {
        deliver(server_.serve(wave_, operation_, requests[lane]), lane);
      } catch (Fault& fault) {
        fault.lane = lane;
        throw;
      }
    });
  }

private:
  ImageRequest requestOf(unsigned lane) const {
    if (operation_.kind == Kind::Ray)
      return rayOf(lane);
    ImageRequest request = addressOf(lane);
    if (instruction_.info->has(trait::CrossLane))
      deriveGradients(request, lane);
    if (instruction_.info->has(trait::Stores))
      request.data = dataOf(lane);
    return request;
  }

  ImageRequest addressOf(unsigned lane) const {
    using namespace image_trait;
    const DimensionInfo& shape = shapeOf(operation_.dimension);
    AddressReader reader(wave_, instruction_, lane);
    ImageRequest request;
    if (traits_ & TexelOffset)
      request.offsets = reader.dword() & (0x3f3f3f >> 8 * (3 - shape.axes));
    if (traits_ & Bias)
      reader.read({&request.bias, 1}, mods_.a16);
    if (traits_ & Compare)
      request.reference = reader.dword();
    // On gfx9, a16 narrows the gradients too.
    const bool hasHalfGradients = traits_ & G16 || (mods_.a16 && wave_.target.generation() < Generation::Gfx10);
    if (traits_ & Gradients)
      for (std::array<u32, 3>& gradient : request.gradients)
        reader.read(std::span(gradient).first(shape.axes), hasHalfGradients);

    const unsigned coordinates = traits_ & LodOnly ? 0 : shape.coordinates();
    std::array<u32, 5> body{};
    reader.read(std::span(body).first(coordinates + ((traits_ & (Lod | LodOnly)) != 0)), mods_.a16,
                operation_.hasSampler());
    std::copy_n(body.begin(), coordinates, request.coordinates.begin());
    (operation_.hasGradients ? request.leastLevel : request.level) = body[coordinates];
    return request;
  }

  /// A quad has one pair of gradients. They come from the registers of its first three lanes, active or not.
  void deriveGradients(ImageRequest& request, unsigned lane) const {
    const unsigned first = lane & ~3u;
    const Dwords origin = addressOf(first).coordinates;
    for (unsigned direction = 0; direction < 2; ++direction) {
      const Dwords neighbour = addressOf(first + 1 + direction).coordinates;
      for (unsigned axis = 0; axis < shapeOf(operation_.dimension).axes; ++axis)
        request.gradients[direction][axis] = toBits(fromBits<float>(neighbour[axis]) - fromBits<float>(origin[axis]));
    }
  }

  ImageRequest rayOf(unsigned lane) const {
    AddressReader reader(wave_, instruction_, lane);
    ImageRequest request;
    const std::span ray(request.ray);
    reader.read(ray.first(traits_ & image_trait::Ray64 ? 2 : 1), false);
    reader.read(ray.subspan(2, 4), false);
    std::array<u32, 6> directions;
    reader.read(directions, mods_.a16);
    // From gfx11, each 16-bit component shares its register with its inverse.
    const bool isInterleaved = mods_.a16 && wave_.target.generation() >= Generation::Gfx11;
    for (unsigned i = 0; i < directions.size(); ++i)
      ray[6 + (isInterleaved ? i / 2 + i % 2 * 3 : i)] = directions[i];
    return request;
  }

  bool packsHalves() const { return mods_.d16 && !wave_.target.has(Feature::UnpackedD16); }

  Dwords dataOf(unsigned lane) const {
    Dwords data{};
    for (unsigned channel = 0, index = 0; channel < 4; ++channel) {
      if (!(mods_.dmask >> channel & 1))
        continue;
      const u32 dword = wave_.lanes(instruction_.source(kData).code + (index >> packsHalves()))[lane];
      data[channel] = mods_.d16 ? dword >> 16 * (index & packsHalves()) & 0xffff : dword;
      ++index;
    }
    if (operation_.kind == Kind::Store && wave_.target.has(Feature::BroadcastComponents) && mods_.dmask != 0)
      for (unsigned channel = 0; channel < 4; ++channel)
        if (!(mods_.dmask >> channel & 1))
          data[channel] = data[std::countr_zero(mods_.dmask)];
    return data;
  }

  /// The channels that go to registers.
  unsigned resultMask() const {
    if (operation_.kind == Kind::Atomic)
      return operation_.atomic.bytes == 4 ? 1 : 3;
    return traits_ & image_trait::Gather || operation_.kind == Kind::Ray ? 15 : mods_.dmask;
  }

  /// The manual promises a write to the status only if there is something to report, and drivers do not count on one
  /// to the data of a missing texel. So here the program must have cleared both.
  void deliver(const ImageReply& reply, unsigned lane) const {
    const mc::Operand result = instruction_.def(0);
    if (!result.present())
      return;
    Dwords dwords{};
    unsigned count = 0;
    for (unsigned left = resultMask(); left != 0; left &= left - 1, ++count) {
      const u32 value = reply.channels[std::countr_zero(left)];
      dwords[count >> packsHalves()] |= (mods_.d16 ? narrow(value, reply.numeric) : value)
                                        << 16 * (count & packsHalves());
    }
    const unsigned size = std::max((count + packsHalves()) >> packsHalves(), 1u);
    const u32 status = operation_.reportsFailure || operation_.reportsWarning ? reply.status : 0;
    for (unsigned i = 0; i < size && !(status & ImageReply::kTexelMissing); ++i)
      wave_.lanes(result.code + i)[lane] = dwords[i];
    if (status != 0)
      wave_.lanes(result.code + size)[lane] = status;
  }

  Wave& wave_;
  const Instruction& instruction_;
  const mc::Modifiers& mods_;
  const unsigned traits_;
  TexelServer texels_;
  ImageServer& server_;
  ImageOperation operation_;
};

void executeImage(Wave& wave, const Instruction& instruction) {
  if (instruction.def(0).present() && (instruction.mods().glc || instruction.info->isAtomic()))
    wave.notePoll();
  ImageExecution(wave, instruction).run();
}

} // namespace

std::optional<Semantics> imageSemantics(Opcode opcode) {
  const InstructionInfo& info = infoOf(opcode);
  // The instructions of gfx12 that test eight boxes also rewrite the ray.
  if (info.format != Format::Mimg || info.imageTraits & (image_trait::TwoNodes | image_trait::WideNode))
    return std::nullopt;
  const Access access = info.isAtomic() ? Access::Atomic : info.has(trait::Stores) ? Access::Store : Access::Load;
  return Semantics{.opcode = opcode, .execute = executeImage, .memory = {.access = access}};
}

} // namespace swell::emu
