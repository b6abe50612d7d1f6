// The instances among which the hunter looks.
#pragma once

#include <functional>
#include <optional>

#include "hullproof/model/network.hpp"
#include "hullproof/model/points.hpp"

namespace hullproof {

struct CountRange {
  std::size_t least = 1;
  std::size_t most = 1;
};

/// The numbers from, from + step, … up to `to`, nearest to 0 first. Throws InputError.
Vector grid_values(const Rational& from, const Rational& to, const Rational& step);

struct LayerFamily {
  CountRange units;
  Activation activation = Activation::relu;
  Vector weights;
  Vector biases;

  std::size_t outputs(std::size_t count) const {
    return activation == Activation::bidirectional ? 2 * count : count;
  }
};

/// Numbers are positions in the family's grids, so smaller ones are simpler.
struct GridInstance {
  using Digits = std::vector<std::uint32_t>;

  std::vector<Digits> points;
  Digits labels;
  /// The weights of each unit, then its bias.
  std::vector<Digits> units;
  /// The same for the second layer, which has a weight for each output of the first.
  std::vector<Digits> second_units = {};
};

/// Sets of distinct grid points in which every class occurs, each perhaps with one or two layers.
struct Family {
  CountRange dimensions;
  CountRange points;
  CountRange classes;
  Vector grid;
  std::optional<LayerFamily> layer;
  std::optional<LayerFamily> second_layer = {};

  /// Throws InputError for a family that is empty or past the limits of docs/hunting.md.
  void validate() const;
  bool contains(const GridInstance& instance) const;
  Integer size() const;

  /// Visits every instance, the smaller shapes first, until `visit` returns false.
  void enumerate(const std::function<bool(const GridInstance&)>& visit) const;
  /// A shape at random, then an instance of that shape. It depends on the two numbers alone.
  GridInstance sample(std::uint64_t seed, std::uint64_t index) const;

  /// The classes are called a, b, c and so on.
  Points points_of(const GridInstance& instance) const;
  /// For a family with a layer.
  Network network_of(const GridInstance& instance) const;
};

}  // namespace hullproof
