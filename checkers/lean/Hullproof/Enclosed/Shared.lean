import Hullproof.Curves.Corners
import Hullproof.Operations.Laws
/-! What curves, staircases and products have in common. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {g : Graph} {v : Nat}

/-- The binary places to which heights are worked out. In fractions they serve for points too. -/
def placesFor (step : Rat) : Nat := if step = 0 then 128 else 56
/-- The unit ω of slopes whose magnitudes are at most `size`. -/
def slopeUnit (size : Rat) : Rat := powerAbove (if size = 0 then 1 else size) / 2 ^ 30

/-- The integers of the changes at node `v`, as a share. -/
def Choices.moved (choices : Choices) (step : Rat) (n v : Nat) (c : Vec) : Vec :=
  if choices.changes.any (·.1 = v) then choices.passed step n v ⟨#[], c.scale⟩ fun _ _ => 0
  else ⟨#[], c.scale⟩
/-- What the total gains when `scale` · `m` is passed on to a value from `l` to `u`. -/
@[inline] def changeGain (scale : Rat) (m : Int) (l u : Rat) : Rat :=
  if m = 0 then 0 else -(scale * m * if 0 ≤ scale * m then u else l)
theorem changeGain_le (scale m) {l u : Rat} {t : K} (h : ⟦l⟧ ≤ t ∧ t ≤ ⟦u⟧) :
    ⟦changeGain scale m l u⟧ + ⟦scale * m⟧ * t ≤ 0 := by
  unfold changeGain; split
  · subst m; simp; grind
  generalize scale * m = d; split <;> rw [ofRat_neg, ofRat_mul]
  · have := mul_le_mul (cast_nonneg K ‹0 ≤ d›) h.2; grind
  · have := mul_le_mul (cast_nonneg K (show 0 ≤ -d by grind)) h.1; rw [ofRat_neg] at this; grind

/-- An enclosed node has no exact values, no drift, and no errors of float runs. -/
def Laws.ofEnclosed {step} (enclosed : (g.nth v).enclosed = true) (isLocal : g.Local v)
    (stretch : ((u : Nat) → Check (Stretch g u)) → Check { square // g.Stretches 0 v square })
    (region : Rat → RegionRule g v) : Laws g v step where
  isLocal
  step_spec plain := by simp [enclosed] at plain
  growth plain := by simp [enclosed] at plain
  keepsStretch _ := none
  stretch stretchOf _ := stretch stretchOf
  errors _ := throw (enclosedNode v)
  region

end Hullproof
