// The figures for certificates of `verify` and `robust`.
#pragma once

#include "hullproof/report/contents.hpp"

namespace hullproof {

/// Up to six counterexamples, each beside its original. Throws InputError for a bad `image`, which
/// is as in ReportOptions.
std::vector<Figure> counterexample_figures(const Contents& contents, const std::string& image);
/// The largest proof's tree, and a slice of it if it splits the inputs. None if no proof splits.
std::vector<Figure> split_figures(const Contents& contents);

}  // namespace hullproof
