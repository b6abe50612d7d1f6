// Exact products of an integer normal with the numerators of points.
#pragma once

#include <optional>

#include "hullproof/hulls/kernels.hpp"
#include "hullproof/hulls/separation.hpp"

namespace hullproof {

struct Extent {
  Integer lowest;
  Integer highest;
};

IntegerVector project(const Coordinates& coordinates, RowSpan rows, const IntegerVector& normal);
/// The range of `project` over at least one row, in machine integers where they cannot overflow.
Extent extent(const Coordinates& coordinates, RowSpan rows, const IntegerVector& normal);

/// Of a band across the normal whose edges' products differ by `gap`; 0 unless that is positive.
Rational squared_width(const Coordinates& coordinates, const IntegerVector& normal,
                       const Integer& gap);
/// The same for the empty band with the first set above it and the second below.
Rational squared_band(const Coordinates& coordinates, RowSpan first, RowSpan second,
                      const IntegerVector& normal);

/// The products with a normal that lie strictly between two limits.
class Band {
 public:
  /// It refers to the coordinates and the normal, which must outlive it.
  Band(const Coordinates& coordinates, const IntegerVector& normal, Integer low, Integer high);
  /// 1 if all these rows lie above the band, −1 if all lie below it, else 0.
  std::int8_t side_of(RowSpan rows) const;

 private:
  const Coordinates& coordinates_;
  const IntegerVector& normal_;
  Integer low_;
  Integer high_;
};

/// The hyperplane with this normal whose threshold is the simplest binary fraction in the middle
/// half of the band from `below` to `above`, which are products with numerators.
Hyperplane hyperplane_within(const Coordinates& coordinates, IntegerVector normal,
                             const Integer& below, const Integer& above);
/// A hyperplane with this normal that separates the sets, if there is one.
std::optional<Hyperplane> hyperplane_along(const Coordinates& coordinates, RowSpan first,
                                           RowSpan second, IntegerVector normal);

}  // namespace hullproof
