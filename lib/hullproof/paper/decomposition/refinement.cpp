// Top-down refinement. Each round asks the open pairs of parts in parallel, and bisects enough of
// the widest parts to touch every overlap. A half inherits the planes of its part, so only pairs
// that overlapped are asked again.
#include "hullproof/paper/decomposition/refinement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "hullproof/hulls/decide.hpp"
#include "hullproof/hulls/dense/newton_search.hpp"
#include "hullproof/paper/decomposition/clusters.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

struct OpenPair {
  std::size_t first;
  std::size_t second;
  bool overlaps = false;
  std::optional<Overlap> final_overlap = {};
};

class Refinement {
 public:
  Refinement(const Cloud& cloud, Draft& draft, std::optional<std::uint32_t> whole,
             const Budget& budget)
      : cloud_(cloud), draft_(draft), whole_(whole), budget_(budget) {}

  std::optional<Overlap> run() {
    for (std::size_t j = 0; j < draft_.parts.size(); ++j) {
      for (std::size_t i = 0; i < j; ++i) {
        if (draft_.foreign(i, j) && !draft_.plane(i, j)) waiting_.push_back({i, j});
      }
    }
    while (!waiting_.empty()) {
      // Against a whole class, going deep first soon finds a point inside it, if there is one.
      // Eight pairs at a time still keep the threads busy.
      const std::size_t count =
          whole_ ? std::min<std::size_t>(8, waiting_.size()) : waiting_.size();
      std::vector<OpenPair> open(waiting_.end() - count, waiting_.end());
      waiting_.erase(waiting_.end() - count, waiting_.end());
      parallel_for(open.size(), [&](std::size_t k) { ask(open[k]); });
      for (OpenPair& pair : open) {
        if (pair.final_overlap) return std::move(pair.final_overlap);
      }
      std::erase_if(open, [](const OpenPair& pair) { return !pair.overlaps; });
      split_widest(open);
    }
    return std::nullopt;
  }

 private:
  bool splittable(std::size_t part) const {
    return draft_.parts[part].rows.size() > 1 && draft_.parts[part].label != whole_;
  }

  void ask(OpenPair& pair) {
    budget_.poll();
    budget_.progress(fmt::format("splitting: {} parts", draft_.parts.size()));
    const Sides sides = draft_.sides(cloud_, pair.first, pair.second);
    Proposal proposal = propose(sides, budget_);
    if (proposal.kind == Proposal::Kind::plane) {
      draft_.plane(pair.first, pair.second) = centred(sides, proposal.plane);
      if (draft_.plane(pair.first, pair.second)) return;
    }
    // A needless split is harmless, so a large overlap is not worth its exact solution.
    const bool can_split = splittable(pair.first) || splittable(pair.second);
    pair.overlaps = can_split && newton_pays(sides) && proposal.kind == Proposal::Kind::overlap;
    if (pair.overlaps) return;
    // Nor is a pair that doubles cannot resolve worth an exact linear program.
    Separation answer = can_split ? decide_if_easy(sides, std::move(proposal), budget_)
                                  : decide(sides, std::move(proposal), budget_);
    pair.overlaps = !std::holds_alternative<Hyperplane>(answer);
    if (pair.overlaps && !can_split) pair.final_overlap = std::move(std::get<Overlap>(answer));
  }

  void split_widest(const std::vector<OpenPair>& overlaps) {
    std::map<std::size_t, std::vector<std::size_t>> opponents;
    for (const OpenPair& pair : overlaps) {
      opponents[pair.first].push_back(pair.second);
      opponents[pair.second].push_back(pair.first);
    }
    std::multimap<double, std::size_t, std::greater<>> widest;
    for (const auto& [part, others] : opponents) {
      if (splittable(part)) widest.emplace(scatter(cloud_, draft_.parts[part].rows), part);
    }
    std::map<std::size_t, std::size_t> other_half;
    for (const auto& [width, part] : widest) {
      const auto is_split = [&](std::size_t other) { return other_half.contains(other); };
      if (std::ranges::all_of(opponents[part], is_split)) continue;
      require_few_parts(draft_.parts.size() + 1);
      auto [kept, moved] = bisect(cloud_, draft_.parts[part].rows);
      other_half[part] = draft_.parts.size();
      draft_.split(part, std::move(kept), std::move(moved));
    }
    const auto halves = [&](std::size_t part) {
      return other_half.contains(part) ? std::vector{part, other_half[part]} : std::vector{part};
    };
    for (const OpenPair& pair : overlaps) {
      for (const std::size_t i : halves(pair.first)) {
        for (const std::size_t j : halves(pair.second)) waiting_.push_back({i, j});
      }
    }
  }

  const Cloud& cloud_;
  Draft& draft_;
  std::optional<std::uint32_t> whole_;
  const Budget& budget_;
  std::vector<OpenPair> waiting_;
};

}  // namespace

std::optional<Overlap> refine(const Cloud& cloud, Draft& draft, std::optional<std::uint32_t> whole,
                              const Budget& budget) {
  return Refinement(cloud, draft, whole, budget).run();
}

}  // namespace hullproof
