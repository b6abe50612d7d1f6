import Hullproof.Algebra.Layers
import Hullproof.Rules.Given
import Hullproof.Rules.Semidefinite
/-! `lipschitz`: a quadratic form of the differences never grows from one layer to the next. -/
namespace Hullproof
open Json
variable {K : Type} [OrderedField K]

/-- A row for each output: in a bidirectional layer, A and then −A. -/
def Layer.signedWeights (l : Layer) (n : Nat) : Matrix :=
  .ofVecs l.outputs n <| table l.outputs fun i =>
    if i < l.units then l.weights.dense n i
    else .mix n (-1) (l.weights.dense n (i - l.units)) 0 default
theorem Layer.signedSums_sub (l : Layer) {n i} (hi : i < l.outputs) (x y : Nat → K) :
    l.signedSums n x i - l.signedSums n y i =
      (l.signedWeights n).apply n (fun j => x j - y j) i := by
  unfold signedSums; split
  · rw [sums_sub]; exact sum_ext fun j hj => by simp [signedWeights, *]
  · rw [show ∀ a b : K, -a - -b = -(a - b) by grind, sums_sub, Matrix.apply, dot, ← sum_neg]
    exact sum_ext fun j hj => by simp [signedWeights, *]; grind

/-- Across the layer, the form of `after` is at most that of `before`. -/
def lipschitzStep (l : Layer) (n : Nat) (before after : Nat → Nat → Rat) (step : Json) :
    Test (∀ (K : Type) [OrderedField K] (x y : Nat → K),
      quad l.outputs (fun i j => ⟦after i j⟧) (fun i => l.apply n x i - l.apply n y i) ≤
          quad n (fun i j => ⟦before i j⟧) fun j => x j - y j) := do
  let m := l.outputs
  let A := l.signedWeights n
  if linear : l.activation = .linear then
    require (!step.has "multipliers") "a linear layer has no multipliers"
    let B := Matrix.ofVecs m n (table m fun k => A.combine m n (.table m (after k)))
    let Q := A.inner B m n
    let ⟨h⟩ ← step.field "witness" (semidefinite n fun i j => before i j - (Q.nth i).nth j)
    proved fun K _ x y => by
      have h := h K fun j => x j - y j
      have change (k) (hk : k < m) :
          l.apply n x k - l.apply n y k = A.apply n (fun j => x j - y j) k := by
        rw [← l.signedSums_sub hk, l.apply_slope hk, l.apply_slope hk]
        simp only [Layer.slope, linear, ofRat_one]; grind
      rw [quad_mix 1 (-1) (A := fun i j => ⟦before i j⟧) (B := fun i => (Q.nth i).val)
        (by intros; simp; grind), Matrix.quad_inner] at h
      rw [quad_rows, sum_ext (g := fun k =>
          A.apply n (fun j => x j - y j) k * B.apply n (fun j => x j - y j) k) fun k hk => by
        rw [change k hk, dot_congr .rfl change]; congr 1; symm
        rw [Matrix.apply, dot_comm, dot_congr .rfl (y' := fun j => ∑ i < m, ⟦after k i⟧ * A.row i j)
            fun j hj => by
          simp +contextual [B, show k < m from hk, hj], dot_sum]
        exact sum_ext fun _ _ => by rw [dot_comm]; rfl]
      grind
  else
    let multipliers ← step.field "multipliers" (row m)
    let ⟨nonneg⟩ ← need (∀ k < m, 0 ≤ multipliers.nth k) "a multiplier is negative"
    let B := A.scaled m n multipliers
    let cells := B.cells m n
    let Q := if l.slope = 0 then #[] else A.inner B m n
    let half := (1 + l.slope) / 2
    let top i j := before i j + l.slope * (Q.nth i).nth j
    let side k j := -half * (cells.nth k).nth j
    let bottom k i := (if k = i then multipliers.nth k else 0) - after k i
    let ⟨h⟩ ← step.field "witness" <| semidefinite (n + m) fun i j =>
      if i < n then if j < n then top i j else side (j - n) i else if j < n then side (i - n) j
      else bottom (i - n) (j - n)
    proved fun K _ x y => by
      let dx j := x j - y j
      let dz k := l.apply n x k - l.apply n y k
      have h := h K fun i => if i < n then dx i else dz (i - n)
      simp only [ofRat_ite] at h
      rw [quad_blocks (A := fun i j => ⟦top i j⟧) (B := fun k j => ⟦side k j⟧)
        (N := fun k i => ⟦bottom k i⟧),
        quad_mix 1 ⟦l.slope⟧ (A := fun i j => ⟦before i j⟧)
          (B := fun i => ((A.inner B m n).nth i).val)
          (by intros; by_cases zero : l.slope = 0 <;> simp [top, Q, zero] <;> grind),
            Matrix.quad_inner,
        quad_mix (n := m) 1 (-1) (A := fun k i => if k = i then vector multipliers k else 0)
          (B := fun k i => ⟦after k i⟧)
          (by intros; simp [bottom]; grind), quad_diagonal] at h
      have twice := cast_eq K (show 2 * half = 1 + l.slope by grind)
      simp only [ofRat_mul, ofRat_add, ofRat_two, ofRat_one] at twice
      have sectors := sum_le (n := m) (g := fun _ => 0)
        (f := fun k => ⟦l.slope⟧ * (A.apply n dx k * B.apply n dx k)
          + 2 * (dz k * dot n (fun j => ⟦side k j⟧) dx) + vector multipliers k * dz k ^ 2)
              fun k hk => by
        have row : dot n (fun j => ⟦side k j⟧) dx = -⟦half⟧ * B.apply n dx k := by
          simp only [Matrix.apply, dot, mul_sum]; exact sum_ext fun j hj => by
            simp [side, cells, hk, hj]; grind
        have sector : 0 ≤ vector multipliers k *
            ((dz k - ⟦l.slope⟧ * A.apply n dx k) * (A.apply n dx k - dz k)) :=
          mul_nonneg (cast_nonneg K (nonneg k hk)) (l.signedSums_sub hk x y ▸ l.sector hk x y)
        rw [row, A.apply_scaled _ _ _ hk]
        rw [show (⟦l.slope⟧ : K) = 2 * ⟦half⟧ - 1 by grind] at sector ⊢
        clear h twice row; clear_value dz; grind
      simp only [sum_add, ← mul_sum, sum_const_zero] at sectors
      show quad m _ dz ≤ quad n _ dx
      clear_value dx dz; grind

def lipschitz : Rule := fun {c} _ claim => do
  claim.allow "kind bound steps"
  let ⟨chain⟩ ← c.needLayers
  let bound ← claim.field "bound" number
  let steps ← claim.field "steps" items
  require (0 ≤ bound && steps.size = c.deepest)
    "the bound is negative, or there is not one step for each layer"
  let ⟨last, h⟩ ←
    loop c.deepest (fun k (M : Nat → Nat → Rat) => ∀ (K : Type) [OrderedField K] (x y : Nat → K),
      quad (c.width k) (fun i j => ⟦M i j⟧) (fun i => c.map 0 k x i - c.map 0 k y i) ≤
        ⟦bound ^ 2⟧ * dist2 (c.width 0) x y)
    ⟨fun i j => if i = j then bound ^ 2 else 0, fun K _ x y => by simp [quad_scalar, dist2_eq]⟩
        fun k _ ⟨before, h⟩ => within s!"step {k}" do
      let step := steps.nth k
      let m := (c.layers.nth k).outputs
      step.allow (if k + 1 = c.deepest then "witness multipliers" else "witness multipliers metric")
      let cells ← if k + 1 = c.deepest then pure (table m (Vec.unit m))
        else (·.cells m m) <$> step.field "metric" (rows m m)
      require (∀ i < m, ∀ j < i, (cells.nth i).nth j = (cells.nth j).nth i)
        "the metric is not symmetric"
      let ⟨shrinks⟩ ← lipschitzStep (c.layers.nth k)
        (c.width k) before (fun i => (cells.nth i).nth) step
      return ⟨fun i => (cells.nth i).nth, fun K _ x y => by
        simp only [c.map_next chain, c.width_succ chain]
        exact Std.le_trans (shrinks K _ _) (h K x y)⟩
  let ⟨identity⟩ ← need (∀ i < c.outputs, ∀ j < c.outputs, last i j = if i = j then 1 else 0)
    "the last metric is not the identity"
  return [⟨.distance 0 c.deepest 0 (bound ^ 2), fun K _ x y =>
      ⟨by rw [ofRat_zero, Lean.Grind.Semiring.zero_mul]; exact dist2_nonneg, by
    have := h K x y
    rwa [quad_congr (N := fun i j => if i = j then 1 else 0) fun i hi j hj => by
      simp [identity i hi j hj],
      quad_scalar, Lean.Grind.Semiring.one_mul, ← dist2_eq] at this⟩⟩]

end Hullproof
