// The regions that a job asks about: boxes, or the inputs near some points (docs/regions.md).
#pragma once

#include "hullproof/jobs/property_source.hpp"

namespace hullproof {

/// Values for the columns of a table or the channels of an image, in their order, with empty names.
/// Or values for named columns, and at most one without a name for all others.
template <class Value>
using ByColumn = std::vector<std::pair<std::string, Value>>;

/// How far an input may lie from a point. Each of `eps` and `range` has one value, one for each
/// column, or none.
struct Nearness {
  ByColumn<Rational> eps = {};
  ByColumn<ValueRange> range = {};
  Norm norm = Norm::max;
  /// Asks about the hull of each class, and not about each point.
  bool hulls = false;
};

/// It has a box, or points, or else the range alone.
struct RegionSource {
  /// Of a property, only the conditions on its inputs count.
  std::optional<PropertySource> box = {};
  std::optional<DataSource> data = {};
  Nearness near = {};
};

/// The regions of a source, as they were read.
struct Regions {
  std::vector<Box> boxes = {};
  /// In place of those.
  std::optional<Inputs> inputs = {};
  Surroundings how = {};
  Rational radius = 0;
  bool hulls = false;

  std::size_t size() const;
  /// None for a box.
  Rows rows(std::size_t k) const;
  Region operator[](std::size_t k) const;
  /// It holds them all.
  Box bounding_box() const;
};

/// What the jobs about such regions give.
struct OnRegions : Certified {
  /// As the certificate has it.
  SharedNetwork network = {};
  Regions regions = {};
};

}  // namespace hullproof
