import Std.Internal.UV.System
/-! Limits on the time and the memory of a check, which grow with its files, so that a small file
cannot ask for much. A thread of the process that checks ends it when it is past one. That can only
cause a rejection, never an acceptance. -/
namespace Hullproof.Program
open Std.Internal.UV.System

/-- Of all threads together. -/
def mostMilliseconds (bytes : Nat) : Nat := 20000 + 2 * bytes
def mostMemory (bytes : Nat) : Nat := 2 ^ 30 + 2 ^ 11 * bytes

def outOfTime : UInt8 := 3
def outOfMemory : UInt8 := 4
/-- Why a process that ended with this status gave no verdict. -/
def reasonOfEnd (status : UInt32) : String :=
  let advice := " than the limit for a certificate of its size; if you trust it, give --no-limits"
  if status = outOfTime.toUInt32 then "it asks for more arithmetic" ++ advice
  else if status = outOfMemory.toUInt32 then "it asks for more memory" ++ advice
  else s!"the check ended with the status {status}: it may need more memory than there is"

private def milliseconds (usage : RUsage) : Nat := (usage.userTime + usage.systemTime).toNat
def millisecondsUsed : IO Nat := milliseconds <$> getrusage

/-- The time used when the present check began, and the bytes of text that it has read. -/
structure Allowance where (start bytes : Nat)

/-- Watches from now on. The process also ends with its `parent`, which alone reports on it. -/
def watch (parent : Nat) (allowance : IO.Ref Allowance) (isLimited : Bool) : IO Unit :=
  discard <| IO.asTask (prio := .dedicated) do
    for _ in [:2 ^ 60] do
      IO.sleep 20
      if (← osGetPpid).toNat != parent then IO.Process.forceExit 2
      unless isLimited do continue
      let usage ← getrusage
      let ⟨start, bytes⟩ ← allowance.get
      if milliseconds usage > start + mostMilliseconds bytes then IO.Process.forceExit outOfTime
      if 1024 * usage.maxRSS.toNat > mostMemory bytes then IO.Process.forceExit outOfMemory

end Hullproof.Program
