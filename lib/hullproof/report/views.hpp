// Ways to put points of any dimension on a sheet. Floating point chooses the two affine functions;
// the spots are their exact values.
#pragma once

#include "hullproof/model/network.hpp"
#include "hullproof/report/plot.hpp"

namespace hullproof {

struct View {
  /// A linear layer of two units.
  Layer map;
  std::string x_label;
  std::string y_label;
  /// A sentence that says what is drawn, unless that is the points themselves.
  std::string note;

  Spot spot(const Vector& point) const;
  /// The spots of these rows, in their order.
  Coordinates sheet(const Coordinates& points, const Rows& rows) const;
  std::vector<Spot> spots(const Coordinates& points, const Rows& rows) const;
  /// The window of these spots, with labels, and with ticks where the numbers mean something.
  Window window(const std::vector<Spot>& spots) const;

  bool x_has_unit = true;
  bool y_has_unit = true;
};

/// The points themselves in one or two dimensions, and else their first two principal components.
/// `letter` names the coordinates.
View overview(const Coordinates& sample, char letter);
/// The signed distance to a hyperplane, and the main direction of what varies apart from that.
View view_along(const Coordinates& sample, const Unit& hyperplane);

std::vector<Spot> spots_of(const Coordinates& sheet, const Rows& rows);

/// Points as doubles of at most 1 in magnitude: each is its offset from the first, over `unit`.
struct Offsets {
  std::vector<std::vector<double>> rows;
  Vector units;
};

/// With a unit for each column, or the same for all.
Offsets offsets_of(const Coordinates& points, bool by_column);

}  // namespace hullproof
