// Cholesky's method, with each entry of L rounded, leaves M − LLᵀ with small entries off the
// diagonal. A diagonal that was lowered by their sum beforehand then dominates the rest.
#include "row_squares.hpp"

#include "resources.hpp"

namespace hullproof_check {
namespace {

/// Entries count in units of 2^−entry_places, and are at most 1.
constexpr int entry_places = 50;
using Row = std::vector<std::int64_t>;
using Triangle = std::vector<std::vector<Int128>>;

Int128 dot_of(const Row& a, const Row& b, std::size_t length) {
  Int128 sum = 0;
  for (std::size_t k = 0; k < length; ++k) sum += Int128{a[k]} * b[k];
  return sum;
}

Int128 root_of(Int128 square) { return to_machine(sqrt(from_machine(square))); }

/// The middles of some balls over 2^shift, and a bound on the norm of what they leave out.
struct Rounded {
  std::vector<Row> rows = {};
  Int128 error = 0;

  void add(const BallRows& balls, long shift) {
    for (const std::vector<ShortBall>& row : balls) {
      spend(16.0 * row.size());
      Row& own = rows.emplace_back();
      for (const ShortBall& entry : row) {
        const ShortBall whole = entry.in_units(shift - entry_places);
        own.push_back(static_cast<std::int64_t>(whole.middle()));
        error += whole.radius();
      }
    }
  }
};

/// Every entry is below 2 to this power.
long top_of(const BallRows& balls, long top) {
  for (const std::vector<ShortBall>& row : balls) {
    for (const ShortBall& entry : row) top = entry.is_zero() ? top : std::max(top, entry.top() + 1);
  }
  return top;
}

/// Of a ball below 2^shift, in the entries' units.
Int128 upper_units(const ShortBall& value, long shift) {
  const ShortBall whole = value.in_units(shift - entry_places);
  return whole.middle() + whole.radius();
}

/// The lower triangle, in squared units. No entry passes 2^122.
bool is_definite(const Triangle& m) {
  const std::size_t n = m.size();
  spend(1.0 * n * n * n / 3 + 256.0 * n * n);
  Int128 largest = 0;
  for (std::size_t i = 0; i < n; ++i) largest = std::max(largest, m[i][i]);
  const Int128 longest = root_of(largest);
  std::vector<Row> factor;
  for (std::size_t i = 0; i < n; ++i) {
    Row& row = factor.emplace_back(i + 1);
    Int128 left = m[i][i] - n * longest;
    for (std::size_t j = 0; j < i && left > 0; ++j) {
      const Int128 entry = (m[i][j] - dot_of(row, factor[j], j)) / factor[j][j];
      if (entry < -longest || entry > longest) return false;
      row[j] = static_cast<std::int64_t>(entry);
      left -= entry * entry;
    }
    if (left <= 0) return false;
    row[i] = static_cast<std::int64_t>(root_of(left));
  }
  return true;
}

/// The dot products of rows, whose entries from `first_negative` on count against the others.
Triangle products_of(const std::vector<Row>& rows, std::size_t first_negative) {
  const std::size_t length = rows.at(0).size();
  require(length <= std::size_t{1} << 21, "a matrix is too large");
  require_room(0.5 * rows.size() * rows.size(), 128);
  spend(1.0 * rows.size() * rows.size() * length);
  Triangle m(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      m[i].push_back(2 * dot_of(rows[i], rows[j], first_negative) -
                     dot_of(rows[i], rows[j], length));
    }
  }
  return m;
}

}  // namespace

ShortBall length_of(const std::vector<ShortBall>& values) {
  ShortBall sum;
  for (const ShortBall& value : values) sum = sum + value * value;
  return {root_of((sum.middle() + sum.radius()) << (58 + (sum.exponent() & 1))) + 1, 0,
          (sum.exponent() >> 1) - 29};
}

bool has_norm_below_one(const BallRows& a, const ShortBall& room) {
  // A ball of 1 or less is below 2^2 by its digits.
  constexpr long shift = 2;
  if (top_of({{room}}, top_of(a, 0)) > shift) return false;
  Rounded own;
  own.add(a, shift);
  const Int128 bound = (Int128{1} << (entry_places - shift)) - own.error - upper_units(room, shift);
  if (bound <= 0) return false;
  Triangle m = products_of(own.rows, 0);
  for (std::size_t i = 0; i < m.size(); ++i) m[i][i] += bound * bound;
  return is_definite(m);
}

bool outweighs(const BallRows& p, const BallRows& n, const ShortBall& room) {
  const long shift = top_of({{room}}, top_of(p, top_of(n, 0)));
  Rounded own;
  own.add(p, shift);
  own.add(n, shift);
  const Int128 error = own.error + upper_units(room, shift);
  if (error >= Int128{1} << entry_places) return false;
  std::vector<Row> columns(own.rows.at(0).size());
  Int128 lengths = 0;
  for (const Row& row : own.rows) {
    for (std::size_t j = 0; j < row.size(); ++j) columns[j].push_back(row[j]);
    require(row.size() <= std::size_t{1} << 12, "a matrix is too large");
    lengths += (dot_of(row, row, row.size()) >> 20) + 1;
  }
  Triangle m = products_of(columns, p.size());
  // An error e changes ‖v‖² by at most (2‖v‖ + ‖e‖)‖e‖, and Frobenius's norm bounds ‖v‖/‖x‖.
  const Int128 cost = (((root_of(lengths) + 1) << 11) + error) * error;
  for (std::size_t i = 0; i < m.size(); ++i) m[i][i] -= cost;
  return is_definite(m);
}

}  // namespace hullproof_check
