// How far from a point, or from a hull, does one output stay the largest?
#pragma once

#include <map>

#include "hullproof/regions/search.hpp"

namespace hullproof {

/// One step in learning about that distance.
struct Inquiry {
  /// Whether the radius is safe, by bounds alone or by splitting; or which radii are.
  enum class Kind { bounds, splitting, radii };

  Kind kind = Kind::bounds;
  Rational radius = 0;
  /// For each question that splits.
  double seconds = 0;
};

/// What is known about that distance. Each question narrows it.
class Neighbourhood {
 public:
  struct Setting {
    const RegionSearch& search;
    const Coordinates& points;
    Surroundings how;
    /// With one, each output must stay within it of its value at the point, and none need win.
    std::optional<Rational> tolerance = {};
  };

  /// The setting must outlive it.
  Neighbourhood(const Setting& setting, Rows rows, std::size_t winner)
      : setting_(&setting), rows_(std::move(rows)), winner_(winner) {}

  /// Whether the radius is settled after it, if only in that more time would not help.
  bool ask(const Rational& radius, const Budget& budget, bool quickly = false);
  /// Bisects until the two radii are within a hundredth, with so many seconds for each question.
  /// False if more seconds might narrow them further.
  bool enclose(double seconds, const Budget& budget);
  /// By one of those two.
  bool settle(const Inquiry& inquiry, const Budget& budget);
  /// From an earlier run. The second is false if that search was about another question.
  void take_witness(const Rational& radius, Vector input, Vector hull_weights);
  bool take_unfinished(const Rational& radius, const std::shared_ptr<const Unfinished>& search);
  /// After the checker has rejected the proof. False if no caution is left.
  bool distrust_proof();

  const Rows& rows() const { return rows_; }
  std::size_t winner() const { return winner_; }
  Region region(const Rational& radius) const;
  /// What must not happen. Where the point's outputs are known only within bounds, a proof rules
  /// out a little more than a witness must meet.
  std::vector<Case> cases(bool for_witness = false) const;
  bool has_wrong_point() const { return has_wrong_point_; }
  /// Whether a question was given up for lack of memory.
  bool lacked_memory() const { return lacked_memory_; }
  /// As in Unsettled, for the latest question that had such an answer.
  const std::string& undefined() const { return undefined_; }
  /// All that is known, for the same neighbourhood in another process.
  nlohmann::json state() const;
  void restore(const nlohmann::json& state);

  std::optional<std::pair<Rational, RegionProof>> safe;
  std::optional<std::pair<Rational, Witness>> broken;
  /// By radius, the searches that have run out of time.
  std::map<Rational, std::shared_ptr<const Unfinished>> unfinished;

 private:
  /// A point that is wrong is a witness at distance 0.
  void test_points(const Budget& budget);
  bool is_known(const Rational& radius) const;
  bool is_narrow() const;
  Rational distance_to(const Witness& witness) const;
  std::optional<Rational> next_radius(const std::vector<Rational>& unsettled) const;

  const Setting* setting_;
  Rows rows_;
  std::size_t winner_;
  Caution caution_ = Caution::usual;
  bool is_tested_ = false;
  bool has_wrong_point_ = false;
  bool lacked_memory_ = false;
  std::string undefined_;
  /// The radii that no more time will settle.
  std::vector<Rational> given_up_;
};

}  // namespace hullproof
