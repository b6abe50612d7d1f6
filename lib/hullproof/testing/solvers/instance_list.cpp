#include "hullproof/testing/solvers/instance_list.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <iomanip>
#include <map>
#include <set>
#include <sstream>

#include "hullproof/exact/numeral.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/io/points/table_scanner.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"

namespace hullproof {
namespace {

std::filesystem::path unpacked_name(std::string_view path) {
  if (path.ends_with(".gz")) path.remove_suffix(3);
  return std::filesystem::path(path).filename();
}

/// The strings of a list in Python's notation, taken in pairs.
std::vector<NamedNetwork> quoted_pairs(const std::string& field) {
  std::vector<std::string> words;
  std::istringstream text(field);
  for (char c = 0; text >> c;) {
    if (c == '\'' || c == '"') text.unget() >> std::quoted(words.emplace_back(), c);
  }
  std::vector<NamedNetwork> networks;
  for (std::size_t k = 0; words.size() % 2 == 0 && k < words.size(); k += 2)
    networks.push_back({words[k], words[k + 1]});
  return networks;
}

std::string stems_of(const ListedInstance& one, bool by_name) {
  std::vector<std::string> stems;
  for (const auto& [name, path] : one.networks)
    stems.push_back(by_name && !name.empty() ? file_stem(name + ".onnx") : file_stem(path));
  return fmt::format("{}", fmt::join(stems, "_"));
}

void give_names(std::vector<ListedInstance>& instances) {
  std::map<std::string, std::size_t> uses;
  for (const ListedInstance& one : instances) ++uses[file_stem(one.property)];
  std::set<std::string> taken;
  for (ListedInstance& one : instances) {
    const std::string own = file_stem(one.property);
    const std::string name = uses[own] == 1 ? own : stems_of(one, false) + '-' + own;
    one.name = name;
    for (int k = 2; !taken.insert(one.name).second; ++k) one.name = fmt::format("{}-{}", name, k);
  }
}

/// Where the files of two instances have the same names, the competition puts the network's folder
/// first. It has no rule for those that are the same even so.
void name_counterexamples(std::vector<ListedInstance>& instances) {
  for (ListedInstance& one : instances) {
    one.counterexample =
        fmt::format("{}_{}.counterexample", stems_of(one, true), file_stem(one.property));
  }
  for (const bool by_folder : {true, false}) {
    std::map<std::string, std::set<std::pair<std::string, std::string>>> users;
    for (const ListedInstance& one : instances)
      users[one.counterexample].emplace(networks_field(one.networks), one.property);
    for (ListedInstance& one : instances) {
      if (users[one.counterexample].size() == 1) continue;
      const std::filesystem::path folder =
          std::filesystem::path(one.networks[0].path).parent_path();
      one.counterexample.insert(0, (by_folder ? folder.filename().string() : one.name) + '_');
    }
  }
}

/// A table of expected results is a list too.
bool is_expectation(const std::string& field) {
  constexpr std::array words = {"sat", "unsat", "holds", "violated", "open", "unknown", "timeout"};
  return std::ranges::count(words, lower_case(field)) > 0;
}

}  // namespace

bool lists_instances(InputFile& file) {
  // Room for a header, or for some lines of comment.
  constexpr std::size_t start = 4096;
  return lower_case(file.bytes().substr(0, start)).find(".vnnlib") != std::string::npos;
}

std::vector<ListedInstance> read_instance_list(InputFile& file) {
  std::vector<ListedInstance> instances;
  std::string_view text = file.text();
  for (std::size_t line = 1; !text.empty(); ++line) {
    std::vector<std::string> fields = filled_fields_in(take_line(text));
    if (fields.empty() || (instances.empty() && std::ranges::none_of(fields, names_a_property)))
      continue;
    std::erase_if(fields, is_expectation);
    if (fields.size() < 2 || fields.size() > 3 || !names_a_property(fields[1]))
      file.fail(line, "a line is a network, a .vnnlib file and perhaps a time limit, with commas");
    if (!is_utf8(fields[0] + fields[1])) file.fail(line, "a file's name is not UTF-8");
    ListedInstance& one =
        instances.emplace_back(ListedInstance{{}, networks_in(fields[0]), fields[1]});
    if (fields.size() == 2) continue;
    // A year, past which a clock's count may overflow.
    constexpr int longest = 31'536'000;
    const std::optional<Rational> seconds = parse_number(fields[2]);
    if (!seconds || *seconds <= 0 || *seconds > longest)
      file.fail(line, shown(fields[2]) + " is no time limit in seconds");
    one.seconds = seconds->get_d();
  }
  if (instances.empty()) file.fail("it lists no network with a .vnnlib file");
  give_names(instances);
  name_counterexamples(instances);
  return instances;
}

std::string listed_file(const std::string& list, const std::string& listed) {
  namespace fs = std::filesystem;
  std::string path = fs::canonical(fs::absolute(list).parent_path()) / listed;
  // The competition's lists name the files as they are once unpacked.
  if (fs::exists(path)) return path;
  if (fs::exists(path + ".gz")) return path + ".gz";
  throw InputError(fmt::format("{}: {} does not exist", list, printable(listed)));
}

std::vector<NamedNetwork> networks_in(const std::string& field) {
  std::vector<NamedNetwork> networks;
  if (field.starts_with('[') && field.ends_with(']')) {
    networks = quoted_pairs(field);
  } else {
    std::istringstream text(field);
    for (std::string path; std::getline(text, path, ';');)
      networks.push_back({"", std::string(trimmed(path))});
    if (!std::ranges::all_of(networks, names_a_network, &NamedNetwork::path)) networks.clear();
  }
  if (networks.empty()) networks.push_back({"", field});
  return networks;
}

std::string networks_field(const std::vector<NamedNetwork>& networks) {
  const bool has_names = !networks[0].name.empty();
  std::vector<std::string> entries;
  for (const auto& [name, path] : networks) {
    std::ostringstream pair;
    pair << '(' << std::quoted(name, '\'') << ", " << std::quoted(path, '\'') << ')';
    entries.push_back(has_names ? pair.str() : path);
  }
  return has_names ? fmt::format("[{}]", fmt::join(entries, ", "))
                   : fmt::format("{}", fmt::join(entries, ";"));
}

std::vector<std::string> all_fields_in(std::string_view line) {
  std::vector<std::string> fields;
  for (const Dialect dialect : {Dialect{','}, Dialect{';'}, Dialect{'\t'}}) {
    TableRow row;
    if (!TableScanner(line, dialect, 1).next(row) || row.cells[0].text.starts_with('#')) return {};
    if (row.cells.size() <= fields.size()) continue;
    fields.clear();
    for (const TableCell& cell : row.cells) fields.push_back(unescaped(cell, dialect));
  }
  return fields;
}

std::vector<std::string> filled_fields_in(std::string_view line) {
  std::vector<std::string> fields = all_fields_in(line);
  std::erase(fields, "");
  return fields;
}

bool names_a_property(const std::string& path) {
  return lower_case(unpacked_name(path).extension().string()) == ".vnnlib";
}

bool names_a_network(const std::string& path) {
  const std::string ending = lower_case(unpacked_name(path).extension().string());
  return ending == ".onnx" || ending == ".nnet" || ending == ".json";
}

std::string file_stem(const std::string& path) { return unpacked_name(path).stem(); }

}  // namespace hullproof
