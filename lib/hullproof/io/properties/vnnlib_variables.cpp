#include "hullproof/io/properties/vnnlib_variables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "hullproof/io/properties/vnnlib.hpp"
#include "hullproof/io/text.hpp"

namespace hullproof {
namespace {

constexpr std::array side_names = {"inputs", "outputs"};

/// ONNX's floats of eight and four bits come in many variants, such as float8e4m3fn.
bool is_element_type(std::string_view type) {
  constexpr std::array<std::string_view, 16> types = {
      "real",  "float16", "float32", "float64", "bfloat16", "int4",   "int8",   "int16",
      "int32", "int64",   "uint4",   "uint8",   "uint16",   "uint32", "uint64", "bool"};
  return std::ranges::count(types, type) > 0 || type.starts_with("float8") ||
         type.starts_with("float4");
}

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

}  // namespace

void VnnlibVariables::declare(const Expression& command) {
  if (command.head() != "declare-network") return declare_scalar(command);
  if (!places_.empty() && networks_.empty())
    file_.fail(command.line, "a query declares variables or networks, and not both");
  const std::string name(command.items.size() > 1 ? command.items[1].word : "");
  if (std::ranges::count(networks_, name, &DeclaredNetwork::name) > 0)
    file_.fail(command.line, fmt::format("the network {} is declared twice", shown(name)));
  networks_.push_back({name, {}});
  const std::size_t first_input = sizes_[0];
  for (const Expression& item : command.items) {
    if (item.is_list())
      item.head().ends_with("-to") ? declare_relation(item) : declare_tensor(item);
  }
  const auto& [inputs, outputs] = networks_.back().tensors;
  const auto is_output = [](const DeclaredTensor& own) { return !own.hidden; };
  if (inputs.empty() || std::ranges::none_of(outputs, is_output))
    file_.fail(command.line, "the network needs an input and an output");
  if (networks_.size() > 1 && sizes_[0] > max_property_numbers)
    file_.fail(command.line,
               fmt::format("the inputs are past the limit of {}", max_property_numbers));
  for (DeclaredNetwork& own :
       std::span(networks_).first(networks_.size() > 1 ? networks_.size() : 0)) {
    if (own.reads.empty())
      own.reads = &own == &networks_.back() ? run_of_rows(sizes_[0] - first_input, first_input)
                                            : run_of_rows(first_input);
  }
}

/// That two networks have one shape changes no answer, since each is read from its own file.
void VnnlibVariables::declare_relation(const Expression& relation) {
  if (relation.head() != "equal-to" && relation.head() != "isomorphic-to")
    return declare_tensor(relation);
  const std::string_view name = relation.items.size() == 2 ? relation.items[1].word : "";
  const auto other =
      std::ranges::find(networks_.begin(), networks_.end() - 1, name, &DeclaredNetwork::name);
  if (other == networks_.end() - 1)
    file_.fail(relation.line,
               fmt::format("{} must name a network that is declared before", relation.head()));
  if (relation.head() == "equal-to")
    networks_.back().equal_to = other->equal_to.value_or(other - networks_.begin());
}

void VnnlibVariables::merge_equal_inputs(const std::vector<const Expression*>& assertions) {
  if (networks_.size() < 2) return;
  Rows first = run_of_rows(sizes_[0]);
  const auto root = [&](std::size_t j) {
    while (first[j] != j) j = first[j] = first[first[j]];
    return j;
  };
  const auto is_input = [&](const Expression& word) {
    const auto found = word.is_list() ? places_.end() : places_.find(split_indices(word).first);
    return found != places_.end() && found->second.side == 0;
  };
  for (std::vector<const Expression*> left = assertions; !left.empty();) {
    const Expression& own = *left.back();
    left.pop_back();
    for (std::size_t k = 1; own.head() == "and" && k < own.items.size(); ++k)
      left.push_back(&own.items[k]);
    if ((own.head() != "=" && own.head() != "==") || own.items.size() != 3 ||
        !is_input(own.items[1]) || !is_input(own.items[2]))
      continue;
    const auto [earlier, later] =
        std::minmax({root(index_of(own.items[1])), root(index_of(own.items[2]))});
    first[later] = earlier;
  }
  sizes_[0] = 0;
  for (std::size_t j = 0; j < first.size(); ++j)
    merged_.push_back(root(j) == j ? sizes_[0]++ : merged_[root(j)]);
  for (DeclaredNetwork& own : networks_) {
    for (std::uint32_t& j : own.reads) j = merged_[j];
  }
}

void VnnlibVariables::declare_scalar(const Expression& command) {
  const std::vector<Expression>& items = command.items;
  if (items.size() < 3 || items[1].is_list() || !tensors_[0].empty())
    file_.fail(command.line, "a declaration is written (declare-const X_0 Real)");
  if (items.back().word != "Real" && items.back().word != "real")
    file_.fail(command.line, fmt::format("{} is not of the type Real", shown(items[1].word)));
  const std::string_view name = items[1].word;
  const std::size_t side = name.starts_with("X_") || name.starts_with("x_") ? 0 : 1;
  const std::optional<std::size_t> index =
      whole_number(name.substr(std::min<std::size_t>(2, name.size())));
  if (!index || (side == 1 && !name.starts_with("Y_") && !name.starts_with("y_"))) {
    file_.fail(command.line, fmt::format("{} is no input X_0, X_1, ... and no output Y_0, Y_1, ...",
                                         shown(name)));
  }
  if (!scalars_[side].insert(*index).second)
    file_.fail(command.line, shown(name) + " is declared twice");
  places_.emplace(name, Place{side, *index, command.line});
  ++sizes_[side];
}

void VnnlibVariables::declare_tensor(const Expression& declaration) {
  const std::string_view head = declaration.head();
  const std::vector<Expression>& items = declaration.items;
  const std::size_t line = declaration.line;
  if (head != "declare-input" && head != "declare-hidden" && head != "declare-output") {
    file_.fail(line, fmt::format("{} is not read: a query may speak of the inputs, the hidden "
                                 "values and the outputs of its networks",
                                 shown(head)));
  }
  if (items.size() < 3 || items[1].is_list() || !items[2].word.ends_with(']'))
    file_.fail(line, "a declaration is written (declare-input X float32 [1,5])");
  const auto [type, shape] = split_indices(items[2]);
  DeclaredTensor tensor{std::string(items[1].word), lower_case(type), shape};
  if (!is_element_type(tensor.type))
    file_.fail(line, shown(type) + " is no element type of numbers, such as real or float32");
  if (head == "declare-hidden") {
    if (items.size() != 4 || !items[3].word.starts_with('"')) {
      file_.fail(line,
                 R"(a hidden value is written (declare-hidden Z float32 [1,5] "its ONNX name"))");
    }
    tensor.hidden = items[3].word.substr(1, items[3].word.size() - 2);
  }
  const std::size_t side = head == "declare-input" ? 0 : 1;
  for (const std::vector<DeclaredTensor>& others : tensors_) {
    if (!others.empty() && (others[0].type == "real") != (tensor.type == "real"))
      file_.fail(line, "the type real is for all of a query's tensors, or for none");
  }
  double size = 1;
  for (const std::size_t length : shape) size *= static_cast<double>(length);
  if (size < 1 || size > 1e12)
    file_.fail(line,
               fmt::format("{} has {} values, and matches no network", shown(tensor.name), size));
  if (!places_.emplace(tensor.name, Place{side, sizes_[side], line, shape}).second)
    file_.fail(line, shown(tensor.name) + " is declared twice");
  sizes_[side] += tensor.size();
  (side == 0 ? networks_.back().tensors.inputs : networks_.back().tensors.outputs)
      .push_back(tensor);
  tensors_[side].push_back(std::move(tensor));
}

void VnnlibVariables::require_sizes(const SideSizes& network, std::size_t line) const {
  for (const std::size_t side : {0, 1}) {
    const std::string has = fmt::format("{} {}", network[side], side_names[side]);
    if (!tensors_[side].empty() && sizes_[side] != network[side]) {
      std::vector<std::string> names;
      for (const DeclaredTensor& tensor : tensors_[side]) names.push_back(shown(tensor.name));
      file_.fail(places_.at(tensors_[side][0].name).line,
                 fmt::format("{} has {} values, and does not match the network, which has {}",
                             fmt::join(names, " with "), sizes_[side], has));
    }
    const auto beyond = scalars_[side].lower_bound(network[side]);
    for (const auto& [name, place] : places_) {
      if (beyond == scalars_[side].end() || place.side != side || place.index != *beyond) continue;
      file_.fail(place.line,
                 fmt::format("{} does not match the network, which has {}, counted from 0",
                             shown(name), has));
    }
    if (sizes_[side] == network[side]) continue;
    file_.fail(line, fmt::format("the declarations do not match the network: it has {}, not {}",
                                 has, sizes_[side]));
  }
}

std::pair<std::string_view, std::vector<std::size_t>> VnnlibVariables::split_indices(
    const Expression& word) const {
  const std::size_t bracket = word.word.find('[');
  const std::string_view before = without_blanks(word.word.substr(0, bracket));
  std::vector<std::size_t> indices;
  if (bracket == std::string_view::npos) return {before, indices};
  std::string_view rest = word.word.substr(bracket + 1, word.word.size() - bracket - 2);
  for (bool more = !without_blanks(rest).empty(); more;) {
    const std::size_t comma = rest.find(',');
    const std::optional<std::size_t> index = whole_number(without_blanks(rest.substr(0, comma)));
    if (!index)
      file_.fail(word.line, shown(word.word) + " needs whole numbers between its brackets");
    indices.push_back(*index);
    more = comma != std::string_view::npos;
    rest.remove_prefix(more ? comma + 1 : 0);
  }
  return {before, indices};
}

std::size_t VnnlibVariables::index_of(const Expression& word) const {
  const auto [name, indices] = split_indices(word);
  const auto found = places_.find(tensors_[0].empty() ? word.word : name);
  if (found == places_.end())
    file_.fail(word.line, shown(word.word) + " is no number and no declared variable");
  const Place& place = found->second;
  if (!std::ranges::equal(indices, place.shape, std::less())) {
    file_.fail(word.line, fmt::format("{} is not within the shape [{}]", shown(word.word),
                                      fmt::join(place.shape, ",")));
  }
  std::size_t index = 0;
  for (std::size_t k = 0; k < indices.size(); ++k) index = index * place.shape[k] + indices[k];
  index += place.index;
  return place.side == 1 ? sizes_[0] + index : merged_.empty() ? index : merged_[index];
}

std::string VnnlibVariables::name_of_input(std::size_t index) const {
  if (tensors_[0].empty()) return fmt::format("X_{}", index);
  if (!merged_.empty()) index = std::ranges::find(merged_, index) - merged_.begin();
  auto tensor = tensors_[0].begin();
  for (; index >= tensor->size(); ++tensor) index -= tensor->size();
  std::vector<std::size_t> indices = tensor->shape;
  for (std::size_t k = indices.size(); k-- > 0; index /= tensor->shape[k])
    indices[k] = index % tensor->shape[k];
  return shown(fmt::format("{}[{}]", tensor->name, fmt::join(indices, ",")));
}

std::optional<Declaration> VnnlibVariables::declaration() const {
  if (tensors_[0].empty()) return std::nullopt;
  return Declaration{tensors_[0], tensors_[1]};
}

}  // namespace hullproof
