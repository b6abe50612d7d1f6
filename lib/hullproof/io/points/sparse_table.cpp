#include "hullproof/io/points/sparse_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/io/points/factors.hpp"
#include "hullproof/io/points/table_scanner.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

std::string_view number_text(const ArffToken& token) {
  const std::string_view text =
      token.is_quoted() ? trimmed(token.text.substr(1, token.text.size() - 2)) : token.text;
  const std::optional<bool> truth = truth_value(text);
  return !truth ? text : *truth ? "1" : "0";
}

}  // namespace

SparseTable::SparseTable(const InputFile& file, Columns columns,
                         const std::vector<ArffToken>& omitted, const ReadOptions& options)
    : file_(file),
      columns_(std::move(columns)),
      options_(options),
      factors_(columns_.categorical.size()) {
  for (std::size_t column = 0; column < omitted.size(); ++column) {
    if (is_text(column) || number_text(omitted[column]) != "0")
      defaults_.push_back({column, omitted[column]});
  }
}

bool SparseTable::is_text(std::size_t column) const {
  return columns_.roles[column] == Role::label || columns_.is_categorical(column);
}

bool SparseTable::is_missing(const ArffCell& cell) const {
  return is_text(cell.column) ? cell.token.text.empty() || cell.token.text == "?"
                              : is_missing_number(number_text(cell.token));
}

void SparseTable::add(std::uint32_t line, const std::vector<ArffCell>& given) {
  std::vector<ArffCell> cells;
  std::ranges::set_union(given, defaults_, std::back_inserter(cells), {}, &ArffCell::column,
                         &ArffCell::column);
  std::erase_if(cells,
                [&](const ArffCell& cell) { return columns_.roles[cell.column] == Role::ignored; });
  for (const ArffCell& cell : cells) {
    if (!is_missing(cell)) continue;
    if (options_.drop_incomplete) return dropped_.push_back(rows_.size() + dropped_.size());
    throw InputError(fmt::format("{}: the {} is missing; {}, and {} the column",
                                 columns_.describe(cell.column),
                                 columns_.roles[cell.column] == Role::label ? "label" : "value",
                                 how_to_drop_rows(), option("ignore", cell.column + 1)));
  }
  SparseRow& row = rows_.emplace_back(SparseRow{line, {}});
  auto factor = factors_.begin();
  for (const auto& [column, token] : cells) {
    if (columns_.roles[column] == Role::label) {
      labels_.push(token.value());
    } else if (columns_.is_categorical(column)) {
      if (!is_utf8(token.value()))
        throw InputError(shown(token.text) + " is not UTF-8; save the file as UTF-8");
      factor++->push(token.value());
      row.values.push_back({column, "1"});
    } else {
      row.values.push_back({column, number_text(token)});
    }
  }
}

Records SparseTable::finish() {
  if (rows_.empty()) file_.fail(dropped_.empty() ? "has no rows of data" : "has no complete row");
  auto unsettled = factors_.begin();
  for (const auto& own : columns_.categorical) settle_levels(*unsettled++, own.second);
  std::vector<Feature> variables = variables_of(columns_, factors_);
  std::vector<std::size_t> first_coordinates(columns_.roles.size());
  for (std::size_t j = variables.size(); j-- > 0;) first_coordinates[variables[j].column] = j;
  std::vector<std::uint32_t> lines;
  for (SparseRow& row : rows_) {
    auto factor = factors_.begin();
    for (SparseValue& value : row.values) {
      value.index = first_coordinates[value.index];
      if (variables[value.index].level) value.index += factor++->indices[lines.size()];
    }
    lines.push_back(row.line);
  }
  return {sparse_coordinates(file_, rows_, variables.size(), options_.as,
                             [&](std::size_t j) { return columns_.describe(variables[j].column); }),
          std::move(columns_),
          std::move(labels_),
          std::move(lines),
          std::move(dropped_),
          {std::move(variables)}};
}

}  // namespace hullproof
