import Hullproof.Algebra.Quadratic
import Hullproof.Algebra.Vec
/-! Convolutions along one endless axis, and their norms. A plane is laid along that axis, row after
row. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {m n : Nat} {A B : Nat → Nat → K}

theorem NormBelow.congr {bound : K} (h : NormBelow m n A bound)
    (same : ∀ i < m, ∀ j < n, B i j = A i j) : NormBelow m n B bound :=
  fun x => by rw [sum_ext fun i hi => by rw [dot_congr (same i hi) .rfl]]; exact h x
theorem NormBelow.mono {bound more : K} (h : NormBelow m n A bound) (le : bound ≤ more) :
    NormBelow m n A more := fun x => by
  have := h x; have := mul_le_mul (dot_self_nonneg (n := n) (x := x)) le; grind
theorem NormBelow.scale {bound : K} (t : K) (h : NormBelow m n A bound) :
    NormBelow m n (fun i j => t * A i j) (t ^ 2 * bound) := fun x => by
  have row (i) : dot n (fun j => t * A i j) x ^ 2 = t ^ 2 * dot n (A i) x ^ 2 := by
    have : dot n (fun j => t * A i j) x = t * dot n (A i) x := by
      simp only [dot, mul_sum, Lean.Grind.Semiring.mul_assoc]
    grind
  simp only [row, ← mul_sum, Lean.Grind.Semiring.mul_assoc]; exact mul_le_mul (sq_nonneg t) (h x)
theorem NormBelow.add {a b : K} (ha : 0 ≤ a) (hb : 0 ≤ b) (h : NormBelow m n A (a ^ 2))
    (h' : NormBelow m n B (b ^ 2)) :
    NormBelow m n (fun i j => A i j + B i j) ((a + b) ^ 2) := fun x => by
  simp only [dot, Lean.Grind.Semiring.right_distrib, sum_add]
  exact norm_add (x := fun i => dot n (A i) x) (y := fun i => dot n (B i) x) ha hb dot_self_nonneg
    (dot_self (K := K) ▸ h x) (dot_self (K := K) ▸ h' x)

abbrev Injects (φ : Nat → Nat) (m n : Nat) : Prop :=
  (∀ i < m, φ i < n) ∧ ∀ i < m, ∀ k < m, φ i = φ k → i = k
theorem NormBelow.rows {M φ} {bound : K} (h : NormBelow M n A bound) (into : Injects φ m M) :
    NormBelow m n (fun i => A (φ i)) bound :=
  fun x => Std.le_trans (sum_le_of_injective φ (fun _ _ => sq_nonneg _)
    (fun i hi _ => ⟨into.1 i hi, rfl⟩) fun i hi k hk _ _ => into.2 i hi k hk) (h x)
theorem NormBelow.submatrix {M N φ ψ} {bound : K} (pos : 0 ≤ bound) (h : NormBelow M N A bound)
    (rows : Injects φ m M) (columns : Injects ψ n N) :
    NormBelow m n (fun i j => A (φ i) (ψ j)) bound :=
  .transpose pos ((NormBelow.transpose (A := fun j i => A (φ i) j) pos (h.rows rows)).rows columns)
/-- ‖A‖² = ‖AAᵀ‖ -/
theorem NormBelow.of_gram {bound : K} (pos : 0 ≤ bound)
    (h : NormBelow m m (fun i k => dot n (A i) (A k)) (bound ^ 2)) : NormBelow m n A bound :=
  .transpose pos fun u => le_of_sq_le (mul_nonneg pos dot_self_nonneg) <| by
    have form := quad_product (n := m) (m := n) (x := u) (M := fun i k => dot n (A i) (A k))
      (A := fun j i => A i j) (B := fun j i => A i j) fun _ _ _ _ => rfl
    rw [quad_rows, sum_ext (n := n) (g := fun j => dot m (fun i => A i j) u ^ 2) (by grind)] at form
    have cs := cauchy_schwarz m u fun i => dot m (fun k => dot n (A i) (A k)) u
    have := mul_le_mul (dot_self_nonneg (n := m) (x := u)) (h u)
    rw [dot_self (x := fun i => dot m _ u), dot, form] at cs; clear h form; grind

/-- Row p · `channels` + a of the convolution's matrix is filter `a`, moved by p · `stride`. -/
def sliding (channels stride : Nat) (filter : Nat → Nat → K) (r j : Nat) : K :=
  if r / channels * stride ≤ j then filter (r % channels) (j - r / channels * stride) else 0

/-- Schur's test for filters of `blocks` · `stride` taps. -/
theorem sliding_schur {C s blocks} {f P Q : Nat → Nat → K} {across down : K} (hC : 0 < C)
    (hs : 0 < s) (pos : 0 ≤ across)
    (shared : ∀ a < C, ∀ j, 0 ≤ P a j ∧ 0 ≤ Q a j ∧ f a j ^ 2 ≤ P a j * Q a j)
    (short : ∀ a < C, ∀ j, blocks * s ≤ j → P a j = 0 ∧ Q a j = 0)
    (rows : ∀ a < C, sum (blocks * s) (P a) ≤ across)
    (columns : ∀ b < s, (∑ q < blocks, ∑ a < C, Q a (q * s + b)) ≤ down) (m n) :
    NormBelow m n (sliding C s f) (across * down) := by
  have live {F : Nat → Nat → K} {r j} (h : sliding C s F r j ≠ 0) :
      r / C * s ≤ j ∧ sliding C s F r j = F (r % C) (j - r / C * s) := by
    unfold sliding at *; split at h <;> simp_all
  refine .schur (P := sliding C s P) (Q := sliding C s Q) (fun r _ j _ => ?_) pos (fun r _ => ?_)
    fun j _ => ?_
  · unfold sliding; split
    · exact shared _ (Nat.mod_lt _ hC) _
    · clear live shared short rows columns; grind
  · have hr := Nat.mod_lt r hC
    refine Std.le_trans (sum_le_of_injective (· - r / C * s) (fun j _ => (shared _ hr j).1)
      (fun j _ ne => ?_) fun j _ k _ hj hk => ?_) (rows _ hr)
    · exact ⟨Nat.lt_of_not_le fun far => ne ((live ne).2.trans (short _ hr _ far).1), (live ne).2⟩
    · have := (live hj).1; have := (live hk).1; omega
  · have place {r} (ne : sliding C s Q r j ≠ 0) :
      r / C ≤ j / s ∧ j - r / C * s = (j / s - r / C) * s + j % s := by
      have le := (Nat.le_div_iff_mul_le hs).2 (live ne).1
      have := Nat.div_add_mod' j s; have := Nat.mul_le_mul_right s le
      exact ⟨le, by rw [Nat.sub_mul]; omega⟩
    have parts (q r : Nat) : (q * C + r % C) / C = q ∧ (q * C + r % C) % C = r % C :=
      ⟨block_div q (Nat.mod_lt _ hC), by simp⟩
    refine Std.le_trans (sum_le_of_injective (n := blocks * C)
      (g := fun t => Q (t % C) (t / C * s + j % s)) (fun r => (j / s - r / C) * C + r % C)
      (fun t _ => (shared _ (Nat.mod_lt _ hC) _).2.1) (fun r _ ne => ⟨?_, ?_⟩)
        fun r _ k _ hr hk e => ?_) ?_
    · refine (Nat.div_lt_iff_lt_mul hC).1 ((parts ..).1.symm ▸ Nat.lt_of_not_le fun far =>
        ne ((live ne).2.trans (short _ (Nat.mod_lt _ hC) _ ?_).2))
      have := Nat.mul_le_mul_right s far; have := (place ne).2; omega
    · simp only [parts, (live ne).2, (place ne).2]
    · have high := congrArg (· / C) e; have low := congrArg (· % C) e
      simp only [parts] at high low
      have := (place hr).1; have := (place hk).1
      rw [← Nat.div_add_mod r C, ← Nat.div_add_mod k C, low, show r / C = k / C by omega]
    · rw [sum_blocks]
      refine Std.le_trans (Std.le_of_eq (sum_ext fun q _ => sum_ext fun a ha => ?_))
        (columns _ (Nat.mod_lt j hs))
      have := parts q a; rw [Nat.mod_eq_of_lt ha] at this; rw [this.1, this.2]

/-- `channels` filters of integers, each of `blocks` · `stride` taps. -/
structure Kernel where
  (channels stride blocks : Nat) (filters : Array (Array Int))
namespace Kernel
variable (k : Kernel)
@[inline] def tap (a j : Nat) : Int :=
  if j < k.blocks * k.stride then (k.filters.nth a).nth j else 0
def matrix : Nat → Nat → K := sliding k.channels k.stride fun a j => ⟦k.tap a j⟧
/-- The norm is at most √`bound`, however long the axis is. -/
def Below (bound : Rat) : Prop :=
  ∀ (K : Type) [OrderedField K] (m n), NormBelow (K := K) m n k.matrix ⟦bound⟧
@[inline] def map (f : Int → Int) : Kernel :=
  { k with filters := table k.channels fun a => table (k.blocks * k.stride) fun j => f (k.tap a j) }
theorem tap_map {f : Int → Int} (zero : f 0 = 0) {a} (ha : a < k.channels) (j) :
    (k.map f).tap a j = f (k.tap a j) := by
  by_cases hj : j < k.blocks * k.stride <;> simp [tap, map, ha, hj, zero]

/-- The product of filter `a` from tap `u` on with filter `b` from tap `v` on. -/
def overlap (a b u v : Nat) : Int :=
  let first := k.filters.nth a; let second := k.filters.nth b
  products (k.blocks * k.stride - max u v) (fun j => first.nth (u + j)) fun j => second.nth (v + j)
/-- The kernel of the matrix times its transpose, moved by `blocks` positions. -/
def gram : Kernel := ⟨k.channels, k.channels, 2 * k.blocks,
  table k.channels fun a => table (2 * k.blocks * k.channels) fun j =>
    k.overlap a (j % k.channels) ((j / k.channels - k.blocks) * k.stride)
      ((k.blocks - j / k.channels) * k.stride)⟩

theorem dot_matrix {n r r'} (long : r / k.channels * k.stride + k.blocks * k.stride ≤ n)
    (long' : r' / k.channels * k.stride + k.blocks * k.stride ≤ n) :
    Hullproof.dot (K := K) n (k.matrix r) (k.matrix r') =
      ⟦k.overlap (r % k.channels) (r' % k.channels) ((r' / k.channels - r / k.channels) * k.stride)
        ((r / k.channels - r' / k.channels) * k.stride)⟧ := by
  simp only [Hullproof.dot, matrix, sliding, overlap, products_eq, intCast_sum, ofRat_sum,
    Nat.sub_mul, tap]
  generalize r / k.channels * k.stride = o, r' / k.channels * k.stride = o',
    k.blocks * k.stride = L at *
  rw [sum_window (max o o') (L - max (o' - o) (o - o')) (by omega) fun j _ out => ?_]
  · refine sum_ext fun j hj => ?_
    rw [if_pos (by omega), if_pos (by omega), if_pos (by omega), if_pos (by omega), Rat.intCast_mul,
      ofRat_mul,
      show max o o' + j - o = o' - o + j by omega, show max o o' + j - o' = o - o' + j by omega]
  · repeat' split
    all_goals first | omega | simp [Lean.Grind.Semiring.mul_zero, Lean.Grind.Semiring.zero_mul]

variable {k}
theorem Below.of_gram {bound : Rat} (hC : 0 < k.channels) (pos : 0 ≤ bound)
    (h : k.gram.Below (bound ^ 2)) : k.Below bound := fun K _ m n => by
  have long {r} (hr : r < m) :
      r / k.channels * k.stride + k.blocks * k.stride ≤ m * k.stride + k.blocks * k.stride + n := by
    have := Nat.mul_le_mul_right k.stride (show r / k.channels ≤ m from
      Nat.le_trans (Nat.div_le_self ..) (Nat.le_of_lt hr)); omega
  refine NormBelow.submatrix (M := m) (N := m * k.stride + k.blocks * k.stride + n) (φ := id)
    (ψ := id) (cast_nonneg K pos)
    (.of_gram (cast_nonneg K pos) ?_) ⟨fun _ => id, fun _ _ _ _ => id⟩
    ⟨fun _ _ => by simp only [id]; omega, fun _ _ _ _ => id⟩
  refine (NormBelow.submatrix (φ := id) (ψ := (· + k.blocks * k.channels)) (sq_nonneg _)
    (ofRat_sq (K := K) _ ▸ h K m (m + k.blocks * k.channels)) ⟨fun _ => id, fun _ _ _ _ => id⟩
      ⟨by simp, by simp⟩).congr fun r hr r' hr' => ?_
  have far (a b u v) (h : k.blocks ≤ max u v) :
      k.overlap a b (u * k.stride) (v * k.stride) = 0 := by
    have := Nat.mul_le_mul_right k.stride h
    simp only [overlap, products_eq, Nat.mul_max_mul_right, Nat.sub_eq_zero_of_le this, sum_zero]
  rw [k.dot_matrix (long hr) (long hr')]
  show _ = if r / k.channels * k.channels ≤ r' + k.blocks * k.channels then
             ⟦k.gram.tap (r % k.channels)
               (r' + k.blocks * k.channels - r / k.channels * k.channels)⟧ else 0
  have shifted := Nat.add_mul_div_right r' k.blocks hC
  split <;> rename_i reaches
  · have block : (r' + k.blocks * k.channels - r / k.channels * k.channels) / k.channels =
      r' / k.channels + k.blocks - r / k.channels := by
      rw [Nat.mul_comm (r / _), Nat.sub_mul_div, shifted]
    have channel : (r' + k.blocks * k.channels - r / k.channels * k.channels) % k.channels =
        r' % k.channels := by
      rw [Nat.mul_comm (r / _)] at reaches ⊢
      rw [Nat.sub_mul_mod reaches, Nat.add_mul_mod_self_right]
    rw [← Nat.le_div_iff_mul_le hC, shifted] at reaches
    simp only [tap, gram, nth_table _ (Nat.mod_lt r hC)]; split <;> rename_i inside
    · rw [nth_table _ inside, block, channel]; congr 4 <;> omega
    · rw [← Nat.div_lt_iff_lt_mul hC, block] at inside; rw [far _ _ _ _ (by omega)]
  · rw [← Nat.le_div_iff_mul_le hC, shifted] at reaches; rw [far _ _ _ _ (by omega)]; simp

/-- A kernel is `t` times its quotients by `t`, plus its remainders. -/
theorem Below.of_rounded {t : Int} {a b : Rat} (hC : 0 < k.channels) (ha : 0 ≤ t * a) (hb : 0 ≤ b)
    (high : (k.map (· / t)).Below (a ^ 2)) (low : (k.map (· % t)).Below (b ^ 2)) :
    k.Below ((t * a + b) ^ 2) := fun K _ m n => by
  have high := (high K m n).scale ⟦t⟧; have low := low K m n
  rw [ofRat_sq] at high low; rw [ofRat_sq, ofRat_add]
  refine (NormBelow.add (cast_nonneg K ha) (cast_nonneg K hb)
    (high.mono (Std.le_of_eq (by rw [ofRat_mul]; clear high low; grind))) low).congr
    fun r _ j _ => ?_
  show sliding k.channels k.stride _ r j = _ * sliding k.channels k.stride _ r j +
    sliding k.channels k.stride _ r j
  simp only [sliding, k.tap_map (f := (· / t)) (Int.zero_ediv t) (Nat.mod_lt r hC),
    k.tap_map (f := (· % t)) (Int.zero_emod t) (Nat.mod_lt r hC)]; split
  · rw [← ofRat_mul, ← ofRat_add, ← Rat.intCast_mul, ← Rat.intCast_add, Int.mul_ediv_add_emod]
  · clear high low; grind

end Kernel
end Hullproof
