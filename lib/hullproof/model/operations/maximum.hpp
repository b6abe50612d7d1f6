// What the operations have in common whose value is the largest of its members, and perhaps of 0.
#pragma once

#include <functional>

#include "hullproof/model/operations/nonlinear.hpp"

namespace hullproof {

template <class T>
struct Envelope;
struct Fixing;
struct RunError;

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

  /// These are also the values of a float run.
  Coordinates values(const Coordinates& inputs) const;
  void run(const Batch<float>& inputs, Batch<float>& outputs) const override;
  void run(const Batch<double>& inputs, Batch<double>& outputs) const override;
  void derive(const Derivative<float>& product) const override;
  void derive(const Derivative<double>& product) const override;
  void bend(const Bend& pass) const override;
  void interval(const Ranges<double>& read, double* lower, double* upper) const override;
  void interval(const Ranges<Rational>& read, Rational* lower, Rational* upper) const override;
  std::optional<Rational> squared_stretch() const override;

  /// `excess(t, e)` says by how much a run that errs by e can take t past 0.
  virtual RunError run_error(std::size_t value, const double* inputs, const double* errors,
                             const std::function<double(double, double)>& excess) const = 0;
  /// What the first or the second branch of a split at this member fixes. `sides` has those of the
  /// window's members so far.
  virtual std::vector<Fixing> branch(std::size_t member, bool second, const Ranges<double>& read,
                                     std::span<const std::int8_t> sides) const = 0;
  /// With `conditions`, a linear value also lists what makes it so.
  virtual Envelope<double> envelope(std::size_t value, const Ranges<double>& read,
                                    bool conditions) const = 0;
  virtual Envelope<Rational> envelope(std::size_t value, const Ranges<Rational>& read,
                                      bool conditions) const = 0;
  /// What the rule adds to a form's total for the coefficient c on a value and d on its members.
  virtual Rational least(std::size_t value, const Rational& c, const Vector& d,
                         const Ranges<Rational>& read) const = 0;
};

}  // namespace hullproof
