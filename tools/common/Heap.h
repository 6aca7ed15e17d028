// Tunes the C library's allocator for one short run.
#pragma once

namespace swell {

/// Moves the heap onto huge pages, where the system offers them. A typical run otherwise takes
/// hundreds of page faults. It is only advice: nothing depends on its being taken.
void preferHugePages();

} // namespace swell
