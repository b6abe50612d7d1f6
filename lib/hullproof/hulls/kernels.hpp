// The inner loops of the search. On x86-64 each is compiled twice, and the loader picks AVX2
// where the processor has it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace hullproof {

using RowSpan = std::span<const std::uint32_t>;

/// out[k] = (row rows[k] of the row-major matrix) · x, where x has one entry a column.
void row_dots(const std::int16_t* matrix, RowSpan rows, std::span<const double> x, double* out);
void row_dots(const float* matrix, RowSpan rows, std::span<const double> x, double* out);
void row_dots(const double* matrix, RowSpan rows, std::span<const double> x, double* out);
/// The same for the first `count` rows.
void leading_dots(const double* matrix, std::size_t count, std::span<const double> x, double* out);

/// sum += Σ factors[k] · (row rows[k] of the matrix).
void add_rows(const std::int16_t* matrix, RowSpan rows, const double* factors,
              std::span<double> sum);
void add_rows(const float* matrix, RowSpan rows, const double* factors, std::span<double> sum);
void add_rows(const double* matrix, RowSpan rows, const double* factors, std::span<double> sum);
/// x −= Σ factors[k] · (row k), over the first `count` rows.
void subtract_leading(const double* matrix, std::size_t count, const double* factors,
                      std::span<double> x);

/// (x, y) becomes (cx + sy, cy − sx).
void rotate(double* x, double* y, std::size_t length, double c, double s);

}  // namespace hullproof
