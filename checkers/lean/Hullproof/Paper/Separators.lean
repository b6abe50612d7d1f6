import Hullproof.Algebra.Hull
/-! Two finite sets have a strict separator just if their hulls are disjoint. An ordered field need
have no nearest points, so the proof is by Fourier–Motzkin elimination. -/
namespace Hullproof.Paper
variable {K : Type} [OrderedField K] {n count : Nat} {z : Nat → Nat → K} {A B : Nat → Prop}

structure Plane (K : Type) where (weights : Nat → K) (bias : K)
def Plane.level (h : Plane K) (n : Nat) (x : Nat → K) : K := dot n h.weights x + h.bias
/-- Among the first `count` of the points `z`, a hyperplane strictly separates those with `A` from
those with `B`. -/
def Separable (n count : Nat) (z : Nat → Nat → K) (A B : Nat → Prop) : Prop :=
  ∃ h : Plane K, ∀ i < count, (A i → 0 < h.level n (z i)) ∧ (B i → h.level n (z i) < 0)
/-- The hulls of those two sets do not meet. -/
def Apart (n count : Nat) (z : Nat → Nat → K) (A B : Nat → Prop) : Prop :=
  ∀ x, InHull n z (fun i => i < count ∧ A i) x → ¬ InHull n z (fun i => i < count ∧ B i) x

theorem Separable.symm (h : Separable n count z A B) : Separable n count z B A :=
  let ⟨h, sides⟩ := h
  ⟨⟨fun j => -h.weights j, -h.bias⟩, fun i hi => by
    have := sides i hi; simp only [Plane.level, dot_neg] at *; grind⟩
theorem Separable.apart (h : Separable n count z A B) : Apart n count z A B := by
  obtain ⟨h, sides⟩ := h; intro x first second
  exact Std.lt_irrefl <| Std.lt_trans
    (first.lt_dot (w := h.weights) (low := -h.bias) fun i hi => by
      have := (sides i hi.1).1 hi.2; unfold Plane.level at this; clear sides; grind)
    (second.dot_lt fun i hi => by
      have := (sides i hi.1).2 hi.2; unfold Plane.level at this; clear sides; grind)

theorem exists_greatest (a : K) (list : List K) : ∃ m ∈ a :: list, ∀ b ∈ a :: list, b ≤ m := by
  induction list generalizing a with
  | nil => simp
  | cons b rest ih =>
    obtain ⟨m, member, most⟩ := ih b
    by_cases a ≤ m
    · exact ⟨m, .tail _ member, List.forall_mem_cons.2 ⟨‹_›, most⟩⟩
    · exact ⟨a, .head _, List.forall_mem_cons.2
        ⟨Std.le_refl _, fun c hc => Std.le_trans (most c hc) (by grind)⟩⟩

theorem exists_between {lower upper : List K} (h : ∀ l ∈ lower, ∀ u ∈ upper, l < u) :
    ∃ t, (∀ l ∈ lower, l < t) ∧ ∀ u ∈ upper, t < u := by
  induction upper with
  | nil =>
    obtain ⟨m, _, most⟩ := exists_greatest 0 lower
    exact ⟨m + 1, fun l hl => by have := most l (.tail _ hl); clear most h; grind, nofun⟩
  | cons u rest ih =>
    obtain ⟨t, above, below⟩ := ih fun l hl u hu => h l hl u (.tail _ hu)
    by_cases fits : t < u
    · exact ⟨t, above, List.forall_mem_cons.2 ⟨fits, below⟩⟩
    obtain ⟨m, member, most⟩ := exists_greatest (u - 1) lower
    have less : m < u := (List.mem_cons.1 member).elim (by grind) (h m · u (.head _))
    obtain ⟨middle, twice⟩ : ∃ middle, middle * 2 = m + u :=
      ⟨_, Lean.Grind.Field.div_mul_cancel (by grind)⟩
    have between : m < middle ∧ middle < u ∧ u ≤ t := by clear h ih above below most member; grind
    exact ⟨middle, fun l hl => Std.lt_of_le_of_lt (most l (.tail _ hl)) between.1,
      List.forall_mem_cons.2 ⟨between.2.1, fun v hv =>
        Std.lt_trans (Std.lt_of_lt_of_le between.2.1 between.2.2) (below v hv)⟩⟩

/-- Inequalities a + b · t > 0 in one unknown have a solution if eliminating it leaves true ones. -/
theorem exists_solution {α} (list : List α) (a b : α → K) (level : ∀ p ∈ list, b p = 0 → 0 < a p)
    (pairs : ∀ p ∈ list, ∀ q ∈ list, 0 < b p → b q < 0 → 0 < -b q * a p + b p * a q) :
    ∃ t, ∀ p ∈ list, 0 < a p + t * b p := by
  classical
  obtain ⟨root, isRoot⟩ : ∃ root : α → K, ∀ p, b p ≠ 0 → root p * b p = -a p :=
    ⟨fun p => -a p / b p, fun _ => Lean.Grind.Field.div_mul_cancel⟩
  obtain ⟨t, above, below⟩ := exists_between (lower := (list.filter (0 < b ·)).map root)
      (upper := (list.filter (b · < 0)).map root) <| by
    simp only [List.forall_mem_map, List.mem_filter, decide_eq_true_eq]
    intro p ⟨hp, up⟩ q ⟨hq, down⟩
    have := pairs p hp q hq up down
    have first := congrArg (b q * ·) (isRoot p (Std.ne_of_lt up).symm)
    have second := congrArg (b p * ·) (isRoot q (Std.ne_of_lt down))
    clear pairs level isRoot
    exact (Lean.Grind.Field.IsOrdered.mul_lt_mul_iff_of_pos_left
      (mul_pos (b := -b q) up (by grind))).1 (by grind)
  simp only [List.forall_mem_map, List.mem_filter, decide_eq_true_eq] at above below
  refine ⟨t, fun p hp => ?_⟩
  have level := level p hp; have isRoot := isRoot p
  have above := fun up => mul_lt_mul up (above p ⟨hp, up⟩)
  have below := fun down : b p < 0 => mul_lt_mul (c := -b p) (by grind) (below p ⟨hp, down⟩)
  rcases Std.lt_trichotomy (b p) 0 with h | h | h
  · have := below h; have := isRoot (Std.ne_of_lt h); clear pairs level above below; grind
  · have := level h; rw [h]; clear pairs isRoot above below; grind
  · have := above h; have := isRoot (Std.ne_of_lt h).symm; clear pairs level above below; grind

/-- Gordan's theorem. If some vectors lie in a cone `C` that lacks 0, a linear function is positive
on them all. -/
theorem gordan (n : Nat) (C : (Nat → K) → Prop) (list : List (Nat → K))
    (cone : ∀ s t x y, 0 < s → 0 < t → C x → C y → C fun j => s * x j + t * y j)
    (pointed : ∀ x, C x → ¬ ∀ j < n, x j = 0) (inside : ∀ x ∈ list, C x) :
    ∃ w, ∀ x ∈ list, 0 < dot n w x := by
  classical
  induction n generalizing C list with
  | zero => exact ⟨fun _ => 0, fun x hx => absurd nofun (pointed x (inside x hx))⟩
  | succ n ih =>
    let mix (p q : Nat → K) (j : Nat) : K := -q n * p j + p n * q j
    obtain ⟨w, pos⟩ := ih (fun x => C x ∧ x n = 0)
      (list.filter (· n = 0) ++
        (list.filter (0 < · n)).flatMap fun p => (list.filter (· n < 0)).map (mix p))
      (fun s t x y hs ht hx hy => ⟨cone s t x y hs ht hx.1 hy.1, by
        simp only [hx.2, hy.2, Lean.Grind.Semiring.mul_zero, Lean.Grind.Semiring.add_zero]⟩)
      (fun x hx zero => pointed x hx.1 fun j hj =>
        (Nat.lt_succ_iff_lt_or_eq.1 hj).elim (zero j) (· ▸ hx.2))
      (by
        simp only [List.forall_mem_append, List.forall_mem_flatMap, List.forall_mem_map,
          List.mem_filter, decide_eq_true_eq]
        exact ⟨fun x h => ⟨inside x h.1, h.2⟩, fun p hp q hq =>
          ⟨cone _ _ p q (Lean.Grind.OrderedAdd.neg_pos_iff.2 hq.2) hp.2 (inside p hp.1)
            (inside q hq.1), by simp only [mix]; clear ih cone pointed inside; grind⟩⟩)
    simp only [List.forall_mem_append, List.forall_mem_flatMap, List.forall_mem_map,
      List.mem_filter, decide_eq_true_eq] at pos
    clear ih cone pointed inside
    obtain ⟨t, solves⟩ := exists_solution list (dot n w) (· n) (fun p hp h => pos.1 p ⟨hp, h⟩)
      fun p hp q hq up down => Std.lt_of_lt_of_le (pos.2 p ⟨hp, up⟩ q ⟨hq, down⟩) <| by
        simp only [dot, mul_sum, ← sum_add, mix]; clear pos; exact sum_le (by grind)
    refine ⟨fun j => if j < n then w j else t, fun x hx => ?_⟩
    simpa +contextual [dot, sum_succ] using solves x hx

/-- Weights that are positive only on `S`. -/
def Weighs (count : Nat) (S : Nat → Prop) (α : Nat → K) : Prop :=
  ∀ i < count, 0 ≤ α i ∧ (S i ∨ α i = 0)
theorem Weighs.mix {α β : Nat → K} {s t : K} (hs : 0 < s) (ht : 0 < t) (hα : Weighs count A α)
    (hβ : Weighs count A β) : Weighs count A fun i => s * α i + t * β i := fun i hi => by
  have := mul_nonneg (Std.le_of_lt hs) (hα i hi).1; have := mul_nonneg (Std.le_of_lt ht) (hβ i hi).1
  have := (hα i hi).2; have := (hβ i hi).2; clear hα hβ; grind
theorem Weighs.inHull {α : Nat → K} (h : Weighs count A α) (pos : 0 < sum count α) :
    InHull n z (fun i => i < count ∧ A i) fun j => (sum count α)⁻¹ * ∑ i < count, α i * z i j := by
  classical
  obtain ⟨some, inside⟩ : ∃ i < count, A i := Classical.byContradiction fun none =>
    Std.ne_of_lt pos (sum_eq_zero fun i hi => (h i hi).2.resolve_left (none ⟨i, hi, ·⟩)).symm
  refine ⟨count, fun i => if A i then i else some, fun i => (sum count α)⁻¹ * α i,
    fun i hi => ⟨by dsimp only; split; exact ⟨hi, ‹_›⟩; exact inside,
      mul_nonneg (Std.le_of_lt (Lean.Grind.Field.IsOrdered.inv_pos_iff.2 pos)) (h i hi).1⟩,
    by rw [← mul_sum]; exact Lean.Grind.Field.inv_mul_cancel (Std.ne_of_lt pos).symm, fun j _ => ?_⟩
  simp only [mul_sum]; generalize (sum count α)⁻¹ = s
  exact sum_ext fun i hi => by have := (h i hi).2; clear h pos; grind

/-- Gordan's theorem for the vectors (x, 1) of one set and −(x, 1) of the other. -/
theorem Apart.separable (h : Apart n count z A B) : Separable n count z A B := by
  classical
  let lift (i j : Nat) : K := if j < n then z i j else 1
  let C (x : Nat → K) := ∃ α β, Weighs count A α ∧ Weighs count B β ∧
    0 < sum count α + sum count β ∧
    ∀ j, x j = (∑ i < count, α i * lift i j) - ∑ i < count, β i * lift i j
  have none (S) : Weighs (K := K) count S fun _ => 0 := fun _ _ => ⟨Std.le_refl _, .inr rfl⟩
  have one {S : Nat → Prop} {i} (own : S i) :
      Weighs (K := K) count S fun k => if i = k then 1 else 0 := fun k _ => by clear h none; grind
  have at_one {i} (hi : i < count) (f : Nat → K) :
      (∑ k < count, (if i = k then 1 else 0) * f k) = f i := dot_unit hi
  obtain ⟨w, pos⟩ := gordan (n + 1) C
    (((List.range count).filter (A ·)).map lift ++
      ((List.range count).filter (B ·)).map fun i j => -lift i j)
    (fun s t x y hs ht ⟨α, β, hα, hβ, pos, hx⟩ ⟨α', β', hα', hβ', pos', hy⟩ =>
      ⟨_, _, hα.mix hs ht hα', hβ.mix hs ht hβ', by
        have := mul_pos hs pos; have := mul_pos ht pos'
        simp only [sum_add, ← mul_sum]; clear h none one at_one hx hy; grind, fun j => by
        simp only [hx, hy, Lean.Grind.Semiring.right_distrib, Lean.Grind.Semiring.mul_assoc,
          sum_add, ← mul_sum]; clear h none one at_one hx hy; grind⟩)
    (fun x ⟨α, β, hα, hβ, pos, hx⟩ zero => by
      have mass := (hx n).symm.trans (zero n (by omega))
      simp only [lift, Nat.lt_irrefl, if_false, Lean.Grind.Semiring.mul_one] at mass
      have mass : sum count α = sum count β := Lean.Grind.AddCommGroup.sub_eq_zero_iff.1 mass
      have pos : 0 < sum count β := by clear h none one at_one hx zero; grind
      refine h _ (hα.inHull (mass ▸ pos)) ((hβ.inHull pos).same fun j hj => ?_)
      have same := (hx j).symm.trans (zero j (by omega))
      simp only [lift, hj, if_true] at same
      simp only [mass, Lean.Grind.AddCommGroup.sub_eq_zero_iff.1 same])
    (by
      simp only [List.forall_mem_append, List.forall_mem_map, List.mem_filter, List.mem_range,
        decide_eq_true_eq]
      refine ⟨fun i ⟨hi, own⟩ => ⟨_, _, one own, none _, ?_, fun j => ?_⟩,
        fun i ⟨hi, own⟩ => ⟨_, _, none _, one own, ?_, fun j => ?_⟩⟩ <;>
      simp only [at_one hi, sum_single, hi, if_true, Lean.Grind.Semiring.zero_mul,
        sum_const_zero] <;> clear h none one at_one <;> grind)
  simp only [List.forall_mem_append, List.forall_mem_map, List.mem_filter, List.mem_range,
    decide_eq_true_eq] at pos
  have level (i) : dot (n + 1) w (lift i) = Plane.level ⟨w, w n⟩ n (z i) := by
    simp +contextual [dot, sum_succ, lift, Plane.level, Lean.Grind.Semiring.mul_one]
  refine ⟨⟨w, w n⟩, fun i hi => level i ▸ ⟨fun own => pos.1 i ⟨hi, own⟩, fun own => ?_⟩⟩
  have := pos.2 i ⟨hi, own⟩
  rw [dot_comm, dot_neg, dot_comm] at this; exact Lean.Grind.OrderedAdd.neg_pos_iff.1 this

theorem separability : Separable n count z A B ↔ Apart n count z A B := ⟨(·.apart), (·.separable)⟩

end Hullproof.Paper
