#include "hullproof/io/properties/vnnlib_variables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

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

std::optional<std::size_t> whole_number(std::string_view text) {
  std::size_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

}  // namespace

void VnnlibVariables::declare(const Expression& command) {
  if (command.head() != "declare-network") return declare_scalar(command);
  if (tensors_[0] || !scalars_.empty())
    file_.fail(command.line, "a second network is declared, and only queries about one are read");
  for (const Expression& item : command.items) {
    if (!item.is_list()) continue;
    if (item.head() != "declare-input" && item.head() != "declare-output") {
      file_.fail(item.line,
                 fmt::format("{} is not read: a query may speak of one input and one output",
                             shown(item.head())));
    }
    declare_tensor(item, item.head() == "declare-input" ? 0 : 1);
  }
  if (!tensors_[0] || !tensors_[1])
    file_.fail(command.line, "the network needs an input and an output");
  if ((tensors_[0]->type == "real") != (tensors_[1]->type == "real"))
    file_.fail(command.line, "the type real is for all of a query's tensors, or for none");
}

void VnnlibVariables::declare_scalar(const Expression& command) {
  const std::vector<Expression>& items = command.items;
  if (items.size() < 3 || items[1].is_list() || tensors_[0])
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
  if (*index >= sizes_[side]) {
    file_.fail(command.line,
               fmt::format("{} does not match the network, which has {} {}, counted from 0",
                           shown(name), sizes_[side], side_names[side]));
  }
  if (!declared_[side].insert(*index).second)
    file_.fail(command.line, shown(name) + " is declared twice");
  scalars_.emplace(name, *index + side * sizes_[0]);
}

void VnnlibVariables::declare_tensor(const Expression& declaration, std::size_t side) {
  if (tensors_[side])
    file_.fail(declaration.line,
               fmt::format("the {} are declared twice, and only one tensor of them is read",
                           side_names[side]));
  if (declaration.items.size() < 3 || declaration.items[1].is_list() ||
      !declaration.items[2].word.ends_with(']')) {
    file_.fail(declaration.line, "a declaration is written (declare-input X float32 [1,5])");
  }
  const auto [type, shape] = split_indices(declaration.items[2]);
  DeclaredTensor tensor{std::string(declaration.items[1].word), lower_case(type), shape};
  if (!is_element_type(tensor.type)) {
    file_.fail(declaration.line,
               shown(type) + " is no element type of numbers, such as real or float32");
  }
  double size = 1;
  for (const std::size_t length : tensor.shape) size *= static_cast<double>(length);
  if (size != static_cast<double>(sizes_[side])) {
    file_.fail(declaration.line,
               fmt::format("{} has {} values, and does not match the network, which has {} {}",
                           shown(tensor.name), size, sizes_[side], side_names[side]));
  }
  if (tensors_[1 - side] && tensors_[1 - side]->name == tensor.name)
    file_.fail(declaration.line, shown(tensor.name) + " is declared twice");
  tensors_[side] = std::move(tensor);
}

void VnnlibVariables::require_complete(std::size_t line) const {
  for (const std::size_t side : {0, 1}) {
    if (tensors_[side] || declared_[side].size() == sizes_[side]) continue;
    file_.fail(line, fmt::format("the declarations do not match the network: it has {} {}, not {}",
                                 sizes_[side], side_names[side], declared_[side].size()));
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
  if (const auto found = scalars_.find(word.word); found != scalars_.end()) return found->second;
  const auto [name, indices] = split_indices(word);
  for (const std::size_t side : {0, 1}) {
    const std::optional<DeclaredTensor>& tensor = tensors_[side];
    if (!tensor || tensor->name != name) continue;
    if (!std::ranges::equal(indices, tensor->shape, std::less())) {
      file_.fail(word.line, fmt::format("{} is not within the shape [{}]", shown(word.word),
                                        fmt::join(tensor->shape, ",")));
    }
    std::size_t index = 0;
    for (std::size_t k = 0; k < indices.size(); ++k) index = index * tensor->shape[k] + indices[k];
    return index + side * sizes_[0];
  }
  file_.fail(word.line, shown(word.word) + " is no number and no declared variable");
}

std::string VnnlibVariables::name_of_input(std::size_t index) const {
  const std::optional<DeclaredTensor>& tensor = tensors_[0];
  if (!tensor) return fmt::format("X_{}", index);
  std::vector<std::size_t> indices = tensor->shape;
  for (std::size_t k = indices.size(); k-- > 0; index /= tensor->shape[k])
    indices[k] = index % tensor->shape[k];
  return shown(fmt::format("{}[{}]", tensor->name, fmt::join(indices, ",")));
}

std::optional<Declaration> VnnlibVariables::declaration() const {
  if (!tensors_[0]) return std::nullopt;
  return Declaration{*tensors_[0], *tensors_[1]};
}

}  // namespace hullproof
