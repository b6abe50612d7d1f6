import Hullproof.Algebra.Layers
/-! Propositions 8 and 10 and equation 42 of An, Boussaid and Bennamoun, in squared distances. -/
namespace Hullproof.Paper
variable {K : Type} [OrderedField K] {n d e : Nat} {W V : Nat → Nat → K}

/-- Definition 7: max(0, x), and then max(0, −x). -/
noncomputable def bothSigns (n : Nat) (x : Nat → K) (i : Nat) : K :=
  if i < n then relu (x i) else relu (-x (i - n))
/-- Definition 9, with `n` inputs and `d` units. `W k` is the paper's column k. -/
noncomputable def bidirectional (n d : Nat) (W : Nat → Nat → K) (b x : Nat → K) : Nat → K :=
  bothSigns d fun k => dot n (W k) x + b k
/-- The paper's WWᵀ. -/
def Q (d : Nat) (W : Nat → Nat → K) (i j : Nat) : K := ∑ k < d, W k i * W k j
/-- QᵀQ = I -/
def Orthogonal (n d : Nat) (W : Nat → Nat → K) : Prop :=
  ∀ i < n, ∀ j < n, (∑ l < n, Q d W l i * Q d W l j) = if i = j then 1 else 0
def Nonsingular (n d : Nat) (W : Nat → Nat → K) : Prop :=
  ∀ x, (∀ i < n, dot n (Q d W i) x = 0) → ∀ j < n, x j = 0

theorem proposition_8 (n) (x y : Nat → K) :
    dist2 n x y ≤ 2 * dist2 (2 * n) (bothSigns n x) (bothSigns n y) ∧
      dist2 (2 * n) (bothSigns n x) (bothSigns n y) ≤ dist2 n x y := by
  have past (k) : ¬ n + k < n := by omega
  simpa +contextual [dist2, bothSigns, Nat.two_mul, sum_append, past, sum_add]
    using both_signs_sum n x y

theorem dot_Q (i) (x : Nat → K) : dot n (Q d W i) x = ∑ k < d, W k i * dot n (W k) x := by
  rw [dot_comm]; exact (dot_sum ..).trans (sum_ext fun _ _ => by rw [dot_comm])
theorem dist2_sums (b x y : Nat → K) :
    dist2 d (fun k => dot n (W k) x + b k) (fun k => dot n (W k) y + b k)
    = ∑ k < d, dot n (W k) (fun j => x j - y j) ^ 2 := sum_ext fun k _ => by rw [dot_sub]; grind
theorem form_Q (x : Nat → K) :
    (∑ k < d, dot n (W k) x ^ 2) = dot n x fun i => dot n (Q d W i) x := by
  simp only [Lean.Grind.Semiring.pow_two]
  exact (quad_product (M := Q d W) fun _ _ _ _ => rfl).symm.trans quad_rows

/-- Q is semidefinite, so if it is orthogonal it is the identity: it would turn Qx − x into its
negative. -/
theorem Orthogonal.identity (h : Orthogonal n d W) (x : Nat → K) :
    Same n (fun i => dot n (Q d W i) x) x := by
  have twice (i) (hi : i < n) : dot n (Q d W i) (fun l => dot n (Q d W l) x) = x i := by
    rw [show dot n (Q d W i) _ = dot n x fun j => ∑ l < n, Q d W i l * Q d W l j from
      (sum_ext fun _ _ => by rw [dot_comm]).trans (dot_sum ..).symm,
      dot_congr .rfl (y' := fun j => if i = j then 1 else 0) fun j hj => ?_, dot,
      sum_only hi (by grind)]
    · grind
    · exact (sum_ext fun l _ => congrArg (· * Q d W l j) (sum_ext (by grind))).trans (h i hi j hj)
  have pos :=
    sum_nonneg (n := d) fun k _ => sq_nonneg (dot n (W k) fun i => dot n (Q d W i) x - x i)
  rw [form_Q, dot, sum_ext (g := fun i => -(dot n (Q d W i) x - x i) ^ 2) fun i hi => by
    rw [dot_sub, twice i hi]; grind, sum_neg] at pos
  exact same_of_dist2 (by unfold dist2; clear twice h; grind)

theorem proposition_10_orthogonal (h : Orthogonal n d W) (b x y : Nat → K) :
    let after := dist2 (2 * d) (bidirectional n d W b x) (bidirectional n d W b y)
    dist2 n x y ≤ 2 * after ∧ after ≤ dist2 n x y := by
  have := proposition_8 d (fun k => dot n (W k) x + b k) fun k => dot n (W k) y + b k
  rwa [dist2_sums, form_Q, dot_congr .rfl (h.identity _), ← dist2_eq] at this

theorem proposition_10_nonsingular (h : Nonsingular n d W) (b x y : Nat → K) :
    Same (2 * d) (bidirectional n d W b x) (bidirectional n d W b y) ↔ Same n x y := by
  refine ⟨fun same j hj => ?_, fun same _ _ => by simp only [bidirectional, dot_congr .rfl same]⟩
  have near := (proposition_8 d (fun k => dot n (W k) x + b k) fun k => dot n (W k) y + b k).1
  rw [← bidirectional, ← bidirectional, show dist2 (2 * d) (bidirectional n d W b x)
    (bidirectional n d W b y) = 0 from
    sum_eq_zero fun i hi => by rw [same i hi]; grind,
    Lean.Grind.Semiring.mul_zero] at near
  have := h (fun j => x j - y j) (fun i _ => (dot_Q ..).trans <| sum_eq_zero fun k hk => by
    have := same_of_dist2 near k hk; rw [dot_sub]; clear same near h; grind) j hj
  clear same near h; grind

/-- Two orthogonal bidirectional layers keep between 1/4 and all of each squared distance. -/
theorem equation_42 (first : Orthogonal n d W) (second : Orthogonal (2 * d) e V)
    (b c x y : Nat → K) :
    let cascade x := bidirectional (2 * d) e V c (bidirectional n d W b x)
    dist2 n x y ≤ 4 * dist2 (2 * e) (cascade x) (cascade y) ∧
      dist2 (2 * e) (cascade x) (cascade y) ≤ dist2 n x y := by
  have one := proposition_10_orthogonal first b x y
  have other := proposition_10_orthogonal second c (bidirectional n d W b x)
    (bidirectional n d W b y)
  simp only at *; grind

end Hullproof.Paper
