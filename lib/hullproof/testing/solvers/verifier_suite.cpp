// Every network is a peak, y0 = max(0, 1 − Σ k_j |a_j · (x − p)|) and y1 = −y0, which reaches 1 at
// the point p alone. The families differ in its steepness, in where the box ends, and in the level
// that is asked for. The first row a_0 reads x0 alone, so p_0 may use every bit of a float.
#include "hullproof/testing/solvers/verifier_suite.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <functional>
#include <random>

#include "hullproof/exact/enclosure.hpp"
#include "hullproof/exact/numeral.hpp"
#include "hullproof/model/box.hpp"
#include "hullproof/model/operations/curve_table.hpp"

namespace hullproof {
namespace {

class Peak {
 public:
  Peak(std::size_t inputs, std::mt19937_64& random) {
    for (std::size_t j = 0; j < inputs; ++j) {
      // An odd multiple of 2^−14 between 1/2 and 3/4, which no early halving of the box meets.
      summit.emplace_back(static_cast<long>(8193 + 2 * (random() % 2048)) * power_of_two(-14));
      Vector& row = rows_.emplace_back(inputs);
      row[j] = 1;
      for (std::size_t k = 1; k < j; ++k) row[k] = static_cast<long>(random() % 5) - 2;
    }
    boxes.push_back({Vector(inputs, 0), Vector(inputs, 1)});
    steepness.assign(inputs, 1);
  }

  void ask_for(const Rational& level) { cases = {{at_least(0, level)}}; }
  static std::string at_least(std::size_t output, const Rational& level) {
    return fmt::format("(>= Y_{} {})", output, number_text(level));
  }

  Network network() const {
    Layer first{summit.size(), {}};
    Unit height{{}, 1};
    const auto add = [&](const Unit& unit, const Rational& weight) {
      const Rational& scale = scales[first.units.size() % scales.size()];
      height.terms.push_back({first.units.size(), weight / scale});
      first.units.push_back(scaled(unit, scale));
    };
    for (std::size_t j = 0; j < summit.size(); ++j) {
      const Unit level = dense_unit(rows_[j], -dot(rows_[j], summit));
      if (j % 2 == 0) {
        add(level, -steepness[j]);
        add(scaled(level, -1), -steepness[j]);
        continue;
      }
      // |t| = 2 max(0, t) − t, which intervals do not bound. A unit that is always on carries t.
      add(level, -2 * steepness[j]);
      add({level.terms, level.bias + lift}, steepness[j]);
      height.bias -= steepness[j] * lift;
    }
    if (cancelling != 0) {
      for (const int sign : {1, -1}) add({{{0, 1}}, 1}, sign * cancelling);
    }
    const Layer read_out{1, {{{{0, gain}}, shift}, {{{0, -1}}}}, Activation::linear};
    return {{first, {first.outputs(), {height}}, read_out}};
  }

  std::string property() const {
    std::string text;
    for (std::size_t j = 0; j < summit.size(); ++j)
      text += fmt::format("(declare-const X_{} Real)\n", j);
    text += "(declare-const Y_0 Real)\n(declare-const Y_1 Real)\n";
    std::vector<std::vector<std::string>> regions;
    for (const auto& [least, most] : boxes) {
      regions.emplace_back();
      for (std::size_t j = 0; j < least.size(); ++j) {
        regions.back().push_back(fmt::format("(>= X_{} {})", j, number_text(least[j])));
        regions.back().push_back(fmt::format("(<= X_{} {})", j, number_text(most[j])));
      }
    }
    return text + assertions(regions) + assertions(cases);
  }

  Vector summit;
  Vector steepness;
  /// The units of the first layer are scaled by these in turn, which the second undoes.
  Vector scales = {1};
  /// The weight with which two equal units are added and taken off again.
  Rational cancelling = 0;
  /// The first output is the ending of gain · height + shift.
  Rational gain = 1;
  Rational shift = 0;
  std::string ending;
  std::vector<Box> boxes;
  std::vector<std::vector<std::string>> cases;

 private:
  /// Above |a_j · (x − p)| on the unit cube, for up to 8 inputs.
  static constexpr int lift = 16;

  static std::string number_text(const Rational& value) {
    return decimal_or_fraction(value) + (value.get_den() == 1 ? ".0" : "");
  }

  /// In the two forms that the competition's files use.
  static std::string assertions(const std::vector<std::vector<std::string>>& disjuncts) {
    if (disjuncts.size() == 1)
      return fmt::format("\n(assert {})\n", fmt::join(disjuncts[0], ")\n(assert "));
    std::string text = "\n(assert (or\n";
    for (const auto& all : disjuncts) text += fmt::format("    (and {})\n", fmt::join(all, " "));
    return text + "))\n";
  }

  std::vector<Vector> rows_;
};

struct PeakFamily {
  std::string name;
  /// Shapes the peak, and asks what can be met or what cannot.
  std::function<void(Peak&, bool can_be_met)> shape;
  std::size_t most_inputs = 8;
};

/// In each of these the two answers are nearer than a usual tolerance, or than a coarse table of
/// the function's values.
void add_curve_families(std::vector<PeakFamily>& families) {
  const auto add = [&](std::string name, std::size_t most_inputs,
                       std::function<void(Peak&, bool)> shape) {
    families.push_back({std::move(name), std::move(shape), most_inputs});
  };
  const auto ask_near = [](Peak& peak, Curve::Function function, const Rational& top, int room,
                           bool met) {
    const Rational level =
        definition_of(function).precisely(top) + (met ? -1 : 1) * power_of_two(-room);
    peak.ask_for(decimal_towards(Towards::below, level, 12));
  };
  for (const int room : {10, 24}) {
    add(fmt::format("tanh-margin-2p{}", room), room == 10 ? 3 : 2, [=](Peak& peak, bool met) {
      peak.ending = "Tanh";
      ask_near(peak, Curve::Function::tanh, 1, room, met);
    });
  }
  add("saturated-sigmoid", 2, [=](Peak& peak, bool met) {
    peak.ending = "Sigmoid";
    peak.gain = 16;
    ask_near(peak, Curve::Function::sigmoid, 16, 25, met);
  });
  add("crest-of-sine", 1, [](Peak& peak, bool met) {
    // From 1023 to 1027 the sine passes one crest, and is far below 1 at both ends.
    peak.ending = "Sin";
    peak.gain = 4;
    peak.shift = 1023;
    peak.ask_for(1 + (met ? -1 : 1) * power_of_two(-22));
  });
  add("edge-of-floor", 2, [](Peak& peak, bool met) {
    peak.ending = "Floor";
    peak.boxes[0].most = peak.summit;
    peak.shift = (met ? 1 : -1) * power_of_two(-22);
    peak.ask_for(Rational(1, 2));
  });
}

std::vector<PeakFamily> peak_families(Precision precision) {
  const int bits = significant_bits(precision);
  // The distance between floats from 1/2 to 1, and half of that above 1.
  const Rational ulp = power_of_two(-bits);
  const Rational half(1, 2);
  const auto roomy = [=](Peak& peak, bool met) { peak.ask_for(met ? half : 1 + half); };
  std::vector<PeakFamily> families = {{"plain", roomy}};
  for (const int thinness : {10, bits - 4}) {
    families.push_back({fmt::format("sliver-2p{}", thinness), [=](Peak& peak, bool met) {
                          peak.steepness.assign(peak.summit.size(), 64);
                          peak.steepness[0] = power_of_two(thinness);
                          if (!met)
                            peak.boxes[0].least[0] = peak.summit[0] + power_of_two(-thinness);
                          peak.ask_for(half);
                        }});
  }
  for (const int room : {10, bits - 1}) {
    families.push_back({fmt::format("margin-2p{}", room), [=](Peak& peak, bool met) {
                          peak.ask_for(1 + (met ? -1 : 1) * power_of_two(-room));
                        }});
  }
  families.push_back({"met-exactly", [=](Peak& peak, bool met) {
                        peak.boxes[0].most[0] = peak.summit[0] - (met ? Rational(0) : ulp);
                        peak.ask_for(1);
                      }});
  families.push_back({"nearly-fixed", [=](Peak& peak, bool met) {
                        Box& box = peak.boxes[0];
                        box.least.back() = box.most.back() = peak.summit.back();
                        box.most[0] = peak.summit[0] - (met ? Rational(0) : ulp);
                        box.least[0] = box.most[0] - ulp;
                        peak.steepness[0] = 1 / ulp;
                        peak.ask_for(half);
                      }});
  families.push_back({"decimal-bound", [=](Peak& peak, bool met) {
                        // The nearest float lies to one side of the bound. No odd multiple of
                        // 1/1000 that 5 does not divide is a float.
                        const Rational bound =
                            fraction(nearest_integer(peak.summit[0] * 100) * 10 + 1, 1000);
                        peak.summit[0] = rounded(bound, precision).value();
                        Box& box = peak.boxes[0];
                        ((peak.summit[0] > bound) == met ? box.least[0] : box.most[0]) = bound;
                        peak.ask_for(1);
                      }});
  families.push_back({"input-disjunction", [=](Peak& peak, bool met) {
                        // Three slabs. The peak lies in a thin gap between the last two, or at the
                        // edge of the last.
                        const Rational gap = power_of_two(-16);
                        peak.boxes.assign(3, Box(peak.boxes[0]));
                        peak.boxes[0].most[0] = peak.boxes[1].least[0] = Rational(1, 4);
                        peak.boxes[1].most[0] = peak.summit[0] - gap;
                        peak.boxes[2].least[0] = peak.summit[0] + (met ? Rational(0) : gap);
                        peak.steepness[0] = 1 / gap;
                        peak.ask_for(half);
                      }});
  families.push_back({"output-disjunction", [=](Peak& peak, bool met) {
                        // Each inequality of the last disjunct is easy to meet alone. With one free
                        // input, only floats meet both, so any counterexample can be written down.
                        for (std::size_t j = 1; met && j < peak.summit.size(); ++j)
                          peak.boxes[0].least[j] = peak.boxes[0].most[j] = peak.summit[j];
                        const Rational most = half - (met ? Rational(0) : ulp);
                        peak.cases = {{Peak::at_least(0, 1 + 2 * ulp)},
                                      {Peak::at_least(1, ulp)},
                                      {Peak::at_least(0, half), Peak::at_least(1, -most)}};
                      }});
  const Rational large = power_of_two(30);
  for (const auto& [name, scales] : {std::pair<const char*, Vector>("large-weights", {large}),
                                     {"tiny-weights", {1 / large}},
                                     {"mixed-weights", {large, 1 / large, 1}}}) {
    families.push_back({name, [own = scales](Peak& peak, bool met) {
                          peak.scales = own;
                          peak.ask_for(1 + Rational(met ? -1 : 1, 16));
                        }});
  }
  families.push_back({"cancelling-weights", [=](Peak& peak, bool met) {
                        peak.cancelling = power_of_two(bits - 6);
                        roomy(peak, met);
                      }});
  add_curve_families(families);
  return families;
}

}  // namespace

std::vector<PropertyInstance> verifier_suite(Precision precision, std::size_t count,
                                             std::uint64_t seed) {
  constexpr std::array<std::size_t, 5> inputs = {2, 3, 5, 1, 8};
  std::mt19937_64 random(seed);
  std::vector<PropertyInstance> instances;
  for (const auto& [name, shape, most_inputs] : peak_families(precision)) {
    for (std::size_t k = 0; k < count; ++k) {
      const Peak plain(std::min(inputs[k % inputs.size()], most_inputs), random);
      for (const bool met : {true, false}) {
        Peak peak = plain;
        shape(peak, met);
        instances.push_back({fmt::format("{}-{}-{}", name, met ? "sat" : "unsat", k + 1),
                             peak.network(), peak.property(), peak.ending, peak.summit});
      }
    }
  }
  return instances;
}

}  // namespace hullproof
