// A message names an option as the user's front end spells it.
#pragma once

#include <string>
#include <string_view>

namespace hullproof {

/// From now on, and in this whole process, options are keyword arguments, as in Python.
void spell_options_as_keywords();

/// "--max-lipschitz" or "max_lipschitz".
std::string option(std::string_view name);
/// "--divide N" or "divide=N". A value with commas is a list, and one in lower case is text;
/// yes and no are truth values.
std::string option(std::string_view name, std::string_view value);
std::string option(std::string_view name, std::size_t number);
/// An option without a value, switched on: "--scores" or "scores=True".
std::string flag(std::string_view name);

}  // namespace hullproof
