// The places at which a proof makes choices of its own: members of nonlinear nodes, and inputs
// where the region has a shape.
#pragma once

#include "hullproof/engine/bounds.hpp"

namespace hullproof {

class Listing {
 public:
  struct Entry : Place {
    /// The value for which the member stands, and the one of its own node that it bears on.
    Place source;
    std::uint32_t value;
    /// As in Nonlinear::mixes_members. The members of such a window are listed together.
    bool mixes;
  };

  explicit Listing(const FloatProblem& problem)
      : index_(problem.place_offset(problem.size()), -1) {}
  /// From the `state` of a listing in another process.
  Listing(const FloatProblem& problem, const nlohmann::json& state);
  nlohmann::json state() const;

  /// Adds those places of a node that leave a choice, and returns them. Nodes come in order.
  Rows add(const FloatProblem& problem, const Bounds& bounds, std::size_t node);

  const Entry& operator[](std::size_t k) const { return entries_[k]; }
  std::size_t size() const { return entries_.size(); }
  /// The entries of the nodes before this one.
  std::size_t before(std::size_t node) const;
  /// For each place of a node: its entry, or −1.
  const std::int32_t* of(const FloatProblem& problem, std::size_t node) const {
    return &index_[problem.place_offset(node)];
  }
  /// Of the first entries. An input's is one half.
  std::vector<double> default_slopes(const FloatProblem& problem, const Bounds& bounds,
                                     std::size_t count) const;

 private:
  std::vector<Entry> entries_;
  std::vector<std::int32_t> index_;
};

}  // namespace hullproof
