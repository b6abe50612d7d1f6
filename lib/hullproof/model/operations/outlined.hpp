// What curves and staircases have in common: each value is a function of one value of the source,
// and its lines come from an Outline.
#pragma once

#include <array>

#include "hullproof/model/operations/enclosed.hpp"

namespace hullproof {

class Outlined : public EnclosedOperation {
 public:
  explicit Outlined(std::size_t node) : EnclosedOperation(node, Windows()) {}

  /// From the bounds of a value of the source, and then those of the node's own.
  virtual Outline outline(const std::array<double, 4>& bounds) const = 0;

  void fit(std::size_t source_width) override { windows = Windows(source_width); }
  bool is_tight(const Ranges<double>& read) const override;
  // These need `outlines` in their ranges.
  double slack(const Ranges<double>& read, double step) const override;
  void gaps(const Ranges<double>& read, std::span<double> by_member) const override;
  void pull_back(const PullBack<float>& pass) const override;
  void pull_back(const PullBack<double>& pass) const override;
};

}  // namespace hullproof
