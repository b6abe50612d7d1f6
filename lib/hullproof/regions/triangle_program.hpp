// The best slopes and weights for a case on a box, from the linear program in which each unstable
// unit lies in its triangle. With few such units it costs less than the boxes that it saves.
#pragma once

#include "hullproof/regions/simplex.hpp"
#include "hullproof/regions/sweep.hpp"

namespace hullproof {

class TriangleProgram {
 public:
  explicit TriangleProgram(const FloatProblem& problem);

  /// Writes each unit and each inequality in the inputs and the listed units that are unstable.
  void set_up(const Bounds& bounds, const Listing& listing);
  /// False if the simplex method stalls. `scale` is about the size of the bound.
  bool solve(const Bounds& bounds, std::size_t of_case, double scale);

  /// Of the solution. The slopes are by listed value.
  std::vector<double> weights;
  std::vector<std::uint8_t> slopes;
  std::vector<float> input;
  std::size_t work = 0;

 private:
  struct Kink {
    std::size_t listed;
    Place place;
    /// Its source, among all values.
    std::size_t source;
  };

  void push_variables(const Bounds& bounds, std::size_t first);
  double* form(std::size_t row) { return &forms_[row * columns_]; }

  const FloatProblem& problem_;
  std::vector<std::uint32_t> free_;
  std::vector<Kink> kinks_;
  /// A row for each kink's source, then for each inequality. Column 0 is the constant; then come
  /// the free inputs and the kinks, each scaled to run from 0 to 1.
  std::vector<double> forms_;
  std::size_t columns_ = 0;
  std::vector<Packs<double>> values_;
  std::vector<std::uint8_t> wanted_;
  Simplex<double> simplex_;
};

}  // namespace hullproof
