// A network as a file holds it (docs/networks.md).
#pragma once

#include <set>

#include "hullproof/floats/probabilities.hpp"
#include "hullproof/io/networks/network_limits.hpp"
#include "hullproof/io/properties/vnnlib_declaration.hpp"
#include "hullproof/model/box.hpp"
#include "hullproof/model/folding.hpp"

namespace hullproof {

/// What a file gives in the place of a classifier's scores.
enum class FileOutput { scores, activated, label };

/// An input, an output or another value of an ONNX file.
struct FileTensor {
  std::string name;
  /// As "float32"; empty if it holds no numbers.
  std::string type;
  std::optional<ModelShape> shape;
};

struct FileTensors {
  std::vector<FileTensor> inputs;
  std::vector<FileTensor> outputs;
  /// What the graph's output is, one after another. Usually that is the first output that is no
  /// label, or else the first.
  std::vector<FileTensor> given;
  /// The rows of an axis that was taken as the batch: 0 if it is open, and 1 without a batch.
  std::size_t batch = 1;
  /// The float types in which the nodes compute, and those to which a Cast rounds.
  std::set<std::string> types;
  std::set<std::string> narrowings;
};

/// How to read an ONNX file where the usual graph cannot answer a question.
struct ModelReading {
  /// The values that make up the graph's output. Their nodes are all kept, also those of an ending.
  std::vector<std::string> values = {};
  /// The graph takes so many rows of the batch.
  std::size_t rows = 1;
  /// Each rounding of a float run gets a node, and no steps are fused.
  bool for_floats = false;
  /// For floats: a step whose error no standard bounds errs by at most ulps · u · (1 + |value|).
  std::optional<std::size_t> ulps = {};
};

/// An ONNX file, to be read again. It has the bytes, unless they are many and `path` has them.
struct ModelFile {
  std::string bytes;
  std::string path;
  /// Where external data lies.
  std::string folder;
};

/// What a file says besides its graph.
struct FileFacts {
  /// One an output, or none.
  std::vector<std::string> class_names = {};
  /// A .nnet file clips its inputs to this box, which the graph does only `with_clipping`.
  std::optional<Box> input_box = {};
  /// What a user should know of how the file was read.
  std::vector<std::string> notices = {};
  /// Without the batch, such as {3, 32, 32}.
  std::vector<std::size_t> input_shape = {};
  /// What the file applies to the outputs of the graph.
  LastActivation last_activation = LastActivation::none;
  /// What its output is. Another output may hold the activation's results.
  FileOutput gives = FileOutput::scores;
  /// With a binary_sigmoid: whether the file gives the second class's value alone.
  bool gives_one_probability = false;
  std::optional<FileTensors> tensors = {};
  /// The first step whose error in a float run no standard bounds, as a message names it.
  std::optional<std::string> approximate_step = {};
  /// False if the nodes leave out roundings that a reading for floats has.
  bool spells_runs = true;
  ModelReading reading = {};
  std::shared_ptr<const ModelFile> file = {};
};

/// Copies share their graph.
class StoredGraph : public FileFacts {
 public:
  /// Unless it `folds`, searches take the graph's nodes as they are.
  StoredGraph(SteppedGraph stepped, bool folds, FileFacts facts = {});

  /// The function up to the scores, with a node for each step of the file. Its roundings cover a
  /// run that fuses a scaling with a product, or a product with the sums that follow it.
  const Graph& graph() const { return stepped().graph; }
  const SteppedGraph& stepped() const;
  bool folds() const;
  std::size_t inputs() const { return graph().inputs(); }
  std::size_t outputs() const { return graph().outputs(); }

  // These two are derived on the first call.

  /// The same real function, as it is quickest to search.
  const LayeredGraph& folded() const;
  /// Throws InputError unless that is a chain of dense layers.
  const Network& network() const;

 private:
  struct Forms;
  std::shared_ptr<Forms> forms_;
};

/// From the steps of a file, each with its own roundings alone.
StoredGraph stored_graph(const SteppedGraph& read, std::size_t output, bool folds = true);
StoredGraph stored_graph(const Network& network, std::vector<std::string> class_names = {});
/// A graph that is given whole. Each nonlinear node is a layer.
StoredGraph stored_graph(const Graph& graph);
/// The function x ↦ second(first(x)), with the steps of both.
SteppedGraph followed_by(const SteppedGraph& first, const SteppedGraph& second);
/// The network with the clipping to its `input_box` as nodes of its own.
StoredGraph with_clipping(const StoredGraph& stored);

}  // namespace hullproof
