#include "hullproof/model/operations/windows.hpp"

#include "hullproof/run/input_error.hpp"

namespace hullproof {

std::map<std::string, Rows> Windows::lists() const {
  Rows sizes(size());
  Rows values(members());
  for (std::size_t i = 0; i < sizes.size(); ++i) sizes[i] = first(i + 1) - first(i);
  for (std::size_t m = 0; m < values.size(); ++m) values[m] = (*this)[m];
  return {{"sizes", std::move(sizes)}, {"members", std::move(values)}};
}

void Windows::require_within(std::size_t source_width) const {
  bool fits = first(size()) == members();
  for (std::size_t i = 0; i < size(); ++i) fits = fits && first(i) < first(i + 1);
  for (std::size_t m = 0; m < members(); ++m) fits = fits && (*this)[m] < source_width;
  if (!fits) throw InputError("a window is empty, or lies outside the node that it reads");
}

}  // namespace hullproof
