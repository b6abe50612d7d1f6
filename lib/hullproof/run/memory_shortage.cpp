#include "hullproof/run/memory_shortage.hpp"

#include <atomic>
#include <new>

#include "hullproof/run/budget.hpp"

namespace hullproof {
namespace {

std::atomic<bool> shortage = false;

}  // namespace

void note_memory_shortage() { shortage = true; }
bool memory_was_short() { return shortage; }

void rethrow_unless_cut_short() {
  try {
    throw;
  } catch (const OutOfTime&) {
    // The caller keeps what it has.
  } catch (const std::bad_alloc&) {
    note_memory_shortage();
  }
}

}  // namespace hullproof
