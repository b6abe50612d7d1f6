// The least and the greatest value of each output on a region. See docs/regions.md.
#pragma once

#include "hullproof/jobs/region_source.hpp"

namespace hullproof {

struct RangeJob {
  NetworkSource network;
  RegionSource region;
  /// How far apart the two bounds on an extreme may stay, as a share of the output's spread.
  Rational gap = fraction(1, 100);
  /// Asks about the scores before the file's last Softmax, Sigmoid or label.
  bool scores = false;
};

/// The least or the greatest value of an output lies between these two numbers.
struct EnclosedExtreme {
  /// No input passes it.
  std::optional<Rational> bound = {};
  /// `input` gets at least that far.
  std::optional<Rational> reached = {};
  Vector input = {};
};

struct OutputExtremes {
  EnclosedExtreme least;
  EnclosedExtreme greatest;
};

struct RangeResult : OnRegions {
  /// By region, and then by output.
  std::vector<std::vector<OutputExtremes>> ranges = {};
  /// On all regions together.
  std::vector<OutputExtremes> overall = {};
};

RangeResult run_job(const RangeJob& job, const Control& control = {});

}  // namespace hullproof
