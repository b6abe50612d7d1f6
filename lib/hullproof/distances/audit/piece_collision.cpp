// A network is affine on each of its pieces. Around a few seeded inputs this works that map out
// exactly. A kernel of it gives a collision within the piece, and a solution of "this piece gives
// that one's output" gives a collision across a fold.
#include "hullproof/distances/audit/piece_collision.hpp"

#include <random>

#include "hullproof/distances/audit/collision.hpp"
#include "hullproof/distances/audit/scaled_matrix.hpp"
#include "hullproof/model/drift.hpp"

namespace hullproof {
namespace {

/// Exact solving takes about a second with so many inputs, and all pairs of pieces with the fewer.
constexpr std::size_t most_varied = 200;
constexpr std::size_t most_varied_across = 24;

struct Piece {
  Vector input;
  Vector output;
  /// A row for each output, over the first inputs.
  std::vector<Unit> slopes;
};

Piece piece_at(const Graph& graph, Vector input, std::size_t varied, const Budget& budget) {
  const Rational step = power_of_two(-40);
  std::vector<Vector> points(varied + 1, input);
  for (std::size_t j = 0; j < varied; ++j) points[j + 1][j] += step;
  const Coordinates outputs = evaluate(graph, Coordinates(points), graph.last(), budget);
  Piece piece{std::move(input), outputs.point(0), std::vector<Unit>(graph.outputs())};
  for (std::size_t j = 0; j < varied; ++j) {
    const Vector moved = outputs.point(j + 1);
    for (std::size_t i = 0; i < moved.size(); ++i) {
      if (moved[i] != piece.output[i])
        piece.slopes[i].terms.push_back({j, (moved[i] - piece.output[i]) / step});
    }
  }
  return piece;
}

Vector moved_along(Vector input, const Vector& direction, const Rational& length) {
  for (std::size_t j = 0; j < direction.size(); ++j) input[j] += length * direction[j];
  return input;
}

/// The input at which the piece's map, continued, gives that output.
std::optional<Vector> solved_for(const Piece& piece, const Vector& output, std::size_t varied,
                                 const Budget& budget) {
  const ScaledMatrix slopes(piece.slopes, varied);
  const ScaledVector change = over_common_denominator(moved_along(output, piece.output, -1));
  const std::optional<ScaledVector> step = solve(slopes.numerators, change.numerators, budget);
  if (!step) return std::nullopt;
  return moved_along(piece.input, {step->numerators.begin(), step->numerators.end()},
                     fraction(slopes.denominator, step->denominator * change.denominator));
}

}  // namespace

std::optional<InputPair> piece_collision(const Graph& graph, const Budget& budget) try {
  std::size_t varied = graph.inputs();
  for (const Node& node : graph.nodes()) varied = std::min(varied, node.width + 1);
  if (varied > most_varied) return std::nullopt;
  const auto collides = [&](const Piece& piece, const Vector& other) {
    return other != piece.input && evaluate(graph, other) == piece.output;
  };
  std::mt19937_64 random(budget.seed);
  std::vector<Piece> pieces;
  for (int trial = 0; trial < 16; ++trial) {
    Vector input(graph.inputs());
    for (Rational& x : input)
      x = fraction(static_cast<long>(random() % 2001) - 1000, 1024) * power_of_two(trial - 4);
    if (trial % 2 == 1) input = moved_along(Vector(input.size()), pieces.back().input, -1);
    const Piece& piece = pieces.emplace_back(piece_at(graph, std::move(input), varied, budget));
    if (const auto kernel = kernel_collision(piece.slopes, varied, budget)) {
      const Rational length =
          power_of_two(-30) / power_of_two_above(largest_magnitude(kernel->second));
      const Vector other = moved_along(piece.input, kernel->second, length);
      if (collides(piece, other)) return InputPair{piece.input, other};
    }
  }
  for (std::size_t k = 0; varied <= most_varied_across && k < pieces.size() * pieces.size(); ++k) {
    const Piece& piece = pieces[k / pieces.size()];
    const auto other = solved_for(pieces[k % pieces.size()], piece.output, varied, budget);
    if (other && collides(piece, *other)) return InputPair{piece.input, *other};
  }
  return std::nullopt;
} catch (const OutOfTime&) {
  return std::nullopt;
}

}  // namespace hullproof
