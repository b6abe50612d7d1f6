#include "hullproof/regions/neighbourhood.hpp"

#include <algorithm>

#include "hullproof/exact/enclosure.hpp"
#include "hullproof/model/drift.hpp"
#include "hullproof/model/enclosing.hpp"
#include "hullproof/regions/outcome_json.hpp"
#include "hullproof/regions/unfinished.hpp"
#include "hullproof/regions/witness.hpp"

namespace hullproof {

Region Neighbourhood::region(const Rational& radius) const {
  return region_around(setting_->points.select(rows_), radius, setting_->how);
}

void Neighbourhood::test_points(const Budget& budget) {
  if (setting_->tolerance) return;
  const Graph& graph = setting_->search.graph();
  const Coordinates outputs = evaluate(graph, setting_->points.select(rows_), graph.last(), budget);
  for (std::size_t k = 0; k < rows_.size() && !has_wrong_point_; ++k) {
    const Vector output = outputs.point(k);
    for (std::size_t rival = 0; rival < output.size() && !has_wrong_point_; ++rival) {
      if (rival == winner_ || output[rival] < output[winner_]) continue;
      if (output[rival] < output[winner_] + 2 * Drift(graph).at(setting_->points.point(rows_[k])))
        continue;
      Vector weights(rows_.size());
      weights[k] = 1;
      broken = {0,
                {setting_->points.point(rows_[k]), output, rival - (rival > winner_ ? 1 : 0),
                 std::move(weights)}};
      has_wrong_point_ = true;
    }
  }
  is_tested_ = true;
}

bool Neighbourhood::is_known(const Rational& radius) const {
  return (safe && safe->first >= radius) || (broken && broken->first <= radius) ||
         std::ranges::count(given_up_, radius) > 0;
}

/// Rounded up to four digits.
Rational Neighbourhood::distance_to(const Witness& witness) const {
  const Region own = region(0);
  const Rational square =
      own.squared_distance(mean_of(own.hull.value(), witness.hull_weights), witness.input);
  return decimal_towards(Towards::above, root_towards(Towards::above, square, 4), 4);
}

bool Neighbourhood::ask(const Rational& radius, const Budget& budget, bool quickly) {
  if (is_known(radius)) return true;
  if (budget.exhausted()) return false;
  RegionOutcome outcome = within_limits([&]() -> RegionOutcome {
    if (!is_tested_) test_points(budget);
    if (has_wrong_point_) return Unsettled{};
    const RegionSearch& search = setting_->search;
    const auto found = unfinished.find(radius);
    const auto earlier = found != unfinished.end() ? found->second : nullptr;
    if (!quickly) return search.decide(region(radius), cases(), budget, caution_, {}, earlier);
    if (earlier) return Unsettled{};
    return search.decide_quickly(region(radius), cases(), budget, caution_);
  });
  if (auto* found = std::get_if<Witness>(&outcome); found != nullptr && setting_->tolerance) {
    const auto sure =
        setting_->search.witness_at(region(radius), cases(true), found->input, found->hull_weights);
    outcome = sure ? RegionOutcome(*sure) : Unsettled{true};
  }
  if (auto* proof = std::get_if<RegionProof>(&outcome)) {
    safe = {radius, std::move(*proof)};
  } else if (auto* witness = std::get_if<Witness>(&outcome)) {
    const Rational distance = std::min(radius, distance_to(*witness));
    broken = {distance, std::move(*witness)};
  } else {
    const auto& [within_rounding, out_of_memory, undefined, search] = std::get<Unsettled>(outcome);
    if (search) unfinished[radius] = search;
    if (!undefined.empty()) undefined_ = undefined;
    if (within_rounding || out_of_memory) given_up_.push_back(radius);
    lacked_memory_ = lacked_memory_ || out_of_memory;
  }
  std::erase_if(unfinished, [&](const auto& entry) { return is_known(entry.first); });
  return is_known(radius);
}

std::vector<Case> Neighbourhood::cases(bool for_witness) const {
  const Graph& graph = setting_->search.graph();
  if (!setting_->tolerance) return rivals_of(winner_, graph.outputs());
  Box own = values_at(graph, setting_->points.point(rows_.at(0)), graph.last());
  if (!for_witness) std::swap(own.least, own.most);
  for (std::size_t k = 0; k < graph.outputs(); ++k) {
    own.least[k] -= *setting_->tolerance;
    own.most[k] += *setting_->tolerance;
  }
  return leaving(own);
}

void Neighbourhood::take_witness(const Rational& radius, Vector input, Vector hull_weights) {
  test_points({});
  if (has_wrong_point_) return;
  if (auto found = setting_->search.witness_at(region(radius), cases(), std::move(input),
                                               std::move(hull_weights)))
    broken = {std::min(radius, distance_to(*found)), std::move(*found)};
}

bool Neighbourhood::take_unfinished(const Rational& radius,
                                    const std::shared_ptr<const Unfinished>& search) {
  if (search->question != question_of(region(radius), cases(), setting_->search.precision()))
    return false;
  unfinished[radius] = search;
  return true;
}

bool Neighbourhood::is_narrow() const {
  return safe && broken && 100 * broken->first <= 101 * safe->first;
}

/// The middle of the lowest or the highest gap that the unsettled radii leave. While one end is
/// missing, the other moves by factors of 4.
std::optional<Rational> Neighbourhood::next_radius(const std::vector<Rational>& unsettled) const {
  std::vector<Rational> ends = {safe ? safe->first : 0};
  for (const Rational& radius : unsettled) {
    if (radius > ends[0] && (!broken || radius < broken->first)) ends.push_back(radius);
  }
  if (broken) ends.push_back(broken->first);
  std::ranges::sort(ends);
  const Box own = region(0).box;
  const auto& [norm, range, scales] = setting_->how;
  Rational size = 0;
  for (std::size_t j = 0; j < own.least.size(); ++j) {
    if (!scales.empty() && scales[j] == 0) continue;
    const Rational side =
        range ? range->most[j] - range->least[j] : std::max<Rational>(-own.least[j], own.most[j]);
    size = std::max<Rational>(size, scales.empty() ? side : side / scales[j]);
  }
  if (size == 0) size = 1;
  // A range is covered at its diameter. Without one, a million times the point's size must do.
  const Rational farthest =
      size * (!range              ? Rational(1'000'000)
              : norm == Norm::max ? Rational(1)
                                  : root_towards(Towards::above, own.least.size(), 2));
  const Rational nearest = size / decimal_power(12);
  if (!broken && ends.back() < farthest) {
    return std::min<Rational>(farthest, ends.back() > nearest
                                            ? 4 * ends.back()
                                            : decimal_towards(Towards::below, size / 100, 1));
  }
  if (ends.size() < 2 || is_narrow()) return std::nullopt;
  // One unsettled radius may just touch the other class. Around several, finer steps would mostly
  // meet more of them.
  const Rational ratio = fraction(ends.size() <= 3 ? 1004 : 1030, 1000);
  for (const std::size_t k : {std::size_t{0}, ends.size() - 2}) {
    if (ends[k + 1] <= ratio * ends[k] || ends[k + 1] < nearest) continue;
    // Halving would take thousands of steps across the powers of ten that an eps may have.
    const Rational low = std::max(ends[k], nearest);
    const Rational middle = ends[k + 1] > decimal_power(20) * low
                                ? root_towards(Towards::below, low * ends[k + 1], 4)
                            : ends[k] == 0 ? Rational(ends[k + 1] / 4)
                                           : (ends[k] + ends[k + 1]) / 2;
    return decimal_towards(Towards::below, middle, 4);
  }
  return std::nullopt;
}

bool Neighbourhood::enclose(double seconds, const Budget& budget) {
  std::vector<Rational> unsettled = given_up_;
  std::vector<Rational> slow;
  while (const std::optional<Rational> radius = next_radius(unsettled)) {
    if (budget.exhausted()) return false;
    if (!ask(*radius, budget.within(seconds))) slow.push_back(*radius);
    unsettled.push_back(*radius);
  }
  return is_narrow() ||
         std::ranges::all_of(slow, [&](const Rational& radius) { return is_known(radius); });
}

bool Neighbourhood::settle(const Inquiry& inquiry, const Budget& budget) {
  if (inquiry.kind == Inquiry::Kind::radii) return enclose(inquiry.seconds, budget);
  if (inquiry.kind == Inquiry::Kind::bounds) return ask(inquiry.radius, budget, true);
  return ask(inquiry.radius, budget.within(inquiry.seconds));
}

Json Neighbourhood::state() const {
  Json searches = Json::array();
  for (const auto& [radius, search] : unfinished)
    searches.push_back(Json::array({radius, *search}));
  return Json::array({safe, broken, caution_, has_wrong_point_, given_up_, is_tested_,
                      lacked_memory_, undefined_, std::move(searches)});
}

void Neighbourhood::restore(const Json& state) {
  state.at(0).get_to(safe);
  state.at(1).get_to(broken);
  state.at(2).get_to(caution_);
  state.at(3).get_to(has_wrong_point_);
  state.at(4).get_to(given_up_);
  state.at(5).get_to(is_tested_);
  state.at(6).get_to(lacked_memory_);
  state.at(7).get_to(undefined_);
  unfinished.clear();
  for (const Json& entry : state.at(8))
    unfinished[entry.at(0).get<Rational>()] =
        std::make_shared<const Unfinished>(entry.at(1).get<Unfinished>());
}

bool Neighbourhood::distrust_proof() {
  safe.reset();
  unfinished.clear();
  if (caution_ == Caution::exact) return false;
  caution_ = caution_ == Caution::usual ? Caution::ample : Caution::exact;
  return true;
}

}  // namespace hullproof
