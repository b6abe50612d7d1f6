import Hullproof.Program.Arguments
import Hullproof.Program.Files
import Hullproof.Program.Limits
import Hullproof.Property
import Hullproof.Wording
/-! The process that checks. It prints each certificate's statements, and then its verdict. -/
namespace Hullproof.Program

def Accepted.lines (accepted : Accepted) : List String :=
  accepted.subject.given ++
  (if accepted.notes.isEmpty then [] else
    [s!"Not checked, on how the files were read: {", ".intercalate accepted.notes}."]) ++
  accepted.statements.map (·.words accepted.subject)

/-- The text of a property counts towards the limits of each certificate. -/
private def proves (path : String) (A : Arguments) (property : Option (Except String FileText))
    (read : String → Nat → IO (Except String FileText)) : ExceptT String IO (List String) := do
  let property ← .mk (pure (property.mapM id))
  let file ← .mk (read path (property.elim 0 (·.text.size)))
  .mk <| pure do
    file.requireFewValues
    let some property := property | return Accepted.lines (← check file.text)
    let settled ← checkProperty file.text property.text A.options
    return Accepted.lines settled.toAccepted ++
      [settled.verdict.words settled.subject.graph settled.property]

def work (parent : Nat) (A : Arguments) : IO UInt32 := do
  let allowance ← IO.mkRef ⟨0, 0⟩
  watch parent allowance A.isLimited
  let read (name path : String) (besides : Nat) : IO (Except String FileText) := do
    let start ← millisecondsUsed
    let file ← (readFile path fun size => allowance.set ⟨start, besides + size⟩).toBaseIO
    return file.mapError fun e => s!"cannot read the {name}: {quoted e.toString}"
  let output ← IO.getStdout
  try
    let property ← A.property.mapM (read "property" · 0)
    for path in A.certificates do
      match ← (proves path A property (read "file")).run with
      | .ok lines => lines.forM output.putStrLn; output.putStrLn "VERIFIED"
      | .error reason => output.putStrLn s!"REJECTED: {reason}"
      output.flush
  -- Returning would wait for the thread that watches.
  finally IO.Process.forceExit (α := Unit) 0
  return 0

end Hullproof.Program
