#pragma once

#include <string>
#include <string_view>

namespace hullproof {

/// Writes the bytes whole or not at all, gzipped if the name ends in .gz. Throws InputError.
void write_file(const std::string& path, std::string_view bytes);

}  // namespace hullproof
