// max(0, t) for each value t of the source.
#pragma once

#include "hullproof/model/operations/maximum.hpp"

namespace hullproof {

class Rectifier final : public Maximum {
 public:
  static constexpr const char* key = "rectifies";

  explicit Rectifier(std::size_t node, const Lists& /*lists*/ = {}) : Maximum(node, Windows()) {}

  void fit(std::size_t source_width) override;
  const char* noun() const override { return "rectifier"; }
  bool with_zero() const override { return true; }
  RunError run_error(std::size_t value, const double* inputs, const double* errors,
                     const std::function<double(double, double)>& excess) const override;

  bool follows_source() const override { return true; }
  void gaps(const Ranges<double>& read, std::span<double> by_member) const override;
  void default_slopes(const Ranges<double>& read, std::span<double> by_member) const override;
  void pull_back(const PullBack<float>& pass) const override;
  void pull_back(const PullBack<double>& pass) const override;
  bool list_slopes(const Ranges<double>& read, std::vector<Slope>& all) const override;
  std::vector<Fixing> branch(std::size_t member, bool second, const Ranges<double>& read,
                             std::span<const std::int8_t> sides) const override;
  Envelope<double> envelope(std::size_t value, const Ranges<double>& read,
                            bool conditions) const override;
  Envelope<Rational> envelope(std::size_t value, const Ranges<Rational>& read,
                              bool conditions) const override;
  Rational least(std::size_t value, const Rational& c, const Vector& d,
                 const Ranges<Rational>& read) const override;
};

}  // namespace hullproof
