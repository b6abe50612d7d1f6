// Evidence about two hulls, for people and for --json. Points are named by their lines in the file.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "hullproof/separation/class_questions.hpp"

namespace hullproof::cli {

/// "line 3" or "lines 3, 8, 9", and only their number if they are many.
std::string lines_text(const Points& points, const Rows& rows);
nlohmann::json lines_of(const Points& points, const Rows& rows);
/// Decimals where they are exact, and else fractions.
nlohmann::json exact_list(const Vector& values);
/// The same numbers as text.
std::string exact_text(const Vector& values, const char* separator = ", ");

/// The inequality itself where it is short, and else its size.
std::string hyperplane_text(const Hyperplane& hyperplane, const Heading& heading);
nlohmann::json hyperplane_fields(const Hyperplane& hyperplane);

std::string overlap_text(const Points& points, const Overlap& overlap);
nlohmann::json overlap_fields(const Points& points, const Overlap& overlap);

std::string margin_text(const Points& points, const Margin& margin);

/// The verdict and its evidence, without the classes' names or the margin.
std::string finding_text(const Points& points, const Finding& finding);
/// An entry of `results`. Only the labels and lines of `points` are used.
nlohmann::json finding_fields(const Points& points, const Finding& finding);

}  // namespace hullproof::cli
