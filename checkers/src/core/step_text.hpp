// The tokens of a proof about a region.
#pragma once

#include "step.hpp"

namespace hullproof_check {

/// "3:17": a node below `nodes`, and one of its values.
Place parse_place(std::string_view text, const Graph& graph, std::size_t nodes);
/// The same for one of its places for choices.
Place parse_choice(std::string_view text, const Problem& problem, std::size_t nodes);
/// "3:17:-5/8": a value, and a number.
std::pair<Place, Rational> parse_cut(std::string_view text, const Graph& graph, std::size_t nodes);
/// "3:0A": a node below `nodes`, and the ends whose bits are set in these digits.
std::pair<std::size_t, SomeEnds> parse_ends(std::string_view text, const Graph& graph,
                                            std::size_t nodes);
/// "3:4,17,20": appends these places for choices.
void parse_places(std::string_view text, const Problem& problem, std::vector<Place>& places);

/// "3:17;~slopes;+2:5:7": the form of one value, or of its negative. The slopes are for `listed`.
Step parse_bound_step(std::string_view text, int sign, const Problem& problem, std::size_t nodes,
                      const std::vector<Place>& listed);
/// "0;*weights;~slopes;+3:17:5": a case, and a form that is at most 0 where it holds.
std::pair<std::size_t, Step> parse_case_step(std::string_view text, const Problem& problem,
                                             const std::vector<Place>& listed);

/// ";2:17:3/4;4:0:1": places of nodes from 1 to below `nodes`, in increasing order, perhaps each
/// with a multiplier above 0.
std::pair<std::vector<Place>, std::vector<Rational>> parse_loose_places(std::string_view text,
                                                                        const Problem& problem,
                                                                        std::size_t nodes,
                                                                        bool with_multipliers);

}  // namespace hullproof_check
