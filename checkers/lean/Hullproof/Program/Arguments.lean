import Hullproof.Reading.Query
/-! The command line. -/
namespace Hullproof.Program

def usage := "Usage: hullproof-check-lean [OPTIONS] CERT...
Checks hullproof certificates with a program that is proved right, and prints what they prove.
The last line is VERIFIED (exit 0) or begins with REJECTED (exit 1).
--property FILE also proves that each settles this VNN-LIB property.
--scores says that it is about the scores before the model's last Softmax or Sigmoid.
--precision real says that it is about real arithmetic, whatever its type.
--threads N uses at most N threads, from 1 to 4096 (default: all cores).
--no-limits lifts the limits on time and memory, for files that you trust.
--version prints the number of this release.\n"

structure Arguments where
  certificates : Array String := #[]
  property : Option String := none
  options : Vnnlib.Options := {}
  threads : Option Nat := none
  isLimited := true
  /-- The options as they were typed. -/
  typed : Array String := #[]

private def Arguments.read (A : Arguments) : List String → Option Arguments
  | [] => some A
  | "--scores" :: rest =>
    read { A with options.scores := true, typed := A.typed.push "--scores" } rest
  | "--no-limits" :: rest =>
    read { A with isLimited := false, typed := A.typed.push "--no-limits" } rest
  | word :: rest =>
    if !word.startsWith "-" then read { A with certificates := A.certificates.push word } rest else
    match rest with
    | [] => none
    | value :: rest => do
      let A := { A with typed := A.typed ++ #[word, value] }
      let A ← match word, value with
        | "--property", _ => if A.property.isNone then some { A with property := value } else none
        | "--precision", "real" => some { A with options.real := true }
        | "--threads", _ =>
          (value.toNat?.filter fun n => 1 ≤ n && n ≤ 4096).map ({ A with threads := some · })
        | _, _ => none
      A.read rest

/-- An option's value follows a blank or `=`. Nothing for wrong usage. -/
def readArguments (words : List String) : Option Arguments :=
  let apart (word : String) := match word.splitOn "=" with
    | name :: first :: rest =>
      if name.startsWith "--" then [name, "=".intercalate (first :: rest)] else [word]
    | _ => [word]
  (Arguments.read {} (words.flatMap apart)).filter fun A =>
    !A.certificates.isEmpty && (A.property.isSome || !A.options.scores && !A.options.real)

end Hullproof.Program
