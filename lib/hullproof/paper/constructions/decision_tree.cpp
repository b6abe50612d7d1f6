// CART with the Gini impurity. Only the order within a column matters to it, so it runs on ranks.
#include "hullproof/paper/constructions/decision_tree.hpp"

#include <algorithm>
#include <numeric>

#include "hullproof/hulls/projection.hpp"
#include "hullproof/paper/cascade/cascade.hpp"
#include "hullproof/paper/constructions/ramp.hpp"
#include "hullproof/paper/decomposition/repeated_points.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// For each column, the rank of each row; equal values have one rank.
std::vector<Rows> column_ranks(const Coordinates& coordinates) {
  const std::size_t n = coordinates.dimensions();
  std::vector<Rows> ranks(n, Rows(coordinates.size()));
  const auto rank = [&](const auto& cells) {
    parallel_for(n, [&](std::size_t j) {
      const auto value = [&](std::uint32_t row) -> const auto& { return cells[row * n + j]; };
      Rows order = run_of_rows(coordinates.size());
      std::ranges::sort(order, {}, value);
      for (std::size_t k = 1; k < order.size(); ++k) {
        ranks[j][order[k]] = ranks[j][order[k - 1]] + (value(order[k - 1]) < value(order[k]));
      }
    });
  };
  std::visit(rank, coordinates.cells());
  return ranks;
}

class Tree {
 public:
  Tree(const Points& points, const Budget& budget)
      : points_(points), budget_(budget), ranks_(column_ranks(points.coordinates())) {
    grow(run_of_rows(points.size()));
  }

  Decomposition decomposition() const {
    Rows order = run_of_rows(leaves_.size());
    std::ranges::stable_sort(order, {}, [&](std::uint32_t leaf) { return leaves_[leaf].label; });
    Decomposition result;
    Rows part_of(leaves_.size());
    for (const std::uint32_t leaf : order) {
      part_of[leaf] = result.parts.size();
      result.between.emplace_back(result.parts.size());
      result.parts.push_back(leaves_[leaf]);
    }
    for (const Node& node : nodes_) {
      Separator separator = separator_of(node.cut);
      for (std::size_t leaf = node.first; leaf < node.end; ++leaf) {
        separator.sides[part_of[leaf]] = leaf < node.middle ? -1 : 1;
        for (std::size_t other = node.middle; leaf < node.middle && other < node.end; ++other) {
          const auto [i, j] = std::minmax(part_of[leaf], part_of[other]);
          result.between[j][i] = result.separators.size();
        }
      }
      result.separators.push_back(std::move(separator));
    }
    return result;
  }

 private:
  /// Between two rows that are neighbours in a column.
  struct Cut {
    double purity = -1;
    std::size_t column = 0;
    std::uint32_t below = 0;
    std::uint32_t above = 0;
  };

  /// Leaves first … middle − 1 are below the cut, and middle … end − 1 above it.
  struct Node {
    Cut cut;
    std::size_t first = 0;
    std::size_t middle = 0;
    std::size_t end = 0;
  };

  void grow(Rows rows) {
    budget_.poll();
    const std::uint32_t label = points_.labels()[rows[0]];
    if (std::ranges::all_of(rows, [&](auto row) { return points_.labels()[row] == label; })) {
      return leaves_.push_back({label, std::move(rows)});
    }
    std::vector<Cut> cuts(ranks_.size());
    parallel_for(cuts.size(), [&](std::size_t column) { cuts[column] = best_cut(rows, column); });
    const Cut cut = std::ranges::max(cuts, {}, &Cut::purity);
    const auto is_below = [&, &rank = ranks_[cut.column]](auto row) {
      return rank[row] <= rank[cut.below];
    };
    Rows lower;
    std::ranges::copy_if(rows, std::back_inserter(lower), is_below);
    std::erase_if(rows, is_below);

    const std::size_t node = nodes_.size();
    nodes_.push_back({cut, leaves_.size()});
    require_few_parts(nodes_.size() + 1);
    grow(std::move(lower));
    nodes_[node].middle = leaves_.size();
    grow(std::move(rows));
    nodes_[node].end = leaves_.size();
  }

  Cut best_cut(Rows rows, std::size_t column) const {
    const Rows& rank = ranks_[column];
    std::ranges::stable_sort(rows, {}, [&](std::uint32_t row) { return rank[row]; });
    std::vector<double> below(points_.classes());
    std::vector<double> above(points_.classes());
    for (const std::uint32_t row : rows) ++above[points_.labels()[row]];
    double squares_below = 0;
    double squares_above = std::inner_product(above.begin(), above.end(), above.begin(), 0.0);
    Cut best;
    for (std::size_t k = 1; k < rows.size(); ++k) {
      const std::uint32_t label = points_.labels()[rows[k - 1]];
      squares_below += 2 * below[label]++ + 1;
      squares_above -= 2 * above[label]-- - 1;
      const double purity = squares_below / k + squares_above / (rows.size() - k);
      if (rank[rows[k - 1]] < rank[rows[k]] && purity > best.purity) {
        best = {purity, column, rows[k - 1], rows[k]};
      }
    }
    return best;
  }

  Separator separator_of(const Cut& cut) const {
    const Coordinates& coordinates = points_.coordinates();
    IntegerVector axis(points_.dimensions());
    axis[cut.column] = 1;
    const Hyperplane plane =
        hyperplane_within(coordinates, axis, coordinates.numerator(cut.below, cut.column),
                          coordinates.numerator(cut.above, cut.column));
    const auto level = [&](std::uint32_t row) -> Rational {
      return plane.weights[cut.column] * coordinates.point(row)[cut.column] + plane.bias;
    };
    return {plane, power_of_two_within(std::min<Rational>(-level(cut.below), level(cut.above))),
            std::vector<std::int8_t>(leaves_.size())};
  }

  const Points& points_;
  const Budget& budget_;
  std::vector<Rows> ranks_;
  std::vector<Part> leaves_;
  std::vector<Node> nodes_;
};

}  // namespace

Proof prove_with_tree(const Points& points, const Budget& budget) {
  points.require_two_classes();
  Proof proof;
  proof.structure.shared = RepeatedPoints(points).shared();
  if (!proof.structure.shared.empty()) {
    proof.verdict = Proof::Verdict::not_disjoint;
    return proof;
  }
  proof.network = two_layer_cascade(
      proof.structure.decomposition.emplace(Tree(points, budget).decomposition()));
  proof.theorem = points.classes() == 2 ? 4 : 6;
  proof.verdict = Proof::Verdict::separated;
  return proof;
}

}  // namespace hullproof
