// What the operations have in common whose values are known within bounds
// (docs/enclosed-nodes.md). A proof picks each line by a *position* from 0 to 1.
#pragma once

#include "hullproof/model/operations/nonlinear.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {

struct Outline;

/// An argument for which an operation has no value, or none that fits in memory.
class OutsideDomain : public InputError {
 public:
  OutsideDomain(const std::string& message, bool surely) : InputError(message), is_sure(surely) {}
  /// Otherwise the argument's enclosure also has some numbers within the domain.
  bool is_sure;
};

class EnclosedOperation : public Nonlinear {
 public:
  using Nonlinear::Nonlinear;

  /// Where to split a value of the source.
  struct Parting {
    double at;
    /// If there is one, the proof cuts the node's own value there, and not the source's.
    std::optional<double> level = {};
  };
  /// By default near the middle, at a number that is short to write. The outline is that of the
  /// value, if the node has any.
  virtual Parting parting(double lower, double upper, const Outline* outline) const;
  /// Whether the rule is as good as exact within these bounds, so that tighter ones gain nothing.
  /// It needs no outlines.
  virtual bool is_tight(const Ranges<double>& read) const = 0;
  /// So many members in a row share a position.
  virtual std::size_t members_a_position() const { return 1; }
  /// How far the checker's roundings may move a line, on a grid of this step.
  virtual double slack(const Ranges<double>& read, double step) const = 0;

  void default_slopes(const Ranges<double>& read, std::span<double> by_member) const override;

 protected:
  /// Whether a value of the source varies by no more than roundings make it.
  static bool is_fixed(const Ranges<double>& read, std::size_t value);
  /// Moves bounds past those of every checker, which may widen them by a share of `scale`.
  static void widen(Rational& lower, Rational& upper, const Rational& scale);
  /// The same for exact bounds, of which checkers keep the short ones.
  static void widen_if_long(Rational& lower, Rational& upper, const Rational& scale);
};

}  // namespace hullproof
