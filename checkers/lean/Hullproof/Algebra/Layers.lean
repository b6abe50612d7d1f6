import Hullproof.Algebra.Lists
import Hullproof.Algebra.Quadratic
import Hullproof.Meaning.Distances
/-! What one layer does to a squared distance. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {l : Layer} {n : Nat} {x y : Nat → K}

theorem Layer.sums_sub (i) :
    l.sums n x i - l.sums n y i = l.weights.apply n (fun j => x j - y j) i := by
  simp only [sums, Matrix.apply, dot_sub]; grind

/-- Proposition 8: keeping both signs keeps between half and all of a squared distance. -/
theorem both_signs_sum (m) (s t : Nat → K) :
    let after := ∑ k < m, ((relu (s k) - relu (t k)) ^ 2 + (relu (-s k) - relu (-t k)) ^ 2)
    dist2 m s t ≤ 2 * after ∧ after ≤ dist2 m s t :=
  ⟨by rw [mul_sum]; exact sum_le fun _ _ => (both_signs ..).1, sum_le fun _ _ => (both_signs ..).2⟩

theorem Layer.TwoSided.distance {units} (h : l.TwoSided n units) (x y : Nat → K) :
    let before := ∑ k < units.size, l.weights.apply n (fun j => x j - y j) (units.nth k) ^ 2
    before ≤ 2 * dist2 l.outputs (l.apply n x) (l.apply n y) ∧
      dist2 l.outputs (l.apply n x) (l.apply n y) ≤ before := by
  have both := both_signs_sum units.size (fun k => l.sums n x (units.nth k))
    (fun k => l.sums n y (units.nth k))
  simp only [dist2, sums_sub, sum_add] at both
  rcases h with ⟨e, rfl⟩ | ⟨e, partners, perm, size, opposite⟩
  · have past (k) : ¬ l.units + k < l.units := by omega
    simpa +contextual [dist2, outputs, Layer.apply, e, Nat.two_mul, sum_append, past] using both
  · have mirror (x : Nat → K) (k) (hk : k < units.size) :
      l.sums n x (partners.nth k) = -l.sums n x (units.nth k) := by
      have : l.weights.apply n x (partners.nth k) = -l.weights.apply n x (units.nth k) := by
        simp only [Matrix.apply, dot, ← sum_neg, Matrix.row]
        exact sum_ext fun j hj => by rw [(opposite k hk).2 j hj, ofRat_neg]; grind
      simp only [sums, this, (opposite k hk).1, ofRat_neg]; grind
    simp only [dist2, outputs, Layer.apply, e, reduceCtorEq, if_false]
    rw [← total_range l.units, ← total_perm perm, Array.toList_append, total_append, total_array,
      total_array, size]
    simpa +contextual only [mirror] using both

/-- The slope below 0. -/
def Layer.slope (l : Layer) : Rat := match l.activation with | .linear => 1 | .leaky s => s | _ => 0
/-- The sum that output `i` is made from. -/
def Layer.signedSums (l : Layer) (n : Nat) (x : Nat → K) (i : Nat) : K :=
  if i < l.units then l.sums n x i else -l.sums n x (i - l.units)
theorem Layer.apply_slope {i} (hi : i < l.outputs) :
    l.apply n x i =
      ⟦l.slope⟧ * l.signedSums n x i + (1 - ⟦l.slope⟧) * relu (l.signedSums n x i) := by
  unfold outputs at hi; unfold apply slope signedSums
  cases e : l.activation <;> simp [e] at hi <;> simp [hi] <;> grind

/-- Each output's change lies between its sum's and the slope times that. -/
theorem Layer.sector {i} (hi : i < l.outputs) (x y : Nat → K) :
    let (dz, dt) := (l.apply n x i - l.apply n y i, l.signedSums n x i - l.signedSums n y i)
    0 ≤ (dz - ⟦l.slope⟧ * dt) * (dt - dz) := by
  have := mul_nonneg (sq_nonneg (1 - ⟦l.slope⟧ : K))
    (relu_sector (l.signedSums n x i) (l.signedSums n y i))
  simp only [apply_slope hi]; grind

theorem sector_upper {s z t : K} (h : 0 ≤ (z - s * t) * (t - z)) :
    z ^ 2 ≤ t ^ 2 ∨ z ^ 2 ≤ s ^ 2 * t ^ 2 := by
  have between : s * t ≤ z ∧ z ≤ t ∨ t ≤ z ∧ z ≤ s * t := by
    have := Lean.Grind.OrderedRing.mul_nonneg_iff.1 h; grind
  have out (a : K) (h : 0 ≤ z ∧ z ≤ a ∨ a ≤ z ∧ z ≤ 0) : z ^ 2 ≤ a ^ 2 := by
    rcases h with h | h
    · exact sq_le_sq h.1 h.2
    · have := sq_le_sq (a := -z) (b := -a) (by grind) (by grind); grind
  rw [show s ^ 2 * t ^ 2 = (s * t) ^ 2 by grind]; generalize s * t = u at *
  exact (show (0 ≤ z ∧ z ≤ t ∨ t ≤ z ∧ z ≤ 0) ∨ (0 ≤ z ∧ z ≤ u ∨ u ≤ z ∧ z ≤ 0) by
    grind).imp (out t) (out u)
theorem sector_lower {s z t m : K} (h : 0 ≤ (z - s * t) * (t - z)) (pos : 0 ≤ m) (one : m ≤ 1)
    (slope : m ≤ s) : m ^ 2 * t ^ 2 ≤ z ^ 2 := by
  have between := Lean.Grind.OrderedRing.mul_nonneg_iff.1 h
  clear h; by_cases ht : 0 ≤ t
  · have := mul_le_mul ht one; have := mul_le_mul ht slope
    have := sq_le_sq (b := z) (mul_nonneg ht pos) (by grind); grind
  · have ht : 0 ≤ -t := by grind
    have := mul_le_mul ht one; have := mul_le_mul ht slope
    have := sq_le_sq (b := -z) (mul_nonneg ht pos) (by grind); grind

theorem Layer.oneSided_distance (h : l.activation ≠ .bidirectional) (x y : Nat → K) :
    let before := ∑ k < l.units, l.weights.apply n (fun j => x j - y j) k ^ 2
    let after := dist2 l.outputs (l.apply n x) (l.apply n y)
    ⟦if 0 < l.slope then min 1 l.slope ^ 2 else 0⟧ * before ≤ after ∧
      after ≤ ⟦max 1 (l.slope ^ 2)⟧ * before := by
  have size : l.outputs = l.units := by simp [outputs, h]
  have sector (i) (hi : i < l.units) := l.sector (n := n) (size ▸ hi) x y
  simp +contextual only [signedSums, if_true, sums_sub] at sector
  simp only [dist2, size, mul_sum]
  refine ⟨sum_le fun i hi => ?_, sum_le fun i hi => ?_⟩
  · split
    · rw [ofRat_sq]
      exact sector_lower (sector i hi) (cast_nonneg K (by grind))
        (ofRat_one (K := K) ▸ cast_le K (by grind)) (cast_le K (by grind))
    · have := sq_nonneg (l.apply n x i - l.apply n y i); rw [ofRat_zero]; grind
  · have square := sq_nonneg (l.weights.apply n (fun j => x j - y j) i)
    have one := mul_le_mul square (cast_le K (show 1 ≤ max 1 (l.slope ^ 2) by grind))
    have slope := mul_le_mul square (cast_le K (show l.slope ^ 2 ≤ max 1 (l.slope ^ 2) by grind))
    rw [ofRat_one] at one; rw [ofRat_sq] at slope
    rcases sector_upper (sector i hi) with h | h <;> exact Std.le_trans h (by clear sector h; grind)

end Hullproof
