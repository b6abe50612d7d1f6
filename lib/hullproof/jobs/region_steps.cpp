#include "hullproof/jobs/region_steps.hpp"

#include <algorithm>

#include "hullproof/run/input_error.hpp"

namespace hullproof {

RegionSearch search_for(const StoredGraph& stored, std::optional<Precision> precision) {
  if (precision == Precision::float64 && stored.rounded_factors == Precision::float32) {
    throw InputError(
        "the factors of the network's BatchNormalization are rounded to float32, so a float64 run "
        "of it is not covered");
  }
  return RegionSearch(precision ? stored.program : stored.graph, precision);
}

double seconds_to_check_regions(const Budget& budget) {
  if (!budget.deadline) return 0;
  return std::chrono::duration<double>(*budget.deadline - Budget::Clock::now()).count() / 4;
}

Caution more_cautious(Caution caution) {
  if (caution == Caution::exact) throw;
  return caution == Caution::usual ? Caution::ample : Caution::exact;
}

void note_clipping(const StoredGraph& stored, const Box& box, Steps& steps) {
  const std::string notice =
      "the region reaches past the ranges to which the network's file clips its inputs";
  if (!stored.input_box || std::ranges::count(steps.notices, notice) > 0 ||
      (stored.input_box->contains(box.least) && stored.input_box->contains(box.most))) {
    return;
  }
  steps.warn(steps.notices.emplace_back(notice));
}

}  // namespace hullproof
