#include "grid.hpp"

#include <algorithm>

#include "resources.hpp"

namespace hullproof_check {
namespace {

/// numerator · 2^exponent / denominator, rounded down.
Integer floor_of(const Integer& numerator, const Integer& denominator, int exponent) {
  return -ceiling_of(-numerator, exponent, denominator);
}

/// Sets all but the columns, from the numerators of `stored`.
template <class Cell>
void round_cells(const Matrix& stored, const std::vector<Cell>& cells, GridOperand& result) {
  const Integer& denominator = stored.denominator();
  for (std::size_t i = 0; i < stored.rows(); ++i) {
    std::size_t terms = 0;
    stored.for_row(i, [&](std::size_t /*column*/, std::size_t k) { terms += cells[k] != 0; });
    result.terms = std::max(result.terms, terms);
  }
  Integer largest = 0;
  if (const auto [least, most] = std::ranges::minmax_element(cells); !cells.empty())
    largest =
        std::max<Integer>(-stored.cell(least - cells.begin()), stored.cell(most - cells.begin()));
  // The least exponent that leaves the largest weight below 2^30.
  result.exponent = static_cast<int>(bits_of(largest) - bits_of(denominator)) - 30;
  result.exponent += floor_of(largest, denominator, -result.exponent) >= 1 << 30 ? 1 : 0;
  require_on_grid(std::abs(result.exponent) < 1 << 12);
  result.weights.resize(cells.size());
  // Floats have a power of two for their denominator, and then a shift does the division.
  if constexpr (!std::is_same_v<Cell, Integer>) {
    const int down = static_cast<int>(bits_of(denominator)) - 1 + result.exponent;
    if (mpz_popcount(denominator.get_mpz_t()) == 1 && std::abs(down) < 100) {
      for (std::size_t k = 0; k < cells.size(); ++k) {
        const Int128 twice =
            down > 0 ? Int128{cells[k]} >> (down - 1) : Int128{cells[k]} << (1 - down);
        result.weights[k] = static_cast<std::int32_t>((twice + 1) >> 1);
        result.rounded =
            result.rounded || (down > 0 && (cells[k] & ((Int128{1} << down) - 1)) != 0);
      }
      return;
    }
  }
  const Integer factor = Integer(1) << std::max(-result.exponent, 0);
  const Integer divisor = denominator << std::max(result.exponent, 0);
  Integer weight;
  Integer rest;
  for (std::size_t k = 0; k < cells.size(); ++k) {
    stored.add_multiple(weight = 0, k, factor);
    mpz_fdiv_qr(weight.get_mpz_t(), rest.get_mpz_t(), weight.get_mpz_t(), divisor.get_mpz_t());
    result.rounded = result.rounded || rest != 0;
    rest <<= 1;
    result.weights[k] = static_cast<std::int32_t>(weight.get_si()) + (rest >= divisor ? 1 : 0);
  }
}

}  // namespace

GridOperand round_weights(const Operand& operand) {
  const LinearMap& map = *operand.map;
  const Matrix& stored = map.weights();
  spend(dot_steps(64.0 * map.places(), stored.bits(), bits_of(stored.denominator())));
  GridOperand result{operand.node, &map};
  stored.with_cells([&](const auto& cells) { round_cells(stored, cells, result); });
  const Convolution shape = map.as_convolution();
  const std::size_t filters = shape.output_channels / shape.groups;
  if (map.convolution() ? filters == 1 : !stored.is_dense()) return result;
  const std::size_t length = shape.reads() * shape.taps();
  result.columns.resize(map.places());
  for (std::size_t i = 0; i < shape.output_channels; ++i) {
    std::int32_t* const first = &result.columns[i / filters * filters * length + i % filters];
    for (std::size_t k = 0; k < length; ++k) first[k * filters] = result.weights[i * length + k];
  }
  return result;
}

Int128 scaled_down(const Rational& value, int exponent) {
  spend(dot_steps(8, bits_of(value) + std::abs(exponent), bits_of(value)));
  const Integer whole = floor_of(value.get_num(), value.get_den(), exponent);
  require_on_grid(bits_of(whole) <= 100);
  return to_machine(whole);
}

void Grid::adopt(const Graph& graph, std::size_t first) {
  prepared.resize(graph.size());
  for_blocks(graph.size() - first, 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t v = first + begin; v < first + end; ++v) {
      graph[v].visit([&](const auto& op) {
        if constexpr (requires { op.on_grid(bits); })
          prepared[v] = std::make_shared<std::any>(op.on_grid(bits));
      });
    }
  });
}

Grid Grids::of(const Graph& graph, int bits) {
  const std::lock_guard lock(mutex_);
  if (const auto found = by_bits_.find(bits); found != by_bits_.end()) return found->second;
  if (by_bits_.size() == 8) by_bits_.clear();
  Grid grid{bits};
  grid.adopt(graph, 0);
  return by_bits_.emplace(bits, std::move(grid)).first->second;
}

}  // namespace hullproof_check
