#include "hullproof/report/glossary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <vector>

#include "hullproof/io/text.hpp"
#include "hullproof/report/markup.hpp"

namespace hullproof {
namespace {

struct GlossaryEntry {
  const char* term;
  /// In lower case. Each is found as whole words, also with an s after it.
  std::vector<std::string_view> forms;
  /// In HTML.
  const char* meaning;
};

const std::vector<GlossaryEntry>& glossary_entries() {
  static const std::vector<GlossaryEntry> entries = {
      {"Linearly separable",
       {"separable", "separator"},
       "A hyperplane, the separator, has one set of points strictly on one side and the other set "
       "on the other."},
      {"Hyperplane",
       {"hyperplane"},
       "A flat boundary: a line in two dimensions, a plane in three."},
      {"Hull",
       {"hull"},
       "All weighted averages of some points. In the plane, it is the shape of a rubber band "
       "around them."},
      {"Overlap",
       {"overlap", "overlapping"},
       "Two sets of points overlap if their hulls meet. Then no hyperplane separates them."},
      {"Margin",
       {"margin"},
       "The distance between two hulls: the width of the widest empty band between them."},
      {"The rest", {"the rest"}, "The points of all other classes, taken as one set."},
      {"Part",
       {"part", "dchd"},
       "A group of points of one class. A split into parts in which no two of different classes "
       "overlap is called a disjoint convex hull decomposition, or DCHD."},
      {"Theorem",
       {"theorem"},
       "Numbered as in An, Boussaid and Bennamoun, <cite>How Can Deep Rectifier Networks Achieve "
       "Linear Separability and Preserve Distances?</cite>, ICML 2015."},
      {"Unit", {"unit"}, "One neuron: a weighted sum of a layer's inputs, plus a constant."},
      {"Hidden layer", {"hidden layer"}, "Any layer but the last."},
      {"Read-out", {"read-out"}, "The last layer, which gives a score for each class."},
      {"Rectifier",
       {"rectifier", "rectified", "relu"},
       "The function max(0, t), also called ReLU. A leaky one keeps a share of a negative t."},
      {"Bidirectional",
       {"bidirectional"},
       "Said of a layer that passes on both max(0, t) and max(0, −t) for each of its sums t."},
      {"Orthogonal",
       {"orthogonal"},
       "Said of a bidirectional layer whose weights keep all lengths. The layer itself then "
       "shrinks no distance by more than √2, and lengthens none."},
      {"Injective", {"injective"}, "No two inputs give the same output."},
      {"Node",
       {"node"},
       "One step of the network's computation, with the values that it gives. Node 0 is the "
       "input."},
      {"Lipschitz constant",
       {"lipschitz"},
       "The largest stretch of the network, over all pairs of inputs."},
      {"Stretch",
       {"stretch", "stretched", "stretches"},
       "The distance between two outputs, divided by the distance between their inputs. Distances "
       "are Euclidean."},
      {"Euclidean",
       {"euclidean"},
       "The usual distance: the square root of the sum of the squared differences."},
      {"Max norm",
       {"max norm"},
       "Distance measured as the largest difference in any one coordinate."},
      {"Norm of a map",
       {"norm at most", "has a norm"},
       "The largest factor by which a linear map lengthens a vector."},
      {"Frobenius norm",
       {"frobenius"},
       "The square root of the sum of the squares of all entries of a matrix."},
      {"Robust",
       {"robust", "robustness"},
       "At every input within the given distance of the point, the output of the point's class is "
       "larger than all others."},
      {"Misclassified",
       {"misclassified"},
       "At the point itself, another output is at least as large as that of its class."},
      {"Broken", {"broken"}, "There is a counterexample within the given distance of the point."},
      {"Counterexample",
       {"counterexample"},
       "An input at which the network does what it must not."},
      {"Property", {"property"}, "A box of inputs, and the outputs that are forbidden there."},
      {"Box", {"box", "boxes"}, "All inputs whose coordinates each lie between two limits."},
      {"Real arithmetic",
       {"real arithmetic"},
       "Computing with exact numbers, without the rounding of floating point."},
      {"Floating-point run",
       {"float32 run", "float64 run"},
       "The network as a program computes it, with every step rounded to 32 or 64 bits. Runs "
       "differ, for example in the order in which they add."},
      {"Leaf",
       {"leaf", "leaves"},
       "A proof cuts its inputs into pieces until each is easy to settle. Those last pieces are "
       "its leaves."},
      {"Linear region",
       {"linear region"},
       "A set of inputs on which no rectifier switches, so that the network is linear there, "
       "apart from a constant."},
      {"Decision boundary",
       {"decision boundary"},
       "Where the largest output changes, or the only output changes its sign."},
      {"Principal components",
       {"principal component"},
       "The directions along which the points spread most."},
      {"Main other direction",
       {"main other direction"},
       "The direction along which the points spread most, apart from that of the other axis."},
      {"Complete separation",
       {"complete separation"},
       "Some coefficients tell the class of every row without error, and scaling them up always "
       "improves the fit. It is quasi-complete if that needs some rows to be left on the "
       "boundary."},
      {"Aliased",
       {"aliased"},
       "Said of a term that is a combination of earlier ones, and so has no estimate of its own."},
      {"|dx|, |dz|",
       {"|dz|"},
       "The distance between two inputs, and that between the values that they lead to."},
      {"W W^T",
       {"w w^t"},
       "The product of a layer's matrix of weights W with its transpose. It is the identity I if "
       "the weights keep all lengths. Its eigenvalues bound the factors by which they change "
       "squared lengths, and it is a projector if each is 0 or 1."},
  };
  return entries;
}

/// In lower case, with a blank for each tag.
std::string text_within(const std::string& markup) {
  std::string text;
  bool in_tag = false;
  for (const char letter : markup) {
    if (!in_tag) text += letter == '<' ? ' ' : letter;
    in_tag = letter == '<' || (in_tag && letter != '>');
  }
  return lower_case(text);
}

std::size_t find_words(const std::string& text, std::string_view words) {
  const auto is_letter = [&](std::size_t at) {
    return at < text.size() && std::isalpha(static_cast<unsigned char>(text[at])) != 0;
  };
  for (std::size_t at = text.find(words); at != std::string::npos; at = text.find(words, at + 1)) {
    const std::size_t end = at + words.size();
    if ((at == 0 || !is_letter(at - 1)) && !is_letter(text[end] == 's' ? end + 1 : end)) return at;
  }
  return std::string::npos;
}

std::size_t find_term(const std::string& text, const GlossaryEntry& entry) {
  std::size_t first = std::string::npos;
  for (const std::string_view form : entry.forms) first = std::min(first, find_words(text, form));
  return first;
}

}  // namespace

Glossary::Glossary(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    const std::string text = lower_case(name);
    const auto occurs = [&](const auto& entry) {
      return find_term(text, entry) != std::string::npos;
    };
    if (std::ranges::none_of(glossary_entries(), occurs)) continue;
    names_.push_back(escaped("“" + name + "”"));
    names_.push_back(escaped('"' + name + '"'));
    names_.push_back('>' + escaped(name) + '<');
  }
}

std::string Glossary::explain(std::string markup) {
  for (const std::string& name : names_) {
    for (std::size_t at = 0; (at = markup.find(name, at)) != std::string::npos; at += name.size())
      std::fill_n(markup.begin() + at + 1, name.size() - 2, ' ');
  }
  std::string html;
  for (std::string text = text_within(markup); !text.empty();) {
    std::multimap<std::size_t, const GlossaryEntry*> by_place;
    for (const GlossaryEntry& entry : glossary_entries()) {
      if (explained_.contains(entry.term)) continue;
      const std::size_t first = find_term(text, entry);
      if (first != std::string::npos) by_place.emplace(first, &entry);
    }
    std::string more;
    for (const auto& [place, entry] : by_place) {
      explained_.insert(entry->term);
      more += fmt::format("<div><dt>{}</dt> <dd>{}</dd></div>\n", entry->term, entry->meaning);
    }
    html += more;
    text = text_within(more);
  }
  return html.empty() ? "" : "<dl class=\"terms\">\n" + html + "</dl>\n";
}

}  // namespace hullproof
