#!/bin/sh
# Builds hullproof for the verification competition's harness: install_tool.sh v1
set -eu
. "$(dirname "$0")/interface.sh"
make -C "$root" programs
