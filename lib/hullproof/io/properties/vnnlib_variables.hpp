// The variables that a VNN-LIB file declares: X_0 and Y_0 in version 1.0, tensors in 2.0.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>

#include "hullproof/io/properties/s_expression.hpp"
#include "hullproof/model/property.hpp"

namespace hullproof {

class VnnlibVariables {
 public:
  VnnlibVariables(const InputFile& file, std::size_t inputs, std::size_t outputs)
      : file_(file), sizes_{inputs, outputs} {}

  /// `declare-const`, or `declare-network`.
  void declare(const Expression& command);
  /// Throws InputError unless they are those of the network.
  void require_complete(std::size_t line) const;

  /// Inputs count from 0, and the outputs follow them. Throws InputError for another word.
  std::size_t index_of(const Expression& word) const;
  std::string name_of_input(std::size_t index) const;
  std::optional<Declaration> declaration() const;

 private:
  void declare_scalar(const Expression& command);
  void declare_tensor(const Expression& declaration, std::size_t side);
  /// The word before the square brackets, and the numbers within them.
  std::pair<std::string_view, std::vector<std::size_t>> split_indices(const Expression& word) const;

  const InputFile& file_;
  /// These two are by side: the inputs, then the outputs.
  std::array<std::size_t, 2> sizes_;
  std::array<std::optional<DeclaredTensor>, 2> tensors_;
  std::map<std::string, std::size_t, std::less<>> scalars_;
  std::array<std::set<std::size_t>, 2> declared_;
};

}  // namespace hullproof
