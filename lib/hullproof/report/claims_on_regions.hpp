// The fields and the figures of certificates of `verify` and `robust`.
#pragma once

#include "hullproof/certificate/region_claims.hpp"
#include "hullproof/model/enclosing.hpp"
#include "hullproof/report/contents.hpp"
#include "hullproof/report/page.hpp"

namespace hullproof {

/// The box that holds a claim's region.
Box box_at(const Contents& contents, const nlohmann::json& claim);
/// "the box of statement 3", or "around row 4".
std::string region_name(const Contents& contents, const nlohmann::json& claim);
/// Claims about one region have one key.
std::string region_key(const nlohmann::json& claim);
/// A claim's `norm`: "Euclidean distance" or "the max norm".
const char* norm_phrase(const nlohmann::json& claim);
/// For a counterexample: "In real arithmetic", or the run that its claim speaks of.
std::string arithmetic_of(const nlohmann::json& claim);

/// For a case of the form y_k ≤ value, the end 2k and that value; for −y_k ≤ value, the end 2k + 1.
std::optional<std::pair<std::size_t, Rational>> end_in(const Case& one);
/// The class that each output stands for, where the claims say so.
std::map<std::size_t, std::size_t> classes_by_output(const Contents& contents);

/// Whether the `region` claims are those of `compare`, which bound the float runs at single points.
bool bounds_runs_at_points(const Contents& contents);

/// Whether its claims are those of `range`: their inputs reach extremes, and refute nothing.
bool encloses_extremes(const Contents& contents);

/// Up to six counterexamples, each beside its original. Throws InputError for a bad `image`, which
/// is as in ReportOptions.
PageSection counterexample_section(const Contents& contents, const std::string& image);
/// The largest proof's tree, and a slice of it if it splits the inputs. None if no proof splits.
std::vector<Figure> split_figures(const Contents& contents);

}  // namespace hullproof
