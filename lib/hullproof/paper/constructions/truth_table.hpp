// Any Boolean function as a network with one hidden layer.
#pragma once

#include <string_view>

#include "hullproof/model/network.hpp"
#include "hullproof/model/points.hpp"

namespace hullproof {

constexpr std::size_t max_truth_table_inputs = 12;

struct Circuit {
  /// All 2ⁿ inputs, in the order of s = Σ 2ⁱxᵢ, labelled "0" or "1".
  Points table;
  /// One output, which is exactly the label.
  Network network;
};

/// `outputs` has the digit 0 or 1 for s = 0, 1, …, 2ⁿ − 1; blanks and commas between them are
/// skipped. Throws InputError.
Circuit truth_table(std::string_view outputs);

}  // namespace hullproof
