#include "hullproof/io/onnx/formulas.hpp"

#include <algorithm>
#include <numeric>

#include "hullproof/io/onnx/masks.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {
namespace {

Tensor picked(Tracer& tracer, const Tensor& tensor, const std::vector<std::size_t>& places) {
  return tracer.select({&tensor}, {{places.size()}, places});
}

/// The elements at these places of a tensor of zeros.
Tensor placed(Tracer& tracer, const Tensor& values, const std::vector<std::size_t>& places,
              const Shape& shape) {
  Selection selection{shape, std::vector<std::size_t>(element_count(shape), places.size())};
  for (std::size_t k = 0; k < places.size(); ++k) selection.sources[places[k]] = k;
  const Tensor zero = scalar_tensor(0, values.type);
  return tracer.select({&values, &zero}, selection);
}

Tensor unmasked(const Tensor& tensor) {
  return {tensor.shape, tensor.type, tensor.constant, tensor.node};
}

bool is_finite(const Tensor& tensor, std::size_t k) {
  return !tensor.masked || !(*tensor.masked)[k];
}

/// The groups without −∞.
Groups finite_members(const Tensor& tensor, Groups groups) {
  for (std::vector<std::size_t>& group : groups) {
    std::erase_if(group, [&](std::size_t k) { return !is_finite(tensor, k); });
    if (group.empty()) throw InputError("it has a row without a finite value");
  }
  return groups;
}

}  // namespace

Tensor clipped(Tracer& tracer, const Tensor& tensor, const Rational& least, const Rational& most) {
  const Tensor raised =
      tracer.extreme(Extreme::largest, {tensor, scalar_tensor(least, tensor.type)});
  return tracer.extreme(Extreme::least, {raised, scalar_tensor(most, tensor.type)});
}

Tensor truncated(Tracer& tracer, const Tensor& tensor) {
  const auto whole_part = [&](const Tensor& own) {
    return tracer.staircase(Staircase::Function::floor, tracer.relu(own));
  };
  const Tensor above = whole_part(tensor);
  return tracer.subtract(above, whole_part(tracer.negate(tensor)));
}

Tensor is_above(Tracer& tracer, const Tensor& left, const Tensor& right) {
  return tracer.staircase(Staircase::Function::step,
                          tracer.subtract(left.as_float(), right.as_float()));
}

Tensor is_unequal(Tracer& tracer, const Tensor& left, const Tensor& right) {
  const Tensor above = is_above(tracer, left, right);
  return tracer.add(above, is_above(tracer, right, left));
}

Tensor is_false(Tracer& tracer, const Tensor& truth) {
  return tracer.shift(tracer.negate(truth.as_float()), 1).with_type(truth.type);
}

Tensor either(Tracer& tracer, const Tensor& condition, const Tensor& first, const Tensor& second) {
  const Tensor lead = tracer.subtract(first.as_float(), second.as_float());
  return tracer.add(tracer.multiply(lead, condition), second).with_type(first.type);
}

Tensor unless_zero(Tracer& tracer, const Tensor& lengths, const Rational& other) {
  const Tensor is_zero = is_false(tracer, tracer.staircase(Staircase::Function::step, lengths));
  return tracer.add(lengths, tracer.scale(is_zero, other));
}

/// It adds 0 times their roots.
Tensor guarded(Tracer& tracer, const Tensor& tensor, const Tensor& margins) {
  const Tensor roots = tracer.curve(Curve::Function::sqrt, margins);
  return tracer.add(tensor, tracer.sums(roots, Groups(tensor.size()), tensor.shape));
}

Tensor looked_up(Tracer& tracer, const Tensor& list, const Tensor& indices) {
  const std::size_t n = list.size();
  if (n < 2) throw InputError("its list has fewer than two entries");
  const Tensor rises =
      mapped({{n - 1}}, float_type, [&](std::size_t k) { return list.at(k + 1) + -list.at(k); });
  bool is_even = true;
  for (std::size_t k = 1; k + 1 < n; ++k)
    is_even = is_even && rises.at(k).value == rises.at(0).value;
  Tensor above = indices.as_float();
  if (is_even) {
    above = tracer.scale(above, rises.at(0).value);
  } else {
    const Tensor halves =
        mapped(rises, float_type, [](std::size_t k) { return Number{fraction(2 * k + 1, 2)}; });
    above =
        tracer.matrix_product(is_above(tracer, above.with_shape({above.size(), 1}), halves), rises);
  }
  return tracer.shift(above, list.at(0).value).with_shape(indices.shape).with_type(list.type);
}

Tensor means(Tracer& tracer, const Tensor& tensor, const Reduction& reduction) {
  if (tensor.size() == 0) throw InputError("its input is empty");
  return tracer.divide(tracer.sums(tensor, reduction.groups, reduction.shape),
                       scalar_tensor(reduction.groups[0].size(), int64_type));
}

Tensor norms(Tracer& tracer, const Tensor& tensor, const Reduction& reduction, int p) {
  const Tensor terms = p == 1 ? tracer.magnitude(tensor) : tracer.multiply(tensor, tensor);
  const Tensor sums = tracer.sums(terms, reduction.groups, reduction.shape);
  return p == 1 ? sums : tracer.curve(Curve::Function::sqrt, sums);
}

Tensor normalised(Tracer& tracer, const Tensor& tensor, const Reduction& reduction, int p) {
  const Tensor terms = p == 1 ? tracer.magnitude(tensor) : tracer.multiply(tensor, tensor);
  const Tensor sums = unless_zero(tracer, tracer.sums(terms, reduction.groups, reduction.shape), 1);
  return tracer.divide(tensor, p == 1 ? sums : tracer.curve(Curve::Function::sqrt, sums));
}

/// log(eᵃ + eᵇ) = a + softplus(b − a), which cannot overflow. Each round halves every group.
Tensor log_sum_exp(Tracer& tracer, const Tensor& tensor, const Reduction& reduction) {
  Tensor values = unmasked(tensor);
  for (Groups groups = finite_members(tensor, reduction.groups);;) {
    std::vector<std::size_t> kept;
    std::vector<std::size_t> firsts;
    std::vector<std::size_t> seconds;
    std::vector<std::size_t> paired;
    for (std::vector<std::size_t>& group : groups) {
      const std::size_t start = kept.size();
      for (std::size_t k = 0; k < group.size(); k += 2) {
        kept.push_back(group[k]);
        if (k + 1 == group.size()) break;
        firsts.push_back(group[k]);
        seconds.push_back(group[k + 1]);
        paired.push_back(kept.size() - 1);
      }
      group.resize(kept.size() - start);
      std::iota(group.begin(), group.end(), start);
    }
    const Tensor bases = picked(tracer, values, kept);
    if (paired.empty()) return bases.with_shape(reduction.shape);
    const Tensor subtrahends = picked(tracer, values, firsts);
    const Tensor gains = tracer.curve(
        Curve::Function::softplus, tracer.subtract(picked(tracer, values, seconds), subtrahends));
    values = tracer.add(bases, placed(tracer, gains, paired, bases.shape));
  }
}

/// The index is at least k if the largest value from k on is above the largest before it.
Tensor place_of_largest(Tracer& tracer, const Tensor& tensor, const Reduction& reduction,
                        bool last) {
  if (tensor.size() == 0) throw InputError("its input is empty");
  const std::size_t n = reduction.groups[0].size();
  if (n == 1) return mapped({reduction.shape}, int64_type, [](std::size_t) { return Number{0}; });
  element_count({tensor.size(), n});
  Groups before;
  Groups after;
  for (const std::vector<std::size_t>& group : reduction.groups) {
    for (auto cut = group.begin() + 1; cut < group.end(); ++cut) {
      before.emplace_back(group.begin(), cut);
      after.emplace_back(cut, group.end());
    }
  }
  const Shape cuts = {reduction.groups.size(), n - 1};
  const Tensor early = tracer.extremes(Extreme::largest, tensor, before, cuts);
  const Tensor late = tracer.extremes(Extreme::largest, tensor, after, cuts);
  const Tensor passed =
      last ? is_false(tracer, is_above(tracer, early, late)) : is_above(tracer, late, early);
  return tracer.sums(passed, reduction_over(cuts, {1}).groups, reduction.shape)
      .with_type(int64_type);
}

Tensor log_softmax(Tracer& tracer, const Tensor& tensor, const Reduction& reduction) {
  return tracer.subtract(unmasked(tensor), log_sum_exp(tracer, tensor, reduction));
}

/// eᵗ = 1 + elu(t) for t ≤ 0, and loose bounds on t then cannot overflow.
Tensor softmax(Tracer& tracer, const Tensor& tensor, const Reduction& reduction) {
  const auto [scores, error] =
      without_huge_masks(tracer, tensor, finite_members(tensor, reduction.groups));
  std::vector<std::size_t> finite;
  for (std::size_t k = 0; k < scores.size(); ++k) {
    if (is_finite(scores, k)) finite.push_back(k);
  }
  const Tensor logarithms = picked(tracer, log_softmax(tracer, scores, reduction), finite);
  const Tensor shares = tracer.shift(tracer.curve(Curve::Function::elu, logarithms), 1);
  Tensor result = placed(tracer, shares, finite, tensor.shape);
  if (error) result = tracer.add(result, *error);
  if (result.constant) return result;
  const std::vector<std::size_t>& row = reduction.groups[0];
  if (row.back() + 1 == row.size()) tracer.distributions[result.node] = {row.size(), tensor};
  return result;
}

}  // namespace hullproof::tracing
