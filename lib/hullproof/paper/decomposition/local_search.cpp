// Guided ejection search, which Nagata and Bräysy (2009) use to remove routes from a delivery plan.
// A part is dissolved, and its points look for other parts: all together, then in halves, then
// singly. A point that fits nowhere pushes others out, and its price rises, so that hard points
// come to stay and easy ones move. If the homeless do not run out in time, the attempt is undone.
#include "hullproof/paper/decomposition/local_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "hullproof/paper/decomposition/clusters.hpp"
#include "hullproof/paper/decomposition/insertion.hpp"

namespace hullproof {
namespace {

constexpr double unaffordable = std::numeric_limits<double>::infinity();

class EjectionSearch {
 public:
  EjectionSearch(const Cloud& cloud, Draft& draft, double effort, const Budget& budget)
      : cloud_(cloud),
        draft_(draft),
        budget_(budget),
        planner_(cloud, draft, budget),
        effort_(effort),
        centres_(draft.parts.size()),
        prices_(cloud.exact().size()),
        labels_(cloud.exact().size()) {
    double cells = 0;
    for (const Part& part : draft.parts) {
      for (const std::uint32_t row : part.rows) labels_[row] = part.label;
      cells += static_cast<double>(part.rows.size()) * cloud.dimensions();
    }
    // In seconds of counted work: about one for small data, one more for 40,000 numbers, and two
    // minutes at most.
    most_work_ = effort * std::min(1.2 + 2.5e-5 * cells, 120.0);
    renew_allowance(draft.parts.size());
  }

  /// Each sweep tries every part, smallest first. One that gains little doubles the patience.
  void run() {
    for (std::size_t patience = 0; !spent();) {
      std::vector<std::size_t> order = list_parts();
      const std::size_t before = order.size();
      // Classes that overlap need one part more than there are classes. Patience grows with the
      // number of parts, since each push can then travel further.
      if (before <= open_.size() + 1 ||
          static_cast<double>(patience) > 64 * effort_ * std::sqrt(before))
        return;
      std::ranges::stable_sort(order, {},
                               [&](std::size_t k) { return draft_.parts[k].rows.size(); });
      std::size_t count = before;
      for (const std::size_t part : order) {
        if (spent()) return;
        budget_.progress(fmt::format("dissolving: {} parts", count));
        if (!attempt(part, patience)) continue;
        count = list_parts().size();
        renew_allowance(count);
      }
      // Little is under 5% of the parts.
      if (20 * (before - count) < before) patience = 2 * patience + 2;
    }
  }

 private:
  /// The search stops paying when no part has gone for a while: a moment for each part
  /// that might, or in many dimensions the time of some dozens of new planes.
  void renew_allowance(std::size_t parts) {
    const double wait = std::max(0.08 * parts, 4e-8 * std::pow(cloud_.dimensions(), 3));
    allowance_ = std::min(most_work_, planner_.work() + effort_ * wait);
  }

  bool spent() const { return planner_.work() >= allowance_ || budget_.exhausted(); }

  /// Opens the parts that have points, and returns them.
  std::vector<std::size_t> list_parts() {
    std::vector<std::size_t> all;
    open_.clear();
    for (std::size_t k = 0; k < draft_.parts.size(); ++k) {
      if (draft_.parts[k].rows.empty()) continue;
      open_[draft_.parts[k].label].push_back(k);
      all.push_back(k);
    }
    return all;
  }

  bool attempt(std::size_t part, std::size_t patience) {
    std::vector<std::size_t>& siblings = open_[draft_.parts[part].label];
    if (draft_.parts[part].rows.empty() || siblings.size() < 2) return false;
    std::erase(siblings, part);
    // A row cannot leave the only part of its class.
    for (std::size_t row = 0; row < prices_.size(); ++row) prices_[row] = 1;
    for (const auto& [label, parts] : open_) {
      if (parts.size() > 1) continue;
      for (const std::uint32_t row : draft_.parts[parts[0]].rows) prices_[row] = unaffordable;
    }
    planner_.charge(prices_.size());
    saved_rows_.clear();
    saved_planes_.clear();
    try {
      if (rehouse(std::exchange(edit(part), {}), patience)) return true;
    } catch (const OutOfTime&) {
      // Undone below, like any attempt that fails.
    }
    for (auto& [changed, rows] : saved_rows_) {
      draft_.parts[changed].rows = std::move(rows);
      centres_[changed].clear();
    }
    for (auto& [pair, plane] : saved_planes_)
      draft_.plane(pair.first, pair.second) = std::move(plane);
    siblings.push_back(part);
    return false;
  }

  /// `patience` is the number of times that a point may push others out.
  bool rehouse(Rows rows, std::size_t patience) {
    std::vector<Rows> homeless = {std::move(rows)};
    for (std::size_t pushes = 0; !homeless.empty();) {
      if (spent()) return false;
      const Rows group = std::move(homeless.back());
      homeless.pop_back();
      const std::vector<Host> hosts = hosts_for(group);
      if (fit(hosts, group)) continue;
      if (patience == 0) return false;
      if (group.size() > 1) {
        auto [first, second] = bisect(cloud_, group);
        homeless.push_back(std::move(first));
        homeless.push_back(std::move(second));
        continue;
      }
      if (++pushes > patience) return false;
      prices_[group[0]] += 1;
      const Insertion push = cheapest_push(hosts, group);
      if (push.complete) {
        apply(push, group);
        for (const auto& [from, row] : push.ejected) homeless.push_back({row});
      } else {
        homeless.insert(homeless.begin(), group);
      }
    }
    return true;
  }

  /// The nearest parts of the rows' class, least obstructed first.
  std::vector<Host> hosts_for(const Rows& rows) {
    // A survey tests the rows against every foreign part, and a distant host is seldom free.
    constexpr std::size_t surveyed = 8;
    const std::vector<double> middle = centroid(cloud_, rows);
    std::vector<std::pair<double, std::size_t>> nearest;
    for (const std::size_t part : open_[labels_[rows[0]]]) {
      if (centres_[part].empty()) centres_[part] = centroid(cloud_, draft_.parts[part].rows);
      const bool vacant = draft_.parts[part].rows.empty();
      nearest.emplace_back(vacant ? 0 : squared_length_between(middle, centres_[part]), part);
    }
    planner_.charge(nearest.size() * (40 + cloud_.dimensions()));
    std::ranges::sort(nearest);
    std::vector<Host> hosts;
    for (std::size_t k = 0; k < std::min(surveyed, nearest.size()); ++k) {
      hosts.push_back(planner_.survey(nearest[k].second, rows));
      if (hosts.back().obstacles.empty()) break;
    }
    std::ranges::stable_sort(hosts, {}, &Host::intrusion);
    return hosts;
  }

  bool fit(const std::vector<Host>& hosts, const Rows& rows) {
    for (const Host& host : hosts) {
      const Insertion insertion = planner_.plan(host, rows, prices_, 0);
      if (!insertion.complete) continue;
      apply(insertion, rows);
      return true;
    }
    return false;
  }

  Insertion cheapest_push(const std::vector<Host>& hosts, const Rows& rows) {
    // Planning a push searches for new planes, so fewer hosts are tried than are surveyed.
    constexpr std::size_t tried = 4;
    Insertion best;
    for (std::size_t k = 0; k < std::min(tried, hosts.size()); ++k) {
      Insertion push =
          planner_.plan(hosts[k], rows, prices_, best.complete ? best.price : unaffordable);
      if (push.complete) best = std::move(push);
    }
    return best;
  }

  Rows& edit(std::size_t part) {
    saved_rows_.try_emplace(part, draft_.parts[part].rows);
    centres_[part].clear();
    return draft_.parts[part].rows;
  }

  void apply(const Insertion& insertion, const Rows& rows) {
    for (const auto& [from, row] : insertion.ejected) std::erase(edit(from), row);
    Rows& own = edit(insertion.part);
    own.insert(own.end(), rows.begin(), rows.end());
    for (const auto& [other, plane] : insertion.planes) {
      FloatPlane& place = draft_.plane(insertion.part, other);
      saved_planes_.try_emplace(std::minmax(insertion.part, other), place);
      place = plane;
    }
  }

  const Cloud& cloud_;
  Draft& draft_;
  const Budget& budget_;
  InsertionPlanner planner_;
  double effort_;
  double most_work_ = 0;
  double allowance_ = 0;
  /// By part; empty where it is out of date.
  std::vector<std::vector<double>> centres_;
  /// Both by row.
  std::vector<double> prices_;
  std::vector<std::uint32_t> labels_;
  /// The parts of each class that may take points.
  std::map<std::uint32_t, std::vector<std::size_t>> open_;
  /// What the attempt has changed, as it was before.
  std::map<std::size_t, Rows> saved_rows_;
  std::map<std::pair<std::size_t, std::size_t>, FloatPlane> saved_planes_;
};

}  // namespace

void dissolve_parts(const Cloud& cloud, Draft& draft, double effort, const Budget& budget) {
  // The moves need float planes, which a sparse cloud does not give.
  if (cloud.sparse() == nullptr) EjectionSearch(cloud, draft, effort, budget).run();
}

}  // namespace hullproof
