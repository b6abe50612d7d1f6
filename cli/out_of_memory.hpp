#pragma once

#include "command.hpp"

namespace hullproof::cli {

/// Sets a little memory aside until an allocation fails: the destructor of a JSON value needs some.
void keep_room_to_unwind();
/// Whether GMP has found no room on the heap, and so has drawn on a small reserve.
bool heap_was_full();

/// Says that there is too little memory.
Exit lack_of_memory();
/// For a run that was stopped with nothing to give, perhaps by that lack.
Exit stopped_status();

}  // namespace hullproof::cli
