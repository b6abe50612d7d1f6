// What separates the two classes of a logistic regression, in words.
#pragma once

#include "hullproof/report/contents.hpp"

namespace hullproof {

/// A score with whole weights at each point, times the denominator of the coordinates.
IntegerVector score_levels(const Contents& contents, const Unit& score);

/// Such as: All 13 rows with “NV” = 1 have “HG” = “1”. There is a sentence for each sign that the
/// score takes. It has a term, is positive only on the class `above`, and negative only on the
/// other one.
std::vector<std::string> rule_sentences(const Contents& contents, const Unit& score,
                                        std::size_t above);

}  // namespace hullproof
