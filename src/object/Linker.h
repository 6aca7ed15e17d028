// An image as a shared object, which the runtime loads.
#pragma once

#include "object/Image.h"

namespace swell::object {

/// Fails if a symbol is used and not defined, unless it is weak, in which case its address is 0.
std::string link(Image image);

} // namespace swell::object
