#pragma once

#include <set>
#include <string>
#include <vector>

namespace hullproof {

/// Explains each term once on a page, where it first stands.
class Glossary {
 public:
  /// A user's names, in plain text. A class that is called "broken" is not the term.
  explicit Glossary(const std::vector<std::string>& names);

  /// A list, in HTML, of the terms that are new in the text of this markup, and of those that their
  /// explanations use. Empty if there are none.
  std::string explain(std::string markup);

 private:
  /// The markup of each name that holds a term: in quotes, or as all the text of an element.
  std::vector<std::string> names_;
  std::set<std::string> explained_;
};

}  // namespace hullproof
