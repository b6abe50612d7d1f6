// Reads the `packed` points of docs/certificate.md.
#include <array>

#include "matrix.hpp"
#include "resources.hpp"

namespace hullproof_check {
namespace {

/// The value of each digit, and 64 for any other byte.
constexpr std::array<std::uint8_t, 256> digit_values = [] {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<std::uint8_t, 256> values{};
  values.fill(64);
  for (std::uint8_t k = 0; k < 64; ++k) values[digits[k]] = k;
  return values;
}();

/// Six bits a digit fit into a cell.
template <class Cell>
std::vector<Cell> unpacked(std::string_view text, std::size_t digits) {
  std::vector<Cell> cells(text.size() / digits);
  for_blocks(cells.size(), 1 << 18, [&, digits](std::size_t begin, std::size_t end) {
    const char* next = text.data() + begin * digits;
    unsigned seen = 0;
    for (Cell* cell = &cells[begin]; cell != cells.data() + end; ++cell) {
      std::int64_t value = 0;
      for (std::size_t place = 0; place < digits; ++place) {
        const unsigned digit = digit_values[static_cast<unsigned char>(*next++)];
        seen |= digit;
        value = 64 * value + digit;
      }
      *cell = static_cast<Cell>(value - (std::int64_t{1} << (6 * digits - 1)));
    }
    require(seen < 64, "the cells hold something other than digits");
  });
  return cells;
}

}  // namespace

Matrix Matrix::unpack(std::string_view text, std::size_t digits, std::size_t columns,
                      Integer denominator) {
  require(!text.empty() && text.size() % (digits * columns) == 0,
          "the cells are not a whole number of rows");
  require(denominator > 0, "a denominator is not positive");
  Matrix result;
  result.columns_ = columns;
  result.starts_.resize(text.size() / (digits * columns) + 1);
  for (std::size_t i = 0; i < result.starts_.size(); ++i) result.starts_[i] = i * columns;
  if (digits <= 5) {
    result.cells_ = unpacked<std::int32_t>(text, digits);
  } else {
    result.cells_ = unpacked<std::int64_t>(text, digits);
  }
  result.bits_ = 6 * digits;
  result.denominator_ = std::move(denominator);
  return result;
}

}  // namespace hullproof_check
