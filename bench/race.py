"""One instance: hullproof, then every peer on the same questions."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from measure import BIN, Run, figure, run
from peers import PEERS, Attempt, Peer, attempt
from programs import WRITERS, questions


@dataclass
class Race:
    ours: Run
    #: Whether each question is separable, as the checked certificate says.
    answers: list[bool] = field(default_factory=list)
    attempts: dict[str, list[Attempt]] = field(
        default_factory=lambda: {peer.name: [] for peer in PEERS}
    )

    def best(self, peers: list[Peer]) -> Attempt | None:
        """The fastest right attempt, or else the shortest that was stopped."""
        tried = [each for peer in peers for each in self.attempts[peer.name]]
        for verdict in "right", "timeout":
            if found := [each for each in tried if each.verdict == verdict]:
                return min(found, key=lambda each: each.total.wall)
        return None

    def cell(self, peer: Peer) -> str:
        best = self.best([peer])
        wrong = any(each.verdict == "wrong" for each in self.attempts[peer.name])
        if not best:
            return "**wrong**" if wrong else "no verdict"
        time = ("> " if best.verdict == "timeout" else "") + figure(best.total.wall)
        return time + (" (**wrong**)" if wrong else "")

    def ratio(self, exact: bool) -> str:
        best = self.best([peer for peer in PEERS if peer.exact == exact])
        if not best:
            return "–"
        return ("> " if best.verdict == "timeout" else "") + figure(
            best.total.wall / self.ours.wall
        )

    def limit_for(self, peer: Peer, most: float) -> float:
        """Long enough to test the targets, and no longer than it takes to lose."""
        limit = min(most, max(5, (120 if peer.exact else 20) * self.ours.wall))
        for rivals, slack in (
            ([other for other in PEERS if other.exact == peer.exact], 2),
            ([peer], 1),
        ):
            if (best := self.best(rivals)) and best.verdict == "right":
                limit = min(limit, max(0.5, slack * best.total.wall))
        return limit


def race(arguments: list[str], folder: Path, most_seconds: float, jobs: int) -> Race:
    certificate = folder / "certificate.json"
    result = Race(run([BIN / "hullproof", "separate", *arguments, "-o", certificate], 600))
    if "VERIFIED" not in result.ours.output or "undecided" in result.ours.output:
        raise RuntimeError(result.ours.output)
    for index, question in enumerate(questions(certificate)):
        result.answers.append(question.separable)
        for kind, write in WRITERS.items():
            with (folder / f"{index}.{kind}").open("w") as file:
                write(question, file)

    def enter(entry: tuple[int, Peer]) -> None:
        turn, peer = entry
        limit = result.limit_for(peer, most_seconds)
        result.attempts[peer.name].append(
            attempt(peer, peer.variants[turn], folder, result.answers, limit)
        )

    entries = [(turn, peer) for turn in range(3) for peer in PEERS if turn < len(peer.variants)]
    # CGAL is quick or hopeless, and where it is quick the others need less of a limit.
    entries.sort(key=lambda entry: (entry[0], entry[1].name != "CGAL", entry[1].exact))
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(enter, entries))
    return result
