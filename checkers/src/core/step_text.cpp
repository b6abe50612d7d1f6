#include "step_text.hpp"

#include <algorithm>
#include <set>

namespace hullproof_check {
namespace {

/// Takes the next part, which is not empty, and the mark between it and a further one.
std::string_view take_until(char mark, std::string_view& text) {
  const std::string_view part = text.substr(0, text.find(mark));
  require(!part.empty() && part.size() + 1 != text.size(), "a part of the token is missing");
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

std::size_t places_in(std::size_t node, const Problem& problem) {
  const std::size_t places =
      problem.graph[node].visit([&](const auto& op) { return op.places(problem); });
  require(places > 0, "node ", node, " leaves no choice");
  return places;
}

/// From 0 to 64.
int digit_of(char letter) {
  static constexpr auto values = [] {
    constexpr std::string_view digits =
        "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz()!";
    static_assert(digits.size() == slope_steps + 1);
    std::array<int, 256> all = {};
    all.fill(-1);
    for (int k = 0; k <= slope_steps; ++k) all[digits[k]] = k;
    return all;
  }();
  const int value = values[static_cast<std::uint8_t>(letter)];
  require(value >= 0, "a letter is no digit");
  return value;
}

void take_slopes(std::string_view& text, const std::vector<Place>& listed, Step& step) {
  if (!text.starts_with('~')) return;
  const std::string_view slopes = take_until(';', text).substr(1);
  require(slopes.size() <= listed.size(), "there are more slopes than listed values");
  step.slopes.reserve(slopes.size());
  for (std::size_t k = 0; k < slopes.size(); ++k)
    step.slopes.emplace_back(listed[k], digit_of(slopes[k]));
}

void take_changes(std::string_view text, const Problem& problem, Step& step) {
  std::set<std::pair<std::size_t, std::size_t>> seen;
  while (!text.empty()) {
    const std::string_view part = take_until(';', text);
    const std::size_t colon = part.rfind(':');
    if ((part[0] != '+' && part[0] != '=') || colon == std::string_view::npos) {
      reject(quote(part), " is no change");
    }
    const Place place = parse_choice(part.substr(1, colon - 1), problem, problem.graph.size());
    require(place.node <= step.node, "the change lies after the form");
    require(seen.emplace(place.node, place.unit).second, "a value is changed twice");
    step.changes.push_back({place, parse_integer(part.substr(colon + 1)), part[0] == '='});
  }
}

}  // namespace

Place parse_place(std::string_view text, const Graph& graph, std::size_t nodes) {
  const std::uint32_t node = parse_index(take_until(':', text), nodes);
  return {node, parse_index(text, graph[node].width)};
}

Place parse_choice(std::string_view text, const Problem& problem, std::size_t nodes) {
  const std::uint32_t node = parse_index(take_until(':', text), nodes);
  return {node, parse_index(text, places_in(node, problem))};
}

std::pair<Place, Rational> parse_cut(std::string_view text, const Graph& graph, std::size_t nodes) {
  const std::size_t colon = text.rfind(':');
  return {parse_place(text.substr(0, colon), graph, nodes), parse_number(text.substr(colon + 1))};
}

std::pair<std::size_t, SomeEnds> parse_ends(std::string_view text, const Graph& graph,
                                            std::size_t nodes) {
  const std::uint32_t node = parse_index(take_until(':', text), nodes);
  require(!text.empty(), "it names no ends");
  SomeEnds ends;
  for (std::size_t k = 0; k < text.size(); ++k) {
    const int digit = digit_of(text[k]);
    require(digit < 64, "a digit has more than six bits");
    for (std::size_t bit = 0; bit < 6; ++bit) {
      if ((digit >> bit & 1) == 0) continue;
      require(6 * k + bit < 2 * graph[node].width, "an end lies past the node's values");
      ends.push_back(6 * k + bit);
    }
  }
  return {node, std::move(ends)};
}

void parse_places(std::string_view text, const Problem& problem, std::vector<Place>& places) {
  const std::uint32_t node = parse_index(take_until(':', text), problem.graph.size());
  const std::size_t count = places_in(node, problem);
  do {
    places.push_back({node, parse_index(take_until(',', text), count)});
  } while (!text.empty());
}

Step parse_bound_step(std::string_view text, int sign, const Problem& problem, std::size_t nodes,
                      const std::vector<Place>& listed) {
  const Place place = parse_place(take_until(';', text), problem.graph, nodes);
  Step step{place.node, place.unit, {sign * unit_weight}};
  take_slopes(text, listed, step);
  take_changes(text, problem, step);
  return step;
}

std::pair<std::size_t, Step> parse_case_step(std::string_view text, const Problem& problem,
                                             const std::vector<Place>& listed) {
  const Cases& cases = problem.cases;
  const std::size_t k = parse_index(take_until(';', text), cases.size());
  Step step{problem.graph.size() - 1, cases.starts[k]};
  if (text.starts_with('*')) {
    std::string_view weights = take_until(';', text).substr(1);
    do {
      step.weights.push_back(parse_integer(take_until(',', weights)));
      require(step.weights.back() >= 0, "a weight is negative");
    } while (!weights.empty());
  } else {
    step.weights = {unit_weight};
  }
  require(step.weights.size() == cases.starts[k + 1] - cases.starts[k],
          "there is not one weight an inequality");
  take_slopes(text, listed, step);
  take_changes(text, problem, step);
  return {k, std::move(step)};
}

std::pair<std::vector<Place>, std::vector<Rational>> parse_loose_places(std::string_view text,
                                                                        const Problem& problem,
                                                                        std::size_t nodes,
                                                                        bool with_multipliers) {
  std::vector<Place> places;
  std::vector<Rational> multipliers;
  require(text.empty() || (text[0] == ';' && text.size() > 1), "a part of the token is missing");
  for (text.remove_prefix(text.empty() ? 0 : 1); !text.empty();) {
    std::string_view part = take_until(';', text);
    if (with_multipliers) {
      const std::size_t colon = part.rfind(':');
      require(colon != std::string_view::npos, "a place has no multiplier");
      multipliers.push_back(parse_number(part.substr(colon + 1)));
      require(multipliers.back() > 0, "a multiplier is not above 0");
      part = part.substr(0, colon);
    }
    const Place next = parse_choice(part, problem, nodes);
    require(next.node > 0 && (places.empty() || std::tie(places.back().node, places.back().unit) <
                                                    std::tie(next.node, next.unit)),
            "the places are not in increasing order after the input");
    places.push_back(next);
  }
  return {std::move(places), std::move(multipliers)};
}

}  // namespace hullproof_check
