import Hullproof.Later
import Hullproof.Reading.Values
/-! The pieces of a proof, which are replayed side by side. -/
namespace Hullproof

structure Pieces where texts : Array ByteArray

/-- The pieces to which the tokens `p` of a text hand their branches. -/
def handedTo (text : ByteArray) : Check (List Nat) :=
  text.size.foldM (init := []) fun i _ found =>
    if text[i] == 'p'.toUInt8 && (i = 0 || peek text (i - 1) == ' ')
    then (·.1 :: found) <$> readNat text (i + 1) else pure found

/-- Each piece is reached from piece 0 in just one way. No proof rests on that. -/
def Pieces.read (proof : Json) : Check Pieces := do
  let texts ← proof.all Json.bytes
  let mut (used, waiting) := (Array.replicate texts.size false, [0])
  for _ in [:texts.size + 1] do
    let k :: rest := waiting | break
    require (used[k]? == some false) s!"piece {k} is missing, or used twice"
    (used, waiting) := (used.set! k true, (← handedTo (texts.nth k)) ++ rest)
  require (used.all id) "a piece is not used"
  return ⟨texts⟩
/-- More than the tokens of all pieces. -/
def Pieces.fuel (pieces : Pieces) : Nat := pieces.texts.foldl (· + ·.size) 1

/-- The tokens that are left after a branch, and what that branch proves. -/
abbrev Closed (Goal : Prop) := List ByteArray × Later Goal
/-- Replays piece `k`, which must be one whole branch. -/
@[inline] def Pieces.replay {Goal} (pieces : Pieces) (k : Nat)
    (close : List ByteArray → Check (Closed Goal)) : Check (Later Goal) := within s!"piece {k}" do
  let (rest, later) ← close (splitOn (pieces.texts.nth k) ' ').toList
  require rest.isEmpty "it goes on after its last branch"
  return later

end Hullproof
