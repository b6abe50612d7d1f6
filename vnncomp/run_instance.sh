#!/bin/sh
# run_instance.sh v1 BENCHMARK NETWORK PROPERTY RESULT SECONDS
# HULLPROOF_OPTIONS may hold further options of `hullproof verify`.
set -eu
. "$(dirname "$0")/interface.sh"
: "${6:?give v1, the benchmark, the network, the property, the file for the result, and the seconds}"
# The network is a list such as [('f', 'a.onnx')], or a path, which gets an empty name.
case $3 in
  \[*\]) network=$3 ;;
  *) network="=$3" ;;
esac
# shellcheck disable=SC2086
answer=$("$hullproof" verify --network="$network" --timeout="$6" ${HULLPROOF_OPTIONS:-} -- "$4")
# VNN-LIB has one word for it, and the competition's scorer another.
[ "$answer" != timed-out ] || answer=timeout
printf '%s\n' "$answer" >"$5"
