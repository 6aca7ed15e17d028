#include "emu/diff/Races.h"

namespace swell::emu::diff {

bool Races::conflict(Accessor earlier, Accessor later) {
  return earlier.phase == later.phase && earlier.lane != later.lane && !(earlier.isAtomic && later.isAtomic);
}

void Races::add(Accessor& earlier, Accessor later) {
  if (earlier.phase == later.phase)
    later = {later.phase, earlier.lane == later.lane ? later.lane : kSeveralLanes, earlier.isAtomic && later.isAtomic};
  earlier = later;
}

void Races::noteRead(Key key, uint32_t bytes, Accessor reader) {
  for (Byte& byte : words_[key]) {
    if (bytes & 1) {
      decideReads_ |= byte.isContested || conflict(byte.writer, reader);
      add(byte.reader, reader);
    }
    bytes >>= 8;
  }
}

void Races::noteWrite(Key key, uint32_t bytes, uint32_t value, Accessor writer) {
  for (Byte& byte : words_[key]) {
    if (bytes & 1) {
      decideReads_ |= conflict(byte.reader, writer);
      byte.isContested |= conflict(byte.writer, writer) && byte.value != static_cast<uint8_t>(value);
      byte.value = static_cast<uint8_t>(value);
      add(byte.writer, writer);
    }
    bytes >>= 8;
    value >>= 8;
  }
}

uint32_t Races::contested(Key key) const {
  const auto word = words_.find(key);
  uint32_t bytes = 0;
  for (unsigned index = 0; word != words_.end() && index < 4; ++index)
    bytes |= word->second[index].isContested ? 0xffu << 8 * index : 0;
  return bytes;
}

} // namespace swell::emu::diff
