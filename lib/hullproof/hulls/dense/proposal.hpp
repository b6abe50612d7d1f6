// What the floating-point searches take and give. Nothing here is a verdict.
#pragma once

#include <span>
#include <vector>

#include "hullproof/hulls/dense/cloud.hpp"

namespace hullproof {

/// Two sets of rows, numbered as one list: first, then second.
struct Sides {
  const Cloud& cloud;
  RowSpan first;
  RowSpan second;

  std::size_t size() const { return first.size() + second.size(); }
  std::size_t dimensions() const { return cloud.dimensions(); }
  bool is_first(std::size_t k) const { return k < first.size(); }
  double sign(std::size_t k) const { return is_first(k) ? 1 : -1; }
  std::uint32_t row(std::size_t k) const {
    return is_first(k) ? first[k] : second[k - first.size()];
  }

  /// sign · (x, 1) for point k: a plane (w, b) separates if it is positive on all of these.
  void load_signed(std::size_t k, double* out) const;
  /// out[k] = sign · (w · x + b) for the plane (w, b).
  void margins(const double* plane, double* out) const;
  /// The width of the empty band, from the margins; not positive if the sides mix.
  double gap(std::span<const double> margins) const;
};

/// Some of the points, as sides of their own.
class SomeSides {
 public:
  /// They keep the order of `positions` within each side.
  SomeSides(const Sides& all, RowSpan positions);
  Sides sides() const { return {cloud_, first, second}; }

  Rows first;
  Rows second;

 private:
  const Cloud& cloud_;
};

/// The gap below which rounding errors could account for a plane's success.
double noise_level(std::span<const double> plane);
/// So far above that, that a search may trust it without an exact test.
inline double clear_margin(std::span<const double> plane) { return 1000 * noise_level(plane); }

/// The `count` positions with the smallest margins below `limit`, smallest first.
Rows smallest_below(std::span<const double> margins, double limit, std::size_t count);

struct Proposal {
  enum class Kind { plane, overlap, stalled };

  Kind kind = Kind::stalled;
  /// (w, b) in the cloud's coordinates: the last one tried, whatever the kind.
  std::vector<double> plane;
  /// Positions in Sides, and positive weights under which their signed points nearly cancel.
  Rows support;
  std::vector<double> weights;
};

}  // namespace hullproof
