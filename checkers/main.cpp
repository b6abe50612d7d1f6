#include <gmp.h>

#include <charconv>
#include <cstdlib>
#include <hullproof_check/check.hpp>
#include <iostream>
#include <nlohmann/json.hpp>

namespace {

constexpr const char* usage =
    "Usage: hullproof-check [--threads N] CERT...\n"
    "Checks hullproof certificates in exact arithmetic, and prints what they prove.\n"
    "The last line is VERIFIED (exit 0) or begins with REJECTED (exit 1).\n"
    "--threads N uses at most N threads, from 1 to 4096 (default: all cores).\n"
    "--version prints the number of this release.\n";

/// GMP cannot recover from a failed allocation, and by default it aborts.
void* reallocate(void* block, std::size_t /*old_size*/, std::size_t size) {
  if (void* moved = std::realloc(block, size)) return moved;
  std::cout << "REJECTED: the certificate needs more memory than there is" << std::endl;
  std::_Exit(1);
}

/// A file's name cannot start a line of its own or steer the terminal.
std::string printable(const std::string& path) {
  const std::string json =
      nlohmann::json(path).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
  return json.substr(1, json.size() - 2);
}

/// Takes `--threads N` and `--threads=N` out of the arguments. False if N is not in range.
bool take_threads(std::vector<std::string>& arguments, unsigned& threads) {
  const std::string option = "--threads";
  for (auto at = arguments.begin(); at != arguments.end();) {
    const bool joined = at->starts_with(option + '=');
    if (!joined && *at != option) {
      ++at;
      continue;
    }
    if (!joined && at + 1 == arguments.end()) return false;
    const std::string text = joined ? at->substr(option.size() + 1) : at[1];
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), threads);
    if (error != std::errc() || *end != '\0' || threads < 1 || threads > 4096) return false;
    at = arguments.erase(at, at + (joined ? 1 : 2));
  }
  return true;
}

bool check_and_print(const std::string& path, unsigned threads) {
  const hullproof_check::Verdict verdict = hullproof_check::check_file(path, threads);
  for (const std::string& statement : verdict.statements) std::cout << statement << '\n';
  std::cout << (verdict.rejection ? "REJECTED: " + *verdict.rejection : "VERIFIED") << std::endl;
  return !verdict.rejection;
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): `dump` throws only where it is not told to replace.
int main(int argc, char** argv) {
  std::vector<std::string> paths(argv + 1, argv + argc);
  if (paths == std::vector<std::string>{"--version"}) {
    std::cout << "hullproof-check " HULLPROOF_VERSION "\n";
    return 0;
  }
  unsigned threads = 0;
  if (!take_threads(paths, threads) || paths.empty() || paths[0].starts_with('-')) {
    const bool asked = paths.size() == 1 && (paths[0] == "--help" || paths[0] == "-h");
    (asked ? std::cout : std::cerr) << usage;
    return asked ? 0 : 2;
  }
  mp_set_memory_functions([](std::size_t size) { return reallocate(nullptr, 0, size); }, reallocate,
                          nullptr);
  std::size_t rejected = 0;
  for (const std::string& path : paths) {
    if (paths.size() > 1) std::cout << "== " << printable(path) << '\n';
    if (!check_and_print(path, threads)) ++rejected;
  }
  if (paths.size() > 1) {
    std::cout << "== all " << paths.size() << " certificates\n";
    std::cout << (rejected == 0 ? "VERIFIED" : "REJECTED: " + std::to_string(rejected) + " of them")
              << std::endl;
  }
  if (rejected > 0) return 1;
  return std::cout ? 0 : 2;
}
