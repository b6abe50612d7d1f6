import Hullproof.Algebra.Grid
/-! Slopes and changes, by node and place. They only steer a bound, so nothing is proved of them. -/
namespace Hullproof

structure Choices where
  /-- The branch's list, whose first places have the `slopes`, in 64ths. -/
  (listed : Array (Nat × Nat) := #[]) (slopes : ByteArray := .empty)
  /-- With whether the integer is added, or put in the coefficient's stead. -/
  changes : List (Nat × Nat × Bool × Int) := []

/-- For each of the `n` places of node `v`, 0 or else one more than the slope that is given. It is
empty if none is. -/
def Choices.digits (choices : @& Choices) (n v : Nat) : Array Nat :=
  choices.slopes.size.fold (init := #[]) fun k _ all =>
    if h : k < choices.listed.size then
      if choices.listed[k].1 = v then (if all.size = 0 then .replicate n 0 else all).setIfInBounds
        choices.listed[k].2 (choices.slopes[k].toNat + 1) else all
    else all
def sixtyFourths : Array (Option Rat) := #[none] ++ table 65 fun k => some (mkRat k 64)
def Choices.given (choices : Choices) (n v : Nat) : Array (Option Rat) :=
  (choices.digits n v).map sixtyFourths.nth

/-- The least exponent of a unit in which the changes at node `v` are short. -/
def Choices.leastExponent (choices : @& Choices) (v : Nat) : Int :=
  choices.changes.foldl (init := -1048576) fun least (u, _, _, amount) =>
    if u = v then max least ((max (bitLength amount.natAbs) 1 : Nat) - 60) else least

/-- What is passed on of `c` in fractions, where `slope` turns a value and the slope that is given
for it into the slope to use. -/
@[inline] def Choices.passed (choices : Choices) (n v : Nat) (c : Vec)
    (slope : Nat → Option Rat → Rat) : Vec :=
  let given := choices.given n v
  .of <| (choices.changes.filter (·.1 = v)).foldl
    (fun d (_, i, adds, amount) => d.modify i fun own => amount + if adds then own else 0)
    (table n fun i => c.nth i * slope i (given.nth i))

end Hullproof
