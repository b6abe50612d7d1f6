// The tracer's curves, staircases and products. A bound through one such node is tighter than one
// through several, so the spellings of exporters are fused where the function stays the same.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/io/onnx/node_facts.hpp"
#include "hullproof/io/onnx/tracer.hpp"
#include "hullproof/model/enclosing.hpp"
#include "hullproof/model/operations/curve_table.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {
namespace {

/// A curve that is irrational nearly everywhere.
Number enclosed_number(Curve::Function function, const Number& argument, std::size_t bits) {
  const CurveDefinition& curve = definition_of(function);
  const auto& [t, error, doubt] = argument;
  const double inherited = error == 0            ? 0
                           : curve.steepest == 0 ? HUGE_VAL
                                                 : with_room(error * curve.steepest / 100);
  if (!curve.covers<Rational>(t - doubt, t + doubt))
    throw InputError(
        fmt::format("the constant {} is outside the domain of {}", describe(t), curve.name));
  const bool is_plain = function == Curve::Function::log ? t == 1 : t == 0;
  if (is_plain && doubt == 0 && function != Curve::Function::softplus)
    return {curve.at(t.get_d()).value, inherited};
  Graph graph(1);
  graph.add(
      {Affine{.operands = {{0, LinearMap::scaled_identity(1, 1)}}, .bias = {0}, .doubt = doubt}});
  graph.add({Curve(graph.last(), function)});
  const Box box = enclose(graph, Vector{t}, graph.last());
  const long size = std::max(binary_exponent(box.most[0]), 0L);
  const Rational value =
      nearest_multiple(box.most[0], power_of_two(size - static_cast<long>(bits)));
  const Rational reach = abs(value - box.most[0]) + box.most[0] - box.least[0];
  return {value, inherited, scaled_doubt(std::max(reach.get_d(), 0x1p-1000), 1)};
}

Number curve_at(Curve::Function function, const Number& t, std::size_t bits) {
  using enum Curve::Function;
  if (function == square) return t * t;
  if (function == cube) return t * t * t;
  if (function == reciprocal) return Number{1} / t;
  if (function != Curve::Function::sqrt) return enclosed_number(function, t, bits);
  if (t.value < 0) throw InputError("it takes the root of a negative number");
  return times_root({1}, t, false, t.error == 0 ? 0 : t.error / t.value.get_d(), bits);
}

Tensor values_of(std::size_t node, const Tensor& like) {
  return {like.shape, like.type, nullptr, node};
}

}  // namespace

const Tracer::Distribution* Tracer::distribution_of(const Tensor& tensor) const {
  const auto found = distributions.find(tensor.node);
  if (spelling.for_floats || tensor.constant || found == distributions.end()) return nullptr;
  return !tensor.shape.empty() && tensor.shape.back() == found->second.length ? &found->second
                                                                              : nullptr;
}

Tensor Tracer::enclosed(hullproof::Operation operation, const Tensor& source, const Shape& shape) {
  Tensor result = nonlinear(std::move(operation), source, shape);
  end_step(result.node, source, std::nullopt, false);
  return result;
}

Tensor Tracer::curve(Curve::Function function, const Tensor& tensor) {
  if (tensor.constant) {
    return mapped(tensor, tensor.type,
                  [&](std::size_t k) { return curve_at(function, tensor.at(k), spelling.bits); });
  }
  if (function == Curve::Function::reciprocal && !spelling.for_floats) {
    // 1 / (a + a · eᵗ) = σ(−t) / a, which cannot overflow.
    const auto [base, factor, offset] = line_of(program_, tensor.node);
    const auto* power = base ? program_[*base].as<Curve>() : nullptr;
    if (power != nullptr && power->kind == Curve::Function::exp && factor == offset && factor != 0)
      return scale(curve(Curve::Function::sigmoid, negate(values_of(power->source, tensor))),
                   1 / factor);
  }
  // The slack of a proof's bounds would take a sum of squares below 0, and out of the domain.
  const auto* sum = program_[tensor.node].as<Affine>();
  const bool may_touch = function == Curve::Function::sqrt && sum != nullptr &&
                         std::ranges::min(sum->bias) == 0 &&
                         is_never_negative(program_, tensor.node);
  const Tensor source = may_touch ? relu(tensor) : tensor;
  return enclosed(Curve(source.node, function), source, tensor.shape);
}

Tensor Tracer::staircase(Staircase::Function function, const Tensor& tensor) {
  using enum Staircase::Function;
  const Staircase stairs(tensor.node, function);
  const Jumps jumps = function == Staircase::Function::round   ? Jumps::at_halves
                      : function == Staircase::Function::floor ? Jumps::at_integers
                                                               : Jumps::at_zero;
  if (tensor.constant) {
    return mapped(tensor, tensor.type, [&](std::size_t k) {
      return rounded_once(stairs.level(tensor.settled(k, jumps)), 0);
    });
  }
  if (!spelling.for_floats) {
    if (function != step && function != sign && is_always_whole(program_, tensor.node))
      return tensor;
    if (std::optional<Tensor> fused = function == sign ? sign_of_sign(tensor) : std::nullopt)
      return *fused;
  }
  return enclosed(stairs, tensor, tensor.shape);
}

std::optional<Tensor> Tracer::sign_of_sign(const Tensor& tensor) {
  const auto [base, factor, offset] = line_of(program_, tensor.node);
  const auto* inner = base ? program_[*base].as<Staircase>() : nullptr;
  if (inner == nullptr || inner->kind != Staircase::Function::sign) return std::nullopt;
  const int middle = sgn(offset);
  const int side = sgn(offset + factor) == middle ? -1 : 1;
  if (sgn(offset - side * factor) != middle) return std::nullopt;
  // Before a transposition, so that it can cancel the one that follows.
  const std::optional<Operand> moved = reordering(program_[inner->source]);
  const Tensor source = values_of(moved ? moved->node : inner->source, tensor);
  const Tensor steps = staircase(Staircase::Function::step, scale(source, side));
  const Tensor placed = moved ? affine(tensor.shape, {{steps, moved->map}}, {}) : steps;
  return shift(scale(placed, sgn(offset + side * factor) - middle), middle);
}

std::optional<Tensor> Tracer::gated(const Tensor& tensor, const Tensor& gate) {
  const Line outer = line_of(program_, gate.node);
  const auto* node = outer.base ? program_[*outer.base].as<Nonlinear>() : nullptr;
  if (node == nullptr) return std::nullopt;
  const std::string function(node->function());
  if (function != "sigmoid" && function != "erf" && function != "square" && function != "step")
    return std::nullopt;
  const Tensor t = values_of(node->source, tensor);
  const Line inner = line_of(program_, t.node);
  const Line own = line_of(program_, tensor.node);
  if (!inner.base || inner.base != own.base || inner.factor == 0 ||
      own.offset * inner.factor != inner.offset * own.factor) {
    return std::nullopt;
  }
  // The product is ratio · t · (offset + factor · f(t)). No run computes it by these nodes.
  const Rational ratio = own.factor / inner.factor;
  const Rounding before = rounding_;
  set_rounding(Rounding::approximate);
  Rational linear = outer.offset;
  Tensor fused;
  if (function == "erf") {
    // t · (1 + erf t) = √2 · gelu(√2 · t)
    const Tensor root =
        constant_tensor({}, float_type, {times_root({1}, {2}, false, 0, spelling.bits)});
    fused = multiply(curve(Curve::Function::gelu, multiply(t, root)), root);
    linear -= outer.factor;
  } else {
    fused = function == "step"
                ? relu(t)
                : curve(function == "square" ? Curve::Function::cube : Curve::Function::silu, t);
  }
  // A node even for the factor 1, whose roundings are unknown.
  fused = multiply(fused, scalar_tensor(ratio * outer.factor, float_type));
  if (linear != 0) fused = add(fused, scale(t, ratio * linear));
  set_rounding(before);
  return fused;
}

Tensor Tracer::multiply_values(const Tensor& left, const Tensor& right) {
  const Shape shape = broadcast_shape(left.shape, right.shape);
  const std::size_t count = element_count(shape);
  const bool is_aligned = left.size() == count && right.size() == count;
  if (is_aligned && left.node == right.node) {
    const Tensor squares = curve(Curve::Function::square, left.with_shape(shape));
    return spelling.for_floats ? multiply(squares, scalar_tensor(1, int64_type)) : squares;
  }
  for (const auto& [own, other] : {std::tie(left, right), std::tie(right, left)}) {
    if (spelling.for_floats || own.size() != count) continue;
    if (const Line line = line_of(program_, other.node); !line.base)
      return multiply(own.with_shape(shape), scalar_tensor(line.offset, float_type));
    // PyTorch's LPPool multiplies a sum of squares by its sign.
    const auto* signs = is_aligned ? program_[other.node].as<Staircase>() : nullptr;
    if (signs != nullptr && signs->kind == Staircase::Function::sign &&
        signs->source == before_idle_rectifiers(program_, own.node) &&
        is_never_negative(program_, signs->source)) {
      return values_of(signs->source, own).with_shape(shape);
    }
    if (std::optional<Tensor> fused = is_aligned ? gated(own, other) : std::nullopt)
      return fused->with_shape(shape);
  }
  const Selection lefts = broadcast_to(left.shape, shape);
  const Selection rights = broadcast_to(right.shape, shape);
  Groups pairs(count);
  for (std::size_t k = 0; k < count; ++k) pairs[k] = {lefts.sources[k], rights.sources[k]};
  return contract_values(left, right, pairs, shape);
}

Tensor Tracer::contract_values(const Tensor& left, const Tensor& right, const Groups& pairs,
                               const Shape& shape) {
  if (pairs.empty()) return constant_tensor(shape, left.type, {});
  const bool is_one_node = left.node == right.node;
  const std::size_t start = is_one_node ? 0 : left.size();
  const Tensor both =
      is_one_node ? left : select({&left, &right}, concatenation({{start}, {right.size()}}, 0));
  // A run rounds each product and each sum, which the roundings of an affine node say.
  const bool apart = spelling.for_floats && rounding_ == Rounding::each_operation;
  Rows sizes;
  Rows members;
  Groups terms;
  for (const std::vector<std::size_t>& group : pairs) {
    if (apart) terms.emplace_back();
    for (std::size_t k = 0; k < group.size(); k += 2) {
      if (apart) terms.back().push_back(sizes.size());
      if (apart || k == 0) sizes.push_back(apart ? 2 : group.size());
      members.push_back(group[k]);
      members.push_back(start + group[k + 1]);
    }
  }
  spend(members.size());
  products_ += members.size() / 2;
  const Tensor products = enclosed(Product(both.node, Windows(sizes, std::move(members))), both,
                                   apart ? Shape{sizes.size()} : shape);
  return apart ? sums(products, terms, shape) : products;
}

}  // namespace hullproof::tracing
