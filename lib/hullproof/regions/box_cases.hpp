// Closes cases on one part of the region with the default slopes, and narrows its box.
#pragma once

#include "hullproof/regions/tightening.hpp"
#include "hullproof/regions/triangle_program.hpp"

namespace hullproof {

class BoxCases {
 public:
  explicit BoxCases(const FloatProblem& problem)
      : sweep(problem), problem_(problem), program_(problem) {}

  /// A case that is still open.
  struct Open {
    std::size_t index;
    /// Of its inequalities, in the best form found.
    std::vector<double> weights;
    double bound;
    double charge;
    /// Where that form's bound is attained.
    std::vector<float> input;
    /// By listed place, or none for the default ones.
    std::vector<std::uint8_t> slopes = {};
  };

  /// Appends a leaf for each case that closes, and returns the others, the worst first.
  /// With a listing, which it keeps up to date, it tunes the slopes where few units are unstable.
  std::vector<Open> close(const Bounds& bounds, std::span<const std::size_t> cases,
                          ProofSteps& steps, std::shared_ptr<const Listing>* listing = nullptr);
  /// Takes those cases off the list that a leaf in fractions closes, and appends the leaves.
  void close_in_fractions(std::vector<Open>& open, ProofSteps& steps) const;
  /// After `close` has left one case open: shrinks the box by its forms while that pays. Returns
  /// the share of the box's volume that is left.
  double narrow(Bounds& bounds, const Open& open, ProofSteps& steps);
  /// Leaves the coefficients of these forms in the lanes of `sweep`.
  const double* pull_back(const Bounds& bounds, std::span<const Open> forms);

  std::size_t work() const { return sweep.work + program_.work; }

  Sweep<double> sweep;

 private:
  /// An inequality's left side is at least constant + weights · x.
  struct Line {
    double bound;
    double charge;
    std::vector<double> weights;
  };

  void bound_inequalities(const Bounds& bounds, std::span<const std::size_t> cases);
  Open best_inequality(const Bounds& bounds, std::size_t of_case) const;
  void mix_lines(const Bounds& bounds, Open& open);
  void keep_better(const Bounds& bounds, Open& open, Open other);
  void set_up_program(const Bounds& bounds, std::size_t unstable,
                      std::shared_ptr<const Listing>& listing, ProofSteps& steps);
  void solve_program(const Bounds& bounds, Open& open);

  const FloatProblem& problem_;
  /// By inequality.
  std::vector<Line> lines_;
  Simplex<double> simplex_;
  TriangleProgram<double> program_;
  std::shared_ptr<const Listing> listing_;
  std::vector<double> usual_slopes_;
  Choices<double> choices_;
};

}  // namespace hullproof
