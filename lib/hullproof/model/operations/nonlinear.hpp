// All that the library asks of an operation that is not affine. The rest of it is written in these
// terms, so a new operation is a class that gives them, and a line in the list of graph.hpp. It
// derives from one of two kinds: a Maximum has exact values, and an EnclosedOperation has not.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "hullproof/model/operations/windows.hpp"

namespace hullproof {

// The arguments are in arguments.hpp.
template <class T>
class Batch;
template <class T>
struct Ranges;
template <class T>
struct Derivative;
template <class T>
struct PullBack;
struct Bend;
struct Slope;

/// A class also has a static `key`, under which a certificate names the source, and a constructor
/// from the source and its `lists`, or its `function` if it has one.
class Nonlinear {
 public:
  using Lists = std::map<std::string, Rows>;

  Nonlinear(std::size_t node, Windows read) : source(node), windows(std::move(read)) {}
  virtual ~Nonlinear() = default;

  /// The earlier node that it reads.
  std::size_t source;
  Windows windows;
  bool operator==(const Nonlinear&) const = default;

  // ---- What it is.

  /// Called when the node joins a graph. Throws InputError if it does not fit its source.
  virtual void fit(std::size_t source_width) = 0;
  /// What a certificate holds besides the source.
  virtual Lists lists() const { return {}; }
  virtual std::string_view function() const { return {}; }
  /// As in "the rectifier of node 3".
  virtual const char* noun() const = 0;

  // ---- Its values.

  virtual void run(const Batch<float>& inputs, Batch<float>& outputs) const = 0;
  virtual void run(const Batch<double>& inputs, Batch<double>& outputs) const = 0;
  virtual void derive(const Derivative<float>& product) const = 0;
  virtual void derive(const Derivative<double>& product) const = 0;
  virtual void bend(const Bend& pass) const = 0;
  /// Writes bounds on its values, from those on its source's. Where those leave its domain, doubles
  /// give NaN and fractions throw OutsideDomain. Fractions hold the bounds of every checker.
  virtual void interval(const Ranges<double>& read, double* lower, double* upper) const = 0;
  virtual void interval(const Ranges<Rational>& read, Rational* lower, Rational* upper) const = 0;
  /// ‖Δz‖² is at most this times the source's. Nothing if no factor will do.
  virtual std::optional<Rational> squared_stretch() const = 0;

  // ---- Its rule in a proof about a region (docs/region-proofs.md).

  /// Whether its bounds follow its source's at every step, so that it has none of its own.
  virtual bool follows_source() const { return false; }
  /// Whether a window's slopes are shares that add up to 1, and a split decides among its members.
  /// Otherwise a slope stands alone, and a split cuts a value.
  virtual bool mixes_members() const { return false; }
  /// By member: how far the relaxation can be from the value on its account. It is 0 throughout a
  /// window whose value is linear within the bounds.
  virtual void gaps(const Ranges<double>& read, std::span<double> by_member) const = 0;
  /// By member: the slope of a coefficient that is not negative, unless a proof gives one.
  virtual void default_slopes(const Ranges<double>& read, std::span<double> by_member) const = 0;
  virtual void pull_back(const PullBack<float>& pass) const = 0;
  virtual void pull_back(const PullBack<double>& pass) const = 0;
  /// For a proof about pairs of inputs (docs/pair-proofs.md): appends the terms of its changes, in
  /// the order of their members. False if a value may jump within the bounds.
  virtual bool list_slopes(const Ranges<double>& read, std::vector<Slope>& all) const = 0;
};

}  // namespace hullproof
