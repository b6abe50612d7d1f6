import Hullproof.Program.Worker
/-! The program starts itself again as a worker, and passes on what that prints. Lean sizes its pool
of threads before `main` runs, and cannot recover from a lack of memory or stack. So this process
sets the one, and turns the other into a rejection. -/
open Hullproof Program

def release : String := include_str ".." / "VERSION"

/-- Has one worker check the certificates from `first` on, and reports the lines of each. Returns
its exit status, and the first certificate to which it gave no verdict. -/
def runWorker (A : Arguments) (first : Nat) (report : Nat → Array String → IO Unit) :
    IO (UInt32 × Nat) := do
  let worker ← IO.Process.spawn {
    cmd := (← IO.appPath).toString, stdout := .piped,
    args := #["--worker", toString (← IO.Process.getPID)] ++ A.typed ++
      A.certificates.extract first,
    env := (A.threads.map fun n => ("LEAN_NUM_THREADS", some (toString n))).toArray }
  let mut (next, lines) := (first, #[])
  for _ in [:2 ^ 60] do
    let line ← worker.stdout.getLine
    unless line.endsWith "\n" do break
    lines := lines.push line
    if line == "VERIFIED\n" || line.startsWith "REJECTED: " then
      report next lines
      (next, lines) := (next + 1, #[])
  return (← worker.wait, next)

def checkAll (A : Arguments) : IO UInt32 := do
  let (count, verified) := (A.certificates.size, ← IO.mkRef 0)
  let report (k : Nat) (lines : Array String) : IO Unit := do
    if count > 1 then IO.println s!"== {((quoted (A.certificates.nth k)).drop 1).dropEnd 1}"
    lines.forM IO.print
    (← IO.getStdout).flush
    if lines.back? == some "VERIFIED\n" then verified.modify (· + 1)
  let mut next := 0
  for _ in [:count] do
    if next ≥ count then break
    let (status, reached) ← runWorker A next report
    -- A worker's end counts only against its first certificate: an earlier one may be to blame.
    if reached = next then report next #[s!"REJECTED: {reasonOfEnd status}\n"]
    next := max reached (next + 1)
  let rejected := count - (← verified.get)
  if count > 1 then
    IO.println s!"== all {count} certificates"
    IO.println (if rejected = 0 then "VERIFIED" else s!"REJECTED: {rejected} of them")
  (← IO.getStdout).flush
  return if rejected = 0 then 0 else 1

def main (words : List String) : IO UInt32 := do
  if words == ["--help"] || words == ["-h"] then IO.print usage; return 0
  if words == ["--version"] then IO.print ("hullproof-check-lean " ++ release); return 0
  let (parent, words) := match words with
    | "--worker" :: parent :: rest => (parent.toNat?, rest)
    | _ => (none, words)
  let some A := readArguments words | IO.eprint usage; return 2
  try parent.elim (checkAll A) (work · A) catch _ => return 2
