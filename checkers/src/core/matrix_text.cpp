// Reads the rows of docs/certificate.md, straight into machine integers where they fit.
#include <algorithm>
#include <charconv>

#include "matrix.hpp"
#include "resources.hpp"

namespace hullproof_check {
namespace {

constexpr std::size_t max_digits = 1'000'000;

/// Abandons the reading of a matrix, which starts again with wider cells.
struct TooNarrow {};

bool is_digit(char letter) { return '0' <= letter && letter <= '9'; }

/// Reads the integer at `at`, moves past it, and raises `bits` to the length of its magnitude.
template <class Cell>
Cell read_cell(const char*& at, const char* end, std::size_t& bits) {
  const bool negative = at != end && *at == '-';
  const char* digits = at += negative;
  std::conditional_t<sizeof(Cell) <= 8, std::uint64_t, __uint128_t> magnitude = 0;
  for (; at != end && is_digit(*at); ++at) magnitude = 10 * magnitude + (*at - '0');
  require(at != digits, "an integer is missing or malformed");
  if (at - digits > (sizeof(Cell) <= 8 ? 19 : 38)) throw TooNarrow();
  while ((magnitude >> bits) != 0) {
    if (++bits >= 8 * sizeof(Cell)) throw TooNarrow();
  }
  return static_cast<Cell>(negative ? -magnitude : magnitude);
}

template <>
Integer read_cell<Integer>(const char*& at, const char* end, std::size_t& bits) {
  const char* start = std::exchange(at, std::find(at, end, ' '));
  Integer value = parse_integer({start, at});
  bits = std::max(bits, bits_of(value));
  return value;
}

/// A row's entries, and the text of its denominator.
std::pair<std::string_view, std::string_view> split_row(std::string_view row) {
  const std::size_t slash = row.find('/');
  if (slash == std::string_view::npos) return {row, "1"};
  require(slash > 0 && row[slash - 1] == ' ', "a row's denominator must follow a blank");
  return {row.substr(0, slash - 1), row.substr(slash + 1)};
}

bool is_sparse(std::string_view cells) {
  return cells.empty() || cells.find(':') != std::string_view::npos;
}

Integer parse_denominator(std::string_view text) {
  Integer value = parse_integer(text);
  require(value > 0, "a denominator is not positive");
  return value;
}

}  // namespace

Integer parse_integer(std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  require(!digits.empty() && std::all_of(digits.begin(), digits.end(), is_digit),
          "an integer is missing or malformed");
  require(digits.size() <= max_digits, "an integer has more than ", max_digits, " digits");
  long word = 0;
  if (std::from_chars(text.begin(), text.end(), word).ec == std::errc()) return word;
  thread_local std::string terminated;
  return Integer(terminated = text, 10);
}

template <class Cell>
bool Matrix::read_cells(const std::vector<std::string_view>& rows) try {
  auto& cells = cells_.emplace<std::vector<Cell>>();
  std::vector<std::size_t> bits(rows.size());
  const auto read_row = [&](std::size_t i) {
    const std::string_view text = split_row(rows[i]).first;
    const bool sparse = is_sparse(text);
    const char* at = text.data();
    const char* end = at + text.size();
    std::size_t longest = 0;
    for (std::size_t k = starts_[i], least = 0; k < starts_[i + 1]; ++k) {
      if (k > starts_[i]) require(at != end && *at++ == ' ', "row ", i, " is malformed");
      if (sparse) {
        std::uint32_t column = 0;
        const auto [colon, error] = std::from_chars(at, end, column);
        require(error == std::errc() && colon != end && *colon == ':', "row ", i, " is malformed");
        require(least <= column && column < columns_, "row ", i, " has the index ", column,
                " out of order or range");
        least = column + 1;
        at = colon + 1;
        if (!where_.empty()) where_[k] = column;
      }
      cells[k] = read_cell<Cell>(at, end, longest);
    }
    require(at == end, "row ", i, " is malformed");
    bits[i] = longest;
  };
  // The first row mostly shows whether the width will do, before memory is taken for the others.
  cells.resize(stored(0));
  read_row(0);
  cells.resize(stored());
  for_blocks(rows.size(), 1 + 100'000 / (1 + stored() / rows.size()), [&](auto begin, auto end) {
    for (std::size_t i = std::max<std::size_t>(begin, 1); i < end; ++i) read_row(i);
  });
  bits_ = *std::max_element(bits.begin(), bits.end());
  return true;
} catch (const TooNarrow&) {
  return false;
}

Matrix Matrix::over_common_denominator(const std::vector<std::string_view>& texts) && {
  for (const std::string_view row : texts) {
    const Integer own = parse_denominator(split_row(row).second);
    spend(dot_steps(16, bits_of(denominator_), bits_of(own)));
    denominator_ = lcm(denominator_, own);
  }
  require_room(stored(), bits_ + bits_of(denominator_));
  spend(dot_steps(4.0 * stored(), bits_, bits_of(denominator_)));
  const auto factor_of = [&](std::size_t i) -> Integer {
    return denominator_ / parse_denominator(split_row(texts[i]).second);
  };
  // Long cells have room for any product.
  if (auto* cells = std::get_if<std::vector<Integer>>(&cells_)) {
    for (std::size_t i = 0; i < rows(); ++i) {
      const Integer factor = factor_of(i);
      for (std::size_t k = starts_[i]; k < starts_[i + 1]; ++k)
        bits_ = std::max(bits_, bits_of((*cells)[k] *= factor));
    }
    return std::move(*this);
  }
  std::vector<Entries> scaled;
  for (std::size_t i = 0; i < rows(); ++i) {
    const Integer factor = factor_of(i);
    for (auto& entry : scaled.emplace_back(entries(i))) entry.second *= factor;
  }
  return {scaled, columns_, denominator_};
}

Matrix Matrix::parse(const std::vector<std::string_view>& rows, std::size_t columns,
                     bool may_be_sparse) {
  require(!rows.empty(), "there are no rows");
  Matrix result;
  result.columns_ = columns;
  result.starts_.resize(rows.size() + 1);
  const std::string_view denominator = split_row(rows[0]).second;
  std::atomic<bool> one_denominator = true;
  for_blocks(rows.size(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const auto [text, own_denominator] = split_row(rows[i]);
      const std::size_t count = text.empty() ? 0 : 1 + std::count(text.begin(), text.end(), ' ');
      const bool sparse = is_sparse(text);
      require(may_be_sparse || !sparse, "row ", i, " is sparse");
      require(sparse ? count <= columns : count == columns, "row ", i, " has length ", count,
              ", not ", columns);
      if (own_denominator != denominator) one_denominator = false;
      result.starts_[i + 1] = count;
    }
  });
  for (std::size_t i = 0; i < rows.size(); ++i) result.starts_[i + 1] += result.starts_[i];
  if (!result.is_dense()) result.where_.resize(result.stored());
  if (!result.read_cells<std::int16_t>(rows) && !result.read_cells<std::int32_t>(rows) &&
      !result.read_cells<std::int64_t>(rows) && !result.read_cells<Int128>(rows)) {
    result.read_cells<Integer>(rows);
  }
  if (!one_denominator) return std::move(result).over_common_denominator(rows);
  result.denominator_ = parse_denominator(denominator);
  return result;
}

}  // namespace hullproof_check
