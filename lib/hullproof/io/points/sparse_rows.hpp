// What LIBSVM's format and sparse ARFF share: rows that name the numbers that are not 0.
#pragma once

#include <functional>
#include <span>

#include "hullproof/io/points/records.hpp"

namespace hullproof {

struct SparseValue {
  std::size_t index;
  std::string_view text;
};

struct SparseRow {
  std::uint32_t line;
  /// In increasing order of index.
  std::vector<SparseValue> values;
};

/// Points whose coordinates are the rows' indices. They stay sparse if that pays. `describe` names
/// an index in a message.
Coordinates sparse_coordinates(const InputFile& file, std::span<const SparseRow> rows,
                               std::size_t dimensions, std::optional<Precision> as,
                               const std::function<std::string(std::size_t)>& describe);

}  // namespace hullproof
