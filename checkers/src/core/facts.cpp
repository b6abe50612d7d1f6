#include "facts.hpp"

#include <algorithm>

#include "resources.hpp"

namespace hullproof_check {
namespace {

/// The most numbers that are kept from one claim to the next.
constexpr std::size_t most_kept = 1 << 21;

/// The images of all points, if they are at hand or have become worth keeping.
const Matrix* all_images(const Facts& facts, std::size_t depth, std::size_t rows_asked) {
  const Points& points = facts.points();
  if (depth == 0) return &points.coordinates;
  if (const Middles* middles = facts.enclosed_images(depth)) {
    require(middles->radius == 0, "the claim needs exact values, and node ", depth, " has none");
    return &middles->rows;
  }
  Facts::Kept& kept = facts.kept;
  if (kept.depth != depth) kept = {depth};
  if (!kept.images && kept.rows_asked > points.size() &&
      points.size() * facts.width_at(depth) <= most_kept) {
    kept.images = evaluate(facts.between(0, depth), points.coordinates);
  }
  kept.rows_asked += rows_asked;
  return kept.images ? &*kept.images : nullptr;
}

}  // namespace

std::size_t Facts::deepest() const {
  return given_layers.empty() && !given_graph.empty() ? given_graph.size() - 1
                                                      : given_layers.size();
}

Stretch Facts::between(std::size_t from, std::size_t to) const {
  if (!given_layers.empty())
    return {graph(), given_layers[from].input, given_layers[to - 1].output};
  require(from == 0, "in a graph, a claim starts from the input");
  return {graph(), 0, to};
}

std::string Facts::name_between(std::size_t from, std::size_t to) const {
  if (!given_layers.empty()) return name_layers(from, to);
  return to == 1 ? "node 1" : words("nodes 1 to ", to);
}

std::size_t Facts::width_at(std::size_t depth) const {
  return depth == 0 ? points().coordinates.columns() : between(0, depth).outputs();
}

Matrix Facts::images(std::size_t depth, const Indices& rows) const {
  if (const Matrix* all = all_images(*this, depth, rows.size())) return all->select(rows);
  return evaluate(between(0, depth), points().coordinates, rows);
}

const Middles* Facts::enclosed_images(std::size_t depth) const {
  if (depth == 0 || !between(0, depth).is_enclosed()) return nullptr;
  if (!kept_middles || kept_middles->first != depth) {
    kept_middles.emplace(
        depth, middles_of(enclose(between(0, depth), points().coordinates), width_at(depth)));
  }
  return &kept_middles->second;
}

Range Facts::range_at(std::size_t depth, const Indices& rows, const Matrix& weights) const {
  if (const Matrix* all = all_images(*this, depth, rows.size())) {
    return range_on(*all, rows, weights);
  }
  // As a last node, the function lets the evaluation skip the units that it does not read.
  const Matrix values = evaluate(between(0, depth), points().coordinates, rows, &weights);
  Range found = range_on(values, first_indices(values.rows()), Matrix::parse({"1"}, 1));
  found.least.row = rows[found.least.row];
  found.greatest.row = rows[found.greatest.row];
  return found;
}

std::optional<Range> Facts::shared_range(std::size_t depth, const Indices& rows,
                                         std::string_view weights) const {
  auto& [texts, values] = normals[depth];
  const std::size_t count = points().size();
  if (depth == 0 || !texts.contains(weights) || count * width_at(depth) <= most_kept ||
      count * texts.size() > most_kept) {
    return std::nullopt;
  }
  if (!values) {
    const Matrix all = within("the weights of the claims at this depth", [&, &texts = texts] {
      return Matrix::parse({texts.begin(), texts.end()}, width_at(depth));
    });
    values = evaluate(between(0, depth), points().coordinates, first_indices(count), &all);
  }
  std::vector<std::int32_t> column(texts.size());
  column[std::distance(texts.begin(), texts.find(weights))] = 1;
  return range_on(*values, rows, Matrix(std::move(column)));
}

Matrix Facts::gram_factor(std::size_t layer) {
  const Layer& own = layers()[layer];
  const std::optional<Indices> halves = halves_of_pairs(own);
  two_sided[layer] = halves || own.activation == Activation::bidirectional;
  spend(dot_steps(own.weights().stored(), own.weights().bits(), 1));
  return halves ? own.weights().select(*halves) : own.weights();
}

std::string Facts::name_gram_factor(std::size_t layer) const {
  return two_sided.at(layer) && layers()[layer].activation == Activation::relu
             ? " Its units come in opposite pairs, and W is one unit of each pair."
             : "";
}

void Facts::record_eigenvalues(std::size_t layer, const Interval& bounds) {
  Interval& known = eigenvalues.try_emplace(layer, bounds).first->second;
  known = {std::max(known.lower, bounds.lower), std::min(known.upper, bounds.upper)};
}

void Facts::record_lipschitz(const Rational& square) {
  squared_lipschitz = std::min(squared_lipschitz.value_or(square), square);
}

}  // namespace hullproof_check
