#include "hullproof/certificate/packed_points.hpp"

#include <array>
#include <atomic>
#include <bit>
#include <nlohmann/json.hpp>

#include "hullproof/run/large_memory.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

constexpr std::string_view packed_digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::size_t cells_a_block = 1 << 18;

template <class Cell>
std::optional<nlohmann::json> pack_cells(const std::vector<Cell>& cells) {
  std::atomic<std::uint64_t> magnitudes = 0;
  parallel_blocks(cells.size(), cells_a_block, [&](std::size_t begin, std::size_t end) {
    std::uint64_t own = 0;
    for (std::size_t k = begin; k < end; ++k) own |= cells[k] < 0 ? ~cells[k] : cells[k];
    magnitudes |= own;
  });
  const std::size_t digits = std::bit_width(magnitudes.load()) / 6 + 1;
  if (digits > 10) return std::nullopt;
  std::string text;
  resize_large(text, digits * cells.size());
  parallel_blocks(cells.size(), cells_a_block, [&, digits](std::size_t begin, std::size_t end) {
    char* next = text.data() + digits * begin;
    for (const Cell cell : std::span(cells).subspan(begin, end - begin)) {
      std::uint64_t value = cell + (std::int64_t{1} << (6 * digits - 1));
      for (std::size_t place = digits; place-- > 0; value /= 64)
        next[place] = packed_digits[value % 64];
      next += digits;
    }
  });
  nlohmann::json packed = {{"digits", digits}};
  packed["cells"] = std::move(text);
  return packed;
}

template <class Cell>
std::vector<Cell> unpack_cells(std::string_view text, std::size_t digits) {
  std::array<std::uint8_t, 256> values{};
  for (std::size_t k = 0; k < packed_digits.size(); ++k) values[packed_digits[k]] = k;
  std::vector<Cell> cells(text.size() / digits);
  for (std::size_t k = 0; k < cells.size(); ++k) {
    std::int64_t value = 0;
    for (const unsigned char digit : text.substr(k * digits, digits))
      value = 64 * value + values[digit];
    cells[k] = static_cast<Cell>(value - (std::int64_t{1} << (6 * digits - 1)));
  }
  return cells;
}

}  // namespace

std::optional<nlohmann::json> pack_points(const Coordinates& points) {
  if (points.pattern() != nullptr || points.size() < 500'000) return std::nullopt;
  const auto* narrow = std::get_if<std::vector<std::int16_t>>(&points.cells());
  const auto* wide = std::get_if<std::vector<std::int64_t>>(&points.cells());
  std::optional<nlohmann::json> packed = narrow != nullptr ? pack_cells(*narrow)
                                         : wide != nullptr ? pack_cells(*wide)
                                                           : std::nullopt;
  if (packed) (*packed)["denominator"] = points.denominator().get_str();
  return packed;
}

Coordinates unpack_points(const nlohmann::json& packed, std::size_t dimensions) {
  return {dimensions,
          unpack_cells<std::int64_t>(packed.at("cells").get_ref<const std::string&>(),
                                     packed.at("digits")),
          Integer(packed.at("denominator").get<std::string>(), 10)};
}

}  // namespace hullproof
