// The program's `operator new`.
//
// LLVM's reader and the passes make and free several small blocks for each instruction. Here a block is cut from the
// thread's current chunk, so that what is made together lies together, and a freed one waits in the thread's list for
// its size. Chunks are never returned, which suits a process that does one job. Larger blocks are malloc's.
//
// Sanitizers and heap profilers need the library's own operators, and need dynamic linking too.
#ifdef SWELL_STATIC

#include <array>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <utility>

namespace {

constexpr size_t kAlignment = __STDCPP_DEFAULT_NEW_ALIGNMENT__;
constexpr size_t kLargestBlock = 1024;
constexpr size_t kChunkBytes = size_t{32} << 10;

/// The word before each block: its size in units of kAlignment, or else the address that malloc gave.
using Header = uintptr_t;
constexpr size_t kMostUnits = kLargestBlock / kAlignment;

struct FreeBlock {
  FreeBlock* next;
};

struct ThreadHeap {
  std::array<FreeBlock*, kMostUnits + 1> freeBlocks;
  char* next; ///< the next block's address
  size_t room;
};
constinit thread_local ThreadHeap heap{};

Header& headerOf(void* block) { return static_cast<Header*>(block)[-1]; }

[[gnu::noinline]] void* allocateLarge(size_t bytes, size_t alignment) {
  char* start = bytes <= PTRDIFF_MAX ? static_cast<char*>(std::malloc(bytes + alignment)) : nullptr;
  if (start == nullptr)
    throw std::bad_alloc();
  char* block = start + alignment - reinterpret_cast<uintptr_t>(start) % alignment;
  headerOf(block) = reinterpret_cast<Header>(start);
  return block;
}

void* allocate(size_t bytes) {
  if (bytes > kLargestBlock - sizeof(Header))
    return allocateLarge(bytes, kAlignment);
  const size_t units = (bytes + sizeof(Header) + kAlignment - 1) / kAlignment;
  if (FreeBlock*& first = heap.freeBlocks[units]; first != nullptr)
    return std::exchange(first, first->next);

  if (heap.room < units * kAlignment) {
    heap.next = static_cast<char*>(allocateLarge(kChunkBytes, kAlignment));
    heap.room = kChunkBytes;
  }
  heap.room -= units * kAlignment;
  void* block = std::exchange(heap.next, heap.next + units * kAlignment);
  headerOf(block) = units;
  return block;
}

void release(void* block) {
  if (block == nullptr)
    return;
  if (const Header header = headerOf(block); header <= kMostUnits)
    heap.freeBlocks[header] = new (block) FreeBlock{heap.freeBlocks[header]};
  else
    std::free(reinterpret_cast<void*>(header)); // NOLINT(performance-no-int-to-ptr)
}

} // namespace

// The forms for arrays, and those that do not throw, call these. Inlined, they would let the optimizer see a header
// outside its block.
[[gnu::noinline]] void* operator new(size_t bytes) { return allocate(bytes); }
[[gnu::noinline]] void* operator new(size_t bytes, std::align_val_t wanted) {
  const auto alignment = static_cast<size_t>(wanted);
  return alignment <= kAlignment ? allocate(bytes) : allocateLarge(bytes, alignment);
}
[[gnu::noinline]] void operator delete(void* block) noexcept { release(block); }
[[gnu::noinline]] void operator delete(void* block, size_t /*bytes*/) noexcept { release(block); }
[[gnu::noinline]] void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { release(block); }
[[gnu::noinline]] void operator delete(void* block, size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
  release(block);
}

#endif
