// What a file in commands/ uses to declare itself. CLI11 stays behind it, in main.cpp, because
// its header takes several seconds to compile.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace hullproof::cli {

enum class Exit { answered = 0, failed = 1, bad_input = 2, undecided = 3 };

class Command {
 public:
  Command(CLI::App& app, std::function<Exit()>& chosen) : app_(&app), chosen_(&chosen) {}

  /// Required positional arguments.
  void argument(const std::string& name, std::string& value, const std::string& help);
  void arguments(const std::string& name, std::vector<std::string>& values,
                 const std::string& help);

  void flag(const std::string& name, bool& value, const std::string& help);
  /// `usage` is the name and the placeholder of its value: "-o,--output FILE".
  void option(const std::string& usage, std::optional<std::string>& value, const std::string& help);
  /// Items separated by commas; the option may be repeated.
  void option(const std::string& usage, std::vector<std::string>& values, const std::string& help);
  void option(const std::string& usage, std::optional<std::uint64_t>& value, std::uint64_t least,
              std::uint64_t most, const std::string& help);
  void seconds(const std::string& name, std::optional<double>& value, const std::string& help);
  void choice(const std::string& name, std::optional<std::string>& value,
              const std::vector<std::string>& choices, const std::string& help);
  void exclusive(const std::string& first, const std::string& second);

  /// These say that an argument or option that is declared already names files that are read, a
  /// file that is written, or a folder that is written into. See files.hpp.
  void reads(const std::string& name);
  void writes(const std::string& name);
  void writes_into(const std::string& name);

  std::string name() const;
  Command subcommand(const std::string& name, const std::string& help);
  /// What runs if this command is chosen. It must own the values that the options fill.
  void action(std::function<Exit()> run);

 private:
  CLI::App* app_;
  std::function<Exit()>* chosen_;
};

/// For a type that holds a command's values, with `declare(Command&)` and `Exit operator()()`.
template <class Values>
void declare(Command& command) {
  const auto values = std::make_shared<Values>();
  values->declare(command);
  command.action([values] { return (*values)(); });
}

/// A constant of this type in a file of commands/ adds that command to the program.
struct Registration {
  Registration(const char* name, const char* help, void (*declare)(Command&));
};

}  // namespace hullproof::cli
