#include "hullproof/model/linear_map.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "hullproof/run/input_error.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// With half of its entries stored, a matrix is smaller and faster without their columns.
bool is_better_dense(std::size_t nonzeros, std::size_t rows, std::size_t columns) {
  return 2 * nonzeros > rows * columns;
}

LinearMap map_of_units(const std::vector<Unit>& rows, std::size_t columns) {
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
  return {std::move(scaled), columns, std::move(denominator)};
}

/// Integers of a few words, cut into digits whose products with a row of words add up in 128 bits.
/// That is several times faster than a call to GMP for each product.
class Digits {
 public:
  static constexpr std::size_t most = 8;

  Digits(std::span<const Integer> values, std::size_t bits, std::size_t count)
      : bits_(bits), count_(count), size_(values.size()), digits_(count * size_) {
    for (std::size_t j = 0; j < size_; ++j) {
      const mpz_srcptr value = values[j].get_mpz_t();
      for (std::size_t d = 0; d < count && mpz_sgn(value) != 0; ++d) {
        const auto limb = static_cast<mp_size_t>(d * bits / 64);
        const auto pair =
            __uint128_t{mpz_getlimbn(value, limb + 1)} << 64 | mpz_getlimbn(value, limb);
        digits_[d * size_ + j] =
            mpz_sgn(value) * static_cast<std::int64_t>(pair >> d * bits % 64 & ((1UL << bits) - 1));
      }
    }
  }

  void add_rows(const LinearMap& map, std::size_t begin, std::size_t end,
                std::span<Integer> sums) const {
    std::vector<std::pair<std::int64_t, std::size_t>> row(map.longest_row());
    Integer total;
    for (std::size_t i = begin; i < end; ++i) {
      std::size_t length = 0;
      map.for_row(i, [&](std::size_t j, std::size_t k) {
        row[length++] = {map.weights().word(k), j};
      });
      total = 0;
      for (std::size_t d = count_; d-- > 0;) {
        Int128 sum = 0;
        for (const auto& [weight, j] : std::span(row).first(length))
          sum += Int128{weight} * digits_[d * size_ + j];
        total <<= bits_;
        total += to_integer(sum);
      }
      sums[i] += total;
    }
  }

 private:
  std::size_t bits_, count_, size_;
  std::vector<std::int64_t> digits_;
};

}  // namespace

LinearMap::LinearMap(Data data) {
  // In lowest terms, so that equal matrices hold equal integers.
  data.weights.reduce();
  data.longest_row = data.convolution      ? data.convolution->filter_size()
                     : data.starts.empty() ? data.columns
                                           : 0;
  for (std::size_t i = 1; i < data.starts.size(); ++i)
    data.longest_row = std::max(data.longest_row, data.starts[i] - data.starts[i - 1]);
  data_ = std::make_shared<const Data>(std::move(data));
}

LinearMap::LinearMap(const std::vector<Unit>& rows, std::size_t columns)
    : LinearMap(map_of_units(rows, columns)) {}

LinearMap::LinearMap(SparseRows rows, std::size_t columns, Integer denominator) {
  Data data{rows.starts.size() - 1, columns};
  if (is_better_dense(rows.where.size(), data.rows, columns)) {
    IntegerVector all(data.rows * columns);
    for (std::size_t i = 0; i < data.rows; ++i) {
      for (std::size_t k = rows.starts[i]; k < rows.starts[i + 1]; ++k) {
        all[i * columns + rows.where[k]].swap(rows.numerators[k]);
      }
    }
    rows.numerators = std::move(all);
  } else {
    data.starts = std::move(rows.starts);
    data.where = std::move(rows.where);
  }
  data.weights = Weights(ScaledVector{std::move(rows.numerators), std::move(denominator)});
  *this = LinearMap(std::move(data));
}

LinearMap::LinearMap(std::size_t rows, std::size_t columns, const Vector& weights)
    : LinearMap(of_matrix(rows, columns, Weights(over_common_denominator(weights)), false)) {}

LinearMap::LinearMap(const Convolution& convolution, const Vector& kernel)
    : LinearMap(of_kernel(convolution, Weights(over_common_denominator(kernel)))) {}

LinearMap LinearMap::of_matrix(std::size_t rows, std::size_t columns, const Weights& weights,
                               bool by_columns) {
  if (weights.size() != rows * columns) throw InputError("the weights do not fill their matrix");
  const auto place = [&](std::size_t i, std::size_t j) {
    return by_columns ? j * rows + i : i * columns + j;
  };
  Data data{rows, columns};
  if (is_better_dense(weights.nonzeros(), rows, columns)) {
    const auto turned = [&](std::size_t k) { return place(k / columns, k % columns); };
    data.weights = by_columns ? weights.picked(weights.size(), turned) : weights;
    return LinearMap(std::move(data));
  }
  std::vector<std::size_t> places;
  data.starts = {0};
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::uint32_t j = 0; j < columns; ++j) {
      if (weights.is_zero(place(i, j))) continue;
      data.where.push_back(j);
      places.push_back(place(i, j));
    }
    data.starts.push_back(places.size());
  }
  data.weights = weights.picked(places.size(), [&](std::size_t k) { return places[k]; });
  return LinearMap(std::move(data));
}

LinearMap LinearMap::of_kernel(const Convolution& convolution, Weights kernel) {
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
  return LinearMap(Data{.rows = convolution.output_channels * convolution.output_area(),
                        .columns = convolution.input_channels * convolution.input_area(),
                        .convolution = convolution,
                        .weights = std::move(kernel)});
}

LinearMap LinearMap::scaled_identity(std::size_t size, const Rational& factor) {
  SparseRows rows;
  for (std::size_t k = 0; k < size; ++k) {
    rows.add(k, factor.get_num());
    rows.end_row();
  }
  return {std::move(rows), size, factor.get_den()};
}

std::size_t LinearMap::products() const {
  return convolution() ? rows() * longest_row() : weights().size();
}

Unit LinearMap::unit(std::size_t row) const {
  Unit result;
  if (is_dense()) result.terms.reserve(columns());
  for_row(row, [&](std::size_t column, std::size_t place) {
    if (!weights().is_zero(place)) result.terms.push_back({column, weights()[place]});
  });
  if (convolution()) std::ranges::sort(result.terms, {}, &Term::input);
  return result;
}

void LinearMap::add_product(const Coordinates& inputs, std::size_t row,
                            std::span<Integer> sums) const {
  const Weights& own = weights();
  const auto add_words = [&](const auto* point) {
    for (std::size_t i = 0; i < rows(); ++i) {
      Int128 sum = 0;
      for_row(i, [&](std::size_t j, std::size_t k) { sum += Int128{own.word(k)} * point[j]; });
      if (sum != 0) sums[i] += to_integer(sum);
    }
  };
  const auto add_integers = [&](const Integer* point) {
    std::optional<Digits> digits;
    if (own.bits() < 64 && products() > 8 * (rows() + columns())) {
      const std::size_t bits =
          std::min<std::size_t>(63, 126 - own.bits() - std::bit_width(longest_row()));
      std::size_t count = 0;
      for (const Integer& value : std::span(point, columns()))
        count = std::max(count, (bit_length(value) + bits - 1) / bits);
      if (count <= Digits::most) digits.emplace(std::span(point, columns()), bits, count);
    }
    // A block takes some milliseconds.
    parallel_blocks(rows(), 1 + 200'000 / (1 + longest_row()),
                    [&](std::size_t begin, std::size_t end) {
                      if (digits) return digits->add_rows(*this, begin, end, sums);
                      for (std::size_t i = begin; i < end; ++i) {
                        for_row(i, [&](std::size_t j, std::size_t k) {
                          if (sgn(point[j]) != 0) own.add_multiple(sums[i], k, point[j]);
                        });
                      }
                    });
  };
  const std::size_t start = row * columns();
  const auto* narrow = std::get_if<std::vector<std::int16_t>>(&inputs.cells());
  const auto* wide = std::get_if<std::vector<std::int64_t>>(&inputs.cells());
  if (narrow != nullptr && own.bits() < 64) return add_words(&(*narrow)[start]);
  if (wide != nullptr && own.bits() + std::bit_width(longest_row()) < 64) {
    return add_words(&(*wide)[start]);
  }
  const auto* big = std::get_if<IntegerVector>(&inputs.cells());
  add_integers(big != nullptr ? &(*big)[start] : inputs.numerators(row).data());
}

bool LinearMap::operator==(const LinearMap& other) const {
  if (data_ == other.data_) return true;
  // Whether a matrix stores its zeros follows from its entries.
  return rows() == other.rows() && columns() == other.columns() &&
         convolution() == other.convolution() && data_->starts == other.data_->starts &&
         data_->where == other.data_->where && weights() == other.weights();
}

}  // namespace hullproof
