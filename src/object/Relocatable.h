// An image as an object file, for a linker.
#pragma once

#include "object/Image.h"

namespace swell::object {

std::string writeRelocatable(Image image);

} // namespace swell::object
