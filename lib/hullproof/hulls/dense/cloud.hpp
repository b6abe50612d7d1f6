#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <vector>

#include "hullproof/hulls/kernels.hpp"
#include "hullproof/model/coordinates.hpp"

namespace hullproof {

class SparseCloud;

/// The points as the floating-point searches see them. Each column is centred exactly and scaled by
/// a power of two into [−1, 1] before it is rounded, so offsets and units do no harm.
class Cloud {
 public:
  /// It refers to the coordinates, which must outlive it. With a `focus`, the centres and scales
  /// are those of these rows, and others may lie far out.
  explicit Cloud(const Coordinates& coordinates, RowSpan focus = {});

  /// Not of a cloud that was made in blocks.
  const Coordinates& exact() const { return *exact_; }
  std::size_t dimensions() const { return exponents_.size(); }
  /// Column j of the cloud is (numerator − a constant) / 2^exponent(j).
  long exponent(std::size_t column) const { return exponents_[column]; }
  long largest_exponent() const { return std::ranges::max(exponents_); }
  /// Null unless the points are sparse and too wide to write out. The cloud then has the columns of
  /// this one, and its planes are not planes of the coordinates.
  const SparseCloud* sparse() const { return sparse_.get(); }

  void load(std::size_t row, double* out) const;
  /// out[k] = direction · point rows[k]; the direction has dimensions() entries.
  void project(RowSpan rows, const double* direction, double* out) const;
  /// sum += Σ factors[k] · point rows[k].
  void accumulate(RowSpan rows, const double* factors, double* sum) const;

 protected:
  Cloud() = default;

  /// Rounds the rows of `cells` into those from `first` on.
  template <class Cell>
  void store(std::span<const Cell> cells, const Cell* centres, std::size_t first);

  const Coordinates* exact_ = nullptr;
  std::vector<long> exponents_;
  /// Wide 16-bit rows, such as images, are read in place, with these offsets and scales.
  const std::int16_t* compact_ = nullptr;
  std::vector<double> offsets_;
  std::vector<double> scales_;
  /// Any other points are copied: as doubles, or if they are too many, as floats.
  std::vector<double> rounded_;
  std::vector<float> singles_;
  std::shared_ptr<const SparseCloud> sparse_;
};

/// A cloud whose columns have one scale, so that it keeps the ratios of distances: point i is
/// origin() + unit() · row i, where the origin is point 0.
class IsometricCloud : public Cloud {
 public:
  explicit IsometricCloud(const Coordinates& coordinates);
  /// For points that are never all held exactly. `select` gives those of some rows.
  IsometricCloud(std::size_t count, std::size_t dimensions,
                 const std::function<Coordinates(const Rows&)>& select);

  /// The rows, one after the other. None if they are kept as floats, as only many in blocks are.
  std::span<const double> doubles() const { return rounded_; }
  const Vector& origin() const { return origin_; }
  const Rational& unit() const { return unit_; }
  /// A bound on what rounding adds to a projection on a normal of length 1, or to a mean of rows.
  /// It is infinite if the points span more than the range of the floats.
  double error() const { return error_; }

 private:
  /// The first row of `sample` is the origin.
  void choose_unit(const Coordinates& sample);
  /// The first row of `block` is the origin, and those after `skipped` go to `first` and on.
  void store_block(const Coordinates& block, std::size_t skipped, std::size_t first);
  void bound_error(std::size_t count);

  Vector origin_;
  Rational unit_;
  double error_ = 0;
};

}  // namespace hullproof
