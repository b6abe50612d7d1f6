#pragma once

#include <optional>
#include <string>

#include "command.hpp"
#include "hullproof/formats/points_file.hpp"

namespace hullproof::cli {

/// A file of points, and the options that say how to read it.
struct DataOptions {
  std::string path;

  /// The positional DATA, and the options.
  void declare(Command& command);
  /// The options alone, for a command that sets `path` in another way.
  void declare_options(Command& command);

  /// Labelled points of two or more classes. Warnings go to standard error.
  Points read() const;
  ReadOptions read_options() const;

 private:
  ReadOptions options_;
  std::optional<std::string> as_;
  std::optional<std::string> header_;
};

/// The points of the classes that --classes names; all, if it names none.
Points of_classes(Points points, const std::vector<std::string>& names);

}  // namespace hullproof::cli
