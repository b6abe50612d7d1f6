#include <utility>

#include "files.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/io/names.hpp"
#include "hullproof/io/text.hpp"
#include "hullproof/report/figure_files.hpp"
#include "hullproof/run/input_error.hpp"
#include "options.hpp"
#include "run.hpp"

namespace hullproof::cli {
namespace {

std::uint32_t slice_row(const std::string& item) {
  const std::optional<std::size_t> row = whole_number(trimmed(item));
  if (row && std::in_range<std::uint32_t>(*row)) return *row;
  throw InputError("--slice takes three row numbers, such as 0,50,100");
}

struct ReportCommand {
  ReportJob job;
  std::optional<std::string> page;
  std::optional<std::string> folder;
  std::vector<std::string> slice;
  OptionalData data;
  Run run;

  void declare(Command& command) {
    command.argument("CERT", job.certificate, "A certificate, plain or gzipped").reads();
    command.option("-o,--output PAGE.html", page, "Write the page; - is standard output").writes();
    command.option("--figures FOLDER", folder, "Write each figure as an SVG file").writes_into();
    command.option("--title TEXT", job.title, "The page's title (default: the certificate's name)");
    command.option("--slice A,B,C", slice,
                   "Draw the linear regions on the plane through these rows, counted from 0");
    command.option("--image SHAPE", job.image,
                   "Show counterexamples as 28x28, 3x32x32, 32x32x3 or none (default: inferred)");
    data.declare(command, "--data FILE", "Name the axes after the header of the points' file");
    declare_counts(command, data.reading);
    CheckJob& subjects = job.subjects;
    command.option("--network FILE", subjects.network, "Name FILE, which must hold its network")
        .reads();
    declare_other_networks(command, subjects.others, "The files of its further networks");
    command.option("--property FILE", subjects.property, "Name this property, which it must settle")
        .reads();
    declare_network_reading(command, subjects);
    run.declare_json(command);
    run.declare_time_limit(command, "Give up then, and write nothing");
    run.declare_threads(command);
    run.declare_checker(command);
  }

  Exit operator()() {
    if (!page && !folder) throw InputError("say where to write: -o PAGE.html, or --figures FOLDER");
    for (const std::string& item : slice) job.slice.push_back(slice_row(item));
    job.data = data.source();
    const Report result = run(job);
    run.start_writing();
    std::size_t removed = 0;
    if (folder) {
      FolderContents figures;
      for (const Figure& figure : result.figures) figures[figure.name + ".svg"] = figure.svg;
      write_folder("--figures", *folder, figures);
      removed = remove_other_figures(*folder, result.figures);
    }
    const bool is_in_file = page && write_output(*page, result.html) && *page != "-";
    run.print(answer_of(job, result), [&](const Document& answer, Text& text) {
      if (folder) text.line("the figures are in {}", printable(*folder));
      if (removed > 0) text.line("removed {} of an earlier report", counted(removed, "figure"));
      text.line("{}{}", verified_words(answer),
                is_in_file ? "; the page is in " + printable(*page) : "");
    });
    return Exit::answered;
  }
};

const Registration report_command("report", "Check a certificate and show it as one HTML page",
                                  declare<ReportCommand>);

}  // namespace
}  // namespace hullproof::cli
