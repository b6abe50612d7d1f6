// What the operations have in common whose values are known within bounds (docs/enclosed-nodes.md).
// Their values at a point come from `first_bounds`, through core/enclosure.hpp, so they take no
// part in exact evaluation or in the errors of runs at points.
#pragma once

#include "interface.hpp"

namespace hullproof_check {

template <class Op>
struct Enclosed {  // NOLINT(bugprone-crtp-constructor-accessibility): it must stay an aggregate.
  static constexpr std::size_t since_version = 3;

  std::size_t width;
  std::size_t source;

  Indices sources() const { return Indices(1, source); }

  [[noreturn]] static void refuse() { reject("a ", Op::noun, " has no exact values or runs"); }
  void mark_needs(const Indices& /*units*/, Needs& /*needs*/) const { refuse(); }
  std::optional<Op> pruned(Indices& /*units*/, const std::vector<Indices>& /*kept*/) const {
    refuse();
  }
  void prepare(Stage& /*stage*/, Plan& /*plan*/) const { refuse(); }

  void require_model(const Floats& /*floats*/, std::size_t /*v*/) const {}
  std::vector<Rational> run_in_floats(const FloatRun& /*run*/) const { refuse(); }
  bool bound_errors(ErrorPass& /*pass*/, std::size_t /*v*/) const { refuse(); }
  void follow_errors(const ErrorPass& /*pass*/, std::size_t /*v*/, ErrorForm& /*form*/) const {
    refuse();
  }

  std::optional<DriftStep> drift() const { refuse(); }
  std::optional<std::size_t> keeps_stretch_of() const { return {}; }
  void require_stretch(const Stretches& /*known*/, std::size_t /*v*/,
                       const Rational& /*bound*/) const {
    reject("a ", Op::noun, " has no stretch");
  }

  std::optional<std::size_t> follows() const { return {}; }
};

}  // namespace hullproof_check
