// IDX, the format of MNIST: two zero bytes, a type, a rank, the lengths and the data, big-endian.
#pragma once

#include "hullproof/io/points/array.hpp"

namespace hullproof {

bool is_idx(std::string_view bytes);
Array idx_array(const InputFile& file);

}  // namespace hullproof
