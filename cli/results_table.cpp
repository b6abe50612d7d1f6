#include "results_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "files.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/io/output_file.hpp"
#include "hullproof/io/points/table_writer.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/testing/solvers/instance_list.hpp"
#include "progress.hpp"

namespace hullproof::cli {

ResultsTable::ResultsTable(std::string path, std::vector<RowKey> keys, Digest digest)
    : path_(std::move(path)),
      keys_(std::move(keys)),
      digest_(std::move(digest)),
      rows_(keys_.size()) {
  add_output("--result", path_ + ".resume");
  if (!std::filesystem::is_regular_file(path_) || std::filesystem::is_empty(path_)) return;
  if (!std::filesystem::exists(path_ + ".resume")) {
    throw InputError(
        fmt::format("{0} exists, and without {0}.resume nothing shows where its rows come from; "
                    "move it, or name another file with --result",
                    path_));
  }
  InputFile record(path_ + ".resume");
  for (std::string_view text = record.text(); !text.empty();) digests_.emplace(take_line(text));
  take_over(InputFile(path_).text());
}

void ResultsTable::take_over(std::string_view text) {
  std::size_t outdated = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = take_line(rest);
    const std::vector<std::string> fields = filled_fields_in(line);
    const RowKey key = fields.size() == 6 ? RowKey{fields[0], fields[1], fields[2]} : RowKey();
    if (std::ranges::count(keys_, key) == 0) {
      if (!fields.empty()) other_lines_ += fmt::format("{}\n", line);
      continue;
    }
    const std::string verdict = lower_case(fields[4]);
    std::size_t k = 0;
    while (k < keys_.size() &&
           (keys_[k] != key || rows_[k] || !digests_.contains(digest_(k, verdict))))
      ++k;
    if (k < keys_.size()) {
      rows_[k] = {verdict, fields[5]};
      std::ranges::replace(rows_[k].value().seconds, ',', '.');
    } else if (verdict.ends_with("sat")) {
      ++outdated;
    }
  }
  if (outdated == 0) return;
  add_output("--result", path_ + ".old");
  write_file(path_ + ".old", text);
  warn(
      fmt::format("the files, the options or the release have changed for {} of {}, so those are "
                  "run again; the table as it was is in {}.old",
                  counted(outdated, "verdict"), path_, path_));
}

void ResultsTable::set(std::size_t k, ResultRow row) {
  digests_.insert(digest_(k, row.verdict));
  rows_[k] = std::move(row);
  write_file(path_ + ".resume", fmt::format("{}\n", fmt::join(digests_, "\n")));
  std::string text = other_lines_;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const std::optional<ResultRow>& own = rows_[i];
    if (!own) continue;
    for (const std::string& field : keys_[i]) text += csv_cell(field) + ',';
    // The first time is that of preparing the instance.
    text += fmt::format("0,{},{}\n", own->verdict, own->seconds);
  }
  write_file(path_, text);
}

}  // namespace hullproof::cli
