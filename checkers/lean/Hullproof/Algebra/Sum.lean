import Hullproof.Algebra.Field
/-! Finite sums, tables, and dot products. -/
open Lean.Grind Std
namespace Hullproof

@[inline] def table {α} (n : Nat) (f : Nat → α) : Array α := Array.ofFn (n := n) fun i => f i
@[simp] theorem size_table {α} (n) (f : Nat → α) : (table n f).size = n := by simp [table]
theorem nth_table' {α} [Inhabited α] (n) (f : Nat → α) (i) :
    (table n f).nth i = if i < n then f i else default := by
  by_cases h : i < n <;> simp [Array.nth, table, h]
@[simp] theorem nth_table {α} [Inhabited α] {n i} (f : Nat → α) (h : i < n) :
    (table n f).nth i = f i := by
  simp [nth_table', h]
theorem nth_eq {α} [Inhabited α] (a : Array α) (i) : a.nth i = a[i]?.getD default := by
  simp [Array.nth]
theorem nth_push {α} [Inhabited α] (a : Array α) (x i) :
    (a.push x).nth i = if i = a.size then x else a.nth i := by
  simp only [nth_eq]; grind
theorem nth_modify {α} [Inhabited α] (a : Array α) (k f i) :
    (a.modify k f).nth i = if i = k ∧ k < a.size then f (a.nth i) else a.nth i := by
  simp only [nth_eq, Array.getElem?_modify]; grind
theorem nth_mem {α} [Inhabited α] {a : Array α} {i} (h : i < a.size) : a.nth i ∈ a := by
  simp [nth_eq, h]
@[simp] theorem nth_range {n i} (h : i < n) : (Array.range n).nth i = i := by simp [nth_eq, h]
@[simp] theorem default_rat : (default : Rat) = 0 := rfl
@[simp] theorem default_int : (default : Int) = 0 := rfl

section
variable {α : Type} [Add α] [OfNat α 0] {n : Nat} {f g : Nat → α}
@[simp] theorem sum_zero : sum 0 f = 0 := rfl
theorem sum_succ : sum (n + 1) f = sum n f + f n := by simp [sum]
@[congr] theorem sum_congr {m} (e : n = m) (h : ∀ i, i < m → f i = g i) : sum n f = sum m g := by
  subst e; induction n <;> simp_all [sum_succ, Nat.lt_succ_iff_lt_or_eq]
theorem sum_ext (h : ∀ i < n, f i = g i) : sum n f = sum n g := sum_congr rfl h
end

variable {K : Type} [OrderedField K] {n m : Nat} {f g : Nat → K}

@[simp] theorem ofRat_sum (n) (f : Nat → Rat) : (⟦sum n f⟧ : K) = ∑ i < n, ⟦f i⟧ := by
  induction n <;> simp_all [sum_succ]
@[simp] theorem sum_const_zero : (sum n fun _ => (0 : K)) = 0 := by
  induction n <;> grind [sum_succ, sum_zero]
theorem sum_eq_zero (h : ∀ i < n, f i = 0) : sum n f = 0 := (sum_ext h).trans sum_const_zero
theorem sum_add : (∑ i < n, (f i + g i)) = sum n f + sum n g := by
  induction n <;> grind [sum_succ, sum_zero]
theorem sum_sub : (∑ i < n, (f i - g i)) = sum n f - sum n g := by
  induction n <;> grind [sum_succ, sum_zero]
theorem sum_neg : (∑ i < n, -f i) = -sum n f := by induction n <;> grind [sum_succ, sum_zero]
theorem mul_sum (a : K) : a * sum n f = ∑ i < n, a * f i := by
  induction n <;> grind [sum_succ, sum_zero]
theorem sum_mul (a : K) : sum n f * a = ∑ i < n, f i * a := by
  induction n <;> grind [sum_succ, sum_zero]
theorem sum_comm (f : Nat → Nat → K) : (∑ i < n, ∑ j < m, f i j) = ∑ j < m, ∑ i < n, f i j := by
  induction n <;> simp_all [sum_succ, sum_add]
theorem sum_append : sum (n + m) f = sum n f + ∑ i < m, f (n + i) := by
  induction m with
  | zero => simp; grind
  | succ m ih => rw [← Nat.add_assoc, sum_succ, sum_succ, ih]; grind
theorem sum_single (k : Nat) (f : Nat → K) :
    (∑ i < n, if k = i then f i else 0) = if k < n then f k else 0 := by
  induction n with
  | zero => simp
  | succ n ih => rw [sum_succ, ih]; grind
/-- A sum in which only the term `k` can differ from 0. -/
theorem sum_only {k : Nat} (hk : k < n) (h : ∀ i < n, i ≠ k → f i = 0) : sum n f = f k := by
  have := sum_single (n := n) k f
  rw [if_pos hk] at this; rw [← this]; exact sum_ext (by grind)
theorem sum_le (h : ∀ i < n, f i ≤ g i) : sum n f ≤ sum n g := by
  induction n with
  | zero => simp
  | succ n ih => have := ih (by grind); have := h n; simp only [sum_succ]; grind
theorem sum_nonneg (h : ∀ i < n, 0 ≤ f i) : 0 ≤ sum n f := by simpa using sum_le h
theorem le_sum (h : ∀ i < n, 0 ≤ f i) {k} (hk : k < n) : f k ≤ sum n f := by
  have := sum_le (n := n) (f := fun i => if k = i then f i else 0) (g := f) (by grind)
  rwa [sum_single, if_pos hk] at this
theorem sum_lt (h : ∀ i < n, f i ≤ g i) {k} (hk : k < n) (h' : f k < g k) : sum n f < sum n g := by
  have := le_sum (n := n) (f := fun i => g i - f i) (by grind) hk
  rw [sum_sub] at this; grind
/-- A sum whose terms are 0 outside a window. -/
theorem sum_window (start length : Nat) (fits : start + length ≤ n)
    (h : ∀ i < n, i < start ∨ start + length ≤ i → f i = 0) :
    sum n f = ∑ i < length, f (start + i) := by
  obtain ⟨rest, rfl⟩ := Nat.exists_eq_add_of_le fits
  rw [sum_append, sum_append, sum_eq_zero (n := start) fun i _ => h i (by omega) (by omega),
    sum_eq_zero (n := rest) fun i _ => h _ (by omega) (by omega)]
  grind
theorem block_lt {q a} (hq : q < m) (ha : a < n) : q * n + a < m * n :=
  Nat.lt_of_lt_of_le (by rw [Nat.succ_mul]; omega) (Nat.mul_le_mul_right _ (Nat.succ_le_of_lt hq))
theorem block_div (q) {a} (ha : a < n) : (q * n + a) / n = q := by
  rw [Nat.add_comm, Nat.add_mul_div_right _ _ (by omega), Nat.div_eq_of_lt ha, Nat.zero_add]
theorem sum_blocks : sum (m * n) f = ∑ q < m, ∑ a < n, f (q * n + a) := by
  induction m <;> simp_all [Nat.succ_mul, sum_append (n := _ * n), sum_succ]
/-- Terms that are not 0 are matched with distinct terms of a sum of numbers ≥ 0. -/
theorem sum_le_of_injective (φ : Nat → Nat) (nonneg : ∀ j < n, 0 ≤ g j)
    (h : ∀ i < m, f i ≠ 0 → φ i < n ∧ f i = g (φ i))
    (injective : ∀ i < m, ∀ k < m, f i ≠ 0 → f k ≠ 0 → φ i = φ k → i = k) : sum m f ≤ sum n g := by
  classical
  induction m generalizing g with
  | zero => exact sum_nonneg nonneg
  | succ m ih =>
    rw [sum_succ]
    by_cases zero : f m = 0
    · have := ih nonneg (fun i hi => h i (by omega)) fun i hi k hk =>
        injective i (by omega) k (by omega); grind
    · have ⟨inside, e⟩ := h m (by omega) zero
      have := ih (g := fun j => g j - if φ m = j then g j else 0) (fun j hj => by
        have := nonneg j hj; split <;> grind)
        (fun i hi ne => by
          have := h i (by omega) ne; have := injective m (by omega) i (by omega) zero ne; grind)
        fun i hi k hk => injective i (by omega) k (by omega)
      rw [sum_sub, sum_single, if_pos inside] at this; grind
theorem Near.sum {e : Nat → K} (h : ∀ i < n, Near (f i) (g i) (e i)) :
    Near (sum n f) (sum n g) (sum n e) := by
  simp only [Near, ← sum_sub]; exact ⟨sum_le fun i hi => (h i hi).1, sum_le fun i hi => (h i hi).2⟩

variable {x y x' y' : Nat → K}
theorem Same.rfl : Same n x x := fun _ _ => Eq.refl _
theorem Same.symm (h : Same n x y) : Same n y x := fun j hj => (h j hj).symm
theorem Same.trans (h : Same n x y) (h' : Same n y x') : Same n x x' :=
  fun j hj => (h j hj).trans (h' j hj)
theorem dot_congr (h : Same n x x') (h' : Same n y y') : dot n x y = dot n x' y' :=
  sum_ext fun j hj => by rw [h j hj, h' j hj]
theorem Near.dot {size e : Nat → K} (small : ∀ j < n, Near (f j) 0 (size j))
    (h : ∀ j < n, Near (x j) (y j) (e j)) :
    Near (dot n f x) (dot n f y) (dot n size e) :=
  Near.sum fun j hj => by have := (h j hj).mul (small j hj); unfold Near at *; grind
theorem dot_zero : dot n x (fun _ => 0) = 0 := sum_eq_zero (by grind)
theorem dot_unit {j} (hj : j < n) : dot n (fun k => if j = k then 1 else 0) x = x j := by
  rw [dot, sum_only hj (by grind)]; grind
theorem dist2_congr (h : Same n x x') (h' : Same n y y') : dist2 n x y = dist2 n x' y' :=
  sum_ext fun j hj => by rw [h j hj, h' j hj]
theorem dot_comm : dot n x y = dot n y x := sum_ext (by grind)
theorem dot_self : dot n x x = ∑ j < n, x j ^ 2 := sum_ext (by grind)
theorem dot_self_nonneg : 0 ≤ dot n x x := dot_self (x := x) ▸ sum_nonneg fun _ _ => sq_nonneg _
theorem dot_sub : dot n f (fun j => x j - y j) = dot n f x - dot n f y := by
  simp only [dot, ← sum_sub]; exact sum_ext (by grind)
theorem dist2_eq : dist2 n x y = dot n (fun j => x j - y j) (fun j => x j - y j) := dot_self.symm
theorem dist2_comm : dist2 n x y = dist2 n y x := sum_ext (by grind)
theorem dist2_nonneg : 0 ≤ dist2 n x y := sum_nonneg fun _ _ => sq_nonneg _
theorem same_of_dist2 (h : dist2 n x y ≤ 0) : Same n x y := fun j hj => by
  have := le_sum (n := n) (f := fun j => (x j - y j) ^ 2) (fun _ _ => sq_nonneg _) hj
  have := eq_zero_of_sq (a := x j - y j) (by unfold dist2 at h; grind)
  grind
/-- A dot product with a linear combination. -/
theorem dot_sum (w : Nat → K) (p : Nat → Nat → K) :
    dot n x (fun j => ∑ k < m, w k * p k j) = ∑ k < m, w k * dot n x (p k) := by
  simp only [dot, mul_sum]; rw [sum_comm]; exact sum_ext fun _ _ => sum_ext (by grind)

theorem cauchy_schwarz (n) (x y : Nat → K) : dot n x y ^ 2 ≤ dot n x x * dot n y y := by
  have expand (s t : K) : (∑ j < n, (s * x j - t * y j) ^ 2)
      = s ^ 2 * dot n x x - 2 * s * t * dot n x y + t ^ 2 * dot n y y := by
    simp only [dot, mul_sum, ← sum_sub, ← sum_add]; exact sum_ext (by grind)
  by_cases h : 0 < dot n x x
  · have := expand (dot n x y) (dot n x x) ▸ sum_nonneg fun _ _ => sq_nonneg _
    exact le_of_mul_le h (by grind)
  · have zero : dot n x y = 0 := sum_eq_zero fun j hj => by
      have := le_sum (n := n) (f := fun j => x j ^ 2) (fun _ _ => sq_nonneg _) hj
      rw [eq_zero_of_sq (a := x j) (by rw [dot_self] at h; grind)]; grind
    have := mul_nonneg (dot_self_nonneg (n := n) (x := x)) (dot_self_nonneg (n := n) (x := y))
    rw [zero]; grind

end Hullproof
