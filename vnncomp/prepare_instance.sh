#!/bin/sh
# prepare_instance.sh v1 BENCHMARK NETWORK PROPERTY
# An instance needs no preparation. A failure here skips the whole benchmark, so the only one is a
# program that does not start.
set -eu
. "$(dirname "$0")/interface.sh"
"$hullproof" --version
