import Hullproof.Algebra.Products
/-! Vectors as integers times one scale, so that long sums need no common divisors. -/
namespace Hullproof
variable {K : Type} [OrderedField K]

structure Vec where
  (integers : Array Int) (scale : Rat)
deriving Inhabited
def Vec.nth (v : Vec) (i : Nat) : Rat := v.scale * v.integers.nth i
def Vec.val (v : Vec) (i : Nat) : K := ⟦v.nth i⟧
@[simp] theorem Vec.ofRat_nth (v : Vec) (i) : (⟦v.nth i⟧ : K) = v.val i := rfl

/-- The numerator of `q` over a multiple `d` of its denominator. -/
def over (d : Nat) (q : Rat) : Int := if q.den = d then q.num else q.num * (d / q.den : Nat)
theorem over_spec {d : Nat} {q : Rat} (h : q.den ∣ d) (pos : 0 < d) :
    1 / (d : Rat) * over d q = q := by
  obtain ⟨k, rfl⟩ := h
  have e : over (q.den * k) q = q.num * k := by
    have := q.den_pos
    unfold over; split
    · have : k = 1 := Nat.eq_of_mul_eq_mul_left this (by omega)
      simp [this]
    · rw [Nat.mul_div_cancel_left _ this]
  have hq := (Rat.mkRat_self q).symm.trans (Rat.mkRat_eq_div _ _)
  have h1 : (q.den : Rat) ≠ 0 := by simpa using q.den_nz
  have h2 : (k : Rat) ≠ 0 := by rw [Ne, Rat.natCast_eq_zero_iff]; rintro rfl; simp at pos
  rw [e, Rat.intCast_mul, Rat.natCast_mul, Rat.intCast_natCast]
  generalize (q.den : Rat) = a, (k : Rat) = b, (q.num : Rat) = c at *
  grind

def denominator (a : Array Rat) : Nat :=
  a.foldl (fun d q => if d % q.den = 0 then d else d.lcm q.den) 1
theorem denominator_spec (a : Array Rat) :
    0 < denominator a ∧ ∀ i < a.size, (a.nth i).den ∣ denominator a := by
  refine Array.foldl_induction (fun n d => 0 < d ∧ ∀ i < n, (a.nth i).den ∣ d) (by simp) ?_
  rintro ⟨k, hk⟩ d ⟨pos, h⟩
  have e : a.nth k = a[k] := by simp [nth_eq, hk]
  simp only [Fin.getElem_fin, Nat.lt_succ_iff_lt_or_eq]; split
  · exact ⟨pos, fun i => Or.rec (h i) fun hi => by rw [hi, e]; exact Nat.dvd_of_mod_eq_zero ‹_›⟩
  · exact ⟨Nat.lcm_pos pos (Rat.den_pos _), fun i => Or.rec
      (fun hi => Nat.dvd_trans (h i hi) (Nat.dvd_lcm_left ..)) fun hi => by
        rw [hi, e]; exact Nat.dvd_lcm_right ..⟩

def Vec.of (a : Array Rat) : Vec := let d := denominator a; ⟨a.map (over d), 1 / d⟩
@[simp] theorem Vec.nth_of (a : Array Rat) (i) : (Vec.of a).nth i = a.nth i := by
  have ⟨pos, h⟩ := denominator_spec a
  by_cases hi : i < a.size
  · simpa [Vec.of, Vec.nth, nth_eq, hi] using over_spec (h i hi) pos
  · simp [Vec.of, Vec.nth, nth_eq, hi]
@[simp] theorem Vec.val_of (a : Array Rat) : (Vec.of a).val (K := K) = vector a := by
  funext i; rw [Vec.val, Vec.nth_of]; rfl
@[simp] theorem ofRat_nth (a : Array Rat) (i) : (⟦a.nth i⟧ : K) = vector a i := rfl
@[simp] theorem vector_table {n i} (f : Nat → Rat) (h : i < n) :
    vector (K := K) (table n f) i = ⟦f i⟧ := by
  rw [vector, nth_table f h]
@[inline] def Vec.table (n : Nat) (f : Nat → Rat) : Vec := .of (Hullproof.table n f)
@[simp] theorem Vec.val_table {n i} (f : Nat → Rat) (h : i < n) :
    (Vec.table n f).val (K := K) i = ⟦f i⟧ := by
  simp [Vec.table, h]
def Vec.unit (n j : Nat) : Vec := .table n fun k => if j = k then 1 else 0
theorem Vec.dot_unit {n j} (hj : j < n) (x : Nat → K) : dot n (Vec.unit n j).val x = x j :=
  (dot_congr (fun k hk => by simp [Vec.unit, hk]) .rfl).trans (Hullproof.dot_unit hj)

/-- s · a + t · b -/
def Vec.mix (n : Nat) (s : Rat) (a : Vec) (t : Rat) (b : Vec) : Vec :=
  let scales := Vec.of #[s * a.scale, t * b.scale]
  let (p, q) := (scales.integers.nth 0, scales.integers.nth 1)
  ⟨Hullproof.table n fun i => p * a.integers.nth i + q * b.integers.nth i, scales.scale⟩
@[simp] theorem Vec.val_mix {n i} (s a t b) (h : i < n) :
    (Vec.mix n s a t b).val (K := K) i = ⟦s⟧ * a.val i + ⟦t⟧ * b.val i := by
  have h0 : _ = s * a.scale := Vec.nth_of #[s * a.scale, t * b.scale] 0
  have h1 : _ = t * b.scale := Vec.nth_of #[s * a.scale, t * b.scale] 1
  simp only [Vec.val, ← ofRat_mul, ← ofRat_add]; congr 1
  simp only [Vec.mix, Vec.nth, nth_table _ h, Rat.intCast_add, Rat.intCast_mul] at *
  grind

theorem Vec.dot_mix (n s a t b) (x : Nat → K) : Hullproof.dot n (Vec.mix n s a t b).val x =
    ⟦s⟧ * Hullproof.dot n a.val x + ⟦t⟧ * Hullproof.dot n b.val x := by
  simp only [Hullproof.dot, mul_sum, ← sum_add]; exact sum_ext fun j hj => by simp [hj]; grind

def Vec.relu (n : Nat) (v : Vec) : Vec :=
  if 0 ≤ v.scale then ⟨Hullproof.table n fun i => max (v.integers.nth i) 0, v.scale⟩
  else .table n fun i => max (v.nth i) 0
@[simp] theorem Vec.val_relu {n i} (v : Vec) (h : i < n) :
    (v.relu n).val (K := K) i = Hullproof.relu (v.val i) := by
  unfold Vec.relu; split
  · rw [Vec.val, Vec.val, ← ofRat_relu]; congr 1
    simp only [Vec.nth, nth_table _ h]
    rcases Int.le_total 0 (v.integers.nth i) with s | s
    · have := Rat.mul_nonneg ‹_› (Rat.intCast_nonneg.2 s); rw [Int.max_eq_left s]; grind
    · have := mul_le_mul ‹0 ≤ v.scale› (Rat.intCast_nonpos.2 s)
      rw [Int.max_eq_right s]; simp; grind
  · simp [h]

/-- `v`, then −`v`. -/
def Vec.mirrored (n : Nat) (v : Vec) : Vec :=
  ⟨Hullproof.table (2 * n) fun i =>
    if i < n then v.integers.nth i else -v.integers.nth (i - n), v.scale⟩
theorem Vec.val_mirrored {n i} (v : Vec) (h : i < 2 * n) :
    (v.mirrored n).val (K := K) i = if i < n then v.val i else -v.val (i - n) := by
  simp only [Vec.val, Vec.mirrored, Vec.nth, nth_table _ h]; split <;> simp <;> grind

theorem intCast_sum (n) (f : Nat → Int) : ((sum n f : Int) : Rat) = ∑ i < n, (f i : Rat) := by
  induction n <;> simp_all [sum_succ]
def Vec.dot (n : Nat) (a b : Vec) : Rat :=
  a.scale * b.scale * products n a.integers.nth b.integers.nth
@[simp] theorem Vec.ofRat_dot (n a b) : (⟦Vec.dot n a b⟧ : K) = Hullproof.dot n a.val b.val := by
  simp only [Vec.dot, products_eq, intCast_sum, ofRat_mul, ofRat_sum, mul_sum, Hullproof.dot,
    Vec.val, Vec.nth, Rat.intCast_mul]
  exact sum_ext (by grind)
def Vec.abs (v : Vec) : Vec :=
  ⟨Hullproof.table v.integers.size fun i => (v.integers.nth i).natAbs, v.scale.abs⟩
theorem Vec.val_abs (v : Vec) (i) : v.abs.val (K := K) i = ⟦(v.nth i).abs⟧ := by
  have : v.abs.integers.nth i = (v.integers.nth i).natAbs := by
    rw [Vec.abs, nth_table']; split; rfl; simp_all [nth_eq]
  rw [Vec.val, Vec.nth, this, Vec.nth, abs_mul, abs_intCast]; rfl
theorem Vec.near_abs (v : Vec) (i) : Near (v.val i) (0 : K) (v.abs.val i) :=
  v.val_abs (K := K) i ▸ Near.abs _
def Vec.sum (n : Nat) (v : Vec) : Rat := v.scale * products n v.integers.nth fun _ => 1
@[simp] theorem Vec.ofRat_sum (n) (v : Vec) : (⟦v.sum n⟧ : K) = Hullproof.sum n v.val := by
  simp only [Vec.sum, products_eq, intCast_sum, mul_sum, Int.mul_one, Hullproof.ofRat_sum]; rfl
def Vec.dist2 (n : Nat) (a b : Vec) : Rat := let d := Vec.mix n 1 a (-1) b; Vec.dot n d d
@[simp] theorem Vec.ofRat_dist2 (n a b) :
    (⟦Vec.dist2 n a b⟧ : K) = Hullproof.dist2 n a.val b.val := by
  simp only [Vec.dist2, Vec.ofRat_dot]; exact sum_ext fun j hj => by simp [hj]; grind

end Hullproof
