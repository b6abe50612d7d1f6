// Branch and bound on the input: halves the box, and bounds every unit again in each half. It is
// the method for few inputs, where the gap of the relaxation falls with the square of a box's
// width.
#pragma once

#include "hullproof/regions/attack.hpp"
#include "hullproof/regions/box_cases.hpp"
#include "hullproof/regions/settling.hpp"

namespace hullproof {

class InputSplitting {
 public:
  InputSplitting(const FloatProblem& problem, const Bounds& root, std::vector<std::size_t> open,
                 std::uint64_t seed);
  ~InputSplitting();

  /// Works on some boxes. Throws OutOfTime.
  Stop advance(const Budget& budget);
  bool is_done() const { return parts_.empty(); }
  /// The share of the region's volume that is proved.
  double progress() const { return proved_; }

  std::unique_ptr<ProofNode> proof = std::make_unique<ProofNode>();
  /// The lowest points that the last round has met.
  std::vector<Attack::Start> leads;
  std::size_t work = 0;

 private:
  struct Part;
  class Worker;

  const FloatProblem& problem_;
  std::uint64_t seed_;
  std::vector<Part> parts_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::size_t rounds_ = 0;
  double proved_ = 0;
};

}  // namespace hullproof
