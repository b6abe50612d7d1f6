// How a message writes the value of a keyword argument that is true or false.
#pragma once

namespace hullproof {

/// From now on, and in this whole process, they are TRUE and FALSE, as in R.
void spell_truths_in_capitals();
const char* truth_spelling(bool truth);

}  // namespace hullproof
