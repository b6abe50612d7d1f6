// The words for DCHDs, for distances, and for orthogonal cascades.
#pragma once

#include "text.hpp"

namespace hullproof::cli {

/// The counts of the points, and what is known of their hulls.
void describe_structure(const Document& answer, Text& text);
/// The distortion and the margins.
void describe_distances(const Document& answer, Text& text);
void describe_cascade(const Document& answer, Text& text);

}  // namespace hullproof::cli
