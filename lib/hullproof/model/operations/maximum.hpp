// What the operations have in common whose value is the largest of its members, and perhaps of 0.
#pragma once

#include "hullproof/model/operations/nonlinear.hpp"

namespace hullproof {

class Maximum : public Nonlinear {
 public:
  using Nonlinear::Nonlinear;

  /// Whether 0 competes with the members.
  virtual bool with_zero() const = 0;

  /// The member that gives a value, or nothing for 0.
  struct Winner {
    std::optional<std::size_t> member;
    bool operator==(const Winner&) const = default;
  };
  /// Nothing unless it stays the winner when each of the source's values moves by up to `drift`.
  std::optional<Winner> sure_winner(std::size_t value, const Vector& inputs,
                                    const Rational& drift) const;

  Coordinates values(const Coordinates& inputs) const override;
  void run(const Batch<float>& inputs, Batch<float>& outputs) const override;
  void run(const Batch<double>& inputs, Batch<double>& outputs) const override;
  void derive(const Derivative<float>& product) const override;
  void derive(const Derivative<double>& product) const override;
  void bend(const Bend& pass) const override;
  void interval(const Ranges<double>& read, double* lower, double* upper) const override;
  void interval(const Ranges<Rational>& read, Rational* lower, Rational* upper) const override;
  std::pair<Integer, Integer> growth() const override { return {1, 0}; }
  Rational squared_stretch() const override;
};

}  // namespace hullproof
