import Hullproof.Algebra.Sum
/-! Quadratic forms and norms. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {n m : Nat} {A B M N : Nat → Nat → K} {x y : Nat → K}

/-- xᵀMx -/
def quad (n : Nat) (M : Nat → Nat → K) (x : Nat → K) : K := ∑ i < n, ∑ j < n, M i j * (x i * x j)

theorem quad_mix (s t : K) (h : ∀ i < n, ∀ j < n, M i j = s * A i j + t * B i j) :
    quad n M x = s * quad n A x + t * quad n B x := by
  simp only [quad, mul_sum, ← sum_add]; exact sum_ext fun i hi => sum_ext fun j hj => by
    rw [h i hi j hj]; grind
theorem quad_congr (h : ∀ i < n, ∀ j < n, M i j = N i j) : quad n M x = quad n N x :=
  sum_ext fun i hi => sum_ext fun j hj => by rw [h i hi j hj]
theorem quad_diagonal (d : Nat → K) :
    quad n (fun i j => if i = j then d i else 0) x = ∑ i < n, d i * x i ^ 2 :=
  sum_ext fun i hi => by rw [sum_only hi (by grind)]; grind
theorem quad_scalar (s : K) : quad n (fun i j => if i = j then s else 0) x = s * dot n x x := by
  rw [quad_diagonal fun _ => s, dot_self, mul_sum]
theorem quad_rows : quad n M x = ∑ i < n, x i * dot n (M i) x := by
  simp only [quad, dot, mul_sum]; exact sum_ext fun _ _ => sum_ext (by grind)
theorem sum_mul_sum (f g : Nat → K) : sum n f * sum m g = ∑ i < n, ∑ j < m, f i * g j := by
  rw [sum_mul]; simp only [mul_sum]
/-- The form of AᵀB. -/
theorem quad_product (h : ∀ i < n, ∀ j < n, M i j = ∑ k < m, A k i * B k j) :
    quad n M x = ∑ k < m, dot n (A k) x * dot n (B k) x := by
  simp only [dot, sum_mul_sum]
  rw [quad_congr h, sum_comm]; refine sum_ext fun i _ => ?_
  rw [sum_comm]; refine sum_ext fun j _ => ?_
  rw [sum_mul]; exact sum_ext (by grind)
/-- The form of the matrix with the blocks A, Bᵀ above and B, N below, at `x` followed by `y`. -/
theorem quad_blocks : quad (n + m) (fun i j => if i < n then if j < n then A i j else B (j - n) i
      else if j < n then B (i - n) j else N (i - n) (j - n))
      (fun i => if i < n then x i else y (i - n))
    = quad n A x + 2 * (∑ k < m, y k * dot n (B k) x) + quad m N y := by
  have past (k) : ¬ n + k < n := by omega
  have lower : (∑ k < m, y k * dot n (B k) x) = ∑ k < m, ∑ j < n, B k j * (y k * x j) :=
    sum_ext fun _ _ => by rw [dot, mul_sum]; exact sum_ext (by grind)
  have upper : (∑ k < m, y k * dot n (B k) x) = ∑ j < n, ∑ k < m, B k j * (x j * y k) := by
    rw [lower, sum_comm]; exact sum_ext fun _ _ => sum_ext (by grind)
  simp +contextual only [quad, sum_append, sum_add, past, if_true, if_false,
    Nat.add_sub_cancel_left, ← lower, ← upper]
  grind

theorem Near.cross {r a : K} (h : Near r 0 a) (s t : K) :
    2 * (r * (s * t)) ≤ a * s ^ 2 + a * t ^ 2 := by
  have := mul_nonneg (a := a - r) (by have := h.1; grind) (sq_nonneg (s + t))
  have := mul_nonneg (a := a + r) (by have := h.2; grind) (sq_nonneg (s - t))
  grind
theorem Near.neg {r a : K} (h : Near r 0 a) : Near (-r) 0 a := by unfold Near at *; grind
theorem Near.nonneg {r s a : K} (h : Near r s a) : 0 ≤ a := by unfold Near at *; grind

/-- A matrix whose diagonal dominates is semidefinite. `A` bounds its magnitudes. -/
theorem quad_nonneg (near : ∀ i < n, ∀ j < n, Near (M i j) 0 (A i j))
    (dominant : ∀ i < n, (∑ j < n, (A i j + A j i)) ≤ 4 * M i i) : 0 ≤ quad n M x := by
  have terms :=
    sum_le fun i hi => sum_le (n := n) (f := fun j => if i = j then 4 * M i i * x i ^ 2 else 0)
    (g := fun j => 2 * (M i j * (x i * x j)) + A i j * x i ^ 2 + A i j * x j ^ 2) fun j hj => by
      split
      · subst j; have := (near i hi i hi).cross (x i) (x i); grind
      · have := (near i hi j hj).neg.cross (x i) (x j); grind
  have rows := sum_le fun i hi => mul_le_mul (sq_nonneg (x i)) (dominant i hi)
  have left : (∑ i < n, x i ^ 2 * ∑ j < n, (A i j + A j i))
      = (∑ i < n, ∑ j < n, A i j * x i ^ 2) + ∑ i < n, ∑ j < n, A i j * x j ^ 2 := by
    rw [sum_comm fun i j => A i j * x j ^ 2]; simp only [mul_sum, ← sum_add]
    exact sum_ext fun _ _ => sum_ext (by grind)
  have right : (∑ i < n, x i ^ 2 * (4 * M i i)) =
      ∑ i < n, ∑ j < n, if i = j then 4 * M i i * x i ^ 2 else 0 :=
    sum_ext fun i hi => by rw [sum_single]; grind
  rw [left, right] at rows; simp only [sum_add, ← mul_sum] at terms; unfold quad; grind

/-- ‖Ax‖² ≤ bound · ‖x‖² for all x, where A is `m` by `n`. -/
def NormBelow (m n : Nat) (A : Nat → Nat → K) (bound : K) : Prop :=
  ∀ x, (∑ i < m, dot n (A i) x ^ 2) ≤ bound * dot n x x

theorem NormBelow.transpose {bound : K} (pos : 0 ≤ bound)
    (h : NormBelow n m (fun j i => A i j) bound) :
    NormBelow m n A bound := fun x => by
  let y i := dot n (A i) x
  let back j := dot m (fun i => A i j) y
  have e : dot n x back = dot m y y := by
    rw [dot_congr .rfl (y' := fun j => ∑ i < m, y i * A i j) fun j _ => dot_comm, dot_sum]
    exact sum_ext fun _ _ => by rw [dot_comm]
  have cs := cauchy_schwarz n x back
  have := mul_le_mul (dot_self_nonneg (n := n) (x := x))
    (show dot n back back ≤ _ from dot_self (x := back) ▸ h y)
  rw [e] at cs; rw [← dot_self (x := y)]
  by_cases zero : 0 < dot m y y
  · exact le_of_mul_le zero (by grind)
  · have := mul_nonneg pos (dot_self_nonneg (n := n) (x := x)); grind

/-- Schur's test, with each entry's square shared between `P` and `Q`. -/
theorem NormBelow.schur {P Q : Nat → Nat → K} {across down : K}
    (shared : ∀ i < m, ∀ j < n, 0 ≤ P i j ∧ 0 ≤ Q i j ∧ A i j ^ 2 ≤ P i j * Q i j)
    (pos : 0 ≤ across) (rows : ∀ i < m, sum n (P i) ≤ across)
    (columns : ∀ j < n, (∑ i < m, Q i j) ≤ down) : NormBelow m n A (across * down) := fun x => by
  have pair {u v p q p' q' : K} (hp : 0 ≤ p) (hq : 0 ≤ q) (hp' : 0 ≤ p') (hq' : 0 ≤ q')
      (hu : u ^ 2 ≤ p * q) (hv : v ^ 2 ≤ p' * q') : 2 * (u * v) ≤ q * p' + p * q' :=
    le_of_sq_le (by have := mul_nonneg hq hp'; have := mul_nonneg hp hq'; grind) (by
      have := mul_le_mul (sq_nonneg u) hv; have := mul_le_mul (mul_nonneg hp' hq') hu
      have := sq_nonneg (q * p' - p * q'); grind)
  have row (i) (hi : i < m) : dot n (A i) x ^ 2 ≤ across * ∑ j < n, x j ^ 2 * Q i j := by
    have weight (j) (hj : j < n) := mul_nonneg (sq_nonneg (x j)) (shared i hi j hj).2.1
    have term (j) (hj : j < n) : (A i j * x j) ^ 2 ≤ P i j * (x j ^ 2 * Q i j) := by
      have := mul_le_mul (sq_nonneg (x j)) (shared i hi j hj).2.2; clear pair; grind
    have := sum_le fun j hj => sum_le fun k hk =>
      pair (shared i hi j hj).1 (weight j hj) (shared i hi k hk).1 (weight k hk) (term j hj)
        (term k hk)
    simp only [sum_add, ← mul_sum, ← sum_mul] at this
    have := mul_le_mul (sum_nonneg weight) (rows i hi)
    clear pair; unfold dot; grind
  have total := sum_le row
  rw [← mul_sum, sum_comm] at total; simp only [← mul_sum] at total
  have := mul_le_mul pos (sum_le fun j hj => mul_le_mul (sq_nonneg (x j)) (columns j hj))
  rw [← sum_mul] at this; rw [dot_self]; clear pair; grind
theorem Near.square {r a : K} (h : Near r 0 a) : 0 ≤ a ∧ 0 ≤ a ∧ r ^ 2 ≤ a * a := by
  have := mul_nonneg (a := a - r) (b := a + r) (by have := h.1; grind) (by have := h.2; grind)
  have := h.nonneg; grind

/-- The triangle inequality, with the norms in units of √D. -/
theorem norm_add {a b D : K} (ha : 0 ≤ a) (hb : 0 ≤ b) (hD : 0 ≤ D) (hx : dot n x x ≤ a ^ 2 * D)
    (hy : dot n y y ≤ b ^ 2 * D) : (∑ j < n, (x j + y j) ^ 2) ≤ (a + b) ^ 2 * D := by
  have : dot n x y ≤ a * b * D := le_of_sq_le (mul_nonneg (mul_nonneg ha hb) hD) (by
    have := cauchy_schwarz n x y
    have := mul_le_mul (dot_self_nonneg (n := n) (x := x)) hy
    have := mul_le_mul (mul_nonneg (sq_nonneg b) hD) hx
    grind)
  have e : (∑ j < n, (x j + y j) ^ 2) = dot n x x + 2 * dot n x y + dot n y y := by
    simp only [dot, mul_sum, ← sum_add]; exact sum_ext (by grind)
  rw [e]; grind

/-- A rectifier's change lies between 0 and its source's. -/
theorem relu_sector (s t : K) : 0 ≤ (relu s - relu t) * ((s - t) - (relu s - relu t)) := by
  have := relu_cases s; have := relu_cases t
  by_cases t ≤ s
  · exact mul_nonneg (by grind) (by grind)
  · exact Lean.Grind.OrderedRing.mul_nonneg_of_nonpos_of_nonpos (by grind) (by grind)
theorem relu_contracts (s t : K) : (relu s - relu t) ^ 2 ≤ (s - t) ^ 2 := by
  have := relu_sector s t; have := sq_nonneg ((s - t) - (relu s - relu t)); grind
/-- Proposition 8 for one unit. -/
theorem both_signs (s t : K) :
    (s - t) ^ 2 ≤ 2 * ((relu s - relu t) ^ 2 + (relu (-s) - relu (-t)) ^ 2) ∧
    (relu s - relu t) ^ 2 + (relu (-s) - relu (-t)) ^ 2 ≤ (s - t) ^ 2 := by
  have := relu_sector s t; have := sq_nonneg ((s - t) - 2 * (relu s - relu t))
  rw [relu_neg, relu_neg]; constructor <;> grind

end Hullproof
