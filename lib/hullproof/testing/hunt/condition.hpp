#pragma once

#include <string>

#include "hullproof/testing/hunt/quantities.hpp"

namespace hullproof {

/// A comparison of two polynomials in the quantities, such as "2 * smallest_ratio >= 1". A
/// polynomial alone means that it is not 0.
class Condition {
 public:
  /// Throws InputError.
  explicit Condition(std::string text);

  const std::string& text() const { return text_; }
  /// Positions in quantities().
  const std::vector<std::size_t>& quantities_used() const { return used_; }
  /// Decided exactly. Nothing if a quantity is not defined, or its bounds leave the answer open.
  std::optional<bool> holds(Specimen& specimen, const Budget& budget) const;

 private:
  struct Monomial {
    Rational coefficient;
    /// Positions in used_, each as often as its power.
    std::vector<std::size_t> factors;
  };

  void add_side(const std::string& side, int sign, const std::vector<std::string>& names);
  Rational difference_at(const Vector& values) const;

  std::string text_;
  std::string relation_;
  std::vector<std::size_t> used_;
  /// The left side less the right.
  std::vector<Monomial> difference_;
};

}  // namespace hullproof
