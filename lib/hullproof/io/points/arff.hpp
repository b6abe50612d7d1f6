// Weka's ARFF: declared attributes, then a table that is dense or sparse.
#pragma once

#include "hullproof/io/points/records.hpp"

namespace hullproof {

bool is_arff(std::string_view text);
Records read_arff(const InputFile& file, std::string_view text, const Request& request);

}  // namespace hullproof
