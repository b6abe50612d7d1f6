// Evidence about two hulls, for people and for --json. Points are named by their lines in the file.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "hullproof/hulls/class_evidence.hpp"

namespace hullproof::cli {

/// "line 3" or "lines 3, 8, 9", and only their number if they are many.
std::string lines_text(const Points& points, const Rows& rows);
nlohmann::json lines_of(const Points& points, const Rows& rows);
/// Decimals where they are exact, and else fractions.
nlohmann::json exact_list(const Vector& values);
/// The same numbers as text.
std::string exact_text(const Vector& values, const char* separator = ", ");
/// Up to `most` numbers. A long one is rounded, and marked ~.
std::string values_text(const Vector& values, std::size_t most = 10);

/// The inequality itself where it is short, and else its size. `columns` are as in Evidence.
std::string hyperplane_text(const Hyperplane& hyperplane, const Heading& heading,
                            const std::optional<Rows>& columns = {});

std::string overlap_text(const Points& points, const Overlap& overlap);
nlohmann::json overlap_fields(const Points& points, const Overlap& overlap);

std::string margin_text(const Points& points, const Margin& margin);

/// The verdict and its evidence, without the classes' names or the margin.
std::string finding_text(const Points& points, const Finding& finding,
                         const std::optional<Rows>& columns = {});
/// An entry of `results`. Only the labels and lines of `points` are used.
nlohmann::json finding_fields(const Points& points, const Finding& finding,
                              const std::optional<Rows>& columns = {});

/// "3" or "3 to 5".
std::string errors_range(const ErrorBounds& bounds);
std::string errors_text(const Points& points, const Question& question, const ErrorBounds& bounds);
/// Adds `errors` to a finding's fields, if they are known.
void add_errors_fields(const Points& points, const Finding& finding,
                       const std::optional<ErrorBounds>& bounds, nlohmann::json& fields);

}  // namespace hullproof::cli
