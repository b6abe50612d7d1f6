#include "memory_gauge.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

namespace hullproof::cli {
namespace {

/// In the order of MemoryGauge's marks; 0 where the system does not tell. It allocates nothing.
std::array<double, 3> memory_in_use() {
  std::array<char, 256> text = {};
  if (const int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC); file >= 0) {
    [[maybe_unused]] const auto length = read(file, text.data(), text.size() - 1);
    close(file);
  }
  std::array<double, 6> bytes = {};
  char* next = text.data();
  for (double& field : bytes) field = std::strtod(next, &next) * getpagesize();
  return {bytes[0], bytes[1], bytes[5]};
}

double resource_limit(int resource) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return HUGE_VAL;
  return static_cast<double>(limit.rlim_cur);
}

/// What the machine has to give, with its swap.
double free_memory() {
  std::ifstream table("/proc/meminfo");
  double kilobytes = 0;
  for (std::string line; std::getline(table, line);) {
    if (line.starts_with("MemAvailable:") || line.starts_with("SwapFree:"))
      kilobytes += std::strtod(&line[line.find(':') + 1], nullptr);
  }
  return kilobytes > 0 ? 1024 * kilobytes : HUGE_VAL;
}

/// The lowest limit of the process's control group and those above it, as a container or a job
/// scheduler sets them.
double group_limit() {
  double least = HUGE_VAL;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool is_unified = line.starts_with("0::");
    if (!is_unified && line.find(":memory:") == std::string::npos) continue;
    const std::filesystem::path top = is_unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    std::filesystem::path group = line.substr(line.find(":/") + 2);
    for (bool is_top = false; !is_top; group = group.parent_path()) {
      is_top = !group.has_relative_path();
      std::ifstream file(top / group / (is_unified ? "memory.max" : "memory.limit_in_bytes"));
      if (double bytes = 0; file >> bytes) least = std::min(least, bytes);
    }
  }
  return least;
}

/// Each of glibc's arenas takes 64 MB of address space at once, and keeps what is freed in it from
/// the threads of the others.
[[maybe_unused]] const bool has_few_arenas = [] {
  const double arenas = 1 + resource_limit(RLIMIT_AS) / (512 << 20);
  return arenas < 64 && mallopt(M_ARENA_MAX, static_cast<int>(arenas)) != 0;
}();

}  // namespace

MemoryGauge::MemoryGauge() : marks_(memory_in_use()) {
  const std::array limits = {resource_limit(RLIMIT_AS),
                             std::min(marks_[1] + free_memory(), group_limit()),
                             resource_limit(RLIMIT_DATA)};
  for (std::size_t k = 0; k < marks_.size(); ++k) marks_[k] += (limits[k] - marks_[k]) * 7 / 8;
}

bool MemoryGauge::is_low() const {
  return !std::ranges::equal(memory_in_use(), marks_, std::less_equal());
}

}  // namespace hullproof::cli
