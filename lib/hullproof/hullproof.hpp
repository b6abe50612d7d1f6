// The library's entry points in one header. Each search returns a value, and `certify` turns that
// into a Certificate.
#pragma once

#include "hullproof/audit/comparison.hpp"
#include "hullproof/certificate/audit_claims.hpp"
#include "hullproof/certificate/construction_claims.hpp"
#include "hullproof/certificate/decoding.hpp"
#include "hullproof/certificate/decomposition_claims.hpp"
#include "hullproof/certificate/distance_claims.hpp"
#include "hullproof/certificate/hull_claims.hpp"
#include "hullproof/certificate/network_file.hpp"
#include "hullproof/certificate/specimen_claims.hpp"
#include "hullproof/constructions/one_layer.hpp"
#include "hullproof/formats/onnx_writer.hpp"
#include "hullproof/formats/points_file.hpp"
#include "hullproof/hunt/hunt.hpp"
#include "hullproof/report/report.hpp"
#include "hullproof/run/input_error.hpp"
