// Every instance starts on the integer lattice. One class has a face on a tilted plane and the rest
// above it. The other lies below, except for one point at a chosen height under the face's centre:
// the hulls are apart, touch or cross as that gap is positive, zero or negative. The maps that
// follow (shifts, powers of two, dependent columns) keep both the verdict and every bit.
#include "hullproof/testing/solvers/suite.hpp"

#include <fmt/format.h>

#include <random>

namespace hullproof {
namespace {

enum class Disguise { none, offset, tiny, huge, mixed, flat };

struct Family {
  std::string name;
  /// The coordinates are about 2 to this power.
  int size_bits;
  std::int64_t gap;
  Disguise disguise = Disguise::none;
  /// Whether the last coordinate uses all the precision's bits, so that 1 is its last place.
  bool full_width = false;
};

std::vector<Family> suite_families(Precision precision) {
  const int widest = significant_bits(precision) - 8;
  std::vector<Family> families = {{"plain-apart", 8, 64}, {"plain-crossing", 8, -64}};
  for (const int thirds : {3, 2, 1, 0}) {
    const int power = (widest - 4) * thirds / 3;
    const std::int64_t gap = std::int64_t{1} << power;
    const std::string size = power == 0 ? "1ulp" : fmt::format("2p{}ulp", power);
    families.push_back({"gap-" + size, widest, gap, Disguise::none, true});
    families.push_back({"overlap-" + size, widest, -gap, Disguise::none, true});
  }
  families.push_back({"touching", widest, 0, Disguise::none, true});
  for (const auto& [name, disguise] :
       {std::pair("offset", Disguise::offset), std::pair("tiny-units", Disguise::tiny),
        std::pair("huge-units", Disguise::huge), std::pair("mixed-units", Disguise::mixed),
        std::pair("rank-deficient", Disguise::flat)}) {
    families.push_back({fmt::format("{}-apart", name), 8, 1, disguise});
    families.push_back({fmt::format("{}-touching", name), 8, 0, disguise});
  }
  return families;
}

class InstanceMaker {
 public:
  InstanceMaker(const Family& family, Precision precision, std::size_t dimensions,
                std::seed_seq& seeds)
      : family_(family), precision_(precision), dimensions_(dimensions), random_(seeds) {}

  Points make() {
    lay_out();
    // Shuffled here, since std::shuffle differs between libraries.
    for (std::size_t k = rows_.size(); k-- > 1;) {
      const std::size_t other = between(0, k);
      std::swap(rows_[k], rows_[other]);
      std::swap(labels_[k], labels_[other]);
    }
    disguise();
    return {rows_, labels_};
  }

 private:
  std::int64_t between(std::int64_t least, std::int64_t most) {
    return least + static_cast<std::int64_t>(random_() % (most - least + 1));
  }

  Vector place(std::int64_t reach) {
    Vector base(dimensions_ - 1);
    for (Rational& entry : base) entry = between(-reach, reach);
    return base;
  }

  void add(Vector base, std::int64_t height, const char* label) {
    base.push_back(dot(tilt_, base) + height);
    rows_.push_back(std::move(base));
    labels_.emplace_back(label);
  }

  void lay_out() {
    const std::int64_t size = std::int64_t{1} << family_.size_bits;
    for (std::size_t j = 1; j < dimensions_; ++j)
      tilt_.emplace_back(between(1, 3) * (j % 2 ? 1 : -1));
    const Vector centre = place(size / 4);
    // The face's corners are the centre plus steps that sum to zero.
    Vector last = centre;
    for (std::size_t corner = 1; corner < dimensions_; ++corner) {
      Vector point = place(size / 8);
      point[corner - 1] += size / 2;
      for (std::size_t j = 0; j < point.size(); ++j) {
        last[j] -= point[j];
        point[j] += centre[j];
      }
      add(point, 0, "1");
    }
    add(last, 0, "1");
    add(centre, size, "1");
    add(centre, -family_.gap, "-1");
    for (std::size_t k = 0; k < 3 * dimensions_; ++k) {
      for (const int side : {1, -1}) {
        const std::int64_t height = side * between(size / 4, size);
        add(place(size), height, side > 0 ? "1" : "-1");
      }
    }
  }

  void disguise() {
    const Rational top = 3 * power_of_two(significant_bits(precision_) - 2);
    const int far = precision_ == Precision::float32 ? 40 : 70;
    for (std::size_t j = 0; j < dimensions_; ++j) {
      const bool shifted =
          family_.disguise == Disguise::offset || (family_.full_width && j + 1 == dimensions_);
      int power = family_.full_width ? 1 - significant_bits(precision_) : -family_.size_bits;
      if (family_.disguise == Disguise::offset) power = 0;
      if (family_.disguise == Disguise::tiny) power -= far;
      if (family_.disguise == Disguise::huge) power += far;
      if (family_.disguise == Disguise::mixed) power += j % 2 == 0 ? far / 2 : -far / 2;
      for (Vector& row : rows_) row[j] = (row[j] + (shifted ? top : 0)) * power_of_two(power);
    }
    if (family_.disguise != Disguise::flat) return;
    for (Vector& row : rows_) {
      const Vector dependent = {row.front(), 3 * row.front() - 5 * row.back(), 1};
      row.insert(row.end(), dependent.begin(), dependent.end());
    }
  }

  const Family& family_;
  Precision precision_;
  std::size_t dimensions_;
  std::mt19937_64 random_;
  Vector tilt_;
  std::vector<Vector> rows_;
  std::vector<std::string> labels_;
};

}  // namespace

std::vector<Instance> solver_suite(Precision precision, std::size_t count, std::uint64_t seed) {
  constexpr std::size_t dimensions[] = {2, 5, 12, 3, 8};
  std::vector<Instance> suite;
  for (const Family& family : suite_families(precision)) {
    for (std::size_t k = 0; k < count; ++k) {
      std::vector<std::uint64_t> words = {seed, seed >> 32, k};
      words.insert(words.end(), family.name.begin(), family.name.end());
      std::seed_seq seeds(words.begin(), words.end());
      InstanceMaker maker(family, precision, dimensions[k % std::size(dimensions)], seeds);
      suite.push_back({fmt::format("{}-{}", family.name, k + 1), maker.make()});
    }
  }
  return suite;
}

}  // namespace hullproof
