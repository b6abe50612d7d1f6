#include "hullproof/report/report.hpp"

#include <fmt/format.h>

#include <charconv>
#include <filesystem>
#include <memory>

#include "hullproof/formats/output_file.hpp"
#include "hullproof/formats/text.hpp"
#include "hullproof/run/input_error.hpp"
#include "run_options.hpp"

namespace hullproof::cli {
namespace {

struct WriteReport {
  std::string path;
  std::optional<std::string> page_path;
  std::optional<std::string> folder;
  std::optional<std::string> title;
  std::vector<std::string> slice;
  RunOptions run;

  Rows slice_rows() const {
    Rows rows;
    for (const std::string& item : slice) {
      const std::string_view text = trimmed(item);
      const auto [end, error] = std::from_chars(text.begin(), text.end(), rows.emplace_back());
      if (error != std::errc() || end != text.end())
        throw InputError("--slice takes three row numbers, such as 0,50,100");
    }
    return rows;
  }

  Exit operator()() const {
    if (!page_path && !folder)
      throw InputError("say where to write: -o PAGE.html, or --figures FOLDER");
    std::error_code absent;
    if (page_path && std::filesystem::equivalent(path, *page_path, absent))
      throw InputError("the page would replace the certificate; choose another -o");
    const Budget budget = run.start();
    const ReportOptions options{title.value_or(std::filesystem::path(path).filename()),
                                slice_rows()};
    const Report page = report_of_file(path, options, budget);
    Answer answer;
    answer.fields["figures"] = nlohmann::json::array();
    for (const Figure& figure : page.figures) answer.fields["figures"].push_back(figure.name);
    if (folder) {
      std::filesystem::create_directories(*folder);
      for (const Figure& figure : page.figures)
        write_file(fmt::format("{}/{}.svg", *folder, figure.name), figure.svg);
      answer.line("the figures are in " + *folder);
    }
    if (page_path) write_file(*page_path, page.html);
    answer.line(page_path ? "VERIFIED; the page is in " + *page_path : "VERIFIED");
    run.print(answer);
    return Exit::answered;
  }
};

void declare_report(Command& command) {
  const auto self = std::make_shared<WriteReport>();
  command.argument("CERT", self->path, "A certificate, plain or gzipped");
  command.option("-o,--output PAGE.html", self->page_path, "Write the page");
  command.option("--figures FOLDER", self->folder, "Write each figure as an SVG file");
  command.option("--title TEXT", self->title, "The page's title (default: the certificate's name)");
  command.option("--slice A,B,C", self->slice,
                 "Draw the linear regions on the plane through these rows, counted from 0");
  command.flag("--json", self->run.json, "Print the figures' names as JSON");
  command.seconds("--time-limit", self->run.time_limit, "Give up then, and write nothing");
  command.option("--threads N", self->run.threads, 1, 4096,
                 "Use at most N threads (default: all cores)");
  command.action([self] { return (*self)(); });
}

const Registration report_command("report", "Check a certificate and show it as one HTML page",
                                  declare_report);

}  // namespace
}  // namespace hullproof::cli
