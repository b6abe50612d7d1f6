#include "files.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <filesystem>
#include <map>
#include <new>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "hullproof/io/output_file.hpp"
#include "hullproof/run/input_error.hpp"
#include "progress.hpp"

namespace hullproof::cli {
namespace {

namespace fs = std::filesystem;

/// The device and inode of a file, which all its links share, or else the path where it will be.
using Identity = std::tuple<dev_t, ino_t, std::string>;

struct Files {
  /// How to name each in a message.
  std::map<Identity, std::string> inputs;
  std::map<Identity, std::string> outputs;
  /// The output folders that do not exist yet, and those above them.
  std::set<fs::path> new_folders;
  bool standard_output = false;
  std::vector<std::string> failures;
} files;

/// Nothing for a device or a pipe, which has no contents to lose.
std::optional<Identity> identity_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return Identity{0, 0, written_path(path)};
  if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) return std::nullopt;
  return Identity{status.st_dev, status.st_ino, ""};
}

[[noreturn]] void refuse_loss(const std::string& output, const std::string& input) {
  throw InputError(fmt::format("{} would replace {}; choose another path", output, input));
}

void claim(const std::string& option, const std::string& path) {
  const std::optional<Identity> identity = identity_of(path == "-" ? "/dev/stdout" : path);
  if (!identity) return;
  const std::string output = option + ' ' + path;
  if (files.inputs.contains(*identity)) refuse_loss(output, files.inputs.at(*identity));
  if (const auto [other, is_new] = files.outputs.emplace(*identity, output); !is_new) {
    throw InputError(
        fmt::format("{} and {} are the same file; give each its own", other->second, output));
  }
}

fs::path folder_of(const std::string& path) { return fs::path(written_path(path)).parent_path(); }

std::string prepared(const std::string& path) {
  if (path == "-") return "/dev/stdout";
  if (const fs::path folder = folder_of(path); files.new_folders.contains(folder)) {
    fs::create_directories(folder);
  }
  return path;
}

}  // namespace

void add_input(const std::string& path) {
  const std::optional<Identity> identity = identity_of(path == "-" ? "/dev/stdin" : path);
  if (!identity) return;
  const std::string input = path == "-" ? "the file on standard input" : "the input " + path;
  if (files.outputs.contains(*identity)) refuse_loss(files.outputs.at(*identity), input);
  files.inputs.emplace(*identity, input);
}

void add_output(const std::string& option, const std::string& path) {
  if (path == "-" && std::exchange(files.standard_output, true)) {
    throw InputError(option + " -: standard output is taken by another output");
  }
  if (path != "-" && !files.new_folders.contains(folder_of(path))) require_writable(path);
  claim(option, path);
}

void add_output_folder(const std::string& option, const std::string& path) {
  if (path.empty() || path == "-") throw InputError(option + " needs the name of a folder");
  fs::path inner = fs::path(written_path(path + "/x")).parent_path();
  claim(option, fs::exists(inner) ? path : inner.string());
  for (; !fs::exists(inner); inner = inner.parent_path()) files.new_folders.insert(inner);
  try {
    require_writable(inner / ".hullproof");
  } catch (const InputError& error) {
    const std::string_view reason = error.what();
    throw InputError(
        fmt::format("cannot create files in {}{}", path, reason.substr(reason.rfind(':'))));
  }
}

bool standard_output_is_taken() { return files.standard_output; }

bool write_output_by(const std::string& path,
                     const std::function<void(const std::string&)>& write) {
  try {
    write(prepared(path));
    return true;
  } catch (const std::bad_alloc&) {
    files.failures.push_back(fmt::format("cannot write {}: there is too little memory", path));
  } catch (const std::runtime_error& error) {
    files.failures.emplace_back(error.what());
  }
  files.failures.back() += "; the file is not written";
  return false;
}

bool write_output(const std::string& path, std::string_view bytes) {
  return write_output_by(path, [&](const std::string& own) { write_file(own, bytes); });
}

Exit after_write_failures(Exit status) {
  for (const std::string& message : files.failures) remark(message);
  return files.failures.empty() ? status : Exit::bad_input;
}

void write_folder(const std::string& option, const std::string& folder,
                  const FolderContents& contents) {
  for (const auto& entry : contents) add_output(option, fs::path(folder) / entry.first);
  for (const auto& [name, bytes] : contents) write_file(prepared(fs::path(folder) / name), bytes);
}

}  // namespace hullproof::cli
