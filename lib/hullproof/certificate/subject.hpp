// Is a valid certificate about the user's own points and network?
#pragma once

#include <optional>
#include <string>

#include "hullproof/certificate/certificate.hpp"
#include "hullproof/io/networks/stored_graph.hpp"

namespace hullproof {

/// The first difference between the certificate's points and these, or nothing if they have the
/// same coordinates in the same order. With `labelled` the labels count too, and the points of the
/// classes that the certificate names as `omitted` are passed over.
std::optional<std::string> difference(const Certificate& certificate, const Points& points,
                                      bool labelled = true);
/// The same for a network. A bidirectional layer equals the `relu` layer with both signs.
std::optional<std::string> difference(const Certificate& certificate, const Network& network);
/// The same for a file's network, as a chain, as its folded graph or step by step. A claim about
/// float runs needs the file's own steps, node by node, each with at least the file's roundings.
/// A file's clipping may be left out where the claims about regions keep within its ranges.
std::optional<std::string> difference(const Certificate& certificate, const StoredGraph& stored);
/// For a certificate that gives each class an output: the first class that a network with these
/// names for its outputs, or with none, gives to another output (see outputs_of_classes).
std::optional<std::string> class_order_difference(const Certificate& certificate,
                                                  const std::vector<std::string>& output_names);

}  // namespace hullproof
