// CGAL's exact solver as a peer: cgal-peer POINTS filtered|dantzig. POINTS holds the number of
// points and of dimensions, then for each point its sign and its integer coordinates.
#include <CGAL/Gmpzf.h>
#include <CGAL/QP_functions.h>
#include <CGAL/QP_models.h>

#include <charconv>
#include <fstream>
#include <iostream>
#include <sstream>

int main(int argc, char** argv) try {
  if (argc != 3) return 2;
  std::stringstream file;
  file << std::ifstream(argv[1]).rdbuf();
  const std::string text = std::move(file).str();
  const char* position = text.data();
  const auto next = [&] {
    double value = 0;
    position = std::from_chars(position, text.data() + text.size(), value).ptr + 1;
    return value;
  };
  const int count = static_cast<int>(next());
  const int height = static_cast<int>(next()) + 2;
  std::vector<double> cells(static_cast<std::size_t>(count) * height);
  std::vector<double*> columns;
  for (double* column = cells.data(); column != cells.data() + cells.size(); column += height) {
    const double sign = next();
    column[sign > 0 ? 0 : 1] = 1;
    for (int j = 2; j < height; ++j) column[j] = sign * next();
    columns.push_back(column);
  }
  std::vector<double> right(height);
  right[0] = right[1] = 1;
  const auto program = CGAL::make_nonnegative_linear_program_from_iterators(
      count, height, columns.data(), right.data(),
      CGAL::Const_oneset_iterator<CGAL::Comparison_result>(CGAL::EQUAL),
      CGAL::Const_oneset_iterator<double>(0), 0.0);
  CGAL::Quadratic_program_options options;
  if (std::string_view(argv[2]) == "dantzig")
    options.set_pricing_strategy(CGAL::QP_PARTIAL_DANTZIG);
  const auto solution = CGAL::solve_nonnegative_linear_program(program, CGAL::Gmpzf(), options);
  std::cout << (solution.is_infeasible() ? "infeasible" : "optimal") << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
