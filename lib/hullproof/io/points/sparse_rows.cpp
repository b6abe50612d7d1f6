#include "hullproof/io/points/sparse_rows.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/io/points/number_block.hpp"
#include "hullproof/io/points/table_scanner.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/model/sparse_points.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

struct SparseBlock {
  NumberBlock numbers;
  Rows columns;
  /// Of each row.
  Rows lengths;

  /// A 0 is not stored.
  void push(const SparseValue& value, std::optional<Precision> as) {
    const std::size_t long_numbers = numbers.long_numbers.size();
    if (!numbers.push_text(value.text, '.', as)) {
      throw InputError(shown(value.text) + (is_missing_number(value.text)
                                                ? " is missing; " + how_to_drop_rows()
                                                : " is not a finite number"));
    }
    if (numbers.entries.back().magnitude == 0 && numbers.long_numbers.size() == long_numbers)
      return numbers.entries.pop_back();
    columns.push_back(value.index);
    ++lengths.back();
  }
};

}  // namespace

Coordinates sparse_coordinates(const InputFile& file, std::span<const SparseRow> rows,
                               std::size_t dimensions, std::optional<Precision> as,
                               const std::function<std::string(std::size_t)>& describe) {
  constexpr std::size_t step = 2048;
  std::vector<SparseBlock> blocks((rows.size() + step - 1) / step);
  read_in_parallel(blocks.size(), [&](std::size_t k) {
    const auto own = rows.subspan(k * step, std::min(step, rows.size() - k * step));
    std::size_t count = 0;
    for (const SparseRow& row : own) count += row.values.size();
    blocks[k].numbers.entries.reserve(count);
    blocks[k].columns.reserve(count);
    for (const SparseRow& row : own) {
      blocks[k].lengths.push_back(0);
      for (const SparseValue& value : row.values) {
        try {
          blocks[k].push(value, as);
        } catch (const InputError& error) {
          file.fail(row.line, fmt::format("{}: {}", describe(value.index), error.what()));
        }
      }
    }
  });
  Coordinates::Pattern pattern;
  for (const SparseBlock& block : blocks) {
    for (const std::size_t length : block.lengths)
      pattern.starts.push_back(pattern.starts.back() + length);
  }
  pattern.columns.reserve(pattern.starts.back());
  for (const SparseBlock& block : blocks)
    pattern.columns.insert(pattern.columns.end(), block.columns.begin(), block.columns.end());
  const Coordinates numbers = assemble(
      1, text_radix(as), blocks.size(),
      [&](std::size_t k, NumberBlock&) -> const NumberBlock& { return blocks[k].numbers; });
  blocks.clear();
  return in_better_form({dimensions, std::move(pattern), numbers.stored(), numbers.denominator()});
}

}  // namespace hullproof
