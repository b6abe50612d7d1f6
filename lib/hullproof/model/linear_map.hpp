#pragma once

#include <memory>
#include <optional>
#include <span>

#include "hullproof/exact/weights.hpp"
#include "hullproof/model/convolution.hpp"
#include "hullproof/model/network.hpp"

namespace hullproof {

/// The numerators of a matrix, gathered row after row. Within a row the columns must increase.
struct SparseRows {
  std::vector<std::size_t> starts = {0};
  std::vector<std::uint32_t> where = {};
  IntegerVector numerators = {};

  void add(std::size_t column, Integer numerator) {
    if (numerator == 0) return;
    where.push_back(column);
    numerators.push_back(std::move(numerator));
  }
  void end_row() { starts.push_back(where.size()); }
};

/// A matrix of exact numbers, held as integers over one denominator: dense, sparse, or a
/// convolution that keeps its kernel. A matrix that is at least half zeros does not store them. It
/// never changes, and copies share their weights.
class LinearMap {
 public:
  /// A row for each unit, without the biases.
  LinearMap(const std::vector<Unit>& rows, std::size_t columns);
  /// `weights` holds row after row.
  LinearMap(std::size_t rows, std::size_t columns, const Vector& weights);
  /// `kernel` holds a filter for each output channel, also if the convolution is transposed.
  LinearMap(const Convolution& convolution, const Vector& kernel);
  LinearMap(SparseRows rows, std::size_t columns, Integer denominator);
  /// `weights` holds row after row, or with `by_columns` column after column.
  static LinearMap of_matrix(std::size_t rows, std::size_t columns, const Weights& weights,
                             bool by_columns);
  static LinearMap of_kernel(const Convolution& convolution, Weights kernel);
  static LinearMap scaled_identity(std::size_t size, const Rational& factor);

  std::size_t rows() const { return data_->rows; }
  std::size_t columns() const { return data_->columns; }
  const std::optional<Convolution>& convolution() const { return data_->convolution; }
  /// Whether `weights` holds every entry, row after row.
  bool is_dense() const { return !convolution() && data_->starts.empty(); }
  /// The stored weights. Those of a dense map or a kernel may be 0.
  const Weights& weights() const { return data_->weights; }
  /// No row has more stored weights.
  std::size_t longest_row() const { return data_->longest_row; }
  /// The products in one application, at most.
  std::size_t products() const;

  /// Calls visit(column, place) for each stored weight of a row; `place` indexes `weights`.
  template <class Visit>
  void for_row(std::size_t row, const Visit& visit) const {
    const Data& data = *data_;
    if (const std::optional<Convolution>& shape = data.convolution) {
      const std::size_t channel = row / shape->output_area();
      const std::size_t reads = shape->input_channels / shape->groups;
      const std::size_t first = channel / (shape->output_channels / shape->groups) * reads;
      const std::size_t area = shape->input_area();
      const std::size_t taps = shape->taps();
      shape->for_taps(row % shape->output_area(), [&](std::size_t position, std::size_t tap) {
        for (std::size_t i = 0; i < reads; ++i) {
          visit((first + i) * area + position, (channel * reads + i) * taps + tap);
        }
      });
    } else if (data.starts.empty()) {
      for (std::size_t j = 0; j < data.columns; ++j) visit(j, row * data.columns + j);
    } else {
      for (std::size_t k = data.starts[row]; k < data.starts[row + 1]; ++k) visit(data.where[k], k);
    }
  }
  /// A convolution stores one filter for each output channel, and any other map one for each row.
  std::size_t filters() const { return convolution() ? convolution()->output_channels : rows(); }
  /// The places of a filter's weights are those from its start up to the next one's.
  std::size_t filter_start(std::size_t filter) const {
    return data_->starts.empty() ? filter * longest_row() : data_->starts[filter];
  }
  /// A row as a unit without a bias.
  Unit unit(std::size_t row) const;

  /// Adds the numerators of the product with one row of `inputs` to `sums`.
  void add_product(const Coordinates& inputs, std::size_t row, std::span<Integer> sums) const;

  /// The same matrix. A convolution equals only the same convolution.
  bool operator==(const LinearMap& other) const;

 private:
  struct Data {
    std::size_t rows = 0;
    std::size_t columns = 0;
    std::optional<Convolution> convolution = {};
    /// Only a sparse map has these: where each row starts, and the column of each weight.
    std::vector<std::size_t> starts = {};
    std::vector<std::uint32_t> where = {};
    Weights weights = {};
    std::size_t longest_row = 0;
  };

  explicit LinearMap(Data data);

  std::shared_ptr<const Data> data_;
};

}  // namespace hullproof
