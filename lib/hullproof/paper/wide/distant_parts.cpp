// Of two parts that are too near, the larger is halved, until none are. Then neighbours of one
// class are joined, and the points of small parts handed to others, wherever that keeps the gap.
#include "hullproof/paper/wide/distant_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace hullproof {
namespace {

/// The search need only tell whether a gap is reached, and a near miss may count as one.
constexpr double gap_tolerance = 0.01;

/// The balls' distance, which that of the hulls is at least.
double ball_gap(const Piece& a, const Piece& b) {
  return (a.centre - b.centre).norm() - a.reach - b.reach;
}

class PartSearch {
 public:
  PartSearch(const IsometricCloud& points, double gap, const Budget& budget)
      : points_(points), gap_(gap), budget_(budget) {}

  void split(std::vector<Piece> open) {
    while (!open.empty()) {
      budget_.progress(fmt::format("splitting: {} parts", pieces.size() + open.size()));
      Piece piece = std::move(open.back());
      open.pop_back();
      const std::optional<std::size_t> near = too_near(piece);
      if (!near) {
        pieces.push_back(std::move(piece));
        continue;
      }
      if (pieces[*near].reach > piece.reach) {
        open.push_back(std::exchange(piece, std::move(pieces[*near])));
        pieces.erase(pieces.begin() + static_cast<std::ptrdiff_t>(*near));
      }
      std::ranges::move(halves_of(points_, piece), std::back_inserter(open));
    }
  }

  void join(double effort, const Budget& share) {
    // In products of two numbers: some seconds.
    const double limit = work_ + effort * 4e9;
    for (const bool by_points : {false, true}) {
      for (std::size_t before = 0; before != pieces.size();) {
        before = pieces.size();
        std::ranges::stable_sort(pieces, std::greater(),
                                 [](const Piece& piece) { return piece.part.rows.size(); });
        for (std::size_t k = pieces.size(); k-- > 0 && work_ < limit && !share.exhausted();) {
          budget_.progress(fmt::format("joining: {} parts", pieces.size()));
          if (hand_over(k, by_points))
            pieces.erase(pieces.begin() + static_cast<std::ptrdiff_t>(k));
        }
      }
    }
  }

  std::vector<Piece> pieces;

 private:
  bool are_apart(const Piece& a, const Piece& b) {
    if (a.reach == 0 && b.reach == 0) return true;
    const Eigen::VectorXd between = a.centre - b.centre;
    const double distance = between.norm();
    if (distance < gap_) return false;
    const Sides sides{points_, a.part.rows, b.part.rows};
    const auto [above, below] = inner_edges(sides, between);
    // A product with a short point costs as much as one with 16 more coordinates.
    const double pass = sides.size() * (points_.dimensions() + 16.0);
    work_ += pass;
    if (above - below >= gap_ * distance) return true;
    const FloatBand band = widest_band(sides, {gap_tolerance, gap_, gap_}, budget_);
    work_ += (pass + 4000) * static_cast<double>(band.rows[0].size() + band.rows[1].size());
    return band.width >= gap_;
  }

  /// A piece of another class within the gap.
  std::optional<std::size_t> too_near(const Piece& piece) {
    budget_.poll();
    std::vector<std::pair<double, std::size_t>> suspects;
    for (std::size_t k = 0; k < pieces.size(); ++k) {
      if (pieces[k].part.label == piece.part.label) continue;
      if (const double gap = ball_gap(piece, pieces[k]); gap < gap_) suspects.emplace_back(gap, k);
    }
    work_ += static_cast<double>(pieces.size() * points_.dimensions());
    std::ranges::sort(suspects);
    for (const auto& [gap, k] : suspects) {
      if (!are_apart(piece, pieces[k])) return k;
    }
    return std::nullopt;
  }

  /// A piece near to these rows of piece `from`, with them added, if that keeps the gap.
  std::optional<std::pair<std::size_t, Piece>> host_of(const Piece& guest, std::size_t from) {
    std::vector<std::pair<double, std::size_t>> hosts;
    for (std::size_t k = 0; k < pieces.size(); ++k) {
      if (k != from && pieces[k].part.label == guest.part.label)
        hosts.emplace_back((guest.centre - pieces[k].centre).norm() - pieces[k].reach, k);
    }
    std::ranges::sort(hosts);
    // One that is further away seldom fits.
    hosts.resize(std::min<std::size_t>(hosts.size(), 6));
    for (const auto& [distance, k] : hosts) {
      Part part = pieces[k].part;
      part.rows.insert(part.rows.end(), guest.part.rows.begin(), guest.part.rows.end());
      Piece joined(points_, std::move(part));
      if (!too_near(joined)) return std::pair(k, std::move(joined));
    }
    return std::nullopt;
  }

  /// Gives all rows of a piece to others, or changes nothing.
  bool hand_over(std::size_t from, bool by_points) {
    const Piece& piece = pieces[from];
    // A larger piece nearly always has a point that fits nowhere else.
    if (by_points && (piece.part.rows.size() == 1 || piece.part.rows.size() > 64)) return false;
    std::vector<Piece> guests;
    if (!by_points) guests.push_back(piece);
    for (const std::uint32_t row : by_points ? piece.part.rows : Rows())
      guests.emplace_back(points_, Part{piece.part.label, {row}});
    std::vector<std::pair<std::size_t, Piece>> undo;
    for (const Piece& guest : guests) {
      auto host = host_of(guest, from);
      if (!host) break;
      std::swap(pieces[host->first], host->second);
      undo.push_back(std::move(*host));
    }
    const bool fits = undo.size() == guests.size();
    for (; !fits && !undo.empty(); undo.pop_back())
      pieces[undo.back().first] = std::move(undo.back().second);
    return fits;
  }

  const IsometricCloud& points_;
  double gap_;
  const Budget& budget_;
  double work_ = 0;
};

}  // namespace

Piece::Piece(const IsometricCloud& points, Part given) : part(std::move(given)) {
  const auto all = columns_of(points);
  const auto columns = all(Eigen::all, part.rows);
  centre = columns.rowwise().mean();
  reach = (columns.colwise() - centre).colwise().norm().maxCoeff();
}

std::array<Piece, 2> halves_of(const IsometricCloud& points, const Piece& piece) {
  const Eigen::MatrixXd offsets =
      columns_of(points)(Eigen::all, piece.part.rows).colwise() - piece.centre;
  // A few steps of power iteration come near enough to the longest axis.
  Eigen::Index furthest = 0;
  offsets.colwise().squaredNorm().maxCoeff(&furthest);
  Eigen::VectorXd levels = offsets.transpose() * offsets.col(furthest);
  for (int round = 0; round < 4; ++round)
    levels = offsets.transpose() * (offsets * levels).normalized();
  std::array<Rows, 2> rows;
  for (Eigen::Index k = 0; k < levels.size(); ++k)
    rows[levels[k] > 0 ? 1 : 0].push_back(piece.part.rows[k]);
  for (const int side : {0, 1}) {
    // Doubles may not tell the points apart.
    if (!rows[side].empty()) continue;
    rows[side].push_back(rows[1 - side].back());
    rows[1 - side].pop_back();
  }
  return {Piece(points, {piece.part.label, rows[0]}), Piece(points, {piece.part.label, rows[1]})};
}

std::vector<Piece> distant_parts(const IsometricCloud& points, std::vector<Part> classes,
                                 double gap, double effort, const Budget& budget) {
  std::vector<Piece> open;
  open.reserve(classes.size());
  for (Part& part : classes) open.emplace_back(points, std::move(part));
  PartSearch search(points, gap, budget);
  search.split(std::move(open));
  search.join(effort, budget.share(0.5));
  require_few_parts(search.pieces.size());
  return std::move(search.pieces);
}

double least_gap(const IsometricCloud& points, const std::vector<Piece>& pieces,
                 const Budget& budget) {
  double least = HUGE_VAL;
  for (std::size_t j = 0; j < pieces.size(); ++j) {
    for (std::size_t i = 0; i < j; ++i) {
      const Part& a = pieces[i].part;
      const Part& b = pieces[j].part;
      if (a.label == b.label || ball_gap(pieces[i], pieces[j]) >= least) continue;
      least = std::min(least,
                       widest_band({points, a.rows, b.rows}, {gap_tolerance, least}, budget).width);
    }
  }
  return least;
}

}  // namespace hullproof
