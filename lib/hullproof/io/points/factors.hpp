// Categorical columns, which become a coordinate for each of their values, or levels.
#pragma once

#include <span>

#include "hullproof/io/points/number_block.hpp"
#include "hullproof/io/points/records.hpp"

namespace hullproof {

/// The positions of the names in the order in which R lists a factor's levels: by value if all are
/// numbers, and else alphabetically, as in a dictionary.
Rows level_order(const std::vector<std::string>& names);

/// Makes one level of the spellings of one text or number, and puts the levels in order: first all
/// that are declared, and then the others as `level_order` says.
void settle_levels(Labels& values, const std::vector<std::string>& declared);

/// One for each coordinate. `factors` has the values of each categorical column, in order.
std::vector<Feature> variables_of(const Columns& columns, std::span<const Labels> factors);

/// Adds whole rows to `coded`: the numbers of `plain`, with the indicators in their places.
/// The rows are those of the factors from `first_row` on.
void code_factors(const NumberBlock& plain, std::size_t first_row, std::size_t rows,
                  const Columns& columns, std::span<const Labels> factors, NumberBlock& coded);

}  // namespace hullproof
