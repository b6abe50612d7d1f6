// Claims that a cascade is right on the whole hull of each part.
#pragma once

#include "hullproof/certificate/certificate.hpp"
#include "hullproof/model/property.hpp"
#include "hullproof/paper/decomposition/decomposition.hpp"
#include "hullproof/run/budget.hpp"

namespace hullproof {

class HullProofs {
 public:
  /// For all inputs within `radius` of each hull. Output k of the network stands for class k. The
  /// network and the points must outlive it.
  HullProofs(const Network& network, const Points& points, std::vector<Part> parts,
             Rational radius = 0, Norm norm = Norm::max);

  /// Adds the claims for as many parts as the budget allows, and returns their number. A part on
  /// whose hull the network is wrong is not among them.
  std::size_t add_to(Certificate& certificate, const Budget& budget);
  /// After the checker has rejected them, so that the next are made with more care. False if none
  /// is left.
  bool distrust();

  std::size_t parts() const { return parts_.size(); }

 private:
  const Network& network_;
  const Points& points_;
  std::vector<Part> parts_;
  Rational radius_;
  Norm norm_;
  std::vector<std::optional<std::string>> tokens_;
  std::size_t attempt_ = 0;
};

}  // namespace hullproof
