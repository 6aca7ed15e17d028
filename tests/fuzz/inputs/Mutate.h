// Damage to sound input.
#pragma once

#include "../Random.h"

#include <span>
#include <string>

namespace swell::fuzz {

/// Flips bits, writes extreme numbers, moves bytes about, or cuts the end off.
std::string damageBytes(Random& random, std::string bytes);

/// Replaces, drops and repeats words, numbers and lines. New words come from `other`, or are extreme numbers.
std::string damageText(Random& random, std::string_view text, std::string_view other);

} // namespace swell::fuzz
