// The offsets of the program's points from the hull form a polyhedron, whose faces the program
// names on demand. Its point that is nearest to 0 either lies in the ball, or is the normal of a
// plane between the two.
#include "hullproof/regions/leaf_solution.hpp"

namespace hullproof {
namespace {

/// The shortest offset of the program's points; or one outside the ball, beyond which all lie.
template <class T>
Vector nearest_offset(TriangleProgram<T>& program, std::size_t dimensions, const Rational& square,
                      const Budget& budget) {
  // Rounded faces need not be finitely many.
  const std::size_t most = std::is_same_v<T, double> ? 100 + 4 * dimensions : SIZE_MAX;
  NearestOffset nearest(dimensions);
  for (std::size_t k = 0; k < most && dot(nearest.point(), nearest.point()) <= square; ++k) {
    budget.poll();
    program.solve(budget, nearest.point());
    const std::optional<OffsetLimit> limit = program.broken_limit();
    if (!limit || !nearest.add(*limit, budget)) break;
  }
  return nearest.point();
}

/// An offset of the ball between the two. Deeper in the case, a float32 may meet it too.
Vector offset_between(Vector outer, const Vector& inner, const Rational& square) {
  if (dot(inner, inner) == square) return inner;
  for (Rational share = fraction(1, 2); dot(outer, outer) > square; share *= share) {
    for (std::size_t j = 0; j < outer.size(); ++j)
      outer[j] = inner[j] + (outer[j] - inner[j]) * share;
  }
  return outer;
}

}  // namespace

template <class T>
LeafSolution solve_on_region(TriangleProgram<T>& program, const FloatProblem& problem,
                             const Budget& budget) {
  if (!program.solve(budget)) return {program.leaf()};
  const Region& region = problem.region;
  if (!region.has_shape() || region.norm != Norm::euclidean) return {.is_open = true};
  const Rational square = region.radius * region.radius;
  const Vector deepest = program.offset();
  if (dot(deepest, deepest) <= square) return {.is_open = true};
  const Vector nearest = nearest_offset(program, problem.inputs(), square, budget);
  const Rational reached = dot(nearest, nearest);
  if (reached <= square)
    return {.is_open = program.solve(budget, offset_between(deepest, nearest, square))};
  // Its product with each of the program's offsets is at least `reached`, and with those of the
  // ball at most the geometric mean of that and `square`.
  program.add_limit({nearest, (reached + square) / 2});
  return {program.solve(budget) ? std::nullopt : program.leaf()};
}

template LeafSolution solve_on_region(TriangleProgram<double>&, const FloatProblem&, const Budget&);
template LeafSolution solve_on_region(TriangleProgram<Rational>&, const FloatProblem&,
                                      const Budget&);

}  // namespace hullproof
