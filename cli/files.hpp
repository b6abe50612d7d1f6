// The files of this run. No output may replace an input or another output. The path "-" is
// standard input or standard output.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "command.hpp"

namespace hullproof::cli {

void add_input(const std::string& path);
/// These throw InputError, which names the `option`, if the path is taken or cannot be written.
void add_output(const std::string& option, const std::string& path);
/// For a folder that is made if need be.
void add_output_folder(const std::string& option, const std::string& path);

/// Whether an output is "-", so that the answer must go to standard error.
bool standard_output_is_taken();

/// Gives `write` the path for write_file, and makes the folders of add_output_folder first. A full
/// disk must not cost the answer, so a failure only gives false, and is told at the end.
bool write_output_by(const std::string& path, const std::function<void(const std::string&)>& write);
bool write_output(const std::string& path, std::string_view bytes);
/// The last words of a run: they name each file that was not written, and then it has failed.
Exit after_write_failures(Exit status);

/// The bytes of each file, by its name.
using FolderContents = std::map<std::string, std::string>;
/// Writes none of them unless add_output accepts them all. Throws InputError.
void write_folder(const std::string& option, const std::string& folder,
                  const FolderContents& contents);

}  // namespace hullproof::cli
