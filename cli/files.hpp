// The files of this run. No output may replace an input or another output. The path "-" is
// standard input or standard output.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace hullproof::cli {

void add_input(const std::string& path);
/// These throw InputError, which names the `option`, if the path is taken or cannot be written.
void add_output(const std::string& option, const std::string& path);
/// For a folder that is made if need be.
void add_output_folder(const std::string& option, const std::string& path);

/// Whether an output is "-", so that the answer must go to standard error.
bool standard_output_is_taken();

/// The path to give to write_file. It makes the folders of add_output_folder.
std::string prepared(const std::string& path);
void write_output(const std::string& path, std::string_view bytes);

/// The bytes of each file, by its name.
using FolderContents = std::map<std::string, std::string>;
/// Writes none of them unless add_output accepts them all.
void write_folder(const std::string& option, const std::string& folder,
                  const FolderContents& contents);

}  // namespace hullproof::cli
