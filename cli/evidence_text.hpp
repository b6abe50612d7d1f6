// Evidence about two hulls, for people and for --json. Points are named by their lines in the file.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "hullproof/model/points.hpp"
#include "hullproof/separation/margin.hpp"

namespace hullproof::cli {

/// "1 part" or "2 parts", for a noun whose plural ends in s.
std::string counted(std::size_t count, const std::string& noun);
/// "line 3" or "lines 3, 8, 9", and only their number if they are many.
std::string lines_text(const Points& points, const Rows& rows);
nlohmann::json lines_of(const Points& points, const Rows& rows);
/// Decimals where they are exact, and else fractions.
nlohmann::json exact_list(const Vector& values);
/// The same numbers as text.
std::string exact_text(const Vector& values, const char* separator = ", ");

/// The inequality itself where it is short, and else its size.
std::string hyperplane_text(const Hyperplane& hyperplane);
nlohmann::json hyperplane_fields(const Hyperplane& hyperplane);

std::string overlap_text(const Points& points, const Overlap& overlap);
nlohmann::json overlap_fields(const Points& points, const Overlap& overlap);

std::string margin_text(const Points& points, const Margin& margin);
nlohmann::json margin_fields(const Points& points, const Margin& margin);

}  // namespace hullproof::cli
