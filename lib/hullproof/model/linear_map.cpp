#include "hullproof/model/linear_map.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "hullproof/run/input_error.hpp"

namespace hullproof {

LinearMap::LinearMap(const std::vector<Unit>& rows, std::size_t columns) {
  Integer denominator = 1;
  for (const Unit& unit : rows) {
    for (const auto& [input, weight] : unit.terms) {
      if (input >= columns) throw InputError("a unit reads an input that does not exist");
      if (mpz_divisible_p(denominator.get_mpz_t(), weight.get_den_mpz_t()) != 0) continue;
      denominator = lcm(denominator, weight.get_den());
    }
  }
  SparseRows scaled;
  for (const Unit& unit : rows) {
    for (const auto& [input, weight] : unit.terms) {
      scaled.add(input, denominator / weight.get_den() * weight.get_num());
    }
    scaled.end_row();
  }
  *this = LinearMap(std::move(scaled), columns, std::move(denominator));
}

LinearMap::LinearMap(SparseRows rows, std::size_t columns, Integer denominator) {
  Data data{rows.starts.size() - 1, columns};
  // With half of its entries stored, a matrix is applied faster without their columns.
  if (2 * rows.where.size() > data.rows * columns) {
    IntegerVector all(data.rows * columns);
    for (std::size_t i = 0; i < data.rows; ++i) {
      for (std::size_t k = rows.starts[i]; k < rows.starts[i + 1]; ++k) {
        all[i * columns + rows.where[k]].swap(rows.numerators[k]);
      }
    }
    rows.numerators = std::move(all);
    data.longest_row = columns;
  } else {
    for (std::size_t i = 0; i < data.rows; ++i) {
      data.longest_row = std::max(data.longest_row, rows.starts[i + 1] - rows.starts[i]);
    }
    data.starts = std::move(rows.starts);
    data.where = std::move(rows.where);
  }
  adopt(std::move(data), {std::move(rows.numerators), std::move(denominator)});
}

LinearMap::LinearMap(std::size_t rows, std::size_t columns, const Vector& weights) {
  if (weights.size() != rows * columns) throw InputError("the weights do not fill their matrix");
  adopt({.rows = rows, .columns = columns, .longest_row = columns},
        over_common_denominator(weights));
}

LinearMap::LinearMap(const Convolution& convolution, const Vector& kernel)
    : LinearMap(of_kernel(convolution, over_common_denominator(kernel))) {}

LinearMap LinearMap::of_kernel(const Convolution& convolution, ScaledVector kernel) {
  if (convolution.groups == 0 || convolution.input_channels % convolution.groups != 0 ||
      convolution.output_channels % convolution.groups != 0) {
    throw InputError("the groups do not divide the channels");
  }
  for (const ConvolutionAxis& axis : convolution.axes) {
    if (std::min({axis.input, axis.output, axis.kernel, axis.stride, axis.dilation}) == 0) {
      throw InputError("a length, stride or dilation of the convolution is 0");
    }
  }
  if (kernel.numerators.size() != convolution.output_channels * convolution.filter_size()) {
    throw InputError("the kernel does not fit the convolution's channels");
  }
  LinearMap map;
  map.adopt({.rows = convolution.output_channels * convolution.output_area(),
             .columns = convolution.input_channels * convolution.input_area(),
             .convolution = convolution,
             .longest_row = convolution.filter_size()},
            std::move(kernel));
  return map;
}

LinearMap LinearMap::scaled_identity(std::size_t size, const Rational& factor) {
  std::vector<Unit> rows(size);
  for (std::size_t k = 0; k < size && factor != 0; ++k) rows[k].terms.push_back({k, factor});
  return {rows, size};
}

LinearMap LinearMap::with_weights(ScaledVector weights) const {
  LinearMap map;
  map.adopt({.rows = rows(),
             .columns = columns(),
             .convolution = convolution(),
             .starts = data_->starts,
             .where = data_->where,
             .longest_row = longest_row()},
            std::move(weights));
  return map;
}

void LinearMap::adopt(Data data, ScaledVector weights) {
  // In lowest terms, so that equal matrices hold equal integers.
  Integer divisor = weights.denominator;
  for (const Integer& value : weights.numerators) {
    if (divisor == 1) break;
    if (mpz_divisible_p(value.get_mpz_t(), divisor.get_mpz_t()) == 0) divisor = gcd(divisor, value);
  }
  if (divisor != 1) {
    for (Integer& value : weights.numerators) value /= divisor;
    weights.denominator /= divisor;
  }
  data.weights = std::move(weights);
  const IntegerVector& numerators = data.weights.numerators;
  for (const Integer& value : numerators) data.bits = std::max(data.bits, bit_length(value));
  if (data.bits < 64) {
    data.words.reserve(numerators.size());
    for (const Integer& value : numerators) data.words.push_back(value.get_si());
  }
  data_ = std::make_shared<const Data>(std::move(data));
}

Rational LinearMap::weight(std::size_t place) const {
  return fraction(weights().numerators[place], weights().denominator);
}

std::size_t LinearMap::products() const {
  return convolution() ? rows() * longest_row() : weights().numerators.size();
}

Unit LinearMap::unit(std::size_t row) const {
  Unit result;
  if (is_dense()) result.terms.reserve(columns());
  const Integer& denominator = weights().denominator;
  const bool binary = mpz_popcount(denominator.get_mpz_t()) == 1;
  for_row(row, [&](std::size_t column, std::size_t place) {
    if (weights().numerators[place] == 0) return;
    Term& term = result.terms.emplace_back();
    term.input = column;
    term.weight = weights().numerators[place];
    // Weights that were floats need no greatest common divisor.
    if (binary) term.weight >>= bit_length(denominator) - 1;
    if (!binary) term.weight /= denominator;
  });
  if (convolution()) std::ranges::sort(result.terms, {}, &Term::input);
  return result;
}

void LinearMap::add_product(const Coordinates& inputs, std::size_t row,
                            std::span<Integer> sums) const {
  const auto add_words = [&](const auto* point) {
    const std::int64_t* words = data_->words.data();
    for (std::size_t i = 0; i < rows(); ++i) {
      Int128 sum = 0;
      for_row(i, [&](std::size_t j, std::size_t k) { sum += Int128{words[k]} * point[j]; });
      if (sum != 0) sums[i] += to_integer(sum);
    }
  };
  const auto add_integers = [&](const Integer* point) {
    const Integer* numerators = weights().numerators.data();
    for (std::size_t i = 0; i < rows(); ++i) {
      for_row(i, [&](std::size_t j, std::size_t k) {
        if (sgn(point[j]) == 0) return;
        mpz_addmul(sums[i].get_mpz_t(), numerators[k].get_mpz_t(), point[j].get_mpz_t());
      });
    }
  };
  const std::size_t start = row * columns();
  const auto* narrow = std::get_if<std::vector<std::int16_t>>(&inputs.cells());
  const auto* wide = std::get_if<std::vector<std::int64_t>>(&inputs.cells());
  if (narrow != nullptr && data_->bits < 64) return add_words(&(*narrow)[start]);
  if (wide != nullptr && data_->bits + std::bit_width(longest_row()) < 64) {
    return add_words(&(*wide)[start]);
  }
  const auto* big = std::get_if<IntegerVector>(&inputs.cells());
  add_integers(big != nullptr ? &(*big)[start] : inputs.numerators(row).data());
}

bool LinearMap::operator==(const LinearMap& other) const {
  if (rows() != other.rows() || columns() != other.columns() ||
      convolution() != other.convolution()) {
    return false;
  }
  if (data_->starts == other.data_->starts && data_->where == other.data_->where) {
    return weights().denominator == other.weights().denominator &&
           weights().numerators == other.weights().numerators;
  }
  for (std::size_t i = 0; i < rows(); ++i) {
    if (unit(i) != other.unit(i)) return false;
  }
  return true;
}

}  // namespace hullproof
