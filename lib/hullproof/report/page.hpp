// The page: the answer with one figure, then the sections, then the checker's statements.
#pragma once

#include "hullproof/report/report.hpp"

namespace hullproof {

/// Something that the claims prove, in plain text.
struct Passage {
  std::string headline;
  std::vector<std::string> details = {};
};

struct PageSection {
  std::string heading;
  /// Tables and notes, which stand before the figures.
  std::string html;
  std::vector<Figure> figures = {};
};

struct PagePlan {
  /// The first is the answer itself.
  std::vector<Passage> answer;
  /// What the answer is about, in plain text.
  std::vector<std::string> given;
  std::vector<PageSection> sections;
  /// The figure with the earliest of these names, or else the first of all, stands beside the
  /// answer.
  std::vector<std::string> telling;
  /// Those of the classes and the coordinates, as the page shows them.
  std::vector<std::string> names;
};

/// The last `claims` of the statements are those of the claims.
Report set_page(PagePlan plan, const std::string& title, const std::vector<std::string>& statements,
                std::size_t claims, Checker checker);

}  // namespace hullproof
