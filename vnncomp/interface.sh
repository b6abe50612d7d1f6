# What the three scripts share: the version of the harness's interface, and where the program is.
if [ "${1:-}" != v1 ]; then
  echo "$0: the first argument must be v1, the version of the competition's interface" >&2
  exit 2
fi
root=$(cd "$(dirname "$0")/.." && pwd)
hullproof=${HULLPROOF_BIN:-$root/build/bin}/hullproof
