// Each separator lies in the middle of the widest band between two parts, and serves every other
// part that lies well clear of it. Its clearance is what remains after the hulls are widened, so
// the fences of paper/cascade/cascade.cpp hold on the widened hulls as they do on any others.
#include "hullproof/paper/wide/wide_proof.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "hullproof/exact/arithmetic.hpp"
#include "hullproof/exact/enclosure.hpp"
#include "hullproof/hulls/projection.hpp"
#include "hullproof/paper/cascade/cascade.hpp"
#include "hullproof/paper/decomposition/side_table.hpp"
#include "hullproof/paper/wide/distant_parts.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"

namespace hullproof {
namespace {

/// A power of two from a quarter of a positive value up to it.
Rational power_below(const Rational& value) { return power_of_two(binary_exponent(value) - 1); }

/// The band between two parts along a normal, in values of normal · x.
struct ExactBand {
  IntegerVector normal;
  Rational above;
  Rational below;
  /// At least the normal's length.
  Rational length;

  ExactBand(const Coordinates& x, const Rows& first, const Rows& second, IntegerVector given)
      : normal(std::move(given)),
        above(fraction(extent(x, first, normal).lowest, x.denominator())),
        below(fraction(extent(x, second, normal).highest, x.denominator())) {
    // As many digits as the proofs on the hulls take.
    length = root_towards(Towards::above, sum_of_squares(normal), 12);
  }

  Rational width() const { return (above - below) / length; }
};

class WideSeparators {
 public:
  WideSeparators(const Points& points, const IsometricCloud& rows, const std::vector<Piece>& pieces,
                 const Rational& radius, const Budget& budget)
      : x_(points.coordinates()),
        rows_(rows),
        pieces_(pieces),
        radius_(radius),
        budget_(budget),
        table_(pieces.size()) {}

  /// Fills `decomposition`, or gives two parts that are not more than twice the radius apart.
  std::optional<std::pair<std::size_t, std::size_t>> run() {
    std::vector<std::tuple<float, std::uint16_t, std::uint16_t>> pairs;
    for (std::size_t j = 0; j < pieces_.size(); ++j) {
      decomposition.parts.push_back(pieces_[j].part);
      decomposition.between.emplace_back(j);
      for (std::size_t i = 0; i < j; ++i) {
        if (pieces_[i].part.label != pieces_[j].part.label)
          pairs.emplace_back((pieces_[i].centre - pieces_[j].centre).norm(), i, j);
      }
    }
    // The nearest pairs come first, and most distant ones then need no separator of their own.
    std::ranges::sort(pairs);
    for (const auto& [distance, i, j] : pairs) {
      if (!table_.between(i, j)) {
        std::optional<ExactBand> band = band_between(pieces_[i].part.rows, pieces_[j].part.rows);
        if (!band) return std::pair(i, j);
        add(std::move(*band));
      }
      decomposition.between[j][i] = table_.between(i, j).value();
    }
    return std::nullopt;
  }

  Decomposition decomposition;

 private:
  std::optional<ExactBand> band_between(const Rows& first, const Rows& second) const {
    budget_.poll();
    budget_.progress(fmt::format("testing {} parts: {} hyperplanes", pieces_.size(),
                                 decomposition.separators.size()));
    const FloatBand found = widest_band({rows_, first, second}, {0.001}, budget_);
    const Rational spare = found.width * rows_.unit() - 2 * radius_;
    // The fewest bits that keep nearly all of the room that the radius leaves.
    for (int bits = 8; spare > 0 && bits <= 52; bits += 4) {
      ExactBand band(x_, first, second, rounded_direction(found.normal, bits));
      if (band.width() - 2 * radius_ > spare * 15 / 16) return band;
    }
    const Separation separation = separate(x_, first, second, budget_);
    budget_.poll();
    const auto* hyperplane = std::get_if<Hyperplane>(&separation);
    if (hyperplane == nullptr) return std::nullopt;
    ExactBand band(x_, first, second, margin(x_, first, second, *hyperplane, budget_).normal);
    budget_.poll();
    if (band.width() <= 2 * radius_) return std::nullopt;
    return band;
  }

  void add(ExactBand band) {
    const Rational spread = radius_ * band.length;
    const Rational room = (band.above - band.below) / 2 - spread;
    // The threshold is the middle, on a grid coarse enough for a float32 to hold it.
    const Rational step = power_below(room / 8);
    const Integer& scale = step.get_den();
    const Integer bias = -nearest_integer((band.above + band.below) / 2 / step) * step.get_num();
    for (Integer& weight : band.normal) weight *= scale;
    // The two parts themselves have at least 15/16 of the room.
    const Rational reach = (spread + room * 3 / 4) * scale * x_.denominator();
    const Integer least = ceiling_of(reach);
    const Integer offset = bias * x_.denominator();
    Separator separator{{std::move(band.normal), bias}, power_below(room * scale / 2), {}};
    const Band empty(x_, separator.hyperplane.weights, -least - offset, least - offset);
    for (const Piece& piece : pieces_) separator.sides.push_back(empty.side_of(piece.part.rows));
    table_.add(separator.sides);
    decomposition.separators.push_back(std::move(separator));
  }

  const Coordinates& x_;
  const IsometricCloud& rows_;
  const std::vector<Piece>& pieces_;
  const Rational& radius_;
  const Budget& budget_;
  SideTable table_;
};

/// Halves a part wherever doubles took two for further apart than they are.
Decomposition confirmed(const Points& points, const IsometricCloud& rows, std::vector<Piece> pieces,
                        const Rational& radius, const Budget& budget) {
  while (true) {
    require_few_parts(pieces.size());
    std::ranges::stable_sort(pieces, {}, [](const Piece& piece) { return piece.part.label; });
    WideSeparators separators(points, rows, pieces, radius, budget);
    const auto near = separators.run();
    if (!near) return std::move(separators.decomposition);
    Piece& larger = pieces[std::max(near->first, near->second, [&](std::size_t i, std::size_t j) {
      return pieces[i].part.rows.size() < pieces[j].part.rows.size();
    })];
    if (larger.part.rows.size() == 1) {
      throw InputError(
          option("radius") +
          ": it agrees with half of the distance between the classes in about 12 digits, "
          "which leaves no room for a proof; take a smaller one");
    }
    auto [first, second] = halves_of(rows, larger);
    larger = std::move(first);
    pieces.push_back(std::move(second));
  }
}

}  // namespace

WideProof prove_wide(const Points& points, const ClassDistances& distances,
                     const std::optional<Rational>& radius, double effort, const Budget& budget) {
  const Rational delta = root_towards(Towards::below, distances.least().squared, 16);
  // The number of parts climbs steeply as the radius nears δ/2.
  WideProof wide{{}, radius.value_or(decimal_towards(Towards::above, delta * 3 / 10, 3))};
  // A ninth more than the widened hulls need is room for the fences to rise in.
  const Rational gap = std::min<Rational>(wide.radius * 20 / 9, wide.radius + delta / 2);
  const IsometricCloud rows(points.coordinates());
  const RepeatedPoints repeats(points);
  std::vector<Piece> pieces = distant_parts(
      rows, repeats.distinct_classes(),
      Rational(std::max<Rational>(gap, delta / 100) / rows.unit()).get_d(), effort, budget);
  if (!radius) {
    const Rational found = std::min<Rational>(least_gap(rows, pieces, budget) * rows.unit(), delta);
    if (found > gap)
      wide.radius = std::max(wide.radius, decimal_towards(Towards::below, found * 9 / 20, 3));
  }
  Proof& proof = wide.proof;
  Decomposition& decomposition = proof.structure.decomposition.emplace(
      confirmed(points, rows, std::move(pieces), wide.radius, budget));
  repeats.restore(decomposition.parts);
  for (Part& part : decomposition.parts) std::ranges::sort(part.rows);
  const std::vector<std::size_t> counts = decomposition.parts_by_class();
  const bool whole = decomposition.parts.size() == counts.size();
  const bool convex = counts.size() == 2 && std::ranges::min(counts) == 1;
  proof.verdict = Proof::Verdict::separated;
  proof.theorem = whole ? 5 : convex ? 2 : counts.size() == 2 ? 4 : 6;
  proof.network =
      whole || convex ? one_layer_cascade(decomposition) : two_layer_cascade(decomposition);
  return wide;
}

}  // namespace hullproof
