// The variables that a VNN-LIB file declares: X_0 and Y_0 in version 1.0, tensors in 2.0.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>

#include "hullproof/io/properties/s_expression.hpp"
#include "hullproof/model/property.hpp"

namespace hullproof {

/// The number of inputs, and that of outputs.
using SideSizes = std::array<std::size_t, 2>;

class VnnlibVariables {
 public:
  explicit VnnlibVariables(const InputFile& file) : file_(file) {}

  /// `declare-const`, or `declare-network`.
  void declare(const Expression& command);
  const SideSizes& sizes() const { return sizes_; }
  /// Throws InputError unless they are those of the network.
  void require_sizes(const SideSizes& network, std::size_t line) const;

  /// In a query about several networks: makes one input of each two that are asserted equal.
  void merge_equal_inputs(const std::vector<const Expression*>& assertions);
  /// None unless there are several.
  std::vector<DeclaredNetwork> networks() const {
    return networks_.size() > 1 ? networks_ : std::vector<DeclaredNetwork>();
  }

  /// Inputs count from 0, and the outputs follow them. Throws InputError for another word.
  std::size_t index_of(const Expression& word) const;
  std::string name_of_input(std::size_t index) const;
  std::optional<Declaration> declaration() const;

 private:
  /// Where a variable's values start on its side, which is 0 for the inputs and 1 for the outputs.
  struct Place {
    std::size_t side;
    std::size_t index;
    std::size_t line;
    std::vector<std::size_t> shape = {};
  };

  void declare_scalar(const Expression& command);
  void declare_relation(const Expression& relation);
  void declare_tensor(const Expression& declaration);
  /// The word before the square brackets, and the numbers within them.
  std::pair<std::string_view, std::vector<std::size_t>> split_indices(const Expression& word) const;

  const InputFile& file_;
  std::map<std::string, Place, std::less<>> places_;
  /// These three are by side.
  SideSizes sizes_ = {};
  std::array<std::vector<DeclaredTensor>, 2> tensors_;
  std::array<std::set<std::size_t>, 2> scalars_;
  std::vector<DeclaredNetwork> networks_;
  /// By declared input: the one that it has become. Empty until some are merged.
  Rows merged_;
};

}  // namespace hullproof
