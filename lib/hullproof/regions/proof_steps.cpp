#include "hullproof/regions/proof_steps.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace hullproof {
namespace {

constexpr std::string_view proof_digits =
    "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz()!";

}  // namespace

void round_case_weights(std::span<double> weights) {
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights)
    weight = sum > 0 ? std::floor(weight / sum * unit_weight) / unit_weight : 0;
}

void ProofSteps::bound_up_to(std::size_t node) { text_ += fmt::format(" i{}", node); }

void ProofSteps::tighten(std::size_t node, Scope scope) {
  const char kind = scope == Scope::unstable ? 't' : scope == Scope::positive ? 'u' : 'w';
  text_ += fmt::format(" {}{}", kind, node);
}

void ProofSteps::tighten(std::size_t node, std::span<const std::uint32_t> ends) {
  if (ends.empty()) return;
  std::vector<std::uint8_t> bits(std::ranges::max(ends) / 6 + 1);
  for (const std::uint32_t k : ends) bits[k / 6] |= 1 << k % 6;
  text_ += fmt::format(" x{}:", node);
  for (const std::uint8_t six : bits) text_ += proof_digits[six];
}

void ProofSteps::tighten_all(bool active_too) { text_ += active_too ? " u" : " t"; }

void ProofSteps::clear_list() { text_ += " l"; }

void ProofSteps::list(std::size_t node, std::span<const std::uint32_t> units) {
  if (!units.empty()) text_ += fmt::format(" l{}:{}", node, fmt::join(units, ","));
}

void ProofSteps::split_member(const Nonlinear& operation, Place member) {
  if (operation.mixes_members()) return add('m', member);
  add('s', {static_cast<std::uint32_t>(operation.source),
            static_cast<std::uint32_t>(operation.windows[member.unit])});
}

void ProofSteps::halve(Place place) { add('h', place); }

void ProofSteps::split_at(Place place, const Rational& number) {
  add('v', place);
  text_ += ':' + to_string(number);
}

void ProofSteps::focus_on(std::size_t of_case) { text_ += fmt::format(" f{}", of_case); }

void ProofSteps::go_on_in(std::size_t piece) { text_ += fmt::format(" p{}", piece); }

void ProofSteps::close(std::size_t of_case, std::span<const double> weights, FormChoices choices) {
  add('c', of_case, weights, choices);
}

void ProofSteps::close_in_fractions(std::size_t of_case, std::span<const double> weights,
                                    FormChoices choices) {
  add('e', of_case, weights, choices);
}

void ProofSteps::narrow(std::size_t of_case, std::span<const double> weights, FormChoices choices) {
  add('n', of_case, weights, choices);
}

void ProofSteps::close_exactly(std::size_t of_case, std::span<const Integer> weights,
                               FormChoices choices) {
  text_ += fmt::format(" e{}", of_case);
  for (std::size_t i = 0; i < weights.size(); ++i)
    text_ += (i == 0 ? ";*" : ",") + weights[i].get_str();
  add(choices);
}

void ProofSteps::close_pairs(bool by_intervals, std::span<const Place> loose,
                             std::span<const double> multipliers) {
  text_ += by_intervals ? " g" : " d";
  for (std::size_t q = 0; q < loose.size(); ++q) {
    text_ += fmt::format(";{}:{}", loose[q].node, loose[q].unit);
    if (!multipliers.empty()) text_ += ':' + to_string(Rational(multipliers[q]));
  }
}

void ProofSteps::contradict(Place place, bool from_below, FormChoices choices) {
  add(from_below ? 'A' : 'B', place);
  add(choices);
}

void ProofSteps::bound_as(const ProofSteps& contradiction) {
  text_ += contradiction.text_.at(1) == 'A' ? " a" : " b";
  text_.append(contradiction.text_, 2);
}

void ProofSteps::add(char kind, Place place) {
  text_ += fmt::format(" {}{}:{}", kind, place.node, place.unit);
}

void ProofSteps::add(char kind, std::size_t of_case, std::span<const double> weights,
                     FormChoices choices) {
  text_ += fmt::format(" {}{}", kind, of_case);
  const bool is_usual = weights.size() == 1 && weights[0] == 1;
  for (std::size_t i = 0; i < weights.size() && !is_usual; ++i)
    text_ += fmt::format("{}{}", i == 0 ? ";*" : ",", std::llround(weights[i] * unit_weight));
  add(choices);
}

void ProofSteps::add(FormChoices choices) {
  if (!choices.slopes.empty()) text_ += ";~";
  for (const std::uint8_t slope : choices.slopes) text_ += proof_digits[slope];
  for (const auto& [place, amount, replaces] : choices.changes) {
    text_ +=
        fmt::format(";{}{}:{}:{}", replaces ? '=' : '+', place.node, place.unit, amount.get_str());
  }
}

}  // namespace hullproof
