// What an operation must provide. To add one, write its pair of files and name it in list.hpp.
#pragma once

#include <concepts>
#include <optional>

#include "core/object.hpp"

namespace hullproof_check {

struct Node;
/// Node 0 is the input. A node reads earlier ones only, and the last is the output.
using Graph = std::vector<Node>;

// The general methods, in core/. Each hands an operation what it has found for the other nodes.
class Needs;
struct Plan;
struct Stage;
struct Floats;
struct FloatRun;
class ErrorPass;
class ErrorForm;
struct Stretches;
struct Problem;
class ExactBounds;
struct ExactValues;
class ExactPass;
class GridBounds;
struct GridValues;
template <std::size_t L>
class GridPass;
struct Slope;
using Slopes = std::vector<Slope>;

/// A node turns a change of the earlier values by e into one of at most gain · e, and gives at
/// most `offset` where they are all 0.
struct DriftStep {
  Integer gain;
  Integer offset;
  Rational doubt;
};

/// Here v is the index of the operation's node. An operation that would repeat work at each use
/// may also have `on_grid(bits)` or `for_runs()`, whose results Grid and RunErrors keep for it.
/// All but the input and affine nodes also have `slopes`, which core/change_model.cpp asks for.
template <class Op>
concept IsOperation = requires(const Op op, std::size_t v, Indices units, Needs& needs,
                               std::vector<Indices> kept, Stage& stage, Plan& plan,
                               const Floats& floats, const FloatRun& run, ErrorPass& errors,
                               ErrorForm& form, const Stretches& stretches, Rational bound,
                               const Problem& problem, ExactPass& exact_pass,
                               GridPass<1>& grid_pass) {
  // The key that marks its nodes in a certificate. With a key it has `read` and `since_version`.
  { Op::key } -> std::convertible_to<const char*>;
  // What the statement of a graph calls its values, if that counts them.
  { Op::noun } -> std::convertible_to<const char*>;
  { op.width } -> std::convertible_to<std::size_t>;
  { op.sources() } -> std::same_as<Indices>;

  // Values. Which earlier ones these units read; the operation on the units that the earlier nodes
  // have kept, to which it may add units of its own; and how to compute it.
  op.mark_needs(units, needs);
  { op.pruned(units, kept) } -> std::same_as<std::optional<Op>>;
  op.prepare(stage, plan);

  // Float runs. It rejects a precision in which the model says nothing of it. Then its values in
  // one run; its errors in all, unless one may overflow; and what it hands on of a form in those.
  op.require_model(floats, v);
  { op.run_in_floats(run) } -> std::same_as<std::vector<Rational>>;
  { op.bound_errors(errors, v) } -> std::same_as<bool>;
  op.follow_errors(errors, v, form);

  // Distances. No step if it enlarges no value and no change of one; the node whose stretch it has
  // without a claim; and the test of a claim.
  { op.drift() } -> std::same_as<std::optional<DriftStep>>;
  { op.keeps_stretch_of() } -> std::same_as<std::optional<std::size_t>>;
  op.require_stretch(stretches, v, bound);

  // Regions. The node whose bounds give its own, if it has none; its number of places for choices;
  // and, in fractions and on the grid, its first bounds and its rule.
  { op.follows() } -> std::same_as<std::optional<std::size_t>>;
  { op.places(problem) } -> std::same_as<std::size_t>;
  static_cast<ExactValues (Op::*)(const ExactBounds&) const>(&Op::first_bounds);
  op.pull_back(exact_pass, v);
  static_cast<GridValues (Op::*)(const GridBounds&) const>(&Op::first_bounds);
  op.pull_back(grid_pass, v);
};

}  // namespace hullproof_check
