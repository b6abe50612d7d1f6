#include "hullproof/model/linear_map.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "hullproof/run/input_error.hpp"

namespace hullproof {

LinearMap::LinearMap(const std::vector<Unit>& rows, std::size_t columns) {
  Data data{rows.size(), columns};
  std::size_t terms = 0;
  for (const Unit& unit : rows) terms += unit.terms.size();
  // With half of its entries stored, a matrix is applied faster without their columns.
  const bool dense = 2 * terms > rows.size() * columns;
  Vector weights(dense ? rows.size() * columns : 0);
  if (!dense) {
    weights.reserve(terms);
    data.starts.push_back(0);
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (const Term& term : rows[i].terms) {
      if (term.input >= columns) throw InputError("a unit reads an input that does not exist");
      if (dense) {
        weights[i * columns + term.input] = term.weight;
      } else {
        weights.push_back(term.weight);
        data.where.push_back(term.input);
      }
    }
    if (!dense) data.starts.push_back(weights.size());
    data.longest_row = std::max(data.longest_row, dense ? columns : rows[i].terms.size());
  }
  adopt(std::move(data), weights);
}

LinearMap::LinearMap(std::size_t rows, std::size_t columns, const Vector& weights) {
  if (weights.size() != rows * columns) throw InputError("the weights do not fill their matrix");
  adopt({.rows = rows, .columns = columns, .longest_row = columns}, weights);
}

LinearMap::LinearMap(const Convolution& convolution, const Vector& kernel) {
  if (convolution.groups == 0 || convolution.input_channels % convolution.groups != 0 ||
      convolution.output_channels % convolution.groups != 0) {
    throw InputError("the groups do not divide the channels");
  }
  for (const ConvolutionAxis& axis : convolution.axes) {
    if (std::min({axis.input, axis.output, axis.kernel, axis.stride, axis.dilation}) == 0) {
      throw InputError("a length, stride or dilation of the convolution is 0");
    }
  }
  if (kernel.size() != convolution.output_channels * convolution.filter_size()) {
    throw InputError("the kernel does not fit the convolution's channels");
  }
  adopt({.rows = convolution.output_channels * convolution.output_area(),
         .columns = convolution.input_channels * convolution.input_area(),
         .convolution = convolution,
         .longest_row = convolution.filter_size()},
        kernel);
}

LinearMap LinearMap::scaled_identity(std::size_t size, const Rational& factor) {
  std::vector<Unit> rows(size);
  for (std::size_t k = 0; k < size && factor != 0; ++k) rows[k].terms.push_back({k, factor});
  return {rows, size};
}

void LinearMap::adopt(Data data, const Vector& weights) {
  data.weights = over_common_denominator(weights);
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
  for_row(row, [&](std::size_t column, std::size_t place) {
    if (weights().numerators[place] != 0) result.terms.push_back({column, weight(place)});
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

void LinearMap::add_transposed_product(std::span<const Integer> values,
                                       std::span<Integer> sums) const {
  for (std::size_t i = 0; i < rows(); ++i) {
    if (sgn(values[i]) == 0) continue;
    for_row(i, [&](std::size_t j, std::size_t k) {
      mpz_addmul(sums[j].get_mpz_t(), weights().numerators[k].get_mpz_t(), values[i].get_mpz_t());
    });
  }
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
