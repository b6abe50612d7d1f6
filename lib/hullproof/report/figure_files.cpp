#include "hullproof/report/figure_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "hullproof/io/names.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

std::string marked_start(const std::string& name) {
  return fmt::format(R"(<svg data-hullproof-figure="{}")", name);
}

bool is_figure(const std::filesystem::directory_entry& file) {
  if (file.path().extension() != ".svg" || file.is_symlink() || !file.is_regular_file())
    return false;
  const std::string expected = marked_start(file.path().stem());
  std::string start(expected.size(), ' ');
  std::ifstream(file.path()).read(start.data(), std::ssize(start));
  return start == expected;
}

}  // namespace

void mark_with_name(Figure& figure) {
  figure.svg.replace(0, figure.svg.find(' '), marked_start(figure.name));
}

std::size_t remove_other_figures(const std::string& folder, const std::vector<Figure>& figures) {
  std::size_t removed = 0;
  std::error_code error;
  for (const auto& file : std::filesystem::directory_iterator(folder, error)) {
    if (std::ranges::count(figures, file.path().stem().string(), &Figure::name) > 0 ||
        !is_figure(file))
      continue;
    if (!std::filesystem::remove(file, error) && error) {
      throw InputError(fmt::format("cannot remove the earlier figure {}: {}",
                                   printable(file.path().string()), error.message()));
    }
    ++removed;
  }
  return removed;
}

}  // namespace hullproof
