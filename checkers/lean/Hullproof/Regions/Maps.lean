import Hullproof.Algebra.Grid
import Hullproof.Check
import Hullproof.Meaning.Runs
/-! An operand with its weights rounded to the grid, or as they are if the step is 0. -/
namespace Hullproof

/-- Rounds down, and keeps to the limit of `hullproof-check`, so that the two checkers agree. -/
def cut (step x : Rat) : Check Rat := do
  require (step = 0 || (down step x).abs < 2 ^ 61 * step) "a number is too large for the grid"
  return down step x

structure Map (g : Graph) (height : Nat) where
  (operand : Operand) (forward : Matrix) (doubt : Rat)
  /-- The most weights in one row or filter. -/
  terms : Nat
  backward : { B // B = forward.transpose height (g.width operand.source) }
  magnitudes : { B : Thunk Matrix // B.get = forward.magnitudes }
  near : ∀ (K : Type) [OrderedField K], ∀ i < height, ∀ j < g.width operand.source,
    Near (K := K) (operand.weights.row i j) (forward.row i j) ⟦doubt⟧

theorem Terms.at_of_absent {terms : Terms} {j} (h : j ∉ terms.map (·.1)) : terms.at j = 0 := by
  induction terms <;> simp_all; omega
/-- With no column twice, an entry is the weight of one term, or 0. -/
theorem Terms.at_map (f : Int → Int) {terms : Terms} (distinct : (terms.map (·.1)).Nodup) (j) :
    terms.at j = 0 ∧ Terms.at (terms.map fun t => (t.1, f t.2)) j = 0 ∨
    ∃ t ∈ terms, terms.at j = t.2 ∧ Terms.at (terms.map fun t => (t.1, f t.2)) j = f t.2 := by
  induction terms with
  | nil => simp
  | cons t rest ih =>
    rw [List.map_cons, List.nodup_cons] at distinct
    by_cases e : t.1 = j
    · refine .inr ⟨t, by simp, ?_⟩
      simp [e, at_of_absent (e ▸ distinct.1), at_of_absent (terms := rest.map fun t => (t.1, f t.2))
        (j := j) (by simpa [e] using distinct.1)]
    · simp only [List.map_cons, at_cons, e, if_false, Int.zero_add]
      exact (ih distinct.2).imp id fun ⟨t, ht, h⟩ => ⟨t, by simp [ht], h⟩

def Map.of (g : Graph) (height : Nat) (step : Rat) (a : Operand) :
    Check { map : Map g height // map.operand = a } := do
  if step = 0 then
    return ⟨⟨a, a.weights, 0, 0, ⟨_, rfl⟩, ⟨.mk fun _ => _, rfl⟩, fun K _ _ _ _ _ => by
      simp [Near]; grind⟩, rfl⟩
  let stored := (a.convolution.map (·.1.filters)).getD a.weights
  let largest := stored.rows.foldl (List.foldl fun (most : Nat) t => max most t.2.natAbs) 0
  let unit := powerAbove (if largest = 0 then 1 else stored.scale.abs * largest) / 2 ^ 30
  let q := a.weights.scale / unit
  let doubt := if stored.rows.all (·.all fun t => t.2 % q.den = 0) then 0 else unit / 2
  let forward : Matrix :=
    ⟨table height fun i => (a.weights.rows.nth i).map fun t => (t.1, nearest q t.2), unit⟩
  let ⟨near⟩ ← each height fun i _ => do
    let ⟨distinct⟩ ← noneTwice ((a.weights.rows.nth i).map (·.1)) "a row has a column twice"
    let ⟨close⟩ ← need (0 ≤ doubt ∧ ∀ t ∈ a.weights.rows.nth i,
      (a.weights.scale * t.2 - unit * nearest q t.2).abs ≤ doubt) "a weight is badly rounded"
    proved (And.intro distinct close)
  return ⟨⟨a, forward, doubt, stored.rows.foldl (max · ·.length) 0, ⟨_, rfl⟩, ⟨.mk fun _ => _, rfl⟩,
      fun K _ i hi j _ => by
    refine Near.of_abs ?_
    simp only [Matrix.entry_eq, forward, nth_table _ hi]
    rcases Terms.at_map (nearest q) (near i hi).1 j with h | ⟨t, ht, h⟩ <;> rw [h.1, h.2]
    · simpa [Rat.sub_self] using (near i hi).2.1
    · exact (near i hi).2.2 t ht⟩, rfl⟩

end Hullproof
