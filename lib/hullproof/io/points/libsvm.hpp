// LIBSVM and SVMlight: a label, then index:value for each coordinate that is not zero.
#pragma once

#include "hullproof/io/points/records.hpp"

namespace hullproof {

bool is_libsvm(std::string_view text);
Records read_libsvm(const InputFile& file, std::string_view text, const Request& request);

}  // namespace hullproof
