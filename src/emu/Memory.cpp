#include "emu/Memory.h"

#include "emu/Fault.h"
#include "emu/Garbage.h"

#include <algorithm>

namespace swell::emu {
namespace {

constexpr uint64_t kFourGigabytes = uint64_t{1} << 32;
constexpr uint64_t kAllocationAlignment = 256;

uint64_t alignUp(uint64_t value, uint64_t alignment) { return (value + alignment - 1) & -alignment; }

uint64_t distance(const Region& region, uint64_t address) {
  const uint64_t end = region.address + region.bytes.size();
  return address < region.address ? region.address - address : address - std::min(address, end);
}

} // namespace

uint64_t Memory::reserve(uint64_t size) {
  const uint64_t middle = alignUp(nextFree_ + size, kFourGigabytes);
  nextFree_ = middle + size + 4 * kFourGigabytes;
  return middle - (size / 2 & -kAllocationAlignment);
}

Region& Memory::map(Region region) {
  Region& mapped = regions_.emplace_back(std::move(region));
  byAddress_.insert(std::ranges::upper_bound(byAddress_, mapped.address, {}, &Region::address), &mapped);
  return mapped;
}

Region& Memory::allocate(std::vector<uint8_t> bytes, bool writable, std::string name) {
  const uint64_t address = reserve(bytes.size());
  return map({address, std::move(bytes), writable, std::move(name)});
}

Region* Memory::find(uint64_t address) {
  const auto after = std::ranges::upper_bound(byAddress_, address, {}, &Region::address);
  return recent_ = after != byAddress_.begin() && after[-1]->holds(address, 1) ? after[-1] : nullptr;
}

void Memory::loadInPieces(uint64_t address, std::span<uint8_t> bytes, unsigned granule) {
  for (size_t done = 0; done < bytes.size();) {
    const Region* region = find(address + done);
    if (!region) {
      if (done == 0 && loadUnmapped(address, bytes))
        return;
      if (done == 0 || address + bytes.size() > alignUp(address + done, granule))
        fault("out-of-range", describe("a load", address, bytes.size()));
      Garbage(static_cast<uint32_t>(address)).fill(bytes.subspan(done));
      return;
    }
    const size_t offset = address + done - region->address;
    const size_t size = std::min(bytes.size() - done, region->bytes.size() - offset);
    std::memcpy(&bytes[done], &region->bytes[offset], size);
    done += size;
  }
}

void Memory::storeInPieces(uint64_t address, std::span<const uint8_t> bytes) {
  for (size_t done = 0; done < bytes.size();) {
    Region* region = find(address + done);
    if (!region && done == 0 && storeUnmapped(address, bytes))
      return;
    if (!region)
      fault("out-of-range", describe("a store", address, bytes.size()));
    if (!region->writable)
      fault("read-only", describe("a store", address, bytes.size()) + " and is read-only");
    const size_t offset = address + done - region->address;
    const size_t size = std::min(bytes.size() - done, region->bytes.size() - offset);
    std::memcpy(&region->bytes[offset], &bytes[done], size);
    done += size;
  }
}

std::string Memory::describe(std::string_view access, uint64_t address, size_t size) const {
  const std::string text = std::string(access) + " of " + std::to_string(size) + " bytes at " + hex(address);
  const auto nearest =
      std::ranges::min_element(regions_, {}, [&](const Region& region) { return distance(region, address); });
  if (nearest == regions_.end() || distance(*nearest, address) > 2 * kFourGigabytes)
    return text + " is in no buffer";
  return text + " is at offset " + std::to_string(static_cast<int64_t>(address - nearest->address)) + " of " +
         nearest->name + ", which has " + std::to_string(nearest->bytes.size()) + " bytes";
}

} // namespace swell::emu
