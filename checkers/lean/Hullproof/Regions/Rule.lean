import Hullproof.Regions.Branch
/-! What an operation's rule for regions is given, and what it must return. -/
namespace Hullproof
variable {g : Graph} {p : Option Precision}

/-- Slopes and changes, by node and place. They only steer the bound, so nothing is proved of
them. -/
structure Choices where
  slopes : List (Nat × Nat × Rat) := []
  /-- With whether the integer is added, or put in the coefficient's stead. -/
  changes : List (Nat × Nat × Bool × Int) := []

def Choices.unit (choices : Choices) (step : Rat) (n v : Nat) (shares : List Vec) : Rat :=
  if step = 0 then (Vec.of (shares.map (·.scale)).toArray).scale else
  let shares := shares.filter (!·.isZero n)
  let spare : Rat := mkRat (2 ^ bitLength (shares.length - 1)) (2 ^ 30)
  let ofShares := shares.map fun s => powerAbove (s.abs.sum n) * spare
  let ofChanges := (choices.changes.filter (·.1 = v)).map fun (_, _, _, amount) =>
    mkRat (2 ^ max (bitLength amount.natAbs) 1) (2 ^ 60)
  (ofShares ++ ofChanges).max?.getD 1

/-- The slope that is given for each of the `n` places of node `v`. -/
def Choices.given (choices : Choices) (n v : Nat) : Array (Option Rat) :=
  choices.slopes.foldl (fun all (u, i, s) => if u = v then all.set! i (some s) else all)
    (Array.replicate n none)

/-- What is passed on of `c`, where `slope` turns a value and the slope that is given for it into
the slope to use. -/
@[inline] def Choices.passed (choices : Choices) (step : Rat) (n v : Nat) (c : Vec)
    (slope : Nat → Option Rat → Rat) : Vec :=
  let given := choices.given n v
  let changes := choices.changes.filter (·.1 = v)
  if step = 0 then
    .of <| changes.foldl (fun d (_, i, adds, amount) => d.modify i fun own =>
      amount + if adds then own else 0)
      (table n fun i => c.nth i * slope i (given.nth i))
  else ⟨changes.foldl (fun d (_, i, adds, amount) => d.modify i fun own =>
    (mkRat amount (2 ^ 30) / c.scale).floor + if adds then own else 0)
    (table n fun i => if c.integers.nth i = 0 then 0
                        else let s := slope i (given.nth i); c.integers.nth i * s.num / s.den),
                        c.scale⟩

/-- The first bounds of a node, and how far a run's values may be from their exact ones. -/
structure FirstBounds (S : Run g p → Prop) (v : Nat) where
  (ends : Array (Rat × Rat)) (errors : Vec)
  inside : ∀ w, S w → ∀ j < g.width v, ⟦(ends.nth j).1⟧ ≤ w.z v j ∧ w.z v j ≤ ⟦(ends.nth j).2⟧
  near : ∀ w, S w → ∀ i < g.width v, Near (w.z v i) (g.exact (g.nth v) w.z i) (errors.val i)
/-- For a node that every run computes exactly. -/
def FirstBounds.exact {S : Run g p → Prop} {v} (inside : g.Inner v)
    (kind : (g.nth v).affine? = none) (ends : Array (Rat × Rat))
    (h : ∀ w, S w → ∀ j < g.width v, ⟦(ends.nth j).1⟧ ≤ w.z v j ∧ w.z v j ≤ ⟦(ends.nth j).2⟧) :
    FirstBounds S v :=
  ⟨ends, ⟨#[], 1⟩, h, fun w _ i hi =>
    w.exact inside kind hi ▸ .refl (by simp [Vec.val, Vec.nth, nth_eq])⟩

/-- What a node with the coefficients `c` adds to the total, and passes on. -/
abbrev Pulled (S : Run g p → Prop) (v : Nat) (c : Vec) :=
  { found : Rat × Shares // ∀ w, S w →
    ⟦found.1⟧ + found.2.value g w.z ≤ dot (g.width v) c.val (w.z v) }

structure RegionRule (g : Graph) (v : Nat) where
  bounds : ∀ {p} {S : Run g p → Prop}, Branch S → Check (FirstBounds S v)
  pull : ∀ {p} {S : Run g p → Prop}, Branch S → Choices → (c : Vec) → Check (Pulled S v c)
  /-- What the branch should keep for the node, given the nodes whose bounds have changed. -/
  outlines : ∀ {p} {S : Run g p → Prop}, Branch S → List Nat → Option (Array Outline) :=
    fun _ _ => none

end Hullproof
