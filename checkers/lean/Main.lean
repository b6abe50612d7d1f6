import Hullproof.Checker
import Hullproof.Wording
open Hullproof

def usage := "Usage: hullproof-check-lean CERT...
Checks hullproof certificates with a program that is proved right, and prints what they prove.
The last line is VERIFIED (exit 0) or begins with REJECTED (exit 1).
--version prints the number of this release.\n"

def release : String := include_str ".." / "VERSION"

def readCertificate (path : String) : IO ByteArray := do
  let bytes ← (← IO.FS.Handle.mk path .read).readBinToEnd
  if bytes.extract 0 2 != ⟨#[0x1F, 0x8B]⟩ then return bytes
  let started ← IO.Process.spawn
    { cmd := "gzip", args := #["-dc"], stdin := .piped, stdout := .piped, stderr := .null }
  let (input, gzip) ← started.takeStdin
  let _ ← IO.asTask (prio := .dedicated) (input.write bytes)
  let text ← gzip.stdout.readBinToEnd
  if (← gzip.wait) != 0 then throw (.userError "gzip cannot unpack the file")
  return text

def checkAndPrint (path : String) : IO Bool := do
  let text ← (readCertificate path).toBaseIO
  match (text.mapError fun e => s!"cannot read the file: {quoted e.toString}").bind check with
  | .error reason => IO.println s!"REJECTED: {reason}"; return false
  | .ok accepted =>
    accepted.subject.given.forM IO.println
    unless accepted.notes.isEmpty do
      IO.println s!"Not checked, on how the files were read: {", ".intercalate accepted.notes}."
    for statement in accepted.statements do IO.println (statement.words accepted.subject)
    IO.println "VERIFIED"
    return true

def main (paths : List String) : IO UInt32 := do
  if paths == ["--help"] || paths == ["-h"] then IO.print usage; return 0
  if paths == ["--version"] then IO.print ("hullproof-check-lean " ++ release); return 0
  if paths.head?.all (·.startsWith "-") then IO.eprint usage; return 2
  try
    let rejected ← paths.filterM fun path => do
      if paths.length > 1 then IO.println s!"== {((quoted path).drop 1).dropEnd 1}"
      return !(← checkAndPrint path)
    if paths.length > 1 then
      IO.println s!"== all {paths.length} certificates"
      IO.println (if rejected.isEmpty then "VERIFIED" else s!"REJECTED: {rejected.length} of them")
    (← IO.getStdout).flush
    return if rejected.isEmpty then 0 else 1
  catch _ => return 2
