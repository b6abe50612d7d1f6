import Hullproof.Algebra.Lists
/-! Integers of 64 bits. Their arithmetic wraps around, so each lemma about a result needs its
range. -/
namespace Hullproof
set_option compiler.extract_closed false
variable {K : Type} [OrderedField K]

/-- The compiler folds literals of `UInt64`, but would look each `Int64` up in a cell. For the same
reason, the files with hot loops turn `compiler.extract_closed` off. -/
@[inline, instance_reducible] def wordLiteral {n : Nat} : OfNat Int64 n :=
  ⟨(OfNat.ofNat n : UInt64).toInt64⟩
@[csimp] theorem literal_eq : @Int64.instOfNat = @wordLiteral := rfl

/-- An integer as an element of `K`, written `⟪n⟫`. -/
def ofInt (n : Int) : K := ⟦n⟧
notation "⟪" n "⟫" => ofInt n
@[simp] theorem ofInt_zero : (⟪0⟫ : K) = 0 := by simp [ofInt]
@[simp] theorem ofInt_one : (⟪1⟫ : K) = 1 := by simp [ofInt]
@[simp] theorem ofInt_add (a b : Int) : (⟪a + b⟫ : K) = ⟪a⟫ + ⟪b⟫ := by simp [ofInt]
@[simp] theorem ofInt_sub (a b : Int) : (⟪a - b⟫ : K) = ⟪a⟫ - ⟪b⟫ := by simp [ofInt]
@[simp] theorem ofInt_mul (a b : Int) : (⟪a * b⟫ : K) = ⟪a⟫ * ⟪b⟫ := by simp [ofInt]
@[simp] theorem ofInt_neg (a : Int) : (⟪-a⟫ : K) = -⟪a⟫ := by simp [ofInt]
theorem ofInt_sum (n) (f : Nat → Int) : (⟪sum n f⟫ : K) = ∑ i < n, ⟪f i⟫ := by
  induction n <;> simp_all [sum_succ]
theorem ofInt_le (K : Type) [OrderedField K] {a b : Int} (h : a ≤ b) : (⟪a⟫ : K) ≤ ⟪b⟫ :=
  cast_int_le K h
theorem ofInt_nonneg (K : Type) [OrderedField K] {a : Int} (h : 0 ≤ a) : (0 : K) ≤ ⟪a⟫ := by
  simpa using ofInt_le K h
theorem ofInt_nonpos (K : Type) [OrderedField K] {a : Int} (h : a ≤ 0) : ⟪a⟫ ≤ (0 : K) := by
  simpa using ofInt_le K h
theorem Near.ofInt {a e : Int} (h : -e ≤ a ∧ a ≤ e) : Near (⟪a⟫ : K) 0 ⟪e⟫ := by
  have := ofInt_le K h.1; have := ofInt_le K h.2; rw [ofInt_neg] at *; unfold Near; grind

def power (e : Int) : Rat := 2 ^ e
theorem power_pos (K : Type) [OrderedField K] (e) : (0 : K) < ⟦power e⟧ :=
  cast_pos K (Rat.zpow_pos (by decide))
theorem power_nonneg (K : Type) [OrderedField K] (e) : (0 : K) ≤ ⟦power e⟧ :=
  Std.le_of_lt (power_pos K e)
@[simp] theorem power_zero : power 0 = 1 := Rat.zpow_zero 2
theorem power_add (a b : Int) : (⟦power (a + b)⟧ : K) = ⟦power a⟧ * ⟦power b⟧ := by
  rw [power, Rat.zpow_add (by decide), ofRat_mul]; rfl
/-- A power of two as a multiple of a smaller one. -/
theorem power_of_sum {a b : Int} {n : Nat} (h : a = b + n) :
    (⟦power a⟧ : K) = ⟦power b⟧ * ⟪2 ^ n⟫ := by
  rw [h, power_add, ofInt, Rat.intCast_pow]; rfl

theorem mul_between {a b : Int} (A B : Nat) (ha : -A ≤ a ∧ a ≤ A) (hb : -B ≤ b ∧ b ≤ B) :
    -(A * B : Nat) ≤ a * b ∧ a * b ≤ (A * B : Nat) := by
  have : (a * b).natAbs ≤ A * B := Int.natAbs_mul a b ▸ Nat.mul_le_mul (by omega) (by omega)
  omega

theorem toInt_range (x : Int64) : -2 ^ 63 ≤ x.toInt ∧ x.toInt < 2 ^ 63 := ⟨x.le_toInt, x.toInt_lt⟩
theorem toInt_of_eq {x : Int64} {n : Int} (h : .ofInt n = x) (fits : -2 ^ 63 ≤ n ∧ n < 2 ^ 63) :
    x.toInt = n := h ▸ Int64.toInt_ofInt_of_le fits.1 fits.2
/-- Proves that a sum of products of words has not wrapped around. -/
macro "no_wrap" : tactic => `(tactic| exact toInt_of_eq
  (by simp only [Int64.ofInt_add, Int64.ofInt_sub, Int64.ofInt_mul, Int64.ofInt_neg,
    Int64.ofInt_toInt, Int64.reduceOfInt]) (by omega))

/-- The magnitude of `x` is at most `bound`. -/
@[always_inline, inline] def isWithin (x bound : Int64) : Bool := -bound ≤ x && x ≤ bound
theorem isWithin_iff {x bound : Int64} :
    isWithin x bound ↔ (-bound).toInt ≤ x.toInt ∧ x.toInt ≤ bound.toInt := by
  simp only [isWithin, Bool.and_eq_true, decide_eq_true_eq, Int64.le_iff_toInt_le]

theorem toInt_shiftRight (x : Int64) {s : Nat} (h : s < 64) :
    (x >>> Int64.ofNat s).toInt = x.toInt / 2 ^ s := by
  have amount : ∀ s < 64, ((Int64.ofNat s).toBitVec.smod 64).toNat = s := by decide
  rw [← Int64.toInt_toBitVec, Int64.toBitVec_shiftRight, BitVec.toInt_sshiftRight', amount s h,
    Int.shiftRight_eq_div_pow]; rfl
/-- ⌊x / 2ˢ⌋ -/
@[always_inline, inline] def shiftDown (x : Int64) (s : Nat) : Int64 :=
  x >>> Int64.ofNat (if s < 63 then s else 63)
theorem toInt_shiftDown (x : Int64) (s : Nat) : (shiftDown x s).toInt = x.toInt / 2 ^ s := by
  unfold shiftDown; split
  · exact toInt_shiftRight x (by omega)
  obtain ⟨d, rfl⟩ := Nat.exists_eq_add_of_le (show 63 ≤ s by omega)
  have pos : (0 : Int) < 2 ^ d := Int.pow_pos (by decide)
  rw [toInt_shiftRight x (by decide), Int.pow_add, ← Int.ediv_ediv_of_nonneg (by decide)]
  have := toInt_range x
  rcases show x.toInt / 2 ^ 63 = 0 ∨ x.toInt / 2 ^ 63 = -1 by omega with h | h <;> rw [h]
  · simp
  · exact (Int.ediv_eq_neg_one_of_neg_of_le (by decide) (by omega)).symm
@[always_inline, inline] def twoTo (s : Nat) : Int64 := 1 <<< Int64.ofNat s
theorem toInt_twoTo : ∀ s ≤ 31, (twoTo s).toInt = 2 ^ s ∧ (twoTo s).toInt ≤ 2147483648 ∧
    0 < (twoTo s).toInt := by decide

/-- The integer nearest to x / 2ˢ⁺¹, halves upwards. -/
@[always_inline, inline] def shiftNearest (x : Int64) (s : Nat) : Int64 :=
  let twice := shiftDown x s; twice - shiftDown twice 1
theorem near_shiftNearest (x : Int64) (s : Nat) :
    Near (⟪x.toInt⟫ : K) (⟪2 ^ s⟫ * (2 * ⟪(shiftNearest x s).toInt⟫)) ⟪2 ^ s⟫ := by
  have half := toInt_shiftDown (shiftDown x s) 1; have := toInt_range (shiftDown x s)
  have exact : (shiftNearest x s).toInt =
      (shiftDown x s).toInt - (shiftDown (shiftDown x s) 1).toInt := by
    simp only [shiftNearest]; no_wrap
  have pos : (0 : Int) < 2 ^ s := Int.pow_pos (by decide)
  have low := Int.mul_ediv_self_le (x := x.toInt) (Int.ne_of_gt pos)
  have high := Int.lt_mul_ediv_self_add (x := x.toInt) pos
  rw [← toInt_shiftDown] at low high
  generalize (shiftNearest x s).toInt = y at *
  have := Near.ofInt (K := K) (a := x.toInt - 2 ^ s * (y + y)) (e := 2 ^ s) <| by
    rcases show y + y = (shiftDown x s).toInt ∨ y + y = (shiftDown x s).toInt + 1 by omega
      with h | h <;> simp only [h, Int.mul_add, Int.mul_one] <;> omega
  simp only [ofInt_sub, ofInt_mul, ofInt_add, Near] at this ⊢
  clear low high exact half pos; grind

/-- An `Int64` as an array holds it. Lean allocates for each `Int64` there, but not for a `Nat`
below 2⁶³, which is the code of any number of magnitude below 2⁶². -/
structure Word where code : Nat
@[always_inline, inline] def Word.of (x : Int64) : Word :=
  ⟨(x + 4611686018427387904).toUInt64.toNat⟩
@[always_inline, inline] def Word.get (w : Word) : Int64 :=
  (UInt64.ofNat w.code).toInt64 - 4611686018427387904
@[simp] theorem Word.get_of (x : Int64) : (Word.of x).get = x := by
  simp only [get, of, UInt64.ofNat_toNat, Int64.toInt64_toUInt64, Int64.add_sub_cancel]

abbrev Words := Array Word
/-- Entry `i`, or 0 beyond the end. -/
@[always_inline, inline] def Words.at (a : Words) (i : Nat) : Int64 :=
  if h : i < a.size then a[i].get else 0
theorem Words.at_push (a : Words) (x i) :
    Words.at (a.push (.of x)) i = if i = a.size then x else a.at i := by
  simp only [Words.at, Array.size_push, Array.getElem_push]; grind [Word.get_of]
@[inline] def Words.table (n : Nat) (f : Nat → Int64) : Words :=
  n.fold (fun i _ a => a.push (.of (f i))) (.emptyWithCapacity n)
theorem Words.table_spec (n f) :
    (Words.table n f).size = n ∧ ∀ i, (Words.table n f).at i = if i < n then f i else 0 := by
  suffices ∀ k, let a : Words := k.fold (fun i _ a => a.push (.of (f i))) #[]
    a.size = k ∧ ∀ i, a.at i = if i < k then f i else 0 from this n
  intro k; induction k with
  | zero => exact ⟨rfl, fun _ => rfl⟩
  | succ k ih => simp only [Nat.fold_succ, Array.size_push, Words.at_push] at ih ⊢; grind
theorem Words.at_table (n f i) : (Words.table n f).at i = if i < n then f i else 0 :=
  (Words.table_spec n f).2 i
theorem Words.at_set (a : Words) (k x i) :
    Words.at (a.setIfInBounds k (.of x)) i = if i = k ∧ k < a.size then x else a.at i := by
  simp only [Words.at]; grind [Word.get_of]

end Hullproof
