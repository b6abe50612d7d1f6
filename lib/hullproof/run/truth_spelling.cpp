#include "hullproof/run/truth_spelling.hpp"

#include <atomic>

namespace hullproof {
namespace {

std::atomic<bool> in_capitals = false;

}  // namespace

void spell_truths_in_capitals() { in_capitals = true; }

const char* truth_spelling(bool truth) {
  if (in_capitals) return truth ? "TRUE" : "FALSE";
  return truth ? "True" : "False";
}

}  // namespace hullproof
