#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdio>
#include <map>
#include <new>
#include <set>
#include <system_error>
#include <tuple>
#include <utility>

#include "command.hpp"
#include "files.hpp"
#include "hullproof/certificate/certificate.hpp"
#include "hullproof/io/side_files.hpp"
#include "hullproof/run/budget.hpp"
#include "out_of_memory.hpp"
#include "progress.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

auto& registered_commands() {
  static std::map<std::string, std::pair<const char*, void (*)(Command&)>> commands;
  return commands;
}

/// In the order in which they are taken up: an output may lie in a folder that is yet to be made.
enum class Use { input, output_folder, output };
/// What the arguments have named, with the option.
std::set<std::tuple<Use, std::string, std::string>> named_paths;

void record_paths(CLI::Option& option, Use use) {
  const std::vector<std::string>& letters = option.get_snames();
  const std::string name = letters.empty() ? option.get_name() : '-' + letters[0];
  option.each([=](const std::string& path) { named_paths.emplace(use, name, path); });
}

void add_named_paths() {
  on_side_file = add_input;
  for (const auto& [use, option, path] : named_paths) {
    if (use == Use::input) add_input(path);
    if (use == Use::output_folder) add_output_folder(option, path);
    if (use == Use::output) add_output(option, path);
  }
}

template <class Value, class Store>
CLI::Option* add_valued(CLI::App& app, const std::string& usage, const Store& store,
                        const std::string& help) {
  const std::size_t blank = usage.find(' ');
  return app.add_option_function<Value>(usage.substr(0, blank), store, help)
      ->type_name(usage.substr(blank + 1));
}

template <class Number>
Number number_between(const std::string& name, const std::string& text, Number least, Number most) {
  Number value = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value);
  if (error == std::errc() && end == last && least <= value && value <= most) return value;
  throw CLI::ValidationError(name,
                             fmt::format("'{}' is not a number from {} to {}", text, least, most));
}

Exit parse_and_run(int argc, char** argv) {
  CLI::App app("Exact, certified answers about separability and ReLU networks.", "hullproof");
  // VNN-LIB asks for these two, each with a bare string.
  app.set_version_flag("--version", HULLPROOF_VERSION);
  app.add_flag_callback(
      "--name", [] { throw CLI::CallForVersion("hullproof", 0); },
      "Print the program's name and exit");
  app.require_subcommand(0, 1);
  std::function<Exit()> chosen;
  for (const auto& [name, entry] : registered_commands()) {
    Command command(*app.add_subcommand(name, entry.first), chosen);
    entry.second(command);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? Exit::answered : Exit::bad_input;
  }
  add_named_paths();
  if (chosen) return chosen();
  fmt::print(stderr, "{}", app.help());
  return Exit::bad_input;
}

Exit report(Exit status, const std::string& message) {
  remark(message);
  return status;
}

Exit run_reporting_errors(int argc, char** argv) {
  try {
    const Exit status = parse_and_run(argc, argv);
    if (std::fflush(stdout) == 0) return status;
    return report(Exit::bad_input, "cannot write to standard output");
  } catch (const Rejected& error) {
    return report(Exit::failed, std::string("REJECTED: ") + error.what());
  } catch (const GivenUp& ending) {
    return ending.status;
  } catch (const OutOfTime&) {
    return stopped_status();
  } catch (const std::bad_alloc&) {
    return lack_of_memory();
  } catch (const std::system_error& error) {
    const bool no_thread = error.code() == std::errc::resource_unavailable_try_again;
    return report(Exit::bad_input, no_thread ? "there is no memory for a thread" : error.what());
  } catch (const std::exception& error) {
    return report(Exit::bad_input, error.what());
  }
}

}  // namespace

Registration::Registration(const char* name, const char* help, void (*declare)(Command&)) {
  registered_commands()[name] = {help, declare};
}

Command& Command::on_argument(const std::string& name, const Store& store,
                              const std::string& help) {
  last_ = add_valued<std::string>(*app_, name + " ", store, help)->required();
  return *this;
}

Command& Command::arguments(const std::string& name, std::vector<std::string>& values,
                            const std::string& help) {
  last_ = app_->add_option(name, values, help)->required()->type_name("");
  return *this;
}

Command& Command::on_flag(const std::string& name, const std::function<void()>& set,
                          const std::string& help) {
  last_ = app_->add_flag_callback(name, set, help);
  return *this;
}

Command& Command::on_option(const std::string& usage, const Store& store, const std::string& help) {
  last_ = add_valued<std::string>(*app_, usage, store, help);
  return *this;
}

Command& Command::option(const std::string& usage, std::vector<std::string>& values,
                         const std::string& help) {
  return on_items(
      usage, [&values](const std::vector<std::string>& items) { values = items; }, help);
}

Command& Command::on_items(const std::string& usage,
                           const std::function<void(const std::vector<std::string>&)>& store,
                           const std::string& help) {
  last_ = add_valued<std::vector<std::string>>(*app_, usage, store, help);
  last_->delimiter(',')->allow_extra_args(false);
  return *this;
}

Command& Command::on_each(const std::string& usage, const Store& store, const std::string& help) {
  const std::size_t blank = usage.find(' ');
  last_ = app_->add_option(usage.substr(0, blank), help)->type_name(usage.substr(blank + 1));
  last_->take_all()->each(store);
  return *this;
}

std::optional<std::string> Command::given(const std::string& name) const {
  const std::vector<std::string>& values = app_->get_option(name)->results();
  return values.empty() ? std::nullopt : std::optional(values.back());
}

std::uint64_t Command::count_in(const std::string& usage, const std::string& text,
                                std::uint64_t least, std::uint64_t most) {
  return number_between(name_in(usage), text, least, most);
}

Command& Command::seconds(const std::string& name, std::optional<double>& value,
                          const std::string& help) {
  const auto store = [=, &value](const std::string& text) {
    value = number_between(name, text, 0.0, 1e9);
  };
  return on_option(name + " SECONDS", store, help);
}

Command& Command::one_of(const std::vector<std::string>& words) {
  last_->transform(CLI::IsMember(words, CLI::ignore_case));
  return *this;
}

Command& Command::excludes(const std::string& other) {
  app_->get_option(other)->excludes(last_);
  return *this;
}

void Command::reads() { record_paths(*last_, Use::input); }
void Command::writes() { record_paths(*last_, Use::output); }
void Command::writes_into() { record_paths(*last_, Use::output_folder); }

std::string Command::name() const { return app_->get_name(); }

Command Command::subcommand(const std::string& name, const std::string& help) {
  app_->require_subcommand(1);
  return {*app_->add_subcommand(name, help), *chosen_};
}

void Command::action(std::function<Exit()> run) {
  app_->callback([chosen = chosen_, run = std::move(run)] { *chosen = run; });
}

}  // namespace hullproof::cli

int main(int argc, char** argv) {
  using namespace hullproof::cli;
  return static_cast<int>(after_write_failures(run_reporting_errors(argc, argv)));
}
