#include "hullproof/jobs/report.hpp"

#include <charconv>

#include "data_options.hpp"
#include "files.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/run/input_error.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

struct ReportCommand {
  std::string path;
  std::optional<std::string> page_path;
  std::optional<std::string> folder;
  std::optional<std::string> title;
  std::vector<std::string> slice;
  std::optional<std::string> image;
  DataOptions data;
  Run run;

  void declare(Command& command) {
    command.argument("CERT", path, "A certificate, plain or gzipped");
    command.reads("CERT");
    command.option("-o,--output PAGE.html", page_path, "Write the page; - is standard output");
    command.writes("-o");
    command.option("--figures FOLDER", folder, "Write each figure as an SVG file");
    command.writes_into("--figures");
    command.option("--title TEXT", title, "The page's title (default: the certificate's name)");
    command.option("--slice A,B,C", slice,
                   "Draw the linear regions on the plane through these rows, counted from 0");
    command.option("--image SHAPE", image,
                   "Show counterexamples as 28x28, 3x32x32, 32x32x3 or none (default: inferred)");
    data.declare_optional(command, "--data FILE",
                          "Name the axes after the header of the points' file");
    run.declare_json(command);
    run.declare_time_limit(command, "Give up then, and write nothing");
    run.declare_threads(command);
  }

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

  Exit operator()() {
    if (!page_path && !folder)
      throw InputError("say where to write: -o PAGE.html, or --figures FOLDER");
    const Report page =
        run(ReportJob{path, title, slice_rows(), image.value_or(""), data.optional_source()});
    run.start_writing();
    Answer answer;
    answer.fields["figures"] = nlohmann::json::array();
    FolderContents figures;
    for (const Figure& figure : page.figures) {
      answer.fields["figures"].push_back(figure.name);
      figures[figure.name + ".svg"] = figure.svg;
    }
    if (folder) {
      write_folder("--figures", *folder, figures);
      answer.line("the figures are in " + printable(*folder));
    }
    const bool is_written = page_path && write_output(*page_path, page.html);
    answer.line(is_written && *page_path != "-"
                    ? "VERIFIED; the page is in " + printable(*page_path)
                    : "VERIFIED");
    run.print(answer);
    return Exit::answered;
  }
};

const Registration report_command("report", "Check a certificate and show it as one HTML page",
                                  declare<ReportCommand>);

}  // namespace
}  // namespace hullproof::cli
