// TopK, which is also how exporters write a sort. It becomes Batcher's odd-even merge sort: rounds
// of independent pairs, each of which is put in order by its maximum and its minimum.
#include <algorithm>
#include <numeric>
#include <utility>

#include "hullproof/io/onnx/operation.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof::tracing {
namespace {

/// For each place, the one that it is compared with, or itself.
using Round = std::vector<std::size_t>;

std::vector<Round> merge_sort_rounds(std::size_t n) {
  std::vector<Round> rounds;
  for (std::size_t run = 1; run < n; run *= 2) {
    for (std::size_t gap = run; gap > 0; gap /= 2) {
      Round& partners = rounds.emplace_back(n);
      std::iota(partners.begin(), partners.end(), 0);
      for (std::size_t i = gap % run; i + gap < n; ++i) {
        if ((i - gap % run) / gap % 2 == 0 && i / (2 * run) == (i + gap) / (2 * run))
          std::swap(partners[i], partners[i + gap]);
      }
    }
  }
  return rounds;
}

/// No order statistic errs by more than the worst member does.
Tensor sorted_constant(Extreme first, const Tensor& tensor, const Groups& groups) {
  std::vector<Number> all(tensor.size());
  for (const std::vector<std::size_t>& group : groups) {
    Vector values;
    Number worst;
    for (const std::size_t place : group) {
      const Number own = tensor.at(place);
      values.push_back(own.value);
      worst = {0, std::max(worst.error, own.error), std::max(worst.doubt, own.doubt)};
    }
    std::sort(values.begin(), values.end());
    if (first == Extreme::largest) std::ranges::reverse(values);
    for (std::size_t k = 0; k < group.size(); ++k)
      all[group[k]] = {values[k], worst.error, worst.doubt};
  }
  return constant_tensor(tensor.shape, tensor.type, all);
}

Tensor top_values(Operation& op) {
  if (op.is_read(1)) throw InputError("its indices are an output that is read");
  const Tensor& tensor = op.input(0);
  const std::size_t axis = axis_index(op.integer("axis", -1), tensor.shape.size());
  const Integers count = op.has_input(1) ? op.integers(1) : Integers{op.integer("k", 0)};
  if (count.size() != 1 || count[0] < 1 || std::cmp_greater(count[0], tensor.shape[axis]))
    throw InputError("its K is not one number from 1 to the length of its axis");
  if (tensor.size() == 0) throw InputError("its input is empty");
  const Extreme first = op.integer("largest", 1) != 0 ? Extreme::largest : Extreme::least;
  const Reduction lines = reduction_over(tensor.shape, {axis});
  if (count[0] == 1) return op.tracer.extremes(first, tensor, lines.groups, lines.shape);
  if (op.integer("sorted", 1) == 0) throw InputError("runtimes differ on its order unless sorted");
  const Tensor ordered = op.tracer.sorted(first, tensor, lines.groups);
  Integers kept(count[0]);
  std::iota(kept.begin(), kept.end(), 0);
  return op.tracer.select({&ordered}, along_axis(tensor.shape, axis, kept));
}

}  // namespace

// A minimum is held negated until the next round reads it, so a round is two nodes.
Tensor Tracer::sorted(Extreme first, const Tensor& tensor, const Groups& groups) {
  if (tensor.constant) return sorted_constant(first, tensor, groups);
  const std::size_t n = tensor.size();
  const std::size_t start = program_.size();
  Tensor held = tensor;
  std::vector<int> signs(n, 1);
  for (const Round& partners : merge_sort_rounds(groups[0].size())) {
    std::vector<std::size_t> rivals(n);
    std::vector<int> sides(n);
    for (const std::vector<std::size_t>& group : groups) {
      for (std::size_t k = 0; k < group.size(); ++k) {
        rivals[group[k]] = group[partners[k]];
        sides[group[k]] = static_cast<int>(first) * (k <= partners[k] ? 1 : -1);
      }
    }
    SparseRows members;
    Rows sizes;
    for (std::size_t i = 0; i < n; ++i) {
      const std::set<std::size_t> pair = {i, rivals[i]};
      sizes.push_back(pair.size());
      for (const std::size_t j : pair) {
        members.add(j, sides[i] * signs[j]);
        members.end_row();
      }
    }
    const std::size_t count = members.where.size();
    const Tensor both = affine({count}, {{held, {std::move(members), n, 1}}}, {});
    held = nonlinear(Largest(both.node, Windows(sizes, run_of_rows(count))), both, tensor.shape);
    signs = std::move(sides);
  }
  SparseRows diagonal;
  for (std::size_t i = 0; i < n; ++i) {
    diagonal.add(i, signs[i]);
    diagonal.end_row();
  }
  Tensor result = affine(tensor.shape, {{held, {std::move(diagonal), n, 1}}}, {});
  end_step(start, tensor, std::nullopt);
  return result;
}

Operators sorting_operators() { return {{"TopK", top_values}}; }

}  // namespace hullproof::tracing
