#include "hullproof/io/onnx/tracer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "hullproof/io/networks/network_limits.hpp"
#include "hullproof/io/networks/tolerance.hpp"
#include "hullproof/model/drift.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {
namespace {

/// A small file can describe steps that are huge: in the machine words that they hold, in the
/// products of one run, or in the work on constants.
constexpr std::size_t max_traced_words = 10 * max_weights;
constexpr std::size_t max_run_products = 10'000'000'000;
/// A product of two constants takes about as long as storing this many words.
constexpr std::size_t words_a_product = 8;
/// The most values in one node, which is the checker's limit, and in all nodes.
constexpr std::size_t max_node_values = std::size_t{1} << 22;
constexpr std::size_t max_values = 16'000'000;

/// Row i takes `factor` times element sources[i] − start, if the tensor has it.
LinearMap picks(const std::vector<std::size_t>& sources, std::size_t start, std::size_t size,
                int factor) {
  SparseRows rows;
  for (const std::size_t source : sources) {
    if (source - start < size) rows.add(source - start, factor);
    rows.end_row();
  }
  return {std::move(rows), size, 1};
}

LinearMap spread(const Tensor& tensor, const Shape& shape, int factor = 1) {
  return picks(broadcast_to(tensor.shape, shape).sources, 0, tensor.size(), factor);
}

/// Spreads the tensor over the shape, times a constant.
LinearMap scaling(const Tensor& tensor, const Tensor& factors, const Shape& shape) {
  const Selection places = broadcast_to(factors.shape, shape);
  const Selection sources = broadcast_to(tensor.shape, shape);
  SparseRows rows;
  for (std::size_t k = 0; k < places.sources.size(); ++k) {
    rows.add(sources.sources[k], factors.constant->values.numerator(places.sources[k]));
    rows.end_row();
  }
  return {std::move(rows), tensor.size(), factors.constant->values.denominator()};
}

/// The roundings of a product whose constants have their own. A plain product has one for those.
std::size_t with_weights(std::size_t roundings) {
  return plain_roundings + std::max<std::size_t>(roundings, 1) - 1;
}

/// Which factor gives a product's weights. Of two constants, one that was computed keeps its errors
/// element by element.
bool has_weights_first(const Tensor& left, const Tensor& right) {
  return !right.constant || (left.constant && !right.constant->errors.empty());
}

/// A sum in any order, of terms that each meet `roundings` more.
Number sum_of_terms(const std::vector<Number>& terms, std::size_t roundings) {
  if (terms.size() == 1 && roundings == 0) return terms[0];
  Number sum;
  double size = 0;
  for (const auto& [value, error, doubt] : terms) {
    sum.doubt += doubt;
    sum.value += value;
    sum.error += error;
    size += std::abs(value.get_d()) + error * widest_roundoff;
  }
  // Twice, for terms that underflow.
  const auto count = static_cast<double>(2 * (terms.size() + roundings));
  const double room = 1 - count * widest_roundoff;
  return rounded_once(sum.value, room > 0.5 ? sum.error + count * size / room : HUGE_VAL,
                      sum.doubt);
}

Number chosen(Extreme side, const Number& left, const Number& right) {
  const bool first = (left.value > right.value) == (side == Extreme::largest);
  return {first ? left.value : right.value, std::max(left.error, right.error),
          std::max(left.doubt, right.doubt)};
}

}  // namespace

void Tracer::start_step(std::string name) {
  name_ = std::move(name);
  in_step_ = formula_is_open_ = false;
  first_step_ = steps_.size();
  rounding_ = Rounding::each_operation;
}

void Tracer::set_rounding(Rounding rounding) {
  rounding_ = rounding;
  // A product that rounds otherwise must not take in the next bias.
  open_product_ = 0;
}

Tensor Tracer::as_run(const Tensor& result) {
  if (!is_approximate()) return result;
  if (result.constant) {
    const double ulps = spelling.ulps ? static_cast<double>(*spelling.ulps) : HUGE_VAL;
    return mapped(result, result.type, [&](std::size_t k) {
      Number number = result.at(k);
      number.error += with_room(ulps * (1 + std::abs(number.value.get_d())));
      return number;
    });
  }
  if (!spelling.ulps) return result;
  count_values(2 * result.size());
  Tensor run = result;
  run.node = add_tolerance(program_, result.node, *spelling.ulps);
  depths_.resize(program_.size(), std::size_t{depths_[result.node]});
  return run;
}

Tensor Tracer::as_layer(const Tensor& result) {
  if (!result.constant && result.node == program_.last() && program_[result.node].as<Affine>())
    end_step(result.node, result, std::nullopt, false);
  return result;
}

Tracer::Arithmetic Tracer::Arithmetic::of_weights(const Tensor& weights, std::size_t terms,
                                                  Affine::Formula formula) {
  return {with_weights(weights.roundings()),
          weights.constant->is_computed ? Affine::Formula::unknown : formula,
          scaled_doubt(weights.constant->doubt, terms)};
}

void Tracer::spend(std::size_t words) {
  if ((words_ += words) > max_traced_words)
    throw InputError("the steps are past the limit on their size");
}

void Tracer::count_values(std::size_t width) {
  if (width <= max_node_values && (values_ += width) <= max_values) return;
  throw InputError(
      fmt::format("the network is past the limit of {} values in one step, or {} in all",
                  max_node_values, max_values));
}

void Tracer::count(const Tensor& tensor) {
  if (!tensor.constant) return;
  const Weights& values = tensor.constant->values;
  spend(values.size() + values.nonzeros() * (1 + values.bits() / 64));
}

Tensor Tracer::append(Shape shape, int type, std::vector<Operand> operands, Vector bias,
                      const Arithmetic& how) {
  std::size_t depth = 0;
  for (const auto& [node, map] : operands) {
    depth = std::max(depth, depths_[node]);
    if ((products_ += map.products()) <= max_run_products) continue;
    throw InputError(fmt::format("a run is past the limit of {} products", max_run_products));
  }
  depths_.push_back(depth);
  Affine node{.operands = std::move(operands),
              .bias = std::move(bias),
              .formula = formula_is_open_ ? Affine::Formula::unknown : how.formula,
              .doubt = power_of_two_above(how.doubt)};
  if (rounding_ == Rounding::none || (is_approximate() && spelling.ulps)) {
    node.roundings = 0;
  } else if (!is_approximate() && how.roundings < unbounded_roundings) {
    node.roundings = how.roundings;
  }
  return {std::move(shape), type, nullptr, program_.add({std::move(node), name_})};
}

Tensor Tracer::affine(Shape shape, const std::vector<Part>& parts, Arithmetic how) {
  const std::size_t width = element_count(shape);
  const auto varies = [](const Part& part) { return !part.tensor.constant; };
  if (std::ranges::any_of(parts, varies)) count_values(width);
  std::vector<Operand> operands;
  int type = parts[0].tensor.type;
  for (const auto& [tensor, map] : parts) {
    spend(tensor.constant ? map.products() * words_a_product : map.weights().size());
    if (tensor.constant) continue;
    operands.push_back({tensor.node, map});
    type = tensor.type;
  }
  std::vector<Number> sums(operands.empty() ? width : 0);
  Vector bias(operands.empty() ? 0 : width);
  std::vector<Number> terms;
  for (std::size_t i = 0; i < width && operands.size() < parts.size(); ++i) {
    terms.clear();
    for (const Part& part : parts) {
      if (!part.tensor.constant) continue;
      part.map.for_row(i, [&](std::size_t j, std::size_t k) {
        const Rational weight = part.map.weights()[k];
        const Number factor = part.tensor.at(j);
        const double size = std::abs(weight.get_d());
        if (weight != 0)
          terms.push_back(
              {weight * factor.value, size * factor.error, scaled_doubt(factor.doubt, size)});
      });
    }
    if (operands.empty()) sums[i] = sum_of_terms(terms, how.roundings);
    for (std::size_t k = 0; k < terms.size() && !operands.empty(); ++k) bias[i] += terms[k].value;
  }
  for (const auto& [tensor, map] : parts) {
    if (!tensor.constant) continue;
    const auto& [values, errors, doubt, is_computed] = *tensor.constant;
    if (operands.empty() && how.doubt > 0) {
      const double size =
          largest_magnitude(Coordinates(1, values.scaled().numerators, values.denominator()))
              .get_d();
      for (Number& sum : sums) sum.doubt += scaled_doubt(how.doubt, size + doubt);
    }
    if (operands.empty()) continue;
    how.roundings += tensor.roundings();
    how.doubt += with_room(doubt);
    if (is_computed) how.formula = Affine::Formula::unknown;
  }
  if (operands.empty()) return constant_tensor(std::move(shape), type, sums);
  return append(std::move(shape), type, std::move(operands), std::move(bias), how);
}

Tensor Tracer::select(const std::vector<const Tensor*>& parts, const Selection& selection) {
  const auto is_constant = [](const Tensor* part) { return part->constant != nullptr; };
  if (std::ranges::all_of(parts, is_constant)) return selected(parts, selection);
  const std::vector<std::size_t>& sources = selection.sources;
  if (sources.empty()) return constant_tensor(selection.shape, parts[0]->type, {});
  bool same = sources.size() == parts[0]->size();
  for (std::size_t k = 0; same && k < sources.size(); ++k) same = sources[k] == k;
  if (same) return parts[0]->with_shape(selection.shape);
  std::vector<Part> moves;
  std::size_t start = 0;
  for (const Tensor* part : parts) {
    spend(sources.size());
    moves.push_back({*part, picks(sources, start, part->size(), 1)});
    start += part->size();
  }
  return affine(selection.shape, moves, {});
}

Tensor Tracer::round(const Tensor& tensor) {
  return affine(tensor.shape, {{tensor, spread(tensor, tensor.shape)}}, {1});
}

Tensor Tracer::negate(const Tensor& tensor) {
  if (tensor.constant) return negated(tensor);
  return affine(tensor.shape, {{tensor, spread(tensor, tensor.shape, -1)}}, {});
}

Tensor Tracer::scale(const Tensor& tensor, const Rational& factor) {
  return factor == 1 ? tensor : multiply(tensor, scalar_tensor(factor, float_type));
}

Tensor Tracer::shift(const Tensor& tensor, const Rational& offset) {
  return offset == 0 ? tensor : add(tensor, scalar_tensor(offset, float_type));
}

Tensor Tracer::add(const Tensor& left, const Tensor& right) {
  if (left.constant && right.constant) {
    return combined(left, right, left.type,
                    [&](std::size_t i, std::size_t j) { return left.at(i) + right.at(j); });
  }
  if (left.constant) return add(right, left);
  const Shape shape = broadcast_shape(left.shape, right.shape);
  if (right.constant && left.node == open_product_ && left.node > 0 &&
      element_count(shape) == left.size()) {
    const auto& node = std::get<Affine>(program_[left.node].operation);
    count_values(left.size());
    Vector bias;
    bias.reserve(left.size());
    for (const std::size_t k : broadcast_to(right.shape, shape).sources)
      bias.push_back(right.at(k).value);
    // A quotient is rounded before the sum, which no formula of one node says.
    Arithmetic how = Arithmetic::of_weights(
        right, 1,
        node.formula == Affine::Formula::in_order ? node.formula : Affine::Formula::unknown);
    how.roundings = std::max(how.roundings, node.roundings.value_or(unbounded_roundings));
    how.doubt = with_room(how.doubt + node.doubt.get_d());
    return append(shape, left.type, node.operands, std::move(bias), how);
  }
  return affine(shape, {{left, spread(left, shape)}, {right, spread(right, shape)}},
                {plain_roundings});
}

Tensor Tracer::open_product(const LinearMap& map, const Arithmetic& how, const Tensor& tensor,
                            Shape shape) {
  Tensor result = affine(std::move(shape), {{tensor, map}}, how);
  if (!result.constant) open_product_ = result.node;
  return result;
}

Tensor Tracer::product(const LinearMap& map, const Tensor& weights, const Tensor& tensor,
                       Shape shape) {
  return open_product(map,
                      Arithmetic::of_weights(weights, map.columns(), Affine::Formula::in_order),
                      tensor, std::move(shape));
}

Tensor Tracer::sums(const Tensor& tensor, const Groups& groups, const Shape& shape) {
  SparseRows ones;
  for (const std::vector<std::size_t>& group : groups) {
    for (const std::size_t place : group) ones.add(place, 1);
    ones.end_row();
  }
  return product({std::move(ones), tensor.size(), 1}, scalar_tensor(1, int64_type), tensor, shape);
}

Tensor Tracer::contract(const Tensor& left, const Tensor& right, const Groups& pairs,
                        const Shape& shape) {
  if (!left.constant && !right.constant) return contract_values(left, right, pairs, shape);
  const bool weights_first = has_weights_first(left, right);
  const Tensor& weights = weights_first ? left : right;
  const Tensor& values = weights_first ? right : left;
  const std::size_t side = weights_first ? 0 : 1;
  const Weights& stored = weights.constant->values;
  SparseRows matrix;
  for (const std::vector<std::size_t>& group : pairs) {
    std::map<std::size_t, Integer> row;
    for (std::size_t k = 0; k < group.size(); k += 2) {
      const auto [entry, is_new] = row.try_emplace(group[k + 1 - side]);
      entry->second += stored.numerator(group[k + side]);
      // A run adds these terms apart, and they may cancel.
      if (!is_new && rounding_ == Rounding::each_operation) set_rounding(Rounding::approximate);
    }
    for (auto& [column, numerator] : row) matrix.add(column, std::move(numerator));
    matrix.end_row();
  }
  return product({std::move(matrix), values.size(), stored.denominator()}, weights, values, shape);
}

Tensor Tracer::multiply(const Tensor& left, const Tensor& right) {
  if (!left.constant && !right.constant) return multiply_values(left, right);
  if (left.constant && right.constant) {
    return combined(left, right, left.type,
                    [&](std::size_t i, std::size_t j) { return left.at(i) * right.at(j); });
  }
  if (left.constant) return multiply(right, left);
  const Shape shape = broadcast_shape(left.shape, right.shape);
  return open_product(scaling(left, right, shape),
                      Arithmetic::of_weights(right, 1, Affine::Formula::in_order), left, shape);
}

Tensor Tracer::divide(const Tensor& left, const Tensor& right) {
  if (!right.constant) return multiply(left, curve(Curve::Function::reciprocal, right));
  if (!left.constant) {
    const Tensor inverses =
        mapped(right, left.type, [&](std::size_t k) { return Number{1} / right.at(k); });
    Arithmetic how = Arithmetic::of_weights(inverses, 1, Affine::Formula::in_order);
    // A run divides, and never holds an inverse that it had to round.
    if (inverses.constant->is_computed && !right.constant->is_computed)
      how.formula = Affine::Formula::rounded_once;
    const Shape shape = broadcast_shape(left.shape, right.shape);
    return open_product(scaling(left, inverses, shape), how, left, shape);
  }
  return combined(left, right, left.type,
                  [&, whole = !left.is_float()](std::size_t i, std::size_t j) {
                    const Number quotient = left.at(i) / right.at(j);
                    return whole ? Number{Integer(quotient.value)} : quotient;
                  });
}

Tensor Tracer::matrix_product(const Tensor& left, const Tensor& right, bool transposed) {
  // The usual layer, of one row of values, needs no list of where each weight goes.
  if (!left.constant && right.constant && right.shape.size() == 2 && right.size() > 0 &&
      !left.shape.empty() && left.size() == left.shape.back() &&
      left.size() == right.shape[transposed ? 1 : 0]) {
    Shape shape = left.shape;
    shape.back() = right.shape[transposed ? 0 : 1];
    return product(
        LinearMap::of_matrix(shape.back(), left.size(), right.constant->values, !transposed), right,
        left, shape);
  }
  if (transposed) return matrix_product(left, select({&right}, transposition(right.shape, {1, 0})));
  Shape lefts = left.shape;
  Shape rights = right.shape;
  if (lefts.size() == 1) lefts.insert(lefts.begin(), 1);
  if (rights.size() == 1) rights.push_back(1);
  if (lefts.empty() || rights.empty() || lefts.back() != rights[rights.size() - 2]) {
    fail_misfit(left.shape, right.shape);
  }
  const std::size_t rows = lefts[lefts.size() - 2];
  const std::size_t inner = lefts.back();
  const std::size_t columns = rights.back();
  lefts.resize(lefts.size() - 2);
  rights.resize(rights.size() - 2);
  const Shape stack = broadcast_shape(lefts, rights);
  Shape shape = stack;
  if (left.shape.size() > 1) shape.push_back(rows);
  if (right.shape.size() > 1) shape.push_back(columns);
  const std::size_t width = element_count(shape);
  if (width * inner > max_traced_words / 2)
    throw InputError("the product is past the limit on a network's size");

  const Selection left_matrices = broadcast_to(lefts, stack);
  const Selection right_matrices = broadcast_to(rights, stack);
  const auto for_pairs = [&](std::size_t k, const auto& visit) {
    const std::size_t layer = k / (rows * columns);
    const std::size_t row = (left_matrices.sources[layer] * rows + k / columns % rows) * inner;
    const std::size_t column = right_matrices.sources[layer] * inner * columns + k % columns;
    for (std::size_t j = 0; j < inner; ++j) visit(row + j, column + j * columns);
  };
  if (!left.constant && !right.constant) {
    spend(2 * width * inner);
    Groups pairs(width);
    for (std::size_t k = 0; k < width; ++k)
      for_pairs(k, [&](std::size_t i, std::size_t j) { pairs[k].insert(pairs[k].end(), {i, j}); });
    return contract_values(left, right, pairs, shape);
  }
  const bool weights_first = has_weights_first(left, right);
  const Tensor& weights = weights_first ? left : right;
  const Tensor& values = weights_first ? right : left;
  const Weights& stored = weights.constant->values;
  SparseRows matrix;
  matrix.numerators.reserve(std::min(width * inner, stored.size()));
  for (std::size_t k = 0; k < width; ++k) {
    for_pairs(k, [&](std::size_t first, std::size_t second) {
      matrix.add(weights_first ? second : first, stored.numerator(weights_first ? first : second));
    });
    matrix.end_row();
  }
  return product({std::move(matrix), values.size(), stored.denominator()}, weights, values, shape);
}

Tensor Tracer::nonlinear(hullproof::Operation operation, const Tensor& source, Shape shape) {
  count_values(element_count(shape));
  depths_.push_back(depths_[source.node] + 1);
  if (depths_.back() > max_layers) throw InputError(fmt::format("more than {} layers", max_layers));
  return {std::move(shape), source.type, nullptr, program_.add({std::move(operation), name_})};
}

void Tracer::end_step(std::size_t first, const Tensor& source, const std::optional<Rational>& slope,
                      bool join) {
  if (std::exchange(in_step_, join) && join) {
    steps_.back().output = program_.last();
    steps_.back().slope.reset();
  } else {
    if (steps_.size() > first_step_) steps_.back().is_layer = false;
    steps_.push_back({name_, source.node, program_.last(), slope, first});
  }
}

Tensor Tracer::rectify(const Tensor& tensor, const Tensor& slopes) {
  broadcast_to(slopes.shape, tensor.shape);
  if (tensor.constant) {
    const Tensor zero = scalar_tensor(0, tensor.type);
    return add(extreme_with(Extreme::largest, tensor, zero),
               multiply(extreme_with(Extreme::least, tensor, zero), slopes));
  }
  const IntegerVector numerators = slopes.constant->values.scaled().numerators;
  std::optional<Rational> slope;
  if (std::ranges::count(numerators, numerators[0]) == std::ssize(numerators) &&
      slopes.constant->doubt == 0)
    slope = slopes.at(0).value;
  const std::size_t first = program_.size();
  Tensor result = nonlinear(Rectifier(tensor.node), tensor, tensor.shape);
  const std::size_t roundings = slopes.roundings();
  if (slope != 0 || roundings > 0) {
    const Tensor rest =
        mapped(slopes, tensor.type, [&](std::size_t k) { return Number{1 - slopes.at(k).value}; });
    // The slope stands in two terms.
    Arithmetic how = Arithmetic::of_weights(slopes, 2, Affine::Formula::rounded_once);
    if (slope == -1) how.roundings = roundings;
    result = affine(tensor.shape,
                    {{tensor, scaling(tensor, slopes, tensor.shape)},
                     {result, scaling(result, rest, tensor.shape)}},
                    how);
  }
  end_step(first, tensor, slope);
  return result;
}

/// With s = ±1, the extreme of a constant b and a value a is b + s · max(0, s · (a − b)), which no
/// run rounds.
Tensor Tracer::extreme_with(Extreme side, const Tensor& bound, const Tensor& tensor) {
  if (tensor.constant) {
    return combined(bound, tensor, bound.type, [&](std::size_t i, std::size_t j) {
      return chosen(side, bound.at(i), tensor.at(j));
    });
  }
  const Shape shape = broadcast_shape(bound.shape, tensor.shape);
  const int sign = static_cast<int>(side);
  if (bound.size() == 1 && bound.at(0).value == 0 && bound.roundings() == 0 && sign > 0)
    return rectify(tensor.with_shape(shape), bound);
  const std::size_t first = program_.size();
  const Tensor lead = affine(
      shape, {{bound, spread(bound, shape, -sign)}, {tensor, spread(tensor, shape, sign)}}, {});
  const Tensor excess = nonlinear(Rectifier(lead.node), lead, shape);
  Tensor result =
      affine(shape, {{bound, spread(bound, shape)}, {excess, spread(excess, shape, sign)}}, {});
  end_step(first, tensor, std::nullopt);
  return result;
}

Tensor Tracer::extreme(Extreme side, const std::vector<Tensor>& tensors) {
  if (tensors.size() == 1) return tensors[0];
  if (std::ranges::any_of(tensors, [](const Tensor& own) { return own.constant != nullptr; })) {
    const Tensor left = extreme(side, {tensors.begin(), tensors.end() - 1});
    const Tensor& right = tensors.back();
    if (left.constant) return extreme_with(side, left, right);
    return right.constant ? extreme_with(side, right, left) : extreme(side, {left, right});
  }
  Shape shape;
  for (const Tensor& own : tensors) shape = broadcast_shape(shape, own.shape);
  // One node holds the tensors one after another, and each window takes a value from each.
  const std::size_t n = element_count(shape);
  const std::size_t all = element_count({tensors.size(), n});
  std::vector<Part> parts;
  Groups windows(n);
  for (const Tensor& own : tensors) {
    spend(all);
    std::vector<std::size_t> sources(all, SIZE_MAX);
    std::ranges::copy(broadcast_to(own.shape, shape).sources, sources.begin() + parts.size() * n);
    for (std::size_t k = 0; k < n; ++k) windows[k].push_back(parts.size() * n + k);
    parts.push_back({own, picks(sources, 0, own.size(), static_cast<int>(side))});
  }
  return extremes_of_signed(side, affine({all}, parts, {}), windows, shape);
}

Tensor Tracer::extremes(Extreme side, const Tensor& tensor, const Groups& windows,
                        const Shape& shape) {
  const auto length = [](const std::vector<std::size_t>& window) { return window.size(); };
  if (windows.empty() || std::ranges::min(windows, {}, length).empty())
    throw InputError("a window holds no value");
  if (tensor.constant) {
    return mapped({shape}, tensor.type, [&](std::size_t k) {
      Number best = tensor.at(windows[k][0]);
      for (const std::size_t place : windows[k]) best = chosen(side, best, tensor.at(place));
      return best;
    });
  }
  if (std::ranges::max(windows, {}, length).size() > 1)
    return extremes_of_signed(side, side == Extreme::least ? negate(tensor) : tensor, windows,
                              shape);
  Selection results{shape, {}};
  for (const std::vector<std::size_t>& window : windows) results.sources.push_back(window[0]);
  return select({&tensor}, results);
}

Tensor Tracer::extremes_of_signed(Extreme side, const Tensor& tensor, const Groups& windows,
                                  const Shape& shape) {
  Rows sizes;
  Rows members;
  for (const std::vector<std::size_t>& window : windows) {
    sizes.push_back(window.size());
    members.insert(members.end(), window.begin(), window.end());
  }
  spend(members.size());
  const std::size_t first = program_.size();
  Tensor result =
      nonlinear(Largest(tensor.node, Windows(sizes, std::move(members))), tensor, shape);
  if (side == Extreme::least) result = negate(result);
  end_step(first, tensor, std::nullopt);
  return result;
}

}  // namespace hullproof::tracing
