#include "hullproof/io/points/factors.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/io/names.hpp"

namespace hullproof {

Rows level_order(const std::vector<std::string>& names) {
  Rows order = run_of_rows(names.size());
  if (std::ranges::all_of(names, is_numeral)) {
    Vector values;
    for (const std::string& name : names) values.push_back(parse_number(name).value_or(0));
    std::ranges::stable_sort(order, [&](auto i, auto j) { return values[i] < values[j]; });
  } else {
    const std::vector<std::string> keys = dictionary_keys(names);
    std::ranges::sort(order, {}, [&](auto k) { return std::tie(keys[k], names[k]); });
  }
  return order;
}

void settle_levels(Labels& values, const std::vector<std::string>& declared) {
  declared.empty() ? values.merge_values() : values.merge(composed);
  Labels ordered;
  for (const std::string& name : declared) ordered.push(composed(name));
  Rows renamed(values.names.size());
  for (const std::uint32_t k : level_order(values.names)) {
    ordered.push(composed(values.names[k]));
    renamed[k] = ordered.indices.back();
  }
  ordered.indices = std::move(values.indices);
  for (std::uint32_t& index : ordered.indices) index = renamed[index];
  values = std::move(ordered);
}

std::vector<Feature> variables_of(const Columns& columns, std::span<const Labels> factors) {
  std::vector<Feature> variables;
  std::size_t count = 0;
  auto factor = factors.begin();
  for (const std::size_t column : columns.with(Role::coordinate)) {
    const bool named = column < columns.names.size() && !columns.names[column].empty();
    const std::string name =
        named ? valid_utf8(columns.names[column]) : fmt::format("x{}", count + 1);
    ++count;
    if (!columns.is_categorical(column)) {
      variables.push_back({name, {}, column});
      continue;
    }
    for (const std::string& level : factor++->names) variables.push_back({name, level, column});
  }
  return variables;
}

void code_factors(const NumberBlock& plain, std::size_t first_row, std::size_t rows,
                  const Columns& columns, std::span<const Labels> factors, NumberBlock& coded) {
  std::vector<const Labels*> sources;
  auto factor = factors.begin();
  for (const std::size_t column : columns.with(Role::coordinate)) {
    sources.push_back(columns.is_categorical(column) ? &*factor++ : nullptr);
  }
  std::size_t next = 0;
  auto long_number = plain.long_numbers.begin();
  for (std::size_t row = first_row; row < first_row + rows; ++row) {
    for (const Labels* source : sources) {
      const std::size_t start = coded.entries.size();
      if (source != nullptr) {
        coded.entries.resize(start + source->names.size());
        coded.entries[start + source->indices[row]].magnitude = 1;
        continue;
      }
      if (long_number != plain.long_numbers.end() && long_number->first == next) {
        coded.long_numbers.emplace_back(start, long_number++->second);
      }
      coded.entries.push_back(plain.entries[next++]);
    }
  }
}

}  // namespace hullproof
