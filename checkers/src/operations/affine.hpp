// A bias plus a linear map of each of some earlier nodes.
#pragma once

#include <any>
#include <memory>

#include "core/linear_map.hpp"
#include "interface.hpp"

namespace hullproof_check {

struct Operand {
  std::size_t node;
  std::shared_ptr<const LinearMap> map;
};

Operand operand_of(std::size_t node, Matrix weights);
Matrix zero_row(std::size_t length);
/// From the optional key `doubt` of a node or a layer.
Rational read_doubt(const Object& fields, std::size_t version);

struct Affine {
  static constexpr const char* key = "operands";
  static constexpr const char* noun = nullptr;
  static constexpr std::size_t since_version = 2;

  std::size_t width = 0;
  std::vector<Operand> operands = {};
  /// One row.
  Matrix bias = {};
  /// With 0 a float run computes the node exactly. Otherwise see `Floats`.
  std::optional<std::size_t> roundings = {};
  /// The run that adds in order rounds only the whole sum here, as a division does.
  bool rounds_once = false;
  /// The true values differ from the sums by at most this times 1 + m, if no earlier node has a
  /// magnitude above m. It stands for weights that are no fractions.
  Rational doubt = 0;

  static Affine read(const Graph& graph, const Json& value, std::size_t version);
  Indices sources() const;

  void mark_needs(const Indices& units, Needs& needs) const;
  std::optional<Affine> pruned(Indices& units, const std::vector<Indices>& kept) const;
  void prepare(Stage& stage, Plan& plan) const;

  void require_model(const Floats& floats, std::size_t v) const;
  std::vector<Rational> run_in_floats(const FloatRun& run) const;
  std::any for_runs() const;
  bool bound_errors(ErrorPass& pass, std::size_t v) const;
  void follow_errors(const ErrorPass& pass, std::size_t v, ErrorForm& form) const;

  std::optional<DriftStep> drift() const;
  std::optional<std::size_t> keeps_stretch_of() const { return {}; }
  void require_stretch(const Stretches& known, std::size_t v, const Rational& bound) const;

  std::optional<std::size_t> follows() const { return {}; }
  std::size_t places(const Problem& /*problem*/) const { return 0; }
  ExactValues first_bounds(const ExactBounds& bounds) const;
  void pull_back(ExactPass& pass, std::size_t v) const;
  std::any on_grid(int bits) const;
  GridValues first_bounds(const GridBounds& bounds) const;
  template <std::size_t L>
  void pull_back(GridPass<L>& pass, std::size_t v) const;
};

}  // namespace hullproof_check
