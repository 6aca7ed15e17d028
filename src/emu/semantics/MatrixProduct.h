// The arithmetic of all matrix instructions.
#pragma once

#include <cmath>
#include <cstddef>

namespace swell::emu {

/// Adds A B to the square `sums`, in the order of k. A and B are both by k, and `side` is a multiple of `Columns`.
template <size_t Columns>
void addProduct(double* __restrict sums, const double* a, const double* b, size_t side, size_t depth) {
  // A tile of sums stays in the host's vector registers.
  constexpr size_t kRows = 4, kTile = kRows * Columns;
  for (size_t row = 0; row < side; row += kRows) {
    for (size_t column = 0; column < side; column += Columns) {
      double tile[kTile];
      double* corner = sums + row * side + column;
#pragma GCC unroll 32
      for (size_t i = 0; i < kTile; ++i)
        tile[i] = corner[i / Columns * side + i % Columns];
      for (size_t k = 0; k < depth; ++k) {
        const double *x = a + k * side + row, *y = b + k * side + column;
#pragma GCC unroll 32
        for (size_t i = 0; i < kTile; ++i)
          tile[i] = std::fma(x[i / Columns], y[i % Columns], tile[i]);
      }
#pragma GCC unroll 32
      for (size_t i = 0; i < kTile; ++i)
        corner[i / Columns * side + i % Columns] = tile[i];
    }
  }
}

} // namespace swell::emu
