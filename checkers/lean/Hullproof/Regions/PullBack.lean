import Hullproof.Regions.Intervals
/-! The lower bound of a linear form, by handing its coefficients back to the input. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {g : Graph} {p : Option Precision} {S : Run g p → Prop}

variable {Region : Run g p → Prop}
/-- Takes the nodes from `v` down to the input. -/
def Branch.pullBack (b : Branch S) (stages : Stages g) (shape : Option (Shape Region))
    (within : ∀ w, S w → Region w) (choices : Choices)
    (v : Nat) (shares : Shares) :
        Check { bound : Bound // ∀ w, S w → bound.Holds (g.width 0) (w.z 0)
                  (shares.value g w.z) } := do
  let unit := choices.unit stages.step (g.width v) v (shares.of v)
  let ⟨pos⟩ ← need (0 < unit) "a unit is 0"
  let ⟨r, holds⟩ ← b.range v
  let ⟨(c, loss), near⟩ := shares.take g v unit pos
  let cost := up stages.step (loss * r.size)
  have taken (w) (hw : S w) :
      ⟦-cost⟧ + (dot (g.width v) c.val (w.z v) + (shares.without v).value g w.z) ≤
      shares.value g w.z := by
    have := (near w.K w.z _ (holds w hw).small).2; have high := le_up w.K stages.step (loss *
      r.size)
    rw [ofRat_mul, (holds w hw).size] at high; simp only [ofRat_neg,
      cost] at *; clear near holds; grind
  if input : v = 0 then
    let ⟨empty⟩ ← need (shares.without v).isEmpty "a node reads a later one"
    let ⟨bound, h⟩ ← Input.pull b stages.step shape within choices c
    return ⟨bound.add (-cost), fun w hw => (h w hw).add (by
      have := taken w hw; rw [List.isEmpty_iff.1 empty, Shares.value_nil,
        Lean.Grind.Semiring.add_zero, input] at this; exact this)⟩
  else
    let ⟨(gain, passed), step⟩ ← (stages.get v).pull b choices c
    let ⟨bound, h⟩ ← b.pullBack stages shape within choices (v - 1) (passed ++ shares.without v)
    return ⟨bound.add (gain - cost), fun w hw => (h w hw).add (by
      have first := taken w hw; have second := step w hw
      simp only [ofRat_sub, ofRat_neg,
        Shares.value_append] at first second ⊢; clear taken step h near holds; grind)⟩

end Hullproof
