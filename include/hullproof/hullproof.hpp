// The whole public interface (docs/library.md): the jobs, networks as values, and `prove` with
// `certify`.
#pragma once

#include "hullproof/certificate/decomposition_claims.hpp"
#include "hullproof/certificate/network_file.hpp"
#include "hullproof/jobs.hpp"
#include "hullproof/model/dense_layer.hpp"
