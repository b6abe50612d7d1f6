#include "hullproof/jobs/range.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <nlohmann/json.hpp>

#include "hullproof/jobs/region_reading.hpp"
#include "hullproof/jobs/region_steps.hpp"
#include "hullproof/jobs/whole_networks.hpp"
#include "hullproof/regions/output_range.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// Each round goes on from the last. The first only asks for bounds without a split.
void narrow_all(std::vector<OutputRange>& ranges, const Rational& gap, const Budget& budget) {
  std::vector<OutputRange*> open;
  for (OutputRange& own : ranges) open.push_back(&own);
  for (double seconds = 0; !open.empty() && !budget.exhausted();
       seconds = std::max(4 * seconds, 0.5)) {
    std::atomic<std::size_t> left = open.size();
    parallel_for(open.size(), [&](std::size_t k) {
      if (budget.exhausted()) return;
      if (seconds == 0) open[k]->start(budget.quiet());
      if (seconds > 0 &&
          open[k]->narrow(gap, open.size() == 1 ? budget : budget.quiet().within(seconds)))
        open[k] = nullptr;
      if (open.size() > 1) budget.progress(fmt::format("{} regions to go", --left));
    });
    std::erase(open, nullptr);
  }
}

void add_claims(Certificate& certificate, const Regions& regions,
                const std::vector<OutputRange>& ranges) {
  for (std::size_t r = 0; r < ranges.size(); ++r) {
    const OutputRange& own = ranges[r];
    std::vector<Case> cases;
    for (std::size_t k = 0; k < own.ends.size() && own.proof; ++k)
      cases.push_back(OutputRange::below(k, own.ends[k].bound.value(), own.bounds_are_open));
    if (own.proof)
      certificate.add(region_claim(locus_of(regions, r), cases, *own.proof, std::nullopt));
  }
  for (std::size_t r = 0; r < ranges.size(); ++r) {
    for (std::size_t k = 0; const auto& [bound, reached, point] : ranges[r].ends) {
      if (reached) {
        certificate.add(
            counterexample_claim(locus_of(regions, r), {OutputRange::below(k, *reached, true)},
                                 {point.input, {}, 0, point.hull_weights}, std::nullopt));
      }
      ++k;
    }
  }
}

EnclosedExtreme extreme_of(OutputRange::End& end, int sign) {
  const auto signed_as = [sign](const std::optional<Rational>& number) {
    return number ? std::optional<Rational>(sign * *number) : std::nullopt;
  };
  return {signed_as(end.bound), signed_as(end.reached), std::move(end.input.input)};
}

void join(EnclosedExtreme& whole, const EnclosedExtreme& own, int sign) {
  if (!own.bound || (whole.bound && sign * (*own.bound - *whole.bound) < 0))
    whole.bound = own.bound;
  if (own.reached && (!whole.reached || sign * (*own.reached - *whole.reached) < 0))
    std::tie(whole.reached, whole.input) = std::tie(own.reached, own.input);
}

}  // namespace

RangeResult run_job(const RangeJob& job, const Control& control) {
  if (job.gap <= 0) throw InputError(option("gap") + ": it must be above 0");
  Steps steps(control);
  RangeResult result;
  result.network = steps.network(
      job.network, [&](SharedNetwork file) { return whole_network(std::move(file), job.scores); });
  const Regions& regions = result.regions = read_regions(job.region, *result.network, steps);
  result.network = steps.within(result.network, regions.bounding_box());
  const RegionSearch search = search_for(*result.network, std::nullopt);
  std::vector<OutputRange> ranges;
  static_cast<Certified&>(result) = certified_with_caution([&](Caution caution) {
    ranges.clear();
    for (std::size_t r = 0; r < regions.size(); ++r)
      ranges.emplace_back(search, regions[r], caution);
    const Budget budget = steps.search(seconds_to_check_regions(control.budget));
    narrow_all(ranges, job.gap, budget);
    Expectation whole = completion("range", std::ranges::all_of(ranges, [&](const auto& own) {
                                     return own.is_within(job.gap);
                                   }));
    if (whole.outcome != Outcome::met && !budget.exhausted())
      whole.detail =
          "the search cannot bring the bounds within the gap, or an output may have no value "
          "somewhere";
    Certificate certificate = certificate_about(regions, search.graph());
    add_claims(certificate, regions, ranges);
    return Steps(steps).certified(std::move(certificate), {whole});
  });
  for (OutputRange& own : ranges) {
    std::vector<OutputExtremes>& outputs = result.ranges.emplace_back();
    for (std::size_t k = 0; k < own.ends.size(); k += 2)
      outputs.push_back({extreme_of(own.ends[k], 1), extreme_of(own.ends[k + 1], -1)});
    if (result.overall.empty()) result.overall = outputs;
    for (std::size_t k = 0; k < outputs.size(); ++k) {
      join(result.overall[k].least, outputs[k].least, 1);
      join(result.overall[k].greatest, outputs[k].greatest, -1);
    }
  }
  return result;
}

}  // namespace hullproof
