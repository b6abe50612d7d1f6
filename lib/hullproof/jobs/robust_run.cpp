#include "hullproof/jobs/robust_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "hullproof/jobs/lipschitz_radii.hpp"
#include "hullproof/jobs/resumption.hpp"
#include "hullproof/jobs/tasks.hpp"
#include "hullproof/regions/unfinished.hpp"
#include "hullproof/run/parallel.hpp"

namespace hullproof {
namespace {

/// The witnesses of a long file take most of the memory, so a certificate gets no copies of them.
class LentWitnesses {
 public:
  /// A vector that grew would copy them, since GMP's moves may throw.
  explicit LentWitnesses(std::size_t most) { all.reserve(most); }
  LentWitnesses(const LentWitnesses&) = delete;
  ~LentWitnesses() {
    for (std::size_t k = 0; k < owners_.size(); ++k) std::swap(*owners_[k], all[k].evidence);
  }

  void add(Around<Witness> entry, Witness& owner) {
    all.push_back(std::move(entry));
    owners_.push_back(&owner);
    std::swap(owner, all.back().evidence);
  }

  std::vector<Around<Witness>> all;

 private:
  std::vector<Witness*> owners_;
};

}  // namespace

RobustRun::RobustRun(const RobustJob& job, const RegionSearch& search, const Regions& regions,
                     std::vector<std::size_t> outputs, const std::optional<Cluster>& cluster)
    : cluster_(cluster),
      job_(job),
      eps_(regions.radius),
      points_(regions.inputs.value().points),
      setting_{search, points_.coordinates(), regions.how, job.tolerance},
      how_{regions.how, std::move(outputs), search.precision()} {
  for (std::uint32_t k = 0; k < regions.size(); ++k)
    all_.emplace_back(setting_, regions.rows(k),
                      job.tolerance ? 0 : how_.outputs[job.hulls ? k : points_.labels()[k]]);
}

void RobustRun::resume(const std::string& path) {
  resume_neighbourhoods(path, subject(), how_, all_);
}

void RobustRun::use_lipschitz_bound(Certificate& claims, const Budget& budget) {
  const bool applies = how_.how.norm == Norm::euclidean && how_.how.scales.empty() && eps_ > 0 &&
                       !how_.precision && !job_.hulls && !job_.radius && !job_.tolerance;
  if (!applies) return;
  is_kept_ = keep_classes_by_lipschitz(claims, setting_.search.graph(), points_, how_.outputs, eps_,
                                       budget.share(0.5));
  if (std::ranges::count(is_kept_, true) == 0) claims = subject();
}

void RobustRun::search(const Budget& whole) {
  Budget budget = whole;
  budget.interrupted = [&] {
    return whole.exhausted() ||
           (whole.deadline && Budget::Clock::now() + time_to_check() >= *whole.deadline);
  };
  std::vector<Neighbourhood*> open;
  for (Neighbourhood& one : all_) {
    if (!is_kept(one)) open.push_back(&one);
  }
  keep_open(open, {Inquiry::Kind::bounds, eps_}, budget);
  in_rounds(open, Inquiry::Kind::splitting, budget);
  for (Neighbourhood& one : all_) {
    if (job_.radius && !one.has_wrong_point()) open.push_back(&one);
  }
  in_rounds(open, Inquiry::Kind::radii, budget);
  is_whole_ = open.empty() && std::ranges::none_of(all_, &Neighbourhood::lacked_memory);
}

Certificate RobustRun::subject() const {
  Certificate result(points_);
  result.set_graph(setting_.search.graph());
  return result;
}

Certificate RobustRun::with_claims(Certificate result, std::span<Neighbourhood> some) const {
  if (job_.tolerance) return with_tolerances(std::move(result), some);
  for (const bool at_eps : {true, false}) {
    std::vector<Around<RegionProof>> proofs;
    LentWitnesses witnesses(some.size());
    for (Neighbourhood& one : some) {
      if (one.safe && (one.safe->first >= eps_) == at_eps)
        proofs.push_back({one.rows(), one.safe->first, one.safe->second});
      if (one.broken && (one.broken->first <= eps_) == at_eps)
        witnesses.add({one.rows(), broken_within(one), {}}, one.broken->second);
    }
    add_robust_claims(result, how_, proofs);
    add_broken_claims(result, how_, witnesses.all);
  }
  return result;
}

Certificate RobustRun::with_unfinished(Certificate result) const {
  for (std::size_t k = 0; k < all_.size() && !job_.tolerance; ++k) {
    for (const auto& [radius, search] : all_[k].unfinished)
      result.add_unfinished({k, radius, search});
  }
  return result;
}

bool RobustRun::distrust(std::span<Neighbourhood> some) const {
  if (some.size() == 1) return some[0].distrust_proof();
  bool found = false;
  for (const auto half : {some.first(some.size() / 2), some.subspan(some.size() / 2)}) {
    try {
      if (const Certificate own = with_claims(subject(), half); own.has_claims()) own.check();
    } catch (const Rejected&) {
      if (!distrust(half)) return false;
      found = true;
    }
  }
  return found;
}

bool RobustRun::forget_half() {
  const auto forget = [&](auto Neighbourhood::*kind) {
    const auto is_there = [&](const Neighbourhood& one) { return (one.*kind).has_value(); };
    const std::ptrdiff_t count = std::ranges::count_if(all_, is_there);
    std::ptrdiff_t seen = 0;
    for (Neighbourhood& one : all_) {
      if (is_there(one) && ++seen > count / 2) (one.*kind).reset();
    }
    return count > 0;
  };
  is_whole_ = false;
  return forget(&Neighbourhood::broken) || forget(&Neighbourhood::safe);
}

std::vector<RobustFinding> RobustRun::findings() const {
  std::vector<RobustFinding> result;
  result.reserve(all_.size());
  for (const Neighbourhood& one : all_) {
    RobustFinding& own = result.emplace_back();
    own.rows = one.rows();
    if (one.safe || is_kept(one)) own.safe_within = is_kept(one) ? eps_ : one.safe.value().first;
    if (one.broken) own.broken_within = broken_within(one);
    if (const auto open = one.unfinished.find(eps_); open != one.unfinished.end())
      own.share_proved = open->second->share_proved;
    own.verdict = one.broken && one.has_wrong_point()       ? Robustness::misclassified
                  : own.safe_within >= eps_                 ? Robustness::robust
                  : one.broken && one.broken->first <= eps_ ? Robustness::broken
                                                            : Robustness::undecided;
  }
  return result;
}

void RobustRun::give_counterexamples(std::vector<RobustFinding>& findings) {
  for (std::size_t k = 0; k < all_.size(); ++k) {
    if (auto& broken = all_[k].broken) findings[k].counterexample = std::move(broken->second);
  }
}

std::optional<std::string> RobustRun::undefined() const {
  const auto found =
      std::ranges::find_if(all_, [](const auto& one) { return !one.undefined().empty(); });
  return found == all_.end() ? std::nullopt : std::optional(found->undefined());
}

Certificate RobustRun::with_tolerances(Certificate result, std::span<Neighbourhood> some) const {
  for (const Neighbourhood& one : some) {
    if (!one.safe) continue;
    result.add(region_claim(Vicinity{how_.how, one.rows(), one.safe->first}, one.cases(),
                            one.safe->second, how_.precision));
  }
  for (const Neighbourhood& one : some) {
    if (!one.broken) continue;
    result.add(counterexample_claim(Vicinity{how_.how, one.rows(), broken_within(one)},
                                    one.cases(true), one.broken->second, how_.precision));
  }
  return result;
}

bool RobustRun::is_kept(const Neighbourhood& one) const {
  return !is_kept_.empty() && is_kept_[one.rows()[0]];
}

Rational RobustRun::broken_within(const Neighbourhood& one) const {
  return job_.radius || one.has_wrong_point() ? one.broken.value().first : eps_;
}

std::chrono::nanoseconds RobustRun::time_to_check() const {
  return std::chrono::nanoseconds(1500 * points_.dimensions() * witnesses_ +
                                  checking_nanoseconds_ / thread_limit());
}

void RobustRun::keep_open(std::vector<Neighbourhood*>& open, const Inquiry& inquiry,
                          const Budget& budget) {
  if (cluster_) return settle_on(*cluster_, setting_, open, inquiry, budget);
  constexpr std::array steps = {"bounds", "splitting", "radii"};
  std::atomic<std::size_t> left = open.size();
  const auto status = [&] {
    return fmt::format("{}: {} to go", steps[static_cast<int>(inquiry.kind)], left.load());
  };
  parallel_for(open.size(), [&](std::size_t k) {
    Neighbourhood& one = *open[k];
    const bool had_witness = one.broken.has_value();
    const auto step = [&] {
      return fmt::format("{}; line {}", status(), points_.line(one.rows()[0]));
    };
    const auto start = Budget::Clock::now();
    // Questions that end within a second need no progress of their own.
    if (one.settle(inquiry, inquiry.seconds < 1 ? budget.quiet() : budget.within_step(step)))
      open[k] = nullptr;
    if (one.broken && !had_witness) ++witnesses_;
    // Most points need no search, and their check takes about as long as their bounds.
    if (one.safe && (open[k] == nullptr || inquiry.kind == Inquiry::Kind::radii)) {
      checking_nanoseconds_ += std::chrono::nanoseconds(Budget::Clock::now() - start).count() /
                               (inquiry.kind == Inquiry::Kind::bounds ? 1 : 2);
    }
    --left;
    budget.progress(status());
  });
  std::erase(open, nullptr);
}

void RobustRun::in_rounds(std::vector<Neighbourhood*>& open, Inquiry::Kind kind,
                          const Budget& budget) {
  for (double seconds = 0.5; !open.empty() && !budget.exhausted(); seconds *= 4)
    keep_open(open, {kind, eps_, seconds}, budget);
}

}  // namespace hullproof
