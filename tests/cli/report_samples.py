"""A certificate from each command, and the words with which its page must open."""

import shlex
import subprocess

from conftest import BIN, ROOT

#: Relative paths in these commands are files of this table.
FILES = {
    "same.csv": "0,0,a\n1,0,a\n1,0,b\n",
    "inputs.csv": "1,2\n3,-1\n",
    "outputs.csv": "0.5,1\n0.5,4.001\n",
    "overlap.csv": "0,a\n1,b\n2,a\n3,b\n",
    "middle.vnnlib": "".join(
        f"(declare-const X_{j} Real) (declare-const Y_{j} Real)"
        f"(assert (>= X_{j} 0)) (assert (<= X_{j} 1))"
        for j in range(2)
    )
    + "(assert (>= Y_1 0.75))",
}
XOR = "@whole-regions/network.json"
CORNERS = f"{XOR} @whole-regions/points.csv"

#: `@` stands for the folder of the cases. In a sentence, # is a number that a search has found.
COMMANDS = {
    "separate @separability/points.csv --margin": (
        "2 of the 3 pairs of classes are linearly separable."
    ),
    "separate @separability/points.csv --one-vs-rest": (
        "1 of the 3 classes is linearly separable from the rest."
    ),
    "separate @xor/points.csv --errors": (
        "“even” and “odd” overlap: they are not linearly separable."
    ),
    "decompose @xor/points.csv --minimal": (
        "The points split into 3 parts, of which no two of different classes overlap."
    ),
    "prove @xor/points.csv": (
        "A network with 1 hidden layer of 2 units classifies all 4 points correctly."
    ),
    "prove @xor/points.csv --wide": (
        "A network with 1 hidden layer of # units classifies all 4 points correctly."
    ),
    "prove @xor/points.csv --orthogonal": (
        "A network with 1 hidden layer of # units classifies all 4 points correctly."
    ),
    "prove same.csv": (
        "No classifier is right on all the points, since the same point occurs with two classes."
    ),
    "audit @proposition-10/nonsingular.json": "The network's Lipschitz constant is 3.",
    f"audit {CORNERS}": "The network's Lipschitz constant is between # and #.",
    f"probe {CORNERS} --margin": (
        "“0” and “1” overlap at the input, and are linearly separable after layer 1."
    ),
    f"distances {CORNERS}": (
        "After layer 1, the distances among all 4 points are between 0 and 1 times what they were."
    ),
    f"verify {XOR} @whole-regions/corner.vnnlib": (
        "The property holds: no input of its box gives a forbidden output."
    ),
    f"verify {XOR} middle.vnnlib": (
        "The property is violated: the certificate has a counterexample."
    ),
    f"robust {CORNERS} --eps 1/4 --range 0,1": "2 of the 4 points (50%) are robust within 0.25.",
    f"robust {CORNERS} --eps 1/8 --radius": (
        "All 4 points are robust, each within a radius of its own."
    ),
    f"robust {CORNERS} --hulls": "The network is right at every input in the hull of 1 set.",
    "logistic @../examples/trial.csv": (
        "The logistic regression has quasi-complete separation: 1 of the 3 estimates is not finite."
    ),
    "logistic overlap.csv": (
        "The logistic regression has no separation: all its estimates are finite."
    ),
    "hunt @../conjectures/pairwise-is-separable.json": (
        "All 3 pairs of classes are linearly separable. # of the 3 classes"
    ),
    "hunt @../conjectures/margin-at-most-doubles.json": ("The network's Lipschitz constant is "),
    "hunt @../conjectures/plain-layer-is-injective.json": (
        "The network's Lipschitz constant is #."
    ),
    "hunt @../conjectures/orthonormal-units-keep-distances.json": (
        "The network's Lipschitz constant is #."
    ),
    "hunt @../conjectures/sequential-is-minimal.json": (
        "The points split into # parts, of which no two of different classes overlap."
    ),
    "construct truth-table 0110": (
        "The network gives 0 at every point of “0” and 1 at every point of “1”."
    ),
    "construct half-space @essay-half-space/points.csv --class yes": (
        "The network gives 0 at every point of “no” and 1 at every point of “yes”."
    ),
    "construct polytope @essay-polytope/points.csv --class inner": (
        "The network gives 1 at every point of “inner” and 0 at every point of “outer”."
    ),
    "construct memoriser @essay-memoriser/points.csv --class inner": (
        "The network gives 1 at every point of “inner” and 0 at every point of “outer”."
    ),
    "construct half-space @xor/points.csv": ("“odd” and a set of 2 points overlap."),
    "construct polytope @convexly-inseparable/points.csv": ("Row 3 lies in the hull of “b”."),
    "construct tree @essay-tree/points.csv": (
        "A network with 2 hidden layers of # and # units classifies all 10 points correctly."
    ),
    "construct ray @essay-overconfidence/network.json": (
        "Along a ray of inputs, the lead of output # grows without limit."
    ),
    "construct adversarial @essay-adversarial/network.json @essay-adversarial/points.csv": (
        "The network gives (0.5, −0.5) at (0.5, 0) and about ("
    ),
    f"eval {CORNERS}": (
        "The network gives (0.5, 0) at every point of “0” and (0.5, 1) at every point of “1”."
    ),
    f"compare {XOR} inputs.csv outputs.csv --precision float32": (
        "At 1 of the 2 points, no float32 run of the network gives the given outputs."
    ),
}


def certify(hullproof, command, name="certificate.json"):
    """Runs a command as written above. Some of them answer no, with exit 1."""
    for file, text in FILES.items():
        hullproof.write(file, text)
    arguments = [word.replace("@", f"{ROOT}/cases/") for word in shlex.split(command)]
    result = subprocess.run(
        [BIN / "hullproof", *arguments, "-o", name],
        cwd=hullproof.folder,
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode in (0, 1), result.stdout + result.stderr
