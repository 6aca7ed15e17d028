#include "ir/Assembly.h"

namespace swell::ir {

std::string registerName(Reg first, unsigned dwords) {
  if (first == reg::kM0 || first == reg::kScc)
    return first == reg::kM0 ? "m0" : "scc";
  if (first >= reg::kVcc && first < reg::kVgpr0)
    return std::string(first < reg::kExec ? "vcc" : "exec") + (dwords == 2 ? "" : first % 2 == 0 ? "_lo" : "_hi");
  const std::string file = reg::isAgpr(first) ? "a" : reg::isVector(first) ? "v" : "s";
  const unsigned index = first - firstRegisterOf(fileOf(first));
  return dwords == 1 ? file + std::to_string(index)
                     : file + "[" + std::to_string(index) + ":" + std::to_string(index + dwords - 1) + "]";
}

} // namespace swell::ir
