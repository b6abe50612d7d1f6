#include "hullproof/jobs/whole_networks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "hullproof/certificate/network_file.hpp"
#include "hullproof/exact/wording.hpp"
#include "hullproof/io/networks/file_outputs.hpp"
#include "hullproof/io/networks/onnx_reader.hpp"
#include "hullproof/model/map_algebra.hpp"
#include "hullproof/model/twins.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"

namespace hullproof {
namespace {

StoredGraph with_last_outputs(const StoredGraph& stored, std::size_t count) {
  std::vector<std::size_t> last(count);
  std::iota(last.begin(), last.end(), stored.outputs() - count);
  Graph choice(stored.outputs());
  choice.add_affine({{0, taking(last, stored.outputs())}}, Vector(count), 0, "output");
  StoredGraph chosen(followed_by(stored.stepped(), {choice, {}}), stored.folds(), stored);
  chosen.gives_one_probability = false;
  if (chosen.class_names.size() != count) chosen.class_names.clear();
  return chosen;
}

/// What is true of the float runs of the whole is what is true of those of each part.
void add_facts(FileFacts& whole, const StoredGraph& part) {
  for (std::string notice : part.notices) {
    if (std::ranges::count(whole.notices, notice) == 0) whole.notices.push_back(std::move(notice));
  }
  whole.spells_runs = whole.spells_runs && part.spells_runs;
  if (part.approximate_step && (!whole.approximate_step || !part.reading.ulps)) {
    whole.approximate_step = part.approximate_step;
    whole.reading.ulps = part.reading.ulps;
  }
  if (!part.tensors) return;
  FileTensors& tensors = whole.tensors ? *whole.tensors : whole.tensors.emplace();
  tensors.inputs.insert(tensors.inputs.end(), part.tensors->inputs.begin(),
                        part.tensors->inputs.end());
  tensors.types.insert(part.tensors->types.begin(), part.tensors->types.end());
  tensors.narrowings.insert(part.tensors->narrowings.begin(), part.tensors->narrowings.end());
}

}  // namespace

SharedNetwork whole_network(SharedNetwork stored, bool scores) {
  if (stored->gives == FileOutput::label && !scores) {
    throw InputError("the network's output is a label, which is no quantity; " + flag("scores") +
                     " asks about the scores before it");
  }
  const bool activates = ends_in_curve(*stored) && !scores;
  if (!activates && !stored->gives_one_probability) return stored;
  StoredGraph whole = with_last_outputs(activates ? with_scores_and_activation(*stored) : *stored,
                                        stored->gives_one_probability ? 1 : stored->outputs());
  whole.notices = stored->notices;
  return std::make_shared<const StoredGraph>(std::move(whole));
}

SharedNetwork joined(std::vector<JoinedPart> parts, std::size_t inputs, bool for_runs) {
  FileFacts facts;
  std::vector<SideRun> runs;
  for (JoinedPart& part : parts) {
    if (part.network->input_box)
      part.network = std::make_shared<const StoredGraph>(with_clipping(*part.network));
    const StoredGraph& own = *part.network;
    runs.push_back({for_runs ? &own.graph() : &own.folded().graph, part.reads, part.file});
    add_facts(facts, own);
    if (own.gives != FileOutput::scores)
      facts.notices.push_back(
          fmt::format("network {} ends at {}", runs.size(), scores_phrase(own)));
  }
  if (parts[0].network->inputs() == inputs) facts.input_shape = parts[0].network->input_shape;
  return std::make_shared<const StoredGraph>(
      SteppedGraph{side_by_side(runs, inputs, !for_runs), {}}, false, std::move(facts));
}

SharedNetwork joined_pair(const SharedNetwork& first, const SharedNetwork& second, bool scores,
                          bool classes) {
  const std::array own = {classes ? first : whole_network(first, scores),
                          classes ? second : whole_network(second, scores)};
  if (own[0]->inputs() != own[1]->inputs() || own[0]->outputs() != own[1]->outputs()) {
    throw InputError(fmt::format(
        "one network has {} and {}, and the other {} and {}", counted(own[0]->inputs(), "input"),
        counted(own[0]->outputs(), "output"), own[1]->inputs(), own[1]->outputs()));
  }
  if (!first->class_names.empty() && !second->class_names.empty() &&
      first->class_names != second->class_names)
    throw InputError("the two networks name other classes, or the same in another order");
  const Rows all = run_of_rows(first->inputs());
  const bool is_one_file =
      first == second ||
      (first->file && second->file && first->file->path == second->file->path &&
       first->file->folder == second->file->folder && first->file->bytes == second->file->bytes);
  return joined({{own[0], all, 0}, {own[1], all, is_one_file ? 0U : 1U}}, all.size(), false);
}

SharedNetwork network_of(const NetworkSource& source, const Warn& warn) {
  const auto* path = std::get_if<std::string>(&source);
  if (path == nullptr) return std::get<SharedNetwork>(source);
  auto stored = std::make_shared<const StoredGraph>(read_graph(*path));
  for (const std::string& notice : warn ? stored->notices : std::vector<std::string>())
    warn(*path + ": " + notice);
  return stored;
}

}  // namespace hullproof
