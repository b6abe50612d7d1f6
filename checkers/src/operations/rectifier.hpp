// max(0, t) for each value t of an earlier node.
#pragma once

#include "interface.hpp"

namespace hullproof_check {

struct Rectifier {
  static constexpr const char* key = "rectifies";
  static constexpr const char* noun = "rectified unit";
  static constexpr std::size_t since_version = 2;

  std::size_t width;
  std::size_t source;

  static Rectifier read(const Graph& graph, const Json& value, std::size_t version);
  Indices sources() const { return Indices(1, source); }

  void mark_needs(const Indices& units, Needs& needs) const;
  std::optional<Rectifier> pruned(Indices& units, const std::vector<Indices>& kept) const;
  void prepare(Stage& stage, Plan& plan) const;

  void require_model(const Floats& /*floats*/, std::size_t /*v*/) const {}
  std::vector<Rational> run_in_floats(const FloatRun& run) const;
  bool bound_errors(ErrorPass& pass, std::size_t v) const;
  void follow_errors(const ErrorPass& pass, std::size_t v, ErrorForm& form) const;

  std::optional<DriftStep> drift() const { return {}; }
  std::optional<std::size_t> keeps_stretch_of() const { return source; }
  void require_stretch(const Stretches& known, std::size_t v, const Rational& bound) const;

  std::optional<std::size_t> follows() const { return source; }
  std::size_t places(const Problem& /*problem*/) const { return width; }
  ExactValues first_bounds(const ExactBounds& bounds) const;
  void pull_back(ExactPass& pass, std::size_t v) const;
  GridValues first_bounds(const GridBounds& bounds) const;
  template <std::size_t L>
  void pull_back(GridPass<L>& pass, std::size_t v) const;
  Slopes slopes(const GridBounds& bounds, std::size_t v, const std::vector<bool>& is_loose) const;
};

}  // namespace hullproof_check
