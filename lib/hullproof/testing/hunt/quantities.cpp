#include "hullproof/testing/hunt/quantities.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "hullproof/distances/points/graph_distances.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/testing/hunt/stretching.hpp"

namespace hullproof {
namespace {

using Value = std::optional<Enclosure>;

Value exactly(const Rational& value) { return Enclosure{value, value}; }

/// Evidence that a budget has cut short is no value.
void require_complete(bool complete) {
  if (!complete) throw OutOfTime();
}

std::vector<Finding> decided(const Points& points, const std::vector<Question>& questions,
                             bool margins, const Budget& budget) {
  std::vector<Finding> findings = separate_classes(points, questions, margins, budget);
  budget.poll();
  return findings;
}

Value all_separable(const std::vector<Finding>& findings) {
  return exactly(std::ranges::all_of(findings, &Finding::separable) ? 1 : 0);
}

Value squared_margin(const Finding& finding) {
  return exactly(finding.margin ? finding.margin->lower : 0);
}

Value pairwise_separable(Specimen& it, const Budget& budget) {
  return all_separable(it.pairs.emplace(decided(it.points, every_pair(it.points), false, budget)));
}

Value separable(Specimen& it, const Budget& budget) {
  return all_separable(it.against_the_rest.emplace(
      decided(it.points, each_against_the_rest(it.points), false, budget)));
}

Value margin_squared(Specimen& it, const Budget& budget) {
  return squared_margin(
      it.margins.emplace(decided(it.points, every_pair(it.points), true, budget)).front());
}

Value class_distance_squared(Specimen& it, const Budget&) {
  const Coordinates& coordinates = it.points.coordinates();
  for (std::uint32_t j = 0; j < it.points.size(); ++j) {
    for (std::uint32_t i = 0; i < j; ++i) {
      if (it.points.labels()[i] == it.points.labels()[j]) continue;
      const Rational distance = squared_distance(coordinates.point(i), coordinates.point(j));
      if (!it.class_distance || distance < *it.class_distance) it.class_distance = distance;
    }
  }
  return exactly(*it.class_distance);
}

Value category(Specimen& it, const Budget& budget) {
  const Structure& structure = it.structure.emplace(decompose(it.points, 0, budget));
  require_complete(structure.decomposition.has_value());
  return exactly(static_cast<int>(*structure.category) + 1);
}

Value part_count(const FewestParts& found) {
  require_complete(!found.undecided());
  return exactly(found.structure.decomposition->parts.size());
}

Value minimal_parts(Specimen& it, const Budget& budget) {
  return part_count(it.minimal.emplace(decompose_minimally(it.points, 0, budget)));
}

Value sequential_parts(Specimen& it, const Budget& budget) {
  return part_count(it.sequential.emplace(decompose_sequentially(it.points, {}, 0, budget)));
}

std::vector<std::size_t> cascade_widths(Specimen& it, const Budget& budget) {
  if (!it.proof) it.proof = prove(it.points, {}, budget);
  budget.poll();
  return it.proof->network.value().hidden_units();
}

Value hidden_units(Specimen& it, const Budget& budget) {
  const std::vector<std::size_t> widths = cascade_widths(it, budget);
  return exactly(std::accumulate(widths.begin(), widths.end(), std::size_t{0}));
}

template <std::size_t k>
Value layer_units(Specimen& it, const Budget&) {
  return exactly(it.network->layers[k].units.size());
}

template <std::size_t k>
Value layer_rank(Specimen& it, const Budget&) {
  const Layer& layer = it.network->layers[k];
  return exactly(it.ranks[k] = rank(ScaledMatrix(layer.units, layer.inputs).numerators));
}

template <std::size_t k>
Value penalty(Specimen& it, const Budget&) {
  const Layer& layer = it.network->layers[k];
  return exactly(Gram({gram_units(layer), layer.inputs}).penalty());
}

/// WWᵀ and WᵀW have the same trace and the same norm, so the two penalties differ by their sizes.
template <std::size_t k>
Value transposed_penalty(Specimen& it, const Budget& budget) {
  const Layer& layer = it.network->layers[k];
  return exactly(penalty<k>(it, budget)->lower + gram_units(layer).size() - layer.inputs);
}

template <PairRatio Distortion::*extreme>
Value extreme_ratio(Specimen& it, const Budget& budget) {
  if (!it.distortion) {
    const Graph graph = graph_of(std::span(it.network->layers).first(it.depth));
    it.distortion = distortion(graph, graph.last(), it.points.coordinates(), budget);
  }
  return it.distortion ? exactly((*it.distortion.*extreme).ratio) : std::nullopt;
}

const std::vector<Finding>& image_findings(Specimen& it, const Budget& budget) {
  if (it.image_findings) return *it.image_findings;
  const Points images =
      it.points.moved_to(evaluate(*it.network, it.points.coordinates(), it.depth));
  const bool two = images.classes() == 2;
  return it.image_findings.emplace(
      decided(images, two ? every_pair(images) : each_against_the_rest(images), two, budget));
}

Value injective(Specimen& it, const Budget& budget) {
  const std::optional<bool> known = is_injective(it, budget);
  return known ? exactly(*known ? 1 : 0) : Enclosure{0, 1};
}

/// The width of the widest band's preimage. The read-out changes by its gap across it, at no more
/// than its Lipschitz constant; and two points of different classes lie on its two sides.
Value input_margin_squared(Specimen& it, const Budget& budget) {
  const std::optional<Margin>& margin = image_findings(it, budget).front().margin;
  if (!margin) return std::nullopt;
  const Vector normal(margin->normal.begin(), margin->normal.end());
  it.network->layers.push_back({normal.size(), {dense_unit(normal)}, Activation::linear});
  const Rational squared_gap = margin->lower * dot(normal, normal);
  return Enclosure{squared_gap / squared_lipschitz_upper(it, budget),
                   class_distance_squared(it, budget)->lower};
}

Value lipschitz_squared(Specimen& it, const Budget& budget) {
  return squared_lipschitz(it, 0, it.depth, budget);
}

template <std::size_t k>
Value layer_lipschitz_squared(Specimen& it, const Budget& budget) {
  return squared_lipschitz(it, k, k + 1, budget);
}

template <Value (*square)(Specimen&, const Budget&)>
Value root_of(Specimen& it, const Budget& budget) {
  constexpr int digits = 9;
  const Enclosure bounds = square(it, budget).value();
  return Enclosure{root_towards(Towards::below, bounds.lower, digits),
                   root_towards(Towards::above, bounds.upper, digits)};
}

using Needs = Quantity::Needs;

constexpr auto quantity_table = std::to_array<Quantity>({
    {"points", Needs::points,
     [](Specimen& it, const Budget&) { return exactly(it.points.size()); }},
    {"dimensions", Needs::points,
     [](Specimen& it, const Budget&) { return exactly(it.points.dimensions()); }},
    {"classes", Needs::points,
     [](Specimen& it, const Budget&) { return exactly(it.points.classes()); }},
    {"pairwise_separable", Needs::classes, pairwise_separable},
    {"separable", Needs::classes, separable},
    {"category", Needs::two_classes, category},
    {"minimal_parts", Needs::classes, minimal_parts},
    {"sequential_parts", Needs::classes, sequential_parts},
    {"margin_squared", Needs::two_classes, margin_squared},
    {"class_distance_squared", Needs::classes, class_distance_squared},
    {"hidden_layers", Needs::cascade,
     [](Specimen& it, const Budget& budget) { return exactly(cascade_widths(it, budget).size()); }},
    {"hidden_units", Needs::cascade, hidden_units},
    {"units", Needs::layer, layer_units<0>},
    {"rank", Needs::layer, layer_rank<0>},
    {"penalty", Needs::layer, penalty<0>},
    {"transposed_penalty", Needs::layer, transposed_penalty<0>},
    {"second_units", Needs::second_layer, layer_units<1>},
    {"second_rank", Needs::second_layer, layer_rank<1>},
    {"second_penalty", Needs::second_layer, penalty<1>},
    {"second_transposed_penalty", Needs::second_layer, transposed_penalty<1>},
    {"injective", Needs::layer, injective, false},
    {"smallest_ratio", Needs::layer, extreme_ratio<&Distortion::smallest>},
    {"largest_ratio", Needs::layer, extreme_ratio<&Distortion::largest>},
    {"output_separable", Needs::layer_and_classes,
     [](Specimen& it, const Budget& budget) { return all_separable(image_findings(it, budget)); }},
    {"output_margin_squared", Needs::layer_and_two_classes,
     [](Specimen& it, const Budget& budget) {
       return squared_margin(image_findings(it, budget).front());
     }},
    {"input_margin_squared", Needs::layer_and_two_classes, input_margin_squared, false, true},
    {"lipschitz", Needs::layer, root_of<lipschitz_squared>, false},
    {"lipschitz_squared", Needs::layer, lipschitz_squared, false},
    {"first_lipschitz", Needs::layer, root_of<layer_lipschitz_squared<0>>, false},
    {"first_lipschitz_squared", Needs::layer, layer_lipschitz_squared<0>, false},
    {"second_lipschitz", Needs::second_layer, root_of<layer_lipschitz_squared<1>>, false},
    {"second_lipschitz_squared", Needs::second_layer, layer_lipschitz_squared<1>, false},
});

}  // namespace

std::span<const Quantity> quantities() { return quantity_table; }

const std::optional<Enclosure>& value_of(std::size_t quantity, Specimen& specimen,
                                         const Budget& budget) {
  if (!specimen.values.contains(quantity))
    specimen.values.emplace(quantity, quantity_table[quantity].measure(specimen, budget));
  return specimen.values.at(quantity);
}

}  // namespace hullproof
