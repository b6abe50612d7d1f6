#include "hullproof/jobs/declared_network.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hullproof/exact/wording.hpp"
#include "hullproof/io/networks/onnx_reader.hpp"
#include "hullproof/run/input_error.hpp"
#include "hullproof/run/option_names.hpp"

namespace hullproof {
namespace {

/// The model's name for each declared value. Outputs are matched by their order.
std::vector<std::string> value_names(const Declaration& declared, const FileTensors& tensors) {
  const auto is_output = [](const DeclaredTensor& own) { return !own.hidden; };
  const std::size_t count = std::ranges::count_if(declared.outputs, is_output);
  if (count != tensors.outputs.size()) {
    throw InputError(fmt::format("it declares {}, and the network has {}",
                                 count == 1 ? "one output" : counted(count, "output"),
                                 tensors.outputs.size()));
  }
  std::vector<std::string> names;
  auto output = tensors.outputs.begin();
  for (const DeclaredTensor& own : declared.outputs)
    names.push_back(own.hidden ? *own.hidden : (output++)->name);
  return names;
}

SharedNetwork read_as(const StoredGraph& stored, const ModelReading& reading) {
  return std::make_shared<const StoredGraph>(read_again(stored, reading));
}

SharedNetwork with_label(const StoredGraph& stored, const ModelReading& reading,
                         std::size_t outputs) {
  std::string cause;
  try {
    SharedNetwork whole = read_as(stored, reading);
    if (whole->outputs() == outputs) return whole;
    cause = fmt::format("and the property speaks of {}", counted(outputs, "output"));
  } catch (const InputError& error) {
    cause = fmt::format("which is not read ({})", error.what());
  }
  throw InputError(
      fmt::format("the network's output is a label, {}. With {}, a property is about the scores "
                  "before that step",
                  cause, flag("scores")));
}

/// Version 1.0 does not name its tensors, so only their number can ask for all outputs.
SharedNetwork with_all_outputs(const StoredGraph& stored, ModelReading reading,
                               std::size_t outputs) try {
  reading.values.clear();
  for (const FileTensor& own : stored.tensors.value().outputs) reading.values.push_back(own.name);
  SharedNetwork whole = read_as(stored, reading);
  return whole->outputs() == outputs ? whole : nullptr;
} catch (const InputError&) {
  return nullptr;
}

}  // namespace

SideSizes sizes_of(const StoredGraph& stored) {
  return {stored.inputs(), stored.gives_one_probability ? 1 : stored.outputs()};
}

SharedNetwork declared_network(SharedNetwork stored, const SideSizes& sizes,
                               const std::optional<Declaration>& declared, bool scores) {
  const auto is_hidden = [](const DeclaredTensor& own) { return own.hidden.has_value(); };
  if (!stored->file || !stored->tensors) {
    if (declared && std::ranges::any_of(declared->outputs, is_hidden))
      throw InputError("it declares a hidden value, and only an ONNX model names those");
    return stored;
  }
  const FileTensors& tensors = *stored->tensors;
  const std::size_t rows = sizes[0] / stored->inputs();
  const bool has_rows = rows > 1 && sizes[0] % stored->inputs() == 0 &&
                        (tensors.batch == rows || (tensors.batch == 0 && declared));
  const bool has_several = declared && declared->outputs.size() > 1;
  if (scores && stored->gives != FileOutput::scores) {
    if (!has_rows && !has_several) return stored;
    throw InputError(
        fmt::format("{} asks about the scores of one output and one row; declare the "
                    "scores as a hidden value instead",
                    flag("scores")));
  }
  ModelReading reading{.values = {tensors.given[0].name}, .rows = has_rows ? rows : 1};
  if (has_several || (declared && !scores)) reading.values = value_names(declared.value(), tensors);
  if (has_several) return read_as(*stored, reading);
  if (!declared && tensors.outputs.size() > 1 && sizes[1] != reading.rows * sizes_of(*stored)[1]) {
    if (SharedNetwork whole = with_all_outputs(*stored, reading, sizes[1])) return whole;
  }
  if (stored->gives == FileOutput::label) return with_label(*stored, reading, sizes[1]);
  return has_rows ? read_as(*stored, reading) : stored;
}

void require_declared(const Declaration& declared, const FileTensors& tensors, bool scores,
                      bool real) {
  const auto require_same = [&](const std::vector<DeclaredTensor>& own,
                                const std::vector<FileTensor>& of_file, const char* noun) {
    if (own.size() != of_file.size()) {
      throw InputError(fmt::format("it declares {}, and the network has {}",
                                   counted(own.size(), noun), of_file.size()));
    }
    for (std::size_t k = 0; k < own.size(); ++k) {
      if (const std::optional<ModelShape>& shape = of_file[k].shape) require_shape(own[k], *shape);
      if (!real) require_type(own[k], of_file[k].type);
    }
  };
  require_same(declared.inputs, tensors.inputs, "input");
  if (!scores || declared.outputs.size() > 1)
    require_same(declared.outputs, tensors.given, "output");
}

}  // namespace hullproof
