#include "hullproof/io/points/number_block.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <mutex>
#include <numeric>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/large_memory.hpp"
#include "hullproof/run/option_names.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

constexpr std::size_t max_denominator_bits = 65'536;
constexpr std::size_t max_long_cell_bits = std::size_t{1} << 34;
constexpr int exponent_offset = ShortNumber::max_exponent;
constexpr std::size_t exponent_count = 2 * exponent_offset + 1;

/// What decides the common denominator and the width of the cells.
struct Extent {
  /// The largest magnitude of a short number, for each exponent.
  std::vector<std::uint64_t> largest = std::vector<std::uint64_t>(exponent_count);
  Rational largest_long = 0;
  Integer denominator = 1;

  void include(const Rational& magnitude, const Integer& divisor) {
    if (magnitude > largest_long) largest_long = magnitude;
    denominator = lcm(denominator, divisor);
    if (bit_length(denominator) <= max_denominator_bits) return;
    throw InputError(
        fmt::format("the numbers' common denominator is past the limit of {} bits; {} rounds them",
                    max_denominator_bits, option("as", "float64")));
  }
  void include(const NumberBlock& block) {
    for (const NumberBlock::Entry entry : block.entries) {
      std::uint64_t& most = largest[entry.exponent + exponent_offset];
      if (entry.magnitude > most) most = entry.magnitude;
    }
    for (const auto& [position, value] : block.long_numbers) include(abs(value), value.get_den());
  }
  void include(const Extent& other) {
    for (std::size_t e = 0; e < exponent_count; ++e) {
      largest[e] = std::max(largest[e], other.largest[e]);
    }
    include(other.largest_long, other.denominator);
  }
};

template <class Cell>
Cell as_cell(const Integer& value) {
  if constexpr (std::is_same_v<Cell, Integer>) {
    return value;
  } else {
    return low_word<Cell>(value);
  }
}

/// `factors` takes a short number with each exponent to its numerator.
template <class Cell>
std::vector<Cell> filled(const std::vector<std::size_t>& starts, const BlockSource& source,
                         const IntegerVector& factors, const Integer& denominator) {
  std::vector<Cell> signed_factors;
  for (const Integer& factor : factors) {
    signed_factors.push_back(as_cell<Cell>(factor));
    signed_factors.push_back(as_cell<Cell>(-factor));
  }
  std::vector<Cell> cells;
  resize_large(cells, starts.back());
  parallel_for(starts.size() - 1, [&](std::size_t k) {
    NumberBlock scratch;
    const NumberBlock& block = source(k, scratch);
    Cell* next = cells.data() + starts[k];
    for (const NumberBlock::Entry entry : block.entries) {
      const std::uint64_t magnitude = entry.magnitude;
      *next++ = signed_factors[2 * (entry.exponent + exponent_offset) + entry.negative] * magnitude;
    }
    for (const auto& [position, value] : block.long_numbers) {
      cells[starts[k] + position] =
          as_cell<Cell>(value.get_num() * (denominator / value.get_den()));
    }
  });
  return cells;
}

template <class Float>
std::optional<double> nearest_float(std::string_view text) {
  Float value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional<double>(value) : std::nullopt;
}

}  // namespace

void require_size(std::size_t rows, std::size_t dimensions) {
  if (dimensions > max_dimensions) {
    throw InputError(
        fmt::format("{} dimensions are past the limit of {}", dimensions, max_dimensions));
  }
  if (rows > max_numbers || rows * dimensions > max_numbers) {
    throw InputError(fmt::format("{} rows of {} numbers are past the limit of {} numbers", rows,
                                 dimensions, max_numbers));
  }
}

bool NumberBlock::push_text(std::string_view text, char decimal_mark, std::optional<Precision> as) {
  ShortNumber number;
  if (parse_short_decimal(text, decimal_mark, number)) {
    if (!as) {
      push(number);
      return true;
    }
    if (const std::optional<double> near =
            as == Precision::float32 ? nearest_float<float>(text) : nearest_float<double>(text)) {
      push(short_binary(*near));
      return true;
    }
  }
  if (decimal_mark != '.' && text.find('.') != std::string_view::npos) return false;
  std::string pointed(text);
  std::ranges::replace(pointed, decimal_mark, '.');
  std::optional<Rational> value = parse_number(pointed);
  if (!value) return false;
  if (as) {
    const std::optional<double> near = rounded(*value, *as);
    if (!near) throw InputError(fmt::format("{} overflows {}", shown(text), precision_name(*as)));
    push(short_binary(*near));
  } else {
    long_numbers.emplace_back(entries.size(), std::move(*value));
    push({});
  }
  return true;
}

void NumberBlock::truncate(std::size_t size) {
  entries.resize(size);
  while (!long_numbers.empty() && long_numbers.back().first >= size) long_numbers.pop_back();
}

Coordinates assemble(std::size_t dimensions, unsigned radix, std::size_t blocks,
                     const BlockSource& source) {
  Extent extent;
  std::vector<std::size_t> starts(blocks + 1);
  std::mutex mutex;
  parallel_for(blocks, [&](std::size_t k) {
    NumberBlock scratch;
    const NumberBlock& block = source(k, scratch);
    starts[k + 1] = block.entries.size();
    Extent own;
    own.include(block);
    const std::lock_guard lock(mutex);
    extent.include(own);
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  require_size(starts.back() / dimensions, dimensions);

  Vector powers(exponent_count);
  for (std::size_t e = 0; e < exponent_count; ++e) {
    if (extent.largest[e] == 0) continue;
    powers[e] = (radix == 2 ? power_of_two : decimal_power)(static_cast<long>(e) - exponent_offset);
    extent.include(powers[e] * extent.largest[e], powers[e].get_den());
  }
  const Integer& denominator = extent.denominator;
  IntegerVector factors;
  for (const Rational& power : powers) factors.emplace_back(power * denominator);

  const std::size_t bits = bit_length(Integer(extent.largest_long * denominator));
  const auto in = [&]<class Cell>(const Cell&) {
    return Coordinates(dimensions, filled<Cell>(starts, source, factors, denominator), denominator);
  };
  if (bits < 16) return in(std::int16_t{});
  if (bits < 64) return in(std::int64_t{});
  if (bits < 128) return in(Int128{});
  if (bit_length(denominator) * starts.back() > max_long_cell_bits) {
    throw InputError(
        fmt::format("over one denominator the numbers are past the limit of {} GiB; round the "
                    "smallest, as {} does for a file",
                    max_long_cell_bits >> 33, option("as", "float32")));
  }
  return in(Integer{});
}

}  // namespace hullproof
