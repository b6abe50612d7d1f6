import Hullproof.Regions.Rule
import Hullproof.Words.Gather
/-! What an operation's rule on a grid is given, and what it must return. -/
namespace Hullproof
variable {g : Graph} {p : Option Precision} {S : Run g p → Prop} {bits v : Nat}

/-- The first bounds of a node. -/
structure FirstHeld (S : Run g p → Prop) (bits v : Nat) where
  (held : Held) (errors : Deviations S v)
  holds : ∀ w, S w → held.Holds w bits v
/-- For a node that every run computes exactly. -/
def FirstHeld.exact (inside : g.Inner v) (kind : (g.nth v).affine? = none)
    (lower upper kept : Words) (h : ∀ w, S w → Between (g.width v) lower upper (w.steps bits v)) :
    FirstHeld S bits v :=
  ⟨⟨.of (g.width v) lower upper, #[], kept, none⟩, .exact inside kind, fun w hw =>
    ⟨Ends.of_holds (h w hw), fun _ _ hi => w.exact inside kind hi ▸ .refl (by simp [Words.at]),
      nofun⟩⟩

/-- The pass, once node `v` has handed on its coefficients `c`. -/
abbrev Handed (S : Run g p → Prop) (bits v : Nat) (c : Share) (total : Wide)
    (others : List Share) :=
  { after : Pass // ∀ w, S w → after.value (w.steps bits) ≤
    Pass.value ⟨total, others⟩ (w.steps bits) + ⟦power c.exponent⟧ * c.dot (w.steps bits v) }

structure GridRule (g : Graph) (bits v : Nat) where
  bounds : ∀ {p} {S : Run g p → Prop}, Branch S → Check (FirstHeld S bits v)
  pull : ∀ {p} {S : Run g p → Prop}, Branch S → Choices → (c : Share) → c.Inside (g.width v) →
    (total : Wide) → (others : List Share) → Check (Handed S bits v c total others)

def GridRule.failing (reason : String) : GridRule g bits v :=
  ⟨fun _ => throw reason, fun _ _ _ _ _ _ => throw reason⟩

theorem Run.dot_steps (w : Run g p) (n) (c : Nat → w.K) :
    dot n c (w.steps bits v) = ⟦power bits⟧ * dot n c (w.z v) := by
  rw [dot, dot, mul_sum]; exact sum_ext fun _ _ => by rw [steps]; grind

def RegionRule.boundsOnGrid (rule : RegionRule g v) (bits : Nat) (b : Branch S) :
    Check (FirstHeld S bits v) := do
  let first ← rule.bounds b
  let ⟨ends, inside⟩ ← Ends.outwards bits (g.width v) first.ends
  let ⟨errors, near⟩ ← errorWords bits (g.width v) first.errors.errors
  return ⟨⟨ends, errors, #[], none⟩, first.errors, fun w hw => ⟨inside _ _ (first.inside w hw),
    fun _ i hi => near _ i hi _ _ (first.errors.near w hw i hi), nofun⟩⟩

/-- Each node's layout, made when it is first needed. -/
abbrev Layouts (g : Graph) := (v : Nat) → Check (Layout (g.width v))

end Hullproof
