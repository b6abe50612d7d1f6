#include "hullproof/paper/decomposition/fewest_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "hullproof/paper/decomposition/conflicts.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/memory_shortage.hpp"

namespace hullproof {
namespace {

class BoundSearch {
 public:
  BoundSearch(const Points& points, const Budget& budget, FewestParts& result)
      : points_(points),
        repeats_(points),
        budget_(budget),
        slice_(budget),
        finder_(points, repeats_.distinct_classes(), slice_),
        result_(result),
        fewest_(points.classes(), 1) {}

  /// Bounds for single classes come cheaply, and cut the split of all classes short.
  void minimise() {
    const std::vector<std::size_t> counts = known().parts_by_class();
    Rows all = run_of_rows(points_.classes());
    for (const std::uint32_t label : all) {
      slice_ = budget_.share(0.5 / (all.size() - label));
      const std::size_t earlier = result_.bounds.size();
      try {
        raise({label}, {}, 2, counts[label]);
      } catch (const OutOfTime&) {
        // The bound that was reached stands.
      }
      if (result_.bounds.size() > earlier) fewest_[label] = result_.bounds.back().parts;
    }
    slice_ = budget_;
    const std::size_t sum = std::accumulate(fewest_.begin(), fewest_.end(), std::size_t{0});
    if (auto parts = raise(all, {}, sum, known().parts.size())) adopt(std::move(*parts));
  }

  /// The known DCHD serves for as long as each of its classes turns out to be smallest.
  void minimise_in_turn(const std::vector<std::uint32_t>& order) {
    std::vector<Part> chosen;
    std::vector<Rows> together;
    bool as_known = true;
    for (const std::uint32_t label : order) {
      const std::size_t upper = as_known ? known().parts_by_class()[label] : points_.size();
      std::optional<std::vector<Part>> found = raise({label}, together, 2, upper);
      as_known = !found;
      for (const Part& part : found ? *found : known().parts) {
        if (part.label != label) continue;
        chosen.push_back(part);
        together.push_back(part.rows);
      }
    }
    if (!as_known) adopt(std::move(chosen));
  }

 private:
  const Decomposition& known() const { return *result_.structure.decomposition; }

  /// Proves the bounds `from` to `upper` in turn and keeps the best, unless it meets a
  /// decomposition of the classes with fewer parts, which it returns. Throws OutOfTime.
  std::optional<std::vector<Part>> raise(const std::vector<std::uint32_t>& classes,
                                         const std::vector<Rows>& together, std::size_t from,
                                         std::size_t upper) {
    const std::size_t slot = result_.bounds.size();
    for (std::size_t parts = from; parts <= upper; ++parts) {
      slice_.progress(fmt::format("can {} do with {} parts?",
                                  classes.size() == 1 ? "one class" : "all classes", parts - 1));
      LowerBound claim{classes, together, parts, {}, {}};
      if (auto found = refute_fewer(points_, claim, fewest_, finder_.source_for(claim), slice_))
        return found;
      result_.bounds.resize(slot);
      result_.bounds.push_back(std::move(claim));
      if (classes.size() == points_.classes()) result_.lower_bound = parts;
    }
    return std::nullopt;
  }

  void adopt(std::vector<Part> parts) {
    repeats_.restore(parts);
    result_.structure.decomposition =
        confirm_parts(points_, std::move(parts), budget_.with_grace()).value();
  }

  const Points& points_;
  RepeatedPoints repeats_;
  const Budget& budget_;
  /// The share of the budget for the present question.
  Budget slice_;
  ConflictFinder finder_;
  FewestParts& result_;
  std::vector<std::size_t> fewest_;
};

FewestParts improve(const Points& points, double effort, const Budget& budget,
                    const std::function<void(BoundSearch&)>& step) {
  FewestParts result;
  result.structure = decompose(points, effort, budget);
  if (!result.structure.decomposition) return result;
  try {
    BoundSearch search(points, budget, result);
    step(search);
  } catch (...) {
    rethrow_unless_cut_short();
    result.stopped = true;
  }
  return result;
}

}  // namespace

FewestParts decompose_minimally(const Points& points, double effort, const Budget& budget) {
  return improve(points, effort, budget, &BoundSearch::minimise);
}

FewestParts decompose_sequentially(const Points& points, std::vector<std::uint32_t> order,
                                   double effort, const Budget& budget) {
  Rows all = run_of_rows(points.classes());
  if (order.empty()) order = all;
  if (!std::ranges::is_permutation(order, all))
    throw InputError("the order must name each class once");
  return improve(points, effort, budget,
                 [&](BoundSearch& search) { search.minimise_in_turn(order); });
}

}  // namespace hullproof
