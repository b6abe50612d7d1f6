// The largest value in each of some windows of the source, as in a max pool.
#pragma once

#include "hullproof/model/operations/maximum.hpp"

namespace hullproof {

class Largest final : public Maximum {
 public:
  static constexpr const char* key = "largest";

  using Maximum::Maximum;
  Largest(std::size_t node, const Lists& lists)
      : Maximum(node, {lists.at("sizes"), lists.at("members")}) {}

  void fit(std::size_t source_width) override { windows.require_within(source_width); }
  Lists lists() const override { return windows.lists(); }
  const char* noun() const override { return "maximum in windows"; }
  bool with_zero() const override { return false; }
  RunError run_error(std::size_t value, const double* inputs, const double* errors,
                     const std::function<double(double, double)>& excess) const override;

  bool mixes_members() const override { return true; }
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
