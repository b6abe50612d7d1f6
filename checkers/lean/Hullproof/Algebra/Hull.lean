import Hullproof.Algebra.Sum
import Hullproof.Meaning.Hulls
/-! Convex hulls. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {n : Nat} {p q : Nat → Nat → K} {S T : Nat → Prop}
  {x y w : Nat → K}

theorem InHull.mono (h : InHull n p S x) (sub : ∀ i, S i → T i ∧ Same n (p i) (q i)) :
    InHull n q T x := by
  obtain ⟨m, index, weight, each, one, mean⟩ := h
  exact ⟨m, index, weight, fun k hk => ⟨(sub _ (each k hk).1).1, (each k hk).2⟩, one, fun j hj =>
    (mean j hj).trans (sum_ext fun k hk => by rw [(sub _ (each k hk).1).2 j hj])⟩
/-- Moving each point by at most `e` moves each mean by at most `e`. -/
theorem InHull.near {e : K} (h : InHull n p S x)
    (sub : ∀ i, S i → T i ∧ ∀ j < n, Near (q i j) (p i j) e) :
    ∃ y, InHull n q T y ∧ ∀ j < n, Near (y j) (x j) e := by
  obtain ⟨m, index, weight, each, one, mean⟩ := h
  refine ⟨_, ⟨m, index, weight, fun k hk => ⟨(sub _ (each k hk).1).1, (each k hk).2⟩, one,
    fun _ _ => rfl⟩, fun j hj => ?_⟩
  have := Near.dot (f := weight) (size := weight)
    (fun k hk => by have := (each k hk).2; clear each sub mean; unfold Near; grind)
    fun k hk => (sub _ (each k hk).1).2 j hj
  rwa [dot, dot, dot, ← sum_mul (n := m) e, one, Lean.Grind.Semiring.one_mul, ← mean j hj] at this
theorem InHull.same (h : InHull n p S x) (same : Same n y x) : InHull n p S y :=
  let ⟨m, index, weight, each, one, mean⟩ := h
  ⟨m, index, weight, each, one, fun j hj => (same j hj).trans (mean j hj)⟩
theorem InHull.point {i} (h : S i) : InHull n p S (p i) :=
  ⟨1, fun _ => i, fun _ => 1, by grind, by simp [sum_succ]; grind, by simp [sum_succ]; grind⟩

/-- A linear function is no lower on a hull than on its points. -/
theorem InHull.le_dot (h : InHull n p S x) {low : K} (all : ∀ i, S i → low ≤ dot n w (p i)) :
    low ≤ dot n w x := by
  obtain ⟨m, index, weight, each, one, mean⟩ := h
  rw [dot_congr .rfl mean, dot_sum]
  have := sum_le fun k hk => mul_le_mul (each k hk).2 (all _ (each k hk).1)
  rw [← sum_mul, one] at this; grind
theorem dot_neg : dot n (fun j => -w j) x = -dot n w x := by
  simp only [dot, ← sum_neg]; exact sum_ext (by grind)
theorem InHull.dot_le (h : InHull n p S x) {high : K} (all : ∀ i, S i → dot n w (p i) ≤ high) :
    dot n w x ≤ high := by
  have := h.le_dot (w := fun j => -w j) (low := -high) fun i hi => by
    have := all i hi; rw [dot_neg]; grind
  rw [dot_neg] at this; grind
theorem InHull.lt_dot (h : InHull n p S x) {low : K} (all : ∀ i, S i → low < dot n w (p i)) :
    low < dot n w x := by
  obtain ⟨m, index, weight, each, one, mean⟩ := h
  obtain ⟨k, hk, pos⟩ : ∃ k < m, 0 < weight k := Classical.byContradiction fun none => by
    have := sum_le (n := m) (f := weight) (g := fun _ => 0) (by grind)
    rw [sum_const_zero] at this; grind
  rw [dot_congr .rfl mean, dot_sum]
  have := sum_lt (fun k hk => mul_le_mul (each k hk).2 (Std.le_of_lt (all _ (each k hk).1))) hk
    (mul_lt_mul pos (all _ (each k hk).1))
  rw [← sum_mul, one] at this; grind
theorem InHull.dot_lt (h : InHull n p S x) {high : K} (all : ∀ i, S i → dot n w (p i) < high) :
    dot n w x < high := by
  have := h.lt_dot (w := fun j => -w j) (low := -high) fun i hi => by
    have := all i hi; rw [dot_neg]; grind
  rw [dot_neg] at this; grind
theorem InHull.between (h : InHull n p S x) {j} (hj : j < n) {low high : K}
    (all : ∀ i, S i → low ≤ p i j ∧ p i j ≤ high) : low ≤ x j ∧ x j ≤ high := by
  rw [← dot_unit (x := x) hj]
  exact ⟨h.le_dot fun i hi => by rw [dot_unit hj]; exact (all i hi).1,
    h.dot_le fun i hi => by rw [dot_unit hj]; exact (all i hi).2⟩

/-- Two points on which `w` differs by `gap` are at least gap/‖w‖ apart. -/
theorem gap_le {gap : K} (pos : 0 ≤ gap) (h : gap ≤ dot n w x - dot n w y) :
    gap ^ 2 ≤ dot n w w * dist2 n x y := by
  have := cauchy_schwarz n w fun j => x j - y j
  rw [dot_sub, ← dist2_eq] at this
  have := sq_le_sq pos h
  grind

theorem IsDCHD.label_eq {count label part} (h : IsDCHD n count p label part) {i j} (hi : i < count)
    (hj : j < count) (same : part i = part j) : label i = label j :=
  Classical.byContradiction fun ne => h i hi j hj ne (p i) (.point ⟨hi, rfl⟩) (.point ⟨hi, same⟩)

end Hullproof
