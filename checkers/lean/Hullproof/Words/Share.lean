import Hullproof.Words.Ends
/-! A share: coefficients on some values of one node, as words times a power of two. Only the values
that a form has reached take room, so one unit of a convolution costs no more than its window. -/
namespace Hullproof
set_option compiler.extract_closed false
variable {K : Type} [OrderedField K] {n : Nat} {x : Nat → K}

@[specialize] def allBelow (test : Nat → Bool) : Nat → Bool
  | 0 => true
  | n + 1 => test n && allBelow test n
theorem allBelow_iff {test} : allBelow test n ↔ ∀ k < n, test k := by
  induction n <;> simp_all [allBelow, Nat.lt_succ_iff_lt_or_eq, or_imp, forall_and, and_comm]

/-- The vector with `scale` · `entry k` at `index k`, for each `k` below `count`. -/
@[inline] def Vec.ofEntries (n count : Nat) (index : Nat → Nat) (entry : Nat → Int) (scale : Rat) :
    Vec :=
  ⟨Terms.dense ((List.range count).map fun k => (index k, entry k)) n, scale⟩
theorem Vec.dot_ofEntries {count index entry scale} (inside : ∀ k < count, index k < n) :
    Hullproof.dot n (Vec.ofEntries n count index entry scale).val x =
      ⟦scale⟧ * ∑ k < count, ⟪entry k⟫ * x (index k) := by
  have terms (list : List Nat) (j) : (⟪Terms.at (list.map fun k => (index k, entry k)) j⟫ : K) =
      total list fun k => if index k = j then ⟪entry k⟫ else 0 := by
    induction list <;> simp_all; split <;> simp
  rw [Hullproof.dot, sum_ext (g := fun j => ⟦scale⟧ * ∑ k < count,
    if index k = j then ⟪entry k⟫ * x j else 0) fun j hj => by
      rw [Vec.val, Vec.nth, ofEntries, Terms.nth_dense _ hj, ofRat_mul, ← ofInt, terms, total_range,
        Lean.Grind.Semiring.mul_assoc, sum_mul]
      congr 1; exact sum_ext fun _ _ => by split <;> simp [Lean.Grind.Semiring.zero_mul],
    ← mul_sum, sum_comm]
  congr 1; exact sum_ext fun k hk => by rw [sum_single, if_pos (inside k hk)]

/-- A unit may come more than once, and in any order. -/
structure Share where
  (node : Nat) (exponent : Int) (units : Array Nat) (words : Words)
  same : words.size = units.size

namespace Share
@[inline] def size (s : Share) : Nat := s.units.size
def dot (s : Share) (x : Nat → K) : K := ∑ k < s.size, ⟪(s.words.at k).toInt⟫ * x (s.units.nth k)
def value (s : Share) (z : Nat → Nat → K) : K := ⟦power s.exponent⟧ * s.dot (z s.node)

@[inline] def empty (node : Nat) (exponent : Int) (room := 0) : Share :=
  ⟨node, exponent, .emptyWithCapacity room, .emptyWithCapacity room, rfl⟩
@[simp] theorem dot_empty (node exponent room) : (empty node exponent room).dot x = 0 := rfl

@[inline] def push (s : Share) (unit : Nat) (word : Int64) : Share :=
  { s with units := s.units.push unit, words := s.words.push (.of word), same := by simp [s.same] }
theorem dot_push (s : Share) (unit word) :
    (s.push unit word).dot x = s.dot x + ⟪word.toInt⟫ * x unit := by
  simp only [dot, size, push, Array.size_push, sum_succ, Words.at_push, nth_push, s.same, if_true]
  congr 1; exact sum_ext fun i hi => by simp only [Nat.ne_of_lt hi, if_false]

/-- For each `k` below `n`, the coefficient `word k` on `unit k`. Those that are 0 are left out. -/
@[inline] def build (node : Nat) (exponent : Int) (n : Nat) (unit : Nat → Nat)
    (word : Nat → Int64) (room := n) : Share :=
  go n 0 (.emptyWithCapacity room) (.emptyWithCapacity room) rfl
where @[specialize] go : (left k : Nat) → (units : Array Nat) → (words : Words) →
      words.size = units.size → Share
  | 0, _, units, words, same => ⟨node, exponent, units, words, same⟩
  | left + 1, k, units, words, same =>
    let own := word k
    if own = 0 then go left (k + 1) units words same
    else go left (k + 1) (units.push (unit k)) (words.push (.of own)) (by simp [same])
theorem build_spec (node exponent n unit word room) :
    (build node exponent n unit word room).node = node ∧
      (build node exponent n unit word room).exponent = exponent ∧ ∀ x : Nat → K,
      (build node exponent n unit word room).dot x = ∑ k < n, ⟪(word k).toInt⟫ * x (unit k) := by
  suffices ∀ left k units words same,
      let s := build.go node exponent unit word left k units words same
      s.node = node ∧ s.exponent = exponent ∧ ∀ x : Nat → K,
      (dot ⟨node, exponent, units, words, same⟩ x = ∑ k < k, ⟪(word k).toInt⟫ * x (unit k)) →
        s.dot x = ∑ k < k + left, ⟪(word k).toInt⟫ * x (unit k) from
    (this n 0 _ _ rfl).imp id (.imp id fun h x => (h x rfl).trans (by rw [Nat.zero_add]))
  intro left; induction left with
  | zero => exact fun _ _ _ _ => ⟨rfl, rfl, fun _ => id⟩
  | succ left ih =>
    intro k units words same; simp only [build.go, show k + (left + 1) = k + 1 + left by omega]
    split <;> refine (ih ..).imp id (.imp id fun h x before => h x ?_) <;> rw [sum_succ, ← before]
    · simp [‹word k = 0›, Lean.Grind.Semiring.zero_mul, Lean.Grind.Semiring.add_zero]
    · exact dot_push ⟨node, exponent, units, words, same⟩ ..
@[simp] theorem dot_build (node exponent n unit word room) :
    (build node exponent n unit word room).dot x = ∑ k < n, ⟪(word k).toInt⟫ * x (unit k) :=
  (build_spec ..).2.2 x
@[simp] theorem node_build (node exponent n unit word room) :
    (build node exponent n unit word room).node = node := (build_spec (K := Rat) ..).1
@[simp] theorem exponent_build (node exponent n unit word room) :
    (build node exponent n unit word room).exponent = exponent := (build_spec (K := Rat) ..).2.1

@[inline] def map (s : Share) (exponent : Int) (f : Int64 → Int64) : Share :=
  ⟨s.node, exponent, s.units, s.words.map fun w => .of (f w.get), by simp [s.same]⟩
theorem dot_map (s : Share) (exponent f) :
    (s.map exponent f).dot x = ∑ k < s.size, ⟪(f (s.words.at k)).toInt⟫ * x (s.units.nth k) :=
  sum_ext fun k (hk : k < s.units.size) => by simp [map, Words.at, s.same, hk]

def append (a b : Share) : Share :=
  { a with units := a.units ++ b.units, words := a.words ++ b.words
           same := by simp [a.same, b.same] }
theorem dot_append (a b : Share) : (a.append b).dot x = a.dot x + b.dot x := by
  simp only [dot, size, append, Array.size_append, sum_append]; congr 1 <;>
    refine sum_ext fun k hk => ?_
  · simp [Words.at, nth_eq, a.same, b.same, hk, Array.getElem_append_left,
      show k < a.units.size + b.units.size by omega]
  · simp [Words.at, nth_eq, a.same, b.same, hk]

@[always_inline, inline] def magnitude (x : Int64) : UInt64 := x.abs.toUInt64
theorem toNat_magnitude (x : Int64) : (magnitude x).toNat = x.toInt.natAbs := by
  have code (y : Int64) : (y.toUInt64.toNat : Int) = y.toInt % 2 ^ 64 := by
    have := BitVec.toInt_eq_toNat_cond y.toBitVec; have := y.toBitVec.isLt
    rw [Int64.toInt_toBitVec] at *; show (y.toBitVec.toNat : Int) = _; omega
  have := code x; have := code (-x); have := toInt_range x
  have negated := Int64.toInt_neg x; rw [Int.bmod_def] at negated
  rw [show magnitude x = (if x.toInt < 0 then -x else x).toUInt64 by
    simp only [magnitude, Int64.abs, BitVec.abs_eq, BitVec.msb_eq_toInt, Int64.toInt_toBitVec,
      decide_eq_true_eq]
    split <;> rfl]
  split <;> omega

/-- The sum of the words' magnitudes. Two parts of it each stay below 2⁶³, which saves
allocations. -/
def norm (s : @& Share) : Nat := go s.words s.size 0 0
where go (words : @& Words) : Nat → Nat → Nat → Nat
  | 0, high, low => 2147483648 * high + low
  | k + 1, high, low =>
    let own := magnitude (words.at k)
    go words k (high + (own / 2147483648).toNat) (low + (own % 2147483648).toNat)
theorem norm_eq (s : Share) : s.norm = ∑ k < s.size, (s.words.at k).toInt.natAbs := by
  suffices ∀ n high low, norm.go s.words n high low =
    2147483648 * high + low + ∑ k < n, (s.words.at k).toInt.natAbs by rw [norm, this]; omega
  intro n; induction n with
  | zero => exact fun _ _ => rfl
  | succ n ih =>
    intro high low
    rw [norm.go, ih, sum_succ, UInt64.toNat_div, UInt64.toNat_mod, toNat_magnitude]
    simp only [UInt64.reduceToNat]; omega
theorem le_norm (s : Share) {k} (hk : k < s.size) : (s.words.at k).toInt.natAbs ≤ s.norm := by
  rw [norm_eq]; generalize s.size = n at hk
  induction n with
  | zero => omega
  | succ n ih => rw [sum_succ]; rcases Nat.lt_succ_iff_lt_or_eq.1 hk with h | rfl
                 · have := ih h; omega
                 · omega
theorem ofInt_norm (s : Share) :
    (⟪s.norm⟫ : K) = ∑ k < s.size, ⟪(s.words.at k).toInt.natAbs⟫ := by
  rw [norm_eq]; induction s.size <;> simp_all [sum_succ]
theorem dot_of_norm {s : Share} (h : s.norm = 0) : s.dot x = 0 := sum_eq_zero fun k hk => by
  have := s.le_norm hk
  rw [show (s.words.at k).toInt = 0 by omega, ofInt_zero, Lean.Grind.Semiring.zero_mul]

/-- All units are values of a node of width `n`. -/
abbrev Inside (s : Share) (n : Nat) : Prop := ∀ k < s.size, s.units.nth k < n

def toVec (s : Share) (n : Nat) : Vec :=
  .ofEntries n s.size s.units.nth (fun k => (s.words.at k).toInt) (power s.exponent)
theorem dot_toVec {s : Share} (inside : s.Inside n) :
    Hullproof.dot n (s.toVec n).val x = ⟦power s.exponent⟧ * s.dot x := Vec.dot_ofEntries inside
end Share

end Hullproof
