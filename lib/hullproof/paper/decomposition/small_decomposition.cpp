#include "hullproof/paper/decomposition/small_decomposition.hpp"

#include "hullproof/paper/decomposition/local_search.hpp"
#include "hullproof/paper/decomposition/refinement.hpp"
#include "hullproof/paper/decomposition/shared_separators.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

std::variant<Decomposition, Overlap> refine_and_dissolve(const Points& points,
                                                         const RepeatedPoints& repeats,
                                                         std::optional<std::uint32_t> whole,
                                                         double effort, const Budget& budget) {
  if (!repeats.shared().empty()) throw InputError("two classes share a point, so no DCHD exists");
  require_few_parts(points.classes());
  const Cloud cloud(points.coordinates());
  Draft refined(repeats.distinct_classes());
  if (std::optional<Overlap> inside = refine(cloud, refined, whole, budget)) return *inside;
  Draft dissolved = refined;
  // The rest of the time is for the exact hyperplanes, without which the parts prove nothing.
  dissolve_parts(cloud, dissolved, effort, budget.share(0.6));
  const Budget finishing = budget.with_grace();
  std::optional<Decomposition> result = share_separators(cloud, std::move(dissolved), finishing);
  // Only the local search takes a floating-point plane on trust near the limit of its precision.
  if (!result) result = share_separators(cloud, std::move(refined), finishing);
  repeats.restore(result.value().parts);
  return std::move(*result);
}

}  // namespace

Decomposition small_decomposition(const Points& points, const RepeatedPoints& repeats,
                                  double effort, const Budget& budget) {
  return std::get<Decomposition>(
      refine_and_dissolve(points, repeats, std::nullopt, effort, budget));
}

std::variant<Decomposition, Overlap> decomposition_around(const Points& points,
                                                          const RepeatedPoints& repeats,
                                                          std::uint32_t whole, double effort,
                                                          const Budget& budget) {
  return refine_and_dissolve(points, repeats, whole, effort, budget);
}

}  // namespace hullproof
