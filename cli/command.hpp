// What a file in commands/ uses to declare itself. CLI11 stays behind it, in main.cpp, because
// its header takes several seconds to compile.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hullproof/exact/numeral.hpp"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace hullproof::cli {

enum class Exit { answered = 0, failed = 1, bad_input = 2, undecided = 3 };

/// The words that an option may take, each with the value that it stands for.
template <class Value>
using Choices = std::vector<std::pair<std::string, std::type_identity_t<Value>>>;

/// An option fills its value, which is usually a member of the job, if it is given. A `usage` is
/// the option's name and the placeholder of its value: "-o,--output FILE".
class Command {
 public:
  using Store = std::function<void(const std::string&)>;

  Command(CLI::App& app, std::function<Exit()>& chosen) : app_(&app), chosen_(&chosen) {}

  /// Required positional arguments.
  Command& argument(const std::string& name, auto& value, const std::string& help) {
    return on_argument(
        name, [&value](const std::string& text) { value = text; }, help);
  }
  Command& arguments(const std::string& name, std::vector<std::string>& values,
                     const std::string& help);

  Command& flag(const std::string& name, bool& value, const std::string& help) {
    return on_flag(
        name, [&value] { value = true; }, help);
  }
  Command& option(const std::string& usage, auto& value, const std::string& help) {
    return on_option(
        usage, [&value](const std::string& text) { value = text; }, help);
  }
  /// Items separated by commas; the option may be repeated.
  Command& option(const std::string& usage, std::vector<std::string>& values,
                  const std::string& help);
  /// An exact one, such as 0.03 or 2/255.
  Command& number(const std::string& usage, auto& value, const std::string& help) {
    return on_option(
        usage, [usage, &value](auto& text) { value = require_number(text, name_in(usage)); }, help);
  }
  Command& count(const std::string& usage, auto& value, std::uint64_t least, std::uint64_t most,
                 const std::string& help) {
    return on_option(
        usage, [=, &value](auto& text) { value = count_in(usage, text, least, most); }, help);
  }
  Command& seconds(const std::string& name, std::optional<double>& value, const std::string& help);
  template <class Value>
  Command& choice(const std::string& name, Value& value, const Choices<Value>& choices,
                  const std::string& help) {
    std::vector<std::string> words;
    for (const auto& entry : choices) words.push_back(entry.first);
    const auto store = [choices, &value](const std::string& text) {
      for (const auto& [word, meaning] : choices) {
        if (word == text) value = meaning;
      }
    };
    return on_option(name + " ", store, help).one_of(words);
  }
  Command& on_flag(const std::string& name, const std::function<void()>& set,
                   const std::string& help);
  Command& on_option(const std::string& usage, const Store& store, const std::string& help);
  /// As for an option with items.
  Command& on_items(const std::string& usage,
                    const std::function<void(const std::vector<std::string>&)>& store,
                    const std::string& help);
  /// For an option that may be repeated, and whose values may have commas.
  Command& on_each(const std::string& usage, const Store& store, const std::string& help);
  /// The text that an option has been given, once the arguments are parsed.
  std::optional<std::string> given(const std::string& name) const;

  // These speak of the argument or option that was declared last.
  Command& one_of(const std::vector<std::string>& words);
  Command& excludes(const std::string& other);
  /// It names files that are read, a file that is written, or a folder that is written into. See
  /// files.hpp.
  void reads();
  void writes();
  void writes_into();

  std::string name() const;
  Command subcommand(const std::string& name, const std::string& help);
  /// What runs if this command is chosen. It must own the values that the options fill.
  void action(std::function<Exit()> run);

 private:
  Command& on_argument(const std::string& name, const Store& store, const std::string& help);
  static std::string name_in(const std::string& usage) { return usage.substr(0, usage.find(' ')); }
  static std::uint64_t count_in(const std::string& usage, const std::string& text,
                                std::uint64_t least, std::uint64_t most);

  CLI::App* app_;
  CLI::Option* last_ = nullptr;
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
