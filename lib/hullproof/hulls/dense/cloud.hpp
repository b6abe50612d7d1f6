#pragma once

#include <memory>
#include <vector>

#include "hullproof/hulls/kernels.hpp"
#include "hullproof/model/coordinates.hpp"

namespace hullproof {

class SparseCloud;

/// The points as the floating-point search sees them. Each column is centred exactly and scaled by
/// a power of two into [−1, 1] before it is rounded, so offsets and units do no harm.
/// It refers to the coordinates, which must outlive it.
class Cloud {
 public:
  /// With a `focus`, the centres and scales are those of these rows, and others may lie far out.
  explicit Cloud(const Coordinates& coordinates, RowSpan focus = {});

  const Coordinates& exact() const { return *exact_; }
  std::size_t dimensions() const { return exponents_.size(); }
  /// Column j of the cloud is (numerator − a constant) / 2^exponent(j).
  long exponent(std::size_t column) const { return exponents_[column]; }
  /// Null unless the points are sparse and too wide to write out. The cloud then has the columns of
  /// this one, and its planes are not planes of the coordinates.
  const SparseCloud* sparse() const { return sparse_.get(); }

  void load(std::size_t row, double* out) const;
  /// out[k] = direction · point rows[k]; the direction has dimensions() entries.
  void project(RowSpan rows, const double* direction, double* out) const;
  /// sum += Σ factors[k] · point rows[k].
  void accumulate(RowSpan rows, const double* factors, double* sum) const;

 private:
  const Coordinates* exact_;
  std::vector<long> exponents_;
  /// Wide 16-bit rows, such as images, are read in place, with these offsets and scales.
  const std::int16_t* compact_ = nullptr;
  std::vector<double> origin_;
  std::vector<double> scales_;
  /// Any other points are copied.
  std::vector<double> rounded_;
  std::shared_ptr<const SparseCloud> sparse_;
};

}  // namespace hullproof
