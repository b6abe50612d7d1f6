import Hullproof.Regions.Branch
import Hullproof.Regions.Choices
/-! What an operation's rule for regions is given, and what it must return. -/
namespace Hullproof
variable {g : Graph} {p : Option Precision}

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
