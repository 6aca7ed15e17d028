#include "common/Heap.h"

#include <llvm/Support/Alignment.h>

#include <cstdlib>
#include <limits>

#if defined(__GLIBC__) && defined(__linux__)
#include <malloc.h>
#include <sys/mman.h>
#endif

namespace swell {

void preferHugePages() {
#if defined(__GLIBC__) && defined(__linux__)
  constexpr int kMebibyte = 1 << 20;
  constexpr int kHugePage = 2 * kMebibyte;
  constexpr int kReserve = 128 * kMebibyte; // of addresses, which cost nothing until they are touched

  // Large blocks come from the heap too, and it never shrinks.
  mallopt(M_MMAP_THRESHOLD, 32 * kMebibyte);
  mallopt(M_TRIM_THRESHOLD, std::numeric_limits<int>::max());

  // A block that does not fit makes the heap grow by the whole reserve.
  mallopt(M_TOP_PAD, kReserve);
  static void* volatile filler = nullptr; // never freed; volatile so that the calls are not optimized away
  filler = std::malloc(kHugePage + kMebibyte);
  mallopt(M_TOP_PAD, kMebibyte);
  if (filler == nullptr)
    return;

  // Cut the block back to the first boundary, so that what is allocated next starts on a huge page.
  char* start = static_cast<char*>(filler);
  const size_t gap = 1 + llvm::offsetToAlignedAddr(start + 1, llvm::Align(kHugePage));
  madvise(start + gap, kReserve, MADV_HUGEPAGE);
  filler = std::realloc(start, gap);
#endif
}

} // namespace swell
