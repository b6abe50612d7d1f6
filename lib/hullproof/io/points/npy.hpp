// NumPy's .npy, versions 1 to 3: a Python dictionary that describes the array, then its data.
#pragma once

#include "hullproof/io/points/array.hpp"

namespace hullproof {

bool is_npy(std::string_view bytes);
Array npy_array(const InputFile& file);

}  // namespace hullproof
