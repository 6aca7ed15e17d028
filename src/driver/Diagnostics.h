// The form of the driver's messages.
#pragma once

#include <string>
#include <string_view>

namespace swell {

inline std::string inFunction(std::string_view function, std::string_view message) {
  return std::string("in function '").append(function).append("': ").append(message);
}

} // namespace swell
