// Binary tables of other programs, which are not read.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace hullproof {

/// The rest of a sentence that names the format of a binary file, and a way to convert it.
std::optional<std::string> foreign_table_advice(std::string_view bytes);

}  // namespace hullproof
