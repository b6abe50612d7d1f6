// Branch and bound on the input: halves the box, and bounds every unit again in each half. It is
// the method for few inputs, where the gap of the relaxation falls with the square of a box's
// width.
#pragma once

#include "hullproof/regions/box_cases.hpp"
#include "hullproof/regions/splitting.hpp"

namespace hullproof {

class InputSplitting : public Splitting {
 public:
  InputSplitting(const FloatProblem& problem, const Bounds& root, std::vector<std::size_t> open,
                 std::uint64_t seed);
  /// For the branches of another, which it is to adopt.
  InputSplitting(const FloatProblem& problem, std::uint64_t seed);
  ~InputSplitting() override;

  /// Whether each split of an input forces others, so that their number matters less.
  bool propagates() const;

  Stop advance(const Budget& budget) override;
  std::size_t open_branches() const override;
  Json setting() const override { return nullptr; }
  OpenNodes open_nodes() const override;
  double lowest_bound() const override;
  Json schedule() const override;
  void follow(const Json& schedule) override;
  std::vector<OpenBranch> release() override;
  void adopt(const OpenBranch& branch) override;

 private:
  struct Part;
  class Worker;

  void collect();

  const FloatProblem& problem_;
  std::uint64_t seed_;
  std::vector<Part> parts_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::size_t rounds_ = 0;
  /// The most bounds that the open parts should hold.
  std::size_t room_;
};

}  // namespace hullproof
