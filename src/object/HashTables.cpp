#include "object/HashTables.h"

#include "object/ElfFile.h"

#include <llvm/Object/ELF.h>

namespace swell::object {
namespace {

uint32_t numGnuBuckets(size_t numNames) { return std::max<uint32_t>(numNames / 4, 1); }

} // namespace

uint32_t gnuHashBucket(std::string_view name, size_t numNames) {
  return llvm::object::hashGnu(name) % numGnuBuckets(numNames);
}

std::string makeGnuHashTable(std::span<const std::string_view> names) {
  constexpr uint32_t kFirstSymbol = 1;
  constexpr uint32_t kFilterShift = 26;
  constexpr uint32_t kFilterWordBits = 64;
  constexpr uint32_t kFilterBitsPerName = 12;
  constexpr uint32_t kEndsChain = 1;

  std::vector<uint64_t> filter(llvm::NextPowerOf2(names.size() * kFilterBitsPerName / kFilterWordBits));
  std::vector<uint32_t> buckets(numGnuBuckets(names.size()));
  std::vector<uint32_t> chains;
  for (const std::string_view name : names) {
    const uint32_t hash = llvm::object::hashGnu(name);
    filter[hash / kFilterWordBits % filter.size()] |=
        uint64_t{1} << (hash % kFilterWordBits) | uint64_t{1} << ((hash >> kFilterShift) % kFilterWordBits);
    if (uint32_t& first = buckets[hash % buckets.size()]; first == 0)
      first = kFirstSymbol + chains.size();
    else
      chains.back() &= ~kEndsChain;
    chains.push_back(hash | kEndsChain);
  }
  const std::array header = {static_cast<uint32_t>(buckets.size()), kFirstSymbol, static_cast<uint32_t>(filter.size()),
                             kFilterShift};
  return std::string(bytesOf(header)).append(bytesOf(filter)).append(bytesOf(buckets)).append(bytesOf(chains));
}

std::string makeSysVHashTable(std::span<const std::string_view> names) {
  const auto numSymbols = static_cast<uint32_t>(names.size() + 1);
  std::vector<uint32_t> buckets(numSymbols);
  std::vector<uint32_t> chains(numSymbols);
  for (uint32_t index = 1; index < numSymbols; ++index)
    chains[index] = std::exchange(buckets[llvm::object::hashSysV(names[index - 1]) % numSymbols], index);
  return std::string(bytesOf(std::array{numSymbols, numSymbols})).append(bytesOf(buckets)).append(bytesOf(chains));
}

} // namespace swell::object
