import Hullproof.Regions.Branch
import Hullproof.Regions.Choices
/-! What an operation's rule for regions is given, and what it must return. -/
namespace Hullproof
variable {g : Graph} {p : Option Precision}

/-- The first bounds of a node. -/
structure FirstBounds (S : Run g p → Prop) (v : Nat) where
  (ends : Array (Rat × Rat)) (errors : Deviations S v)
  inside : ∀ w, S w → ∀ j < g.width v, ⟦(ends.nth j).1⟧ ≤ w.z v j ∧ w.z v j ≤ ⟦(ends.nth j).2⟧
/-- For a node that every run computes exactly. -/
def FirstBounds.exact {S : Run g p → Prop} {v} (inside : g.Inner v)
    (kind : (g.nth v).affine? = none) (ends : Array (Rat × Rat))
    (h : ∀ w, S w → ∀ j < g.width v, ⟦(ends.nth j).1⟧ ≤ w.z v j ∧ w.z v j ≤ ⟦(ends.nth j).2⟧) :
    FirstBounds S v := ⟨ends, .exact inside kind, h⟩

/-- What a node with the coefficients `c` adds to the total, and passes on. -/
abbrev Pulled (S : Run g p → Prop) (v : Nat) (c : Vec) :=
  { found : Rat × Shares // ∀ w, S w →
    ⟦found.1⟧ + found.2.value g w.z ≤ dot (g.width v) c.val (w.z v) }

/-- A constant, and slopes on values of a node's source. -/
structure Plane where (gain : Rat) (slopes : List (Nat × Rat))
def Plane.Holds {K : Type} [OrderedField K] (P : Plane) (isNegated : Bool) (y : K) (x : Nat → K) :
    Prop :=
  ⟦P.gain⟧ + total P.slopes (fun t => ⟦t.2⟧ * x t.1) ≤ if isNegated then -y else y
/-- A plane below each value of node `v`, and one below its negative. -/
structure Planes (S : Run g p → Prop) (v : Nat) where
  source : Nat
  /-- On a grid, the slopes are multiples of this power of two. -/
  unit : Rat
  /-- The places of value `i` start at `first i`, and each is a `member` of the source. -/
  (first member : Nat → Nat)
  /-- It is given the slope that has been chosen for each place. -/
  plane : (i : Nat) → (isNegated : Bool) → (Nat → Option Rat) → Plane
  /-- Bounds on the source, for changes. -/
  ends : Nat → Rat × Rat
  below : ∀ w, S w → ∀ i < g.width v, ∀ isNegated given,
    (plane i isNegated given).Holds isNegated (w.z v i) (w.z source)
  inside :
    ∀ w, S w → ∀ j < g.width source, ⟦(ends j).1⟧ ≤ w.z source j ∧ w.z source j ≤ ⟦(ends j).2⟧

structure RegionRule (g : Graph) (v : Nat) where
  bounds : ∀ {p} {S : Run g p → Prop}, Branch S → Check (FirstBounds S v)
  /-- In fractions. -/
  pull : ∀ {p} {S : Run g p → Prop}, Branch S → Choices → (c : Vec) → Check (Pulled S v c)
  /-- Of an enclosed node. They give its rule on a grid. -/
  planes : ∀ {p} {S : Run g p → Prop}, Branch S → Check (Planes S v) :=
    fun _ => throw s!"node {v} has no planes"
  /-- What the branch should keep for the node, once its bounds or its source's have changed. -/
  outlines : ∀ {p} {S : Run g p → Prop}, Branch S → Array Outline := fun _ => #[]

end Hullproof
