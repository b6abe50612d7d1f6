// A search that runs out of memory ends as one that runs out of time, and what is proved stands.
#pragma once

namespace hullproof {

/// Memory belongs to the whole process, and so does this record, which is never cleared. It tells
/// a front end why an answer is not whole.
void note_memory_shortage();
bool memory_was_short();

/// For a handler, around a step that leaves nothing half done. It returns if the budget or the
/// memory has run out, and rethrows any other exception.
void rethrow_unless_cut_short();

}  // namespace hullproof
