import Hullproof.Pairs.Model
/-! Bounds on the change of one value, from what each loose term can add to it. -/
namespace Hullproof
variable {K : Type} [OrderedField K]

theorem mag_ofRat (q : Rat) : mag (⟦q⟧ : K) = ⟦q.abs⟧ := by
  have := abs_cases K q; have := mag_cases (⟦q⟧ : K); grind
theorem mag_dot (n) (a : Nat → Rat) (x : Nat → K) :
    mag (∑ j < n, ⟦a j⟧ * x j) ≤ ∑ j < n, ⟦(a j).abs⟧ * mag (x j) := by
  induction n with
  | zero => exact Std.le_of_eq (mag_of_nonneg (Std.le_refl _))
  | succ n ih =>
    have := mag_add (∑ j < n, ⟦a j⟧ * x j) (⟦a n⟧ * x n)
    rw [mag_mul, mag_ofRat] at this; rw [sum_succ, sum_succ]; grind
theorem le_mag (a : K) : a ≤ mag a := by have := mag_cases a; grind

namespace Changes
variable (M : Changes)
/-- A form's part on the first variables. -/
def direct (row : Vec) (ξ : Nat → K) : K := ∑ j < M.base, ⟦row.nth j⟧ * ξ j
abbrev Limited (ξ : Nat → K) : Prop :=
  ∀ q < M.limits.size, mag (ξ (M.base + q)) ≤ mag (dot M.size (M.limits.nth q).val ξ)

def gains (row : Vec) : Check { Γ : Array Rat // (∀ q < M.limits.size, 0 ≤ Γ.nth q) ∧
    ∀ (K : Type) [OrderedField K] (ξ : Nat → K), M.Limited ξ → dot M.size row.val ξ ≤
      M.direct row ξ + ∑ q < M.limits.size, ⟦Γ.nth q⟧ * mag (M.direct (M.limits.nth q) ξ) } := do
  let k := M.limits.size
  let needed (Γ : Array Rat) p := (row.nth (M.base + p)).abs +
    ∑ q < k, Γ.nth q * ((M.limits.nth q).nth (M.base + p)).abs
  let Γ := k.foldRev (fun p _ Γ => Γ.set! p (-trim 128 (-needed Γ p))) (Array.replicate k 0)
  let ⟨enough⟩ ← need (∀ p < k, 0 ≤ Γ.nth p ∧ needed Γ p ≤ Γ.nth p) "a gain is too small"
  return ⟨Γ, fun q hq => (enough q hq).1, fun K _ ξ limited => by
    clear_value Γ
    let w p := mag (ξ (M.base + p))
    have parts (row : Vec) : dot M.size row.val ξ =
      M.direct row ξ + ∑ p < k, ⟦row.nth (M.base + p)⟧ * ξ (M.base + p) := sum_append
    have own := Std.le_trans (le_mag _) (mag_dot k (fun p => row.nth (M.base + p))
      fun p => ξ (M.base + p))
    have each := sum_le (n := k) (f := fun q => ⟦Γ.nth q⟧ * w q)
      (g := fun q => ⟦Γ.nth q⟧ * mag (M.direct (M.limits.nth q) ξ) +
        ∑ p < k, ⟦Γ.nth q⟧ * (⟦((M.limits.nth q).nth (M.base + p)).abs⟧ * w p)) fun q hq => by
      rw [← mul_sum, ← Lean.Grind.Semiring.left_distrib]
      refine mul_le_mul (cast_nonneg K (enough q hq).1) (Std.le_trans (limited q hq) ?_)
      rw [parts]; refine Std.le_trans (mag_add ..) ?_
      have := mag_dot k (fun p => (M.limits.nth q).nth (M.base + p)) fun p => ξ (M.base + p)
      clear own parts limited enough; simp only [w]; grind
    have covered := sum_le (n := k) (g := fun p => ⟦Γ.nth p⟧ * w p)
      (f := fun p => ⟦(row.nth (M.base + p)).abs⟧ * w p +
        ∑ q < k, ⟦Γ.nth q⟧ * (⟦((M.limits.nth q).nth (M.base + p)).abs⟧ * w p)) fun p hp => by
      simpa only [needed, ofRat_add, ofRat_sum, ofRat_mul, Lean.Grind.Semiring.right_distrib,
        sum_mul, Lean.Grind.Semiring.mul_assoc] using
        mul_le_mul_right (mag_nonneg (ξ (M.base + p))) (cast_le K (enough p hp).2)
    rw [sum_add] at each covered; rw [sum_comm] at covered; rw [parts]
    clear parts limited enough; simp only [w, k] at *; grind⟩

/-- The form is at most the result times `e`, if no first variable has a magnitude above `e`. -/
def mostOnCube (row : Vec) : Check { most : Rat // ∀ (K : Type) [OrderedField K] (ξ : Nat → K) e,
    M.Limited ξ → 0 ≤ e → (∀ j < M.base, Near (ξ j) 0 e) → dot M.size row.val ξ ≤ ⟦most⟧ * e } := do
  let ⟨Γ, pos, h⟩ ← M.gains row
  let radii := table M.base fun j => ∑ q < M.limits.size, Γ.nth q * ((M.limits.nth q).nth j).abs
  let α := table M.base fun j => clamp (trim 64 (row.nth j / radii.nth j)) (-1) 1
  let ⟨small⟩ ← need (∀ j < M.base, -1 ≤ α.nth j ∧ α.nth j ≤ 1 ∧ 0 ≤ radii.nth j)
    "a point is too far"
  let corner j :=
    max (row.nth j + radii.nth j * (1 - α.nth j)) (radii.nth j * (1 + α.nth j) - row.nth j)
  let atPoint q := ∑ j < M.base, (M.limits.nth q).nth j * α.nth j
  return ⟨sum M.base corner + ∑ q < M.limits.size, Γ.nth q * (atPoint q).abs,
    fun K _ ξ e limited nonneg near => by
    clear_value α
    let off j := mag (ξ j - e * ⟦α.nth j⟧)
    have limits := sum_le (n := M.limits.size)
      (f := fun q => ⟦Γ.nth q⟧ * mag (M.direct (M.limits.nth q) ξ))
      (g := fun q => ⟦Γ.nth q * (atPoint q).abs⟧ * e +
        ∑ j < M.base, ⟦Γ.nth q⟧ * (⟦((M.limits.nth q).nth j).abs⟧ * off j)) fun q hq => by
      have same : M.direct (M.limits.nth q) ξ = ⟦atPoint q⟧ * e +
          ∑ j < M.base, ⟦(M.limits.nth q).nth j⟧ * (ξ j - e * ⟦α.nth j⟧) := by
        simp only [direct, atPoint, ofRat_sum, ofRat_mul, sum_mul, ← sum_add]
        exact sum_ext fun _ _ => by clear h limited near small pos; grind
      rw [← mul_sum, ofRat_mul, Lean.Grind.Semiring.mul_assoc,
        ← Lean.Grind.Semiring.left_distrib, same]
      refine mul_le_mul (cast_nonneg K (pos q hq)) (Std.le_trans (mag_add ..) ?_)
      have := mag_dot M.base (M.limits.nth q).nth fun j => ξ j - e * ⟦α.nth j⟧
      rw [mag_mul, mag_ofRat, mag_of_nonneg nonneg]
      clear same h limited near small pos; simp only [off]; grind
    have corners := sum_le (n := M.base) (g := fun j => ⟦corner j⟧ * e)
      (f := fun j => ⟦row.nth j⟧ * ξ j +
        ∑ q < M.limits.size, ⟦Γ.nth q⟧ * (⟦((M.limits.nth q).nth j).abs⟧ * off j)) fun j hj => by
      rw [show (∑ q < M.limits.size, ⟦Γ.nth q⟧ * (⟦((M.limits.nth q).nth j).abs⟧ * off j)) =
          ⟦radii.nth j⟧ * off j by
        simp only [radii, nth_table _ hj, ofRat_sum, ofRat_mul, sum_mul,
          Lean.Grind.Semiring.mul_assoc]]
      have right := mul_le_mul nonneg (cast_le K (show row.nth j + radii.nth j * (1 - α.nth j) ≤
        corner j by simp only [corner]; clear limits h limited near small pos; grind))
      have left := mul_le_mul nonneg (cast_le K (show radii.nth j * (1 + α.nth j) - row.nth j ≤
        corner j by simp only [corner]; clear right limits h limited near small pos; grind))
      have low := mul_le_mul nonneg (cast_le K (small j hj).1)
      have high := mul_le_mul nonneg (cast_le K (small j hj).2.1)
      have wide := cast_nonneg K (small j hj).2.2; have x := near j hj
      simp only [ofRat_add, ofRat_sub, ofRat_mul, ofRat_one, ofRat_neg,
        off] at right left low high ⊢
      clear limits h limited near small pos; clear_value off corner atPoint radii
      generalize (⟦row.nth j⟧ : K) = c, (⟦radii.nth j⟧ : K) = r, (⟦α.nth j⟧ : K) = a,
        (⟦corner j⟧ : K) = top, ξ j = t at *
      -- The left side is convex in t, so it is greatest at an end.
      obtain ⟨τ, p, q, rfl⟩ := exists_share (a := -e) (m := t) (b := e) (by have := x.2; grind)
        (by have := x.1; grind)
      have q : 0 ≤ 1 - τ := by clear x right left low high; grind
      have convex : mag (-e + τ * (e - -e) - e * a) ≤ τ * (e - e * a) + (1 - τ) * (e + e * a) := by
        have := mul_le_mul p high; have := mul_le_mul q low
        clear x right left; exact mag_le.2 (by unfold Near; grind)
      have := mul_le_mul wide convex; have := mul_le_mul p right; have := mul_le_mul q left
      clear x right left low high convex; grind
    have bound := h K ξ limited
    rw [sum_add] at limits corners; rw [sum_comm] at corners
    simp only [ofRat_add, ofRat_sum, Lean.Grind.Semiring.right_distrib, sum_mul]
    clear h limited near small pos; rw [direct] at bound; clear_value off corner atPoint; grind⟩

/-- The same if only variable `i` of the first ones differs from 0, and is not negative. -/
def mostAlong (row : Vec) (i : Nat) (hi : i < M.base) :
    Check { most : Rat // ∀ (K : Type) [OrderedField K] (ξ : Nat → K), M.Limited ξ → 0 ≤ ξ i →
      (∀ j < M.base, j ≠ i → ξ j = 0) → dot M.size row.val ξ ≤ ⟦most⟧ * ξ i } := do
  let ⟨Γ, _, h⟩ ← M.gains row
  return ⟨row.nth i + ∑ q < M.limits.size, Γ.nth q * ((M.limits.nth q).nth i).abs,
    fun K _ ξ limited pos others => by
    have only (row : Vec) : M.direct row ξ = ⟦row.nth i⟧ * ξ i :=
      sum_only hi fun j hj ne => by rw [others j hj ne, Lean.Grind.Semiring.mul_zero]
    simpa only [only, mag_mul, mag_ofRat, mag_of_nonneg pos, ofRat_add, ofRat_sum, ofRat_mul,
      Lean.Grind.Semiring.right_distrib, sum_mul,
      Lean.Grind.Semiring.mul_assoc] using h K ξ limited⟩
end Changes

end Hullproof
