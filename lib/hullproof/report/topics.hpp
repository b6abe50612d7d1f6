// Each of these adds what the claims of some kinds prove to the answer, and their sections to the
// page. It adds nothing if the certificate has no such claim. The answer rests on the certificate's
// claims alone, and never on those that the report adds.
#pragma once

#include "hullproof/report/contents.hpp"
#include "hullproof/report/page.hpp"

namespace hullproof {

void tell_logistic(const Contents& contents, PagePlan& plan);
/// `region` and `counterexample`.
void tell_property(const Contents& contents, PagePlan& plan);
/// The same kinds, where they enclose the extremes of the outputs.
void tell_extremes(const Contents& contents, PagePlan& plan);
/// `all_pairs` and `one_pair`, for distances and for slopes.
void tell_local_distances(const Contents& contents, PagePlan& plan);
void tell_slopes(const Contents& contents, PagePlan& plan);
/// `classification`, `theorem` and `float_classification`.
void tell_classification(const Contents& contents, PagePlan& plan);
/// `robust` and `broken`.
void tell_robustness(const Contents& contents, PagePlan& plan);
void tell_rounding(const Contents& contents, PagePlan& plan);
/// `values` and `ray`.
void tell_values(const Contents& contents, PagePlan& plan);
/// `gram` and `change`.
void tell_orthogonality(const Contents& contents, PagePlan& plan);
/// The bounds on the Lipschitz constant, if there is an upper one.
void tell_lipschitz(const Contents& contents, PagePlan& plan);
void tell_radii(const Contents& contents, PagePlan& plan);
/// What `distance`, `stretch` and `ratio` say beyond those bounds.
void tell_input_distances(const Contents& contents, PagePlan& plan);
void tell_distortion(const Contents& contents, PagePlan& plan);
/// `decomposition` and `lower_bound`.
void tell_parts(const Contents& contents, PagePlan& plan);
/// Pairs of classes, if they are decided at several depths; or else those at one.
void tell_pairs_by_layer(const Contents& contents, PagePlan& plan);
void tell_pairs(const Contents& contents, PagePlan& plan);
/// The overlaps that show one point to have two classes.
void tell_shared_points(const Contents& contents, PagePlan& plan);
/// Claims about two sets that are neither of those.
void tell_other_sets(const Contents& contents, PagePlan& plan);
void tell_class_distances(const Contents& contents, PagePlan& plan);

}  // namespace hullproof
