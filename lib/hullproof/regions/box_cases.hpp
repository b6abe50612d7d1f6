// Closes cases on one part of the region with the default slopes, and narrows its box.
#pragma once

#include "hullproof/regions/simplex.hpp"
#include "hullproof/regions/tightening.hpp"

namespace hullproof {

class BoxCases {
 public:
  explicit BoxCases(const FloatProblem& problem) : sweep(problem), problem_(problem) {}

  /// A case that is still open.
  struct Open {
    std::size_t index;
    /// Of its inequalities, in the best form found.
    std::vector<double> weights;
    double bound;
    double charge;
    /// Where that form's bound is attained.
    std::vector<float> input;
  };

  /// Appends a leaf for each case that closes, and returns the others, the worst first.
  std::vector<Open> close(const Bounds& bounds, std::span<const std::size_t> cases,
                          std::string& steps);
  /// After `close` has left one case open: shrinks the box by its forms while that pays. Returns
  /// the share of the box's volume that is left.
  double narrow(Bounds& bounds, const Open& open, std::string& steps);
  /// Leaves the coefficients of these forms in the lanes of `sweep`.
  Pack<double> pull_back(const Bounds& bounds, std::span<const Open> forms);

  Sweep<double> sweep;

 private:
  /// An inequality's left side is at least constant + weights · x.
  struct Line {
    double bound;
    double charge;
    std::vector<double> weights;
  };

  void bound_inequalities(const Bounds& bounds, std::span<const std::size_t> cases);
  Open best_weights(const Bounds& bounds, std::size_t of_case);

  const FloatProblem& problem_;
  /// By inequality.
  std::vector<Line> lines_;
  Simplex<double> simplex_;
};

}  // namespace hullproof
