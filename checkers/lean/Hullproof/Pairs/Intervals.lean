import Hullproof.Pairs.Slopes
/-! The changes of the nodes along one input, by intervals. A sum of terms of one sign keeps it. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {g : Graph}

/-- The changes that keep to the steps, where only input `input` changes, by `h`. -/
structure Along (g : Graph) (steps : Array Step) (last input : Nat) where
  K : Type
  [field : OrderedField K]
  (Δ : Nat → Nat → K) (σ : Nat → Nat → Nat → K) (h : K) (pos : 0 ≤ h)
  explained : Explain steps g last Δ σ
  start : ∀ j < g.width 0, Δ 0 j = if j = input then h else 0
attribute [instance] Along.field

variable {steps : Array Step} {last input : Nat}
def Along.Between (s : Along g steps last input) (ends : Rat × Rat) (change : s.K) : Prop :=
  ⟦ends.1⟧ * s.h ≤ change ∧ change ≤ ⟦ends.2⟧ * s.h

def addEnds (n : Nat) (f : Nat → Rat × Rat) : Rat × Rat :=
  let all := table n f; (∑ k < n, (all.nth k).1, ∑ k < n, (all.nth k).2)
theorem Along.between_sum (s : Along g steps last input) {n f} {x : Nat → s.K}
    (h : ∀ k < n, s.Between (f k) (x k)) : s.Between (addEnds n f) (sum n x) := by
  simp only [Between, addEnds, ofRat_sum, sum_mul]
  exact ⟨sum_le fun k hk => nth_table f hk ▸ (h k hk).1,
    sum_le fun k hk => nth_table f hk ▸ (h k hk).2⟩

def timesEnds (a b : Rat × Rat) : Rat × Rat := Product.pairEnds 0 a.1 a.2 (min b.1 b.2) b.2
theorem Along.between_mul (s : Along g steps last input) {a b : Rat × Rat} {σ x : s.K}
    (factor : ⟦a.1⟧ ≤ σ ∧ σ ≤ ⟦a.2⟧) (h : s.Between b x) : s.Between (timesEnds a b) (σ * x) := by
  obtain ⟨μ, inside, same⟩ := exists_multiple (cast_le s.K (show min b.1 b.2 ≤ b.2 by grind))
    ⟨Std.le_trans (mul_le_mul_right s.pos (cast_le s.K (show min b.1 b.2 ≤ b.1 by grind))) h.1, h.2⟩
  rw [same, ← Lean.Grind.Semiring.mul_assoc]
  exact (Product.pairEnds_spec 0 factor inside).imp
    (mul_le_mul_right s.pos) (mul_le_mul_right s.pos)

abbrev EndsUpTo (g : Graph) (steps : Array Step) (last input count : Nat) :=
  { all : Array (Array (Rat × Rat)) // all.size = count ∧ ∀ u < count, ∀ j < g.width u,
    ∀ s : Along g steps last input, s.Between ((all.nth u).nth j) (s.Δ u j) }

def nextEnds {u} (hu : u < last) (known : EndsUpTo g steps last input (u + 1)) :
    Check { own : Array (Rat × Rat) // ∀ i < g.width (u + 1), ∀ s : Along g steps last input,
      s.Between (own.nth i) (s.Δ (u + 1) i) } :=
  match e : steps.nth u with
  | .sums node => do
    let ⟨before⟩ ← need (node.Before (u + 1)) "a node reads a later one"
    return ⟨table (g.width (u + 1)) fun i => addEnds node.operands.size fun k =>
      let a := node.operands.nth k; let row := a.weights.dense (g.width a.source) i
      addEnds (g.width a.source) fun j =>
        timesEnds (row.nth j, row.nth j) ((known.1.nth a.source).nth j), fun i hi s => by
      have sums : (Step.sums node).Explains g (u + 1) s.Δ (s.σ u) := e ▸ s.explained u hu
      rw [nth_table _ hi, sums i hi]
      exact s.between_sum fun k hk => s.between_sum fun j hj => s.between_mul
        (by simp only [Vec.ofRat_nth, Matrix.val_dense _ _ hj]
            exact ⟨Std.le_refl _, Std.le_refl _⟩)
        (known.2.2 _ (before k hk) j hj s)⟩
  | .slopes source terms => do
    let ⟨fits⟩ ← need (source < u + 1 ∧ ∀ i < g.width (u + 1), ∀ k < (terms.nth i).size,
      ((terms.nth i).nth k).plus < g.width source ∧ ∀ j ∈ ((terms.nth i).nth k).minus,
        j < g.width source) "a term does not fit its source"
    let read := known.1.nth source
    let moved (t : Term) : Rat × Rat := let less := t.minus.elim (0, 0) read.nth
      ((read.nth t.plus).1 - less.2, (read.nth t.plus).2 - less.1)
    return ⟨table (g.width (u + 1)) fun i => addEnds (terms.nth i).size fun k =>
      timesEnds ((terms.nth i).nth k).ends (moved ((terms.nth i).nth k)), fun i hi s => by
      have adds := (e ▸ s.explained u hu : (Step.slopes source terms).Explains ..) i hi
      rw [nth_table _ hi, adds.2]
      refine s.between_sum fun k hk => s.between_mul (adds.1 k hk) ?_
      have within := fits.2 i hi k hk; have all := known.2.2 _ fits.1; clear adds fits
      generalize (terms.nth i).nth k = t at *
      have plus := all _ within.1 s
      have less : s.Between (t.minus.elim (0, 0) read.nth) (t.minus.elim 0 (s.Δ source)) := by
        cases minus : t.minus with
        | none => simp [Along.Between, Lean.Grind.Semiring.zero_mul]
        | some j => exact all _ (within.2 j minus) s
      simp only [Along.Between, moved, Term.moved, ofRat_sub, read] at plus less ⊢
      clear all within; grind⟩

def endsAlong (g : Graph) (steps : Array Step) (last input : Nat) :
    Check (EndsUpTo g steps last input (last + 1)) :=
  let first := table (g.width 0) fun j => if j = input then ((1 : Rat), (1 : Rat)) else (0, 0)
  loop last (fun u (all : Array (Array (Rat × Rat))) => all.size = u + 1 ∧ ∀ v < u + 1,
      ∀ j < g.width v, ∀ s : Along g steps last input, s.Between ((all.nth v).nth j) (s.Δ v j))
    ⟨#[first], rfl, fun v hv j hj s => by
      obtain rfl : v = 0 := by omega
      rw [show #[first].nth 0 = first from rfl, nth_table _ hj, s.start j hj]
      split <;> simp [Along.Between, Lean.Grind.Semiring.zero_mul, Lean.Grind.Semiring.one_mul]⟩
    fun u hu known => do
      let ⟨own, h⟩ ← nextEnds hu known
      return ⟨known.1.push own, by simp [known.2.1], fun v hv => by
        rw [nth_push, known.2.1]; split
        · subst v; exact h
        · exact known.2.2 v (by omega)⟩

end Hullproof
