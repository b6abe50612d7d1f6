import Hullproof.Words.Word
/-! Sums of products that outgrow a word. Each operation is exact for all arguments: it tests that
its words have room, and otherwise works in `Int`. -/
namespace Hullproof
set_option compiler.extract_closed false
variable {K : Type} [OrderedField K]

structure Wide where (high low : Int64 := 0) (long : Int := 0)
deriving Inhabited
def Wide.value (w : Wide) : Int := w.high.toInt * 2147483648 + w.low.toInt + w.long
@[simp] theorem Wide.value_long (n : Int) : Wide.value { long := n } = n := by simp [value]

/-- ⌊x / 2³¹⌋, and what is left. -/
@[always_inline, inline] def highPart (x : Int64) : Int64 := x >>> 31
@[always_inline, inline] def lowPart (x : Int64) : Int64 := x - highPart x * 2147483648
theorem toInt_parts (x : Int64) : x.toInt = (highPart x).toInt * 2147483648 + (lowPart x).toInt ∧
    0 ≤ (lowPart x).toInt ∧ (lowPart x).toInt < 2147483648 := by
  have high : (highPart x).toInt = _ := toInt_shiftRight x (s := 31) (by decide)
  have : (lowPart x).toInt = x.toInt - (highPart x).toInt * 2147483648 := by
    unfold lowPart; no_wrap
  omega

theorem toInt_carry {a : Int64} (b : Int64) (h : a.toInt.natAbs ≤ 2 ^ 62 + 2 ^ 61) :
    (a + highPart b).toInt = a.toInt + b.toInt / 2147483648 := by
  have high : (highPart b).toInt = b.toInt / 2147483648 := toInt_shiftRight b (s := 31) (by decide)
  have := toInt_range b
  have : (highPart b).toInt.natAbs ≤ 2 ^ 32 := by omega
  rw [← high]; clear high; no_wrap

/-- Both f · `highPart` x and f · `lowPart` x fit a word, with room for a sum. -/
@[always_inline, inline] def isShort (f x : Int64) : Bool :=
  isWithin f 2147483647 && isWithin x 2305843009213693952
theorem short_parts {f x : Int64} (h : isShort f x) :
    ∃ high low : Int, (f * highPart x).toInt = high ∧ (f * lowPart x).toInt = low ∧
      f.toInt * x.toInt = high * 2147483648 + low ∧
      high.natAbs ≤ 2 ^ 61 ∧ low.natAbs ≤ 2 ^ 62 - 2 ^ 31 := by
  simp only [isShort, Bool.and_eq_true, isWithin_iff, Int64.reduceToInt] at h
  have parts := toInt_parts x
  have := mul_between (a := f.toInt) (b := (highPart x).toInt) 2147483647 (2 ^ 30) (by omega)
    (by omega)
  have := mul_between (a := f.toInt) (b := (lowPart x).toInt) 2147483647 (2 ^ 31) (by omega)
    (by omega)
  refine ⟨f.toInt * (highPart x).toInt, f.toInt * (lowPart x).toInt, by no_wrap, by no_wrap, ?_,
    by omega, by omega⟩
  rw [Int.mul_assoc, ← Int.mul_add, ← parts.1]

@[noinline] def Wide.spill (w : Wide) (f x : Int64) : Wide :=
  { long := w.value + f.toInt * x.toInt }
def Wide.addProduct (w : Wide) (f x : Int64) : Wide :=
  if isShort f x && isWithin w.high 4611686018427387904 && isWithin w.low 2147483648 then
    let low := w.low + f * lowPart x
    { w with high := w.high + f * highPart x + highPart low, low := lowPart low }
  else w.spill f x
@[simp] theorem Wide.value_addProduct (w : Wide) (f x) :
    (w.addProduct f x).value = w.value + f.toInt * x.toInt := by
  unfold addProduct; split
  case isFalse => exact value_long _
  rename_i h
  simp only [Bool.and_eq_true, isWithin_iff, Int64.reduceToInt] at h
  obtain ⟨_, _, rfl, rfl, product, _, _⟩ := short_parts h.1.1
  generalize f * highPart x = a, f * lowPart x = b at *
  have : (w.low + b).toInt = w.low.toInt + b.toInt := by no_wrap
  have := toInt_parts (w.low + b)
  have : (w.high + a + highPart (w.low + b)).toInt =
    w.high.toInt + a.toInt + (highPart (w.low + b)).toInt := by no_wrap
  simp only [value]; omega

@[inline] def Wide.addMultiple (w : Wide) (f : Int) (x : Int64) : Wide :=
  if -2147483647 ≤ f ∧ f ≤ 2147483647 then w.addProduct (.ofInt f) x
  else { long := w.value + f * x.toInt }
@[simp] theorem Wide.value_addMultiple (w : Wide) (f x) :
    (w.addMultiple f x).value = w.value + f * x.toInt := by
  unfold addMultiple; split
  · rw [value_addProduct, Int64.toInt_ofInt_of_le (by omega) (by omega)]
  · exact value_long _

/-- Whether f · x < g · y. -/
def isLess (f x g y : Int64) : Bool :=
  if isShort f x && isShort g y then
    f * highPart x - g * highPart y + highPart (f * lowPart x - g * lowPart y) < 0
  else f.toInt * x.toInt < g.toInt * y.toInt
theorem isLess_iff (f x g y) : isLess f x g y ↔ f.toInt * x.toInt < g.toInt * y.toInt := by
  unfold isLess; split
  case isFalse => exact decide_eq_true_iff
  rename_i h; rw [Bool.and_eq_true] at h
  obtain ⟨_, _, rfl, rfl, first, _, _⟩ := short_parts h.1
  obtain ⟨_, _, rfl, rfl, second, _, _⟩ := short_parts h.2
  generalize f * highPart x = a, f * lowPart x = b, g * highPart y = c, g * lowPart y = d at *
  rw [first, second]; clear first second
  have high : (a - c).toInt = a.toInt - c.toInt := by no_wrap
  have low : (b - d).toInt = b.toInt - d.toInt := by no_wrap
  rw [decide_eq_true_iff, Int64.lt_iff_toInt_lt, Int64.toInt_zero, toInt_carry _ (by omega), high,
    low]
  clear high low; omega

/-- ⌊n · 2ᵉ⌋ -/
def scaledDown (n e : Int) : Int := if e ≤ 0 then n >>> (-e).toNat else n <<< e.toNat
theorem scaledDown_le (K : Type) [OrderedField K] (n e : Int) :
    (⟪scaledDown n e⟫ : K) ≤ ⟦power e⟧ * ⟪n⟫ := by
  unfold scaledDown; split
  · have one := power_of_sum (K := K) (show 0 = e + (-e).toNat by omega)
    have := mul_le_mul (power_nonneg K e) (ofInt_le K (Int.mul_ediv_self_le (x := n)
      (Int.ne_of_gt (Int.pow_pos (m := (-e).toNat) (show 0 < 2 by decide)))))
    rw [ofInt_mul, ← Lean.Grind.Semiring.mul_assoc, ← one] at this
    simpa [Int.shiftRight_eq_div_pow, Lean.Grind.Semiring.one_mul] using this
  · rw [power_of_sum (show e = 0 + e.toNat by omega), Int.shiftLeft_eq]; simp; grind

@[always_inline, inline] def Wide.isPlain (w : Wide) : Bool :=
  w.long = 0 && 0 ≤ w.low && w.low < 2147483648
theorem Wide.of_isPlain {w : Wide} (h : w.isPlain) :
    w.value = w.high.toInt * 2 ^ 31 + w.low.toInt ∧ 0 ≤ w.low.toInt ∧ w.low.toInt < 2 ^ 31 := by
  simp only [isPlain, Bool.and_eq_true, decide_eq_true_eq, Int64.le_iff_toInt_le,
    Int64.lt_iff_toInt_lt, Int64.reduceToInt] at h
  unfold value; omega

def Wide.times (w : @& Wide) (count : Nat) : Wide :=
  if w.isPlain ∧ count < 1024 ∧ isWithin w.high 1125899906842624 then
    Wide.addProduct { high := .ofNat count * w.high } (.ofNat count) w.low
  else { long := count * w.value }
theorem Wide.value_times (w : Wide) (count : Nat) : (w.times count).value = count * w.value := by
  unfold times; split
  case isFalse => exact value_long _
  rename_i h; have short := h.2.2; simp only [isWithin_iff, Int64.reduceToInt] at short
  have factor := Int64.toInt_ofNat_of_lt (n := count) (by omega)
  generalize Int64.ofNat count = f at factor
  have := mul_between (a := f.toInt) (b := w.high.toInt) 1024 (2 ^ 50) (by omega) (by omega)
  have exact : (f * w.high).toInt = f.toInt * w.high.toInt := by no_wrap
  rw [value_addProduct, (of_isPlain h.1).1, ← factor, value, exact, Int.mul_add, ← Int.mul_assoc]
  simp only [Int64.toInt_zero]; omega

def Wide.lesser (a b : Wide) : Wide :=
  if (if a.isPlain && b.isPlain then a.high < b.high || a.high = b.high && a.low ≤ b.low
    else a.value ≤ b.value : Bool) then a else b
theorem Wide.value_lesser (a b : Wide) : (a.lesser b).value = min a.value b.value := by
  unfold lesser; by_cases plain : a.isPlain && b.isPlain
  · have := of_isPlain (Bool.and_eq_true_iff.1 plain).1
    have := of_isPlain (Bool.and_eq_true_iff.1 plain).2
    simp only [plain, if_true, Bool.or_eq_true, Bool.and_eq_true, decide_eq_true_eq,
      Int64.lt_iff_toInt_lt, Int64.le_iff_toInt_le, ← Int64.toInt_inj]
    split <;> omega
  · rw [if_neg plain]; simp only [decide_eq_true_eq]; split <;> omega

/-- Adds ⌊w · 2ᵉ⌋. -/
def Wide.addScaled (total : Wide) (w : @& Wide) (e : Int) : Wide :=
  if w.isPlain && e ≤ 0 then
    let s := e.natAbs
    if 31 ≤ s then total.addProduct 1 (shiftDown w.high (s - 31))
    else (total.addProduct (twoTo (31 - s)) w.high).addProduct 1 (shiftDown w.low s)
  else { total with long := total.long + scaledDown w.value e }
theorem Wide.value_addScaled (total w : Wide) (e) :
    (total.addScaled w e).value = total.value + scaledDown w.value e := by
  unfold addScaled; split
  case isFalse => simp only [value]; omega
  rename_i h; rw [Bool.and_eq_true, decide_eq_true_eq] at h
  have ⟨plain, range⟩ := of_isPlain h.1
  rw [scaledDown, if_pos h.2, show (-e).toNat = e.natAbs by omega, Int.shiftRight_eq_div_pow, plain]
  generalize e.natAbs = s; dsimp only
  simp only [Int.natCast_pow, Int.cast_ofNat_Int]; split
  · obtain ⟨d, rfl⟩ := Nat.exists_eq_add_of_le ‹31 ≤ s›
    rw [value_addProduct, toInt_shiftDown, Int.pow_add, ← Int.ediv_ediv_of_nonneg (by decide),
      show (w.high.toInt * 2 ^ 31 + w.low.toInt) / 2 ^ 31 = w.high.toInt by omega]
    simp
  · rw [show (2 : Int) ^ 31 = 2 ^ (31 - s) * 2 ^ s by rw [← Int.pow_add]; congr 1; omega,
      ← Int.mul_assoc, Int.add_comm _ w.low.toInt,
      Int.add_mul_ediv_right _ _ (Int.ne_of_gt (Int.pow_pos (by decide)))]
    simp only [value_addProduct, toInt_shiftDown, (toInt_twoTo (31 - s) (by omega)).1,
      Int64.toInt_one, Int.mul_comm w.high.toInt]; omega
theorem Wide.addScaled_le (K : Type) [OrderedField K] (total w : Wide) (e) :
    (⟪(total.addScaled w e).value⟫ : K) ≤ ⟪total.value⟫ + ⟦power e⟧ * ⟪w.value⟫ := by
  have := scaledDown_le K w.value e; rw [value_addScaled, ofInt_add]; grind

/-- The value, held within ±2⁶². -/
def Wide.clamped (w : @& Wide) : Int64 :=
  if w.isPlain && isWithin w.high 2147483647 then w.high * 2147483648 + w.low
  else .ofInt (max (-2 ^ 62) (min (2 ^ 62) w.value))
theorem Wide.toInt_clamped (w : Wide) : w.clamped.toInt = max (-2 ^ 62) (min (2 ^ 62) w.value) := by
  unfold clamped; split
  case isFalse => exact toInt_of_eq rfl (by omega)
  rename_i h
  simp only [Bool.and_eq_true, isWithin_iff, Int64.reduceToInt] at h
  have := of_isPlain h.1
  have : (w.high * 2147483648 + w.low).toInt = w.high.toInt * 2147483648 + w.low.toInt := by no_wrap
  omega

/-- Adds `n` terms, each by `step`. -/
theorem Wide.value_fold {n} {step : Nat → Wide → Wide} {term : Nat → K} (start : Wide)
    (h : ∀ k < n, ∀ w, ⟪(step k w).value⟫ ≤ ⟪w.value⟫ + term k) :
    ⟪(n.fold (fun k _ w => step k w) start).value⟫ ≤ ⟪start.value⟫ + sum n term := by
  induction n with
  | zero => simp [Lean.Grind.Semiring.add_zero]
  | succ n ih =>
    have := ih fun k hk => h k (by omega)
    have := h n (by omega) (n.fold (fun k _ w => step k w) start)
    rw [Nat.fold_succ, sum_succ]; clear h ih; grind

/-- Adds the least of f · x for x from `lower` to `upper`. -/
@[inline] def Wide.addLeast (w : Wide) (f lower upper : Int64) : Wide :=
  w.addProduct f (if f < 0 then upper else lower)
theorem Wide.addLeast_le (w : Wide) (f : Int64) {lower upper : Int64} {x : K}
    (h : ⟪lower.toInt⟫ ≤ x ∧ x ≤ ⟪upper.toInt⟫) :
    ⟪(w.addLeast f lower upper).value⟫ ≤ ⟪w.value⟫ + ⟪f.toInt⟫ * x := by
  simp only [addLeast, value_addProduct, ofInt_add, ofInt_mul, Int64.lt_iff_toInt_lt,
    Int64.toInt_zero]; split
  · have := mul_le_mul (ofInt_nonneg K (show 0 ≤ -f.toInt by omega)) h.2
    rw [ofInt_neg] at this; grind
  · have := mul_le_mul (ofInt_nonneg K (show 0 ≤ f.toInt by omega)) h.1; grind

end Hullproof
