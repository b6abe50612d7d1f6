#include "hullproof/regression/design.hpp"

#include <utility>

#include "hullproof/exact/arithmetic.hpp"

namespace hullproof {

Design::Design(const Points& points, Rows terms, std::uint32_t baseline)
    : points_(points),
      terms_(std::move(terms)),
      blocks_(points.classes() - 1),
      baseline_(baseline),
      all_(columns(run_of_rows(width()))) {}

Design::Design(const Points& points, Rows terms)
    : points_(points), terms_(std::move(terms)), blocks_(1), all_(columns(run_of_rows(width()))) {}

std::pair<std::size_t, std::size_t> Design::blocks_of(std::uint32_t comparison) const {
  if (!baseline_) return {0, 1};
  const auto block = [&, baseline = *baseline_](std::size_t label) {
    return label == baseline ? blocks_ : label < baseline ? label : label - 1;
  };
  const std::size_t own = points_.labels()[comparison / blocks_];
  const std::size_t other = comparison % blocks_;
  return {block(own), block(other < own ? other : other + 1)};
}

Design::Columns Design::columns(const Rows& coefficients) const {
  Columns result(blocks_ + 1);
  for (const std::uint32_t j : coefficients) result[j / terms_.size()].push_back(j % terms_.size());
  return result;
}

void Design::for_entries(std::uint32_t comparison, const Columns& columns,
                         const std::function<void(std::uint32_t, const Integer&)>& visit) const {
  const Coordinates& coordinates = points_.coordinates();
  const std::pair<std::size_t, std::size_t> blocks = blocks_of(comparison);
  thread_local Integer value;
  const auto go_through = [&]<class Cell>(const std::vector<Cell>& cells) {
    const Cell* point = &cells[comparison / blocks_ * coordinates.dimensions()];
    for (const std::size_t block :
         {std::min(blocks.first, blocks.second), std::max(blocks.first, blocks.second)}) {
      for (const std::uint32_t t : columns[block]) {
        if (terms_[t] == 0) {
          value = coordinates.denominator();
        } else if (const Cell& cell = point[terms_[t] - 1]; cell == 0) {
          continue;
        } else if constexpr (std::is_same_v<Cell, Int128>) {
          value = to_integer(cell);
        } else {
          value = cell;
        }
        if (block == blocks.second) value = -value;
        visit(block * terms_.size() + t, value);
      }
    }
  };
  std::visit(go_through, coordinates.cells());
}

SparseVector Design::row(std::uint32_t comparison) const {
  SparseVector entries;
  for_entries(comparison, all_, [&](std::uint32_t j, const Integer& value) {
    entries.push_back({j, value});
  });
  return entries;
}

Design::Form::Form(const Design& design, const IntegerVector& coefficients)
    : design_(&design), scores_(design.blocks_ + 1) {
  const Coordinates& coordinates = design.points_.coordinates();
  Integer total = 0;
  for (std::size_t k = 0; k < coefficients.size(); ++k) {
    if (coefficients[k] == 0) continue;
    Score& score = scores_[k / design.terms_.size()];
    const std::uint32_t term = design.terms_[k % design.terms_.size()];
    total += abs(coefficients[k]);
    if (term == 0) {
      score.constant = coefficients[k] * coordinates.denominator();
      score.narrow_constant = coefficients[k].get_si();
    } else {
      score.columns.push_back(term - 1);
      score.weights.push_back(coefficients[k]);
      score.narrow_weights.push_back(coefficients[k].get_si());
    }
  }
  narrow_ = bit_length(total) < 63 && bit_length(coordinates.denominator()) < 128;
  narrow_denominator_ = low_word<Int128>(coordinates.denominator());
}

template <class Cell>
int Design::Form::narrow_sign(const Cell* point, const Score& own, const Score& other) const {
  // The lead is high · 2^64 + low.
  Int128 high = 0;
  Int128 low = 0;
  const auto add = [&](std::int64_t weight, auto cell) {
    if constexpr (sizeof(cell) > 8) {
      high += Int128{weight} * static_cast<std::int64_t>(cell >> 64);
      low += Int128{weight} * static_cast<std::uint64_t>(cell);
    } else {
      low += Int128{weight} * cell;
    }
  };
  add(own.narrow_constant - other.narrow_constant, narrow_denominator_);
  for (std::size_t k = 0; k < own.columns.size(); ++k)
    add(own.narrow_weights[k], point[own.columns[k]]);
  for (std::size_t k = 0; k < other.columns.size(); ++k)
    add(-other.narrow_weights[k], point[other.columns[k]]);
  high += low >> 64;
  return high < 0 ? -1 : high > 0 || static_cast<std::uint64_t>(low) != 0 ? 1 : 0;
}

int Design::Form::sign_at(std::uint32_t comparison) const {
  const Coordinates& coordinates = design_->points_.coordinates();
  const std::pair<std::size_t, std::size_t> blocks = design_->blocks_of(comparison);
  const auto sign = [&]<class Cell>(const std::vector<Cell>& cells) {
    const Cell* point = &cells[comparison / design_->blocks_ * coordinates.dimensions()];
    if constexpr (!std::is_same_v<Cell, Integer>) {
      if (narrow_) return narrow_sign(point, scores_[blocks.first], scores_[blocks.second]);
    }
    const auto value = [&](const Score& score) {
      Integer sum = score.constant;
      for (std::size_t k = 0; k < score.columns.size(); ++k) {
        const Cell& cell = point[score.columns[k]];
        if (cell == 0) continue;
        mpz_addmul(sum.get_mpz_t(), score.weights[k].get_mpz_t(), cell_integer(cell).get_mpz_t());
      }
      return sum;
    };
    return sgn(value(scores_[blocks.first]) - value(scores_[blocks.second]));
  };
  return std::visit(sign, coordinates.cells());
}

}  // namespace hullproof
