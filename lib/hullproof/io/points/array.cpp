#include "hullproof/io/points/array.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <limits>

#include "hullproof/io/points/number_block.hpp"

namespace hullproof {
namespace {

static_assert(std::endian::native == std::endian::little);

/// An array as a matrix: the axes after the first are flattened, the last one varying fastest.
class ArrayMatrix {
 public:
  explicit ArrayMatrix(const Array& array) : array_(array), row_step_(array.element_size) {
    std::size_t step = array.element_size * rows();
    for (std::size_t axis = 1; axis < array.shape.size(); ++axis) {
      std::vector<std::size_t> finer;
      for (const std::size_t offset : offsets_) {
        for (std::size_t k = 0; k < array.shape[axis]; ++k) {
          finer.push_back(array.column_major ? offset + k * step
                                             : finer.size() * array.element_size);
        }
      }
      offsets_ = std::move(finer);
      step *= array.shape[axis];
    }
    if (!array.column_major) row_step_ *= columns();
  }

  std::size_t rows() const { return array_.shape[0]; }
  std::size_t columns() const { return offsets_.size(); }

  double real(std::size_t row, std::size_t column) const {
    const std::uint64_t word = bits(place(row, column), array_.element_size);
    if (array_.element_size == 8) return std::bit_cast<double>(word);
    if (array_.element_size == 4) return std::bit_cast<float>(static_cast<std::uint32_t>(word));
    return half_value(word);
  }

  ShortNumber integer(std::size_t row, std::size_t column) const {
    const std::uint64_t word = bits(place(row, column), array_.element_size);
    const std::uint64_t sign = std::uint64_t{1} << (8 * array_.element_size - 1);
    if (array_.kind != ElementKind::signed_integer || word < sign) return {word};
    return {2 * sign - word, 0, true};
  }

  std::string label(std::size_t row, std::size_t column) const {
    if (array_.kind == ElementKind::floating) {
      const double value = real(row, column) + 0.0;
      return array_.element_size == 8 ? fmt::to_string(value)
                                      : fmt::to_string(static_cast<float>(value));
    }
    const char* first = place(row, column);
    if (array_.kind == ElementKind::byte_string)
      return {first, strnlen(first, array_.element_size)};
    if (array_.kind == ElementKind::unicode_string) {
      std::u32string letters;
      for (std::size_t at = 0; at < array_.element_size && bits(first + at, 4) != 0; at += 4) {
        letters += static_cast<char32_t>(bits(first + at, 4));
      }
      return std::filesystem::path(letters).string();
    }
    const ShortNumber number = integer(row, column);
    if (array_.kind == ElementKind::boolean) return number.magnitude != 0 ? "True" : "False";
    return (number.negative ? "-" : "") + std::to_string(number.magnitude);
  }

 private:
  const char* place(std::size_t row, std::size_t column) const {
    return array_.data.data() + row * row_step_ + offsets_[column];
  }

  template <class Word>
  static std::uint64_t load(const char* bytes) {
    Word word;
    std::memcpy(&word, bytes, sizeof word);
    return word;
  }

  std::uint64_t bits(const char* bytes, std::size_t size) const {
    const std::uint64_t word = size == 8   ? load<std::uint64_t>(bytes)
                               : size == 4 ? load<std::uint32_t>(bytes)
                               : size == 2 ? load<std::uint16_t>(bytes)
                                           : load<std::uint8_t>(bytes);
    return array_.big_endian ? __builtin_bswap64(word) >> (64 - 8 * size) : word;
  }

  const Array& array_;
  std::size_t row_step_;
  std::vector<std::size_t> offsets_ = {0};
};

/// The rows to keep. NaN is a missing value; infinity is refused.
Rows finite_rows(const InputFile& file, const ArrayMatrix& matrix, const Columns& columns,
                 const ReadOptions& options, Rows& dropped) {
  Rows kept;
  for (std::uint32_t row = 0; row < matrix.rows(); ++row) {
    bool complete = true;
    for (std::size_t column = 0; column < matrix.columns(); ++column) {
      const double value = matrix.real(row, column);
      const bool fits =
          std::isfinite(options.as == Precision::float32 ? static_cast<float>(value) : value);
      if (fits || options.non_finite || columns.roles[column] == Role::ignored) continue;
      complete = false;
      if (std::isnan(value) && options.drop_incomplete) continue;
      file.fail(fmt::format("row {}, column {}: {} {}", row + 1, column + 1, value,
                            std::isnan(value)   ? "is missing; " + how_to_drop_rows()
                            : std::isinf(value) ? "is not finite"
                                                : "overflows float32"));
    }
    (complete ? kept : dropped).push_back(row);
  }
  return kept;
}

ShortNumber array_number(const ArrayMatrix& matrix, bool floating, std::size_t row,
                         std::size_t column, std::optional<Precision> as) {
  if (floating) {
    const double value = matrix.real(row, column);
    if (!std::isfinite(value)) return short_binary(non_finite_stand_in);
    return short_binary(as == Precision::float32 ? static_cast<float>(value) : value);
  }
  const ShortNumber whole = matrix.integer(row, column);
  if (!as) return whole;
  const double near = as == Precision::float32 ? static_cast<float>(whole.magnitude)
                                               : static_cast<double>(whole.magnitude);
  return short_binary(whole.negative ? -near : near);
}

Coordinates array_coordinates(const Array& array, const ArrayMatrix& matrix, const Rows& rows,
                              const std::vector<std::size_t>& columns,
                              std::optional<Precision> as) {
  if (array.kind == ElementKind::unsigned_integer && array.element_size == 1 &&
      !array.column_major && columns.size() == matrix.columns()) {
    const auto* pixels = reinterpret_cast<const std::uint8_t*>(array.data.data());
    return {columns.size(), std::vector<std::int16_t>(pixels, pixels + array.data.size())};
  }
  const std::size_t step = 1 + 100'000 / columns.size();
  const bool floating = array.kind == ElementKind::floating;
  const auto decode = [&](std::size_t k, NumberBlock& block) -> const NumberBlock& {
    const std::size_t end = std::min(rows.size(), (k + 1) * step);
    block.entries.reserve((end - k * step) * columns.size());
    for (std::size_t i = k * step; i < end; ++i) {
      for (const std::size_t column : columns) {
        block.push(array_number(matrix, floating, rows[i], column, as));
      }
    }
    return block;
  };
  return assemble(columns.size(), 2, (rows.size() + step - 1) / step, decode);
}

}  // namespace

double half_value(std::uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const int mantissa = bits & 1023;
  double magnitude =
      std::ldexp(exponent == 0 ? mantissa : 1024 + mantissa, std::max(exponent, 1) - 25);
  if (exponent == 31)
    magnitude = mantissa == 0 ? HUGE_VAL : std::numeric_limits<double>::quiet_NaN();
  return bits >> 15 != 0 ? -magnitude : magnitude;
}

void require_whole(const InputFile& file, const Array& array) {
  if (array.shape.empty()) file.fail("holds a single number, not an array");
  Integer count = 1;
  for (const std::size_t length : array.shape) count *= length;
  if (count == 0) file.fail("holds an empty array");
  if (count * array.element_size != array.data.size()) {
    file.fail(
        fmt::format("the header promises {} elements of {} bytes, but {} bytes follow it; "
                    "copy the file again",
                    fmt::join(array.shape, " x "), array.element_size, array.data.size()));
  }
}

Records read_array(const InputFile& file, Array array, const Request& request) {
  if (array.kind == ElementKind::byte_string || array.kind == ElementKind::unicode_string) {
    file.fail("holds text; save the coordinates as numbers, and give the labels with " +
              option("labels"));
  }
  // One input of the network may come without an axis for the batch.
  if (array.shape[0] > 1 && array.data.size() / array.element_size == request.inputs) {
    if (array.shape.size() > 1) {
      request.note(fmt::format("the array of the shape {} is read as one row",
                               fmt::join(array.shape, " x ")));
    }
    array.shape.insert(array.shape.begin(), 1);
  }
  require_size(array.shape[0], array.data.size() / array.element_size / array.shape[0]);
  const ArrayMatrix matrix(array);
  const ReadOptions& options = request.options;
  if (array.shape.size() != 2 && !options.labels_file && !options.label && !options.unlabelled &&
      !request.inputs) {
    file.fail("holds no labels; give their file with " + option("labels", "FILE"));
  }
  Columns columns{{}, std::vector(matrix.columns(), Role::coordinate)};
  columns.assign(file, request);
  Rows dropped;
  Rows rows = run_of_rows(matrix.rows());
  if (array.kind == ElementKind::floating)
    rows = finite_rows(file, matrix, columns, options, dropped);
  if (rows.empty()) file.fail("has no complete row");
  Labels labels;
  for (const std::size_t column : columns.with(Role::label)) {
    for (const std::uint32_t row : rows) labels.push(matrix.label(row, column));
  }
  Coordinates coordinates =
      array_coordinates(array, matrix, rows, columns.with(Role::coordinate), options.as);
  for (std::uint32_t& row : rows) ++row;
  return {std::move(coordinates), std::move(columns), std::move(labels), std::move(rows),
          std::move(dropped)};
}

Labels array_labels(const InputFile& file, const Array& array) {
  if (array.data.size() != array.shape[0] * array.element_size) {
    file.fail(fmt::format("has the shape {}, but one label a point is needed",
                          fmt::join(array.shape, " x ")));
  }
  const ArrayMatrix matrix(array);
  Labels labels;
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    if (array.kind == ElementKind::floating && !std::isfinite(matrix.real(row, 0))) {
      file.fail(fmt::format("row {}: the label is {}", row + 1, matrix.real(row, 0)));
    }
    try {
      labels.push(matrix.label(row, 0));
    } catch (const std::filesystem::filesystem_error&) {
      file.fail(fmt::format("row {}: the label is not Unicode text", row + 1));
    }
  }
  return labels;
}

}  // namespace hullproof
