// A bystander to a dispatch.
#pragma once

#include <cstdint>
#include <span>

namespace swell::emu {

struct Instruction;
struct Wave;

class Monitor {
public:
  /// Called once the wave has its initial state, which the monitor may change. `index` counts within the group.
  virtual void startWave(Wave& /*wave*/, unsigned /*index*/) {}
  virtual void beforeInstruction(Wave&, const Instruction&) {}
  /// Called when the wave has come to `Kernel::exit`.
  virtual void afterReturn(Wave&) {}
  virtual void passBarrier(std::span<const uint8_t> /*lds*/) {}
  virtual void endGroup(std::span<const uint8_t> /*lds*/) {}

protected:
  ~Monitor() = default;
};

} // namespace swell::emu
