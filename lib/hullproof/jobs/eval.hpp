// A network's exact outputs at some points.
#pragma once

#include "hullproof/io/networks/class_outputs.hpp"
#include "hullproof/jobs/job.hpp"

namespace hullproof {

struct EvalJob {
  NetworkSource network;
  DataSource data;
  /// Without a certificate the outputs are as exact, but unchecked.
  bool certify = true;
  /// Asks for the scores before the file's last Softmax or Sigmoid, and not for its outputs.
  bool scores = false;
  /// The class of each output, in place of the network's own names.
  std::vector<std::string> output_classes = {};
};

struct EvalResult : Certified {
  SharedNetwork network;
  Inputs inputs;
  /// After a Softmax or a Sigmoid these are cut to 20 digits, and not certified.
  Coordinates outputs;
  /// As from count_correct. Not certified.
  std::optional<std::size_t> correct = {};
  std::optional<ClassOutputs> matching = {};
  /// The certified scores, where `outputs` are others.
  std::optional<Coordinates> scores = {};
  /// How far the true scores can be from those given; 0 unless they, or weights, are irrational.
  Rational within = 0;
};

EvalResult run_job(const EvalJob& job, const Control& control = {});

/// The points at which the label's output is the one largest.
std::size_t count_correct(const Points& points, const ClassOutputs& matching,
                          const Coordinates& outputs);

}  // namespace hullproof
