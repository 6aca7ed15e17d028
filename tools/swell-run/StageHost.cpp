#include "StageHost.h"

#include "common/Tool.h"
#include "emu/Wave.h"
#include "support/Error.h"

namespace swell::run {
namespace {

using emu::hex;
using std::to_string;

void appendDwords(std::vector<uint32_t>& dwords, std::span<const uint8_t> bytes) {
  const size_t first = dwords.size();
  dwords.resize(first + (bytes.size() + 3) / 4);
  std::ranges::copy(bytes, reinterpret_cast<uint8_t*>(dwords.data() + first));
}

} // namespace

StageHost::StageHost(const emu::Kernel& kernel, const emu::Launch& launch, const StageOptions& options)
    : kernel_(kernel), groupLanes_(launch.groupSize[0] * launch.groupSize[1] * launch.groupSize[2]),
      exec_(options.exec) {
  for (const emu::Argument& argument : launch.arguments) {
    const auto* value = std::get_if<emu::ValueArgument>(&argument);
    if (!value)
      fail("a shader takes no 'null' or 'local' argument; give a number");
    appendDwords(sgprs_, *value);
  }
  if (sgprs_.size() > reg::kVcc)
    fail("the arguments take " + to_string(sgprs_.size()) + " SGPRs, more than a wave has");
  if (!options.vgprs.empty())
    appendDwords(vgprs_, tool::readFile(options.vgprs));
  if (!options.attributes.empty())
    appendDwords(attributes_, tool::readFile(options.attributes));
}

void StageHost::startWave(emu::Wave& wave, unsigned index) {
  wave.stage = {this, kernel_.stage->stage, waves_++};
  wave.write(mc::Operand::of(reg::kExec, 2), wave.exec() & exec_);
  std::ranges::copy(sgprs_, wave.sgprs.begin());
  for (const emu::InputVgpr input : emu::inputVgprs(*kernel_.stage)) {
    for (size_t lane = 0, item = size_t{index} * wave.size; lane < wave.size && item < groupLanes_; ++lane, ++item)
      if (const size_t place = size_t{input.slot} * groupLanes_ + item;
          place < vgprs_.size() && input.vgpr < kernel_.vgprs)
        wave.lanes(reg::vgpr(input.vgpr))[lane] = vgprs_[place];
  }
}

uint32_t StageHost::attribute(const emu::AttributeWord& word) {
  const size_t place = (4 * word.attribute + word.channel) * 3 + word.term;
  if (place >= attributes_.size())
    emu::fault("out-of-range", "attribute " + to_string(word.attribute) + " is not in the file of attributes");
  return attributes_[place];
}

void StageHost::receiveExport(unsigned wave, unsigned lane, const emu::Export& data) {
  log_ += "wave " + to_string(wave) + " export " + to_string(data.target) + " lane " + to_string(lane) + ":";
  for (unsigned channel = 0; channel < data.data.size(); ++channel)
    log_ += " " + (data.channels >> channel & 1 ? hex(data.data[channel]) : "off");
  log_ += "\n";
}

void StageHost::receivePixelMask(unsigned wave, uint64_t alive) {
  log_ += "wave " + to_string(wave) + " alive " + hex(alive) + "\n";
}

void StageHost::receiveMessage(unsigned wave, uint32_t message, uint32_t m0) {
  log_ += "wave " + to_string(wave) + " message " + hex(message) + ": " + hex(m0) + "\n";
}

} // namespace swell::run
