import Hullproof.Words.Layout
/-! The product of a share and a matrix in words, on which the checker spends most of its time.

Rows that read the same values form a *site*: all rows of a dense matrix, or the channels at one
position of a convolution. A *link* has their weights on one block of eight slots. All positions of
a convolution share its columns, so the kernel is stored once. -/
namespace Hullproof
set_option compiler.extract_closed false
variable {K : Type} [OrderedField K] {n : Nat} {x : Nat → K}

structure Eight where (a b c d e f g h : Int32 := 0)
instance : Inhabited Eight := ⟨{}⟩
@[always_inline, inline] def Eight.get (w : Eight) : Nat → Int64
  | 0 => w.a.toInt64 | 1 => w.b.toInt64 | 2 => w.c.toInt64 | 3 => w.d.toInt64
  | 4 => w.e.toInt64 | 5 => w.f.toInt64 | 6 => w.g.toInt64 | _ => w.h.toInt64
@[always_inline, inline] def Eight.ofFn (f : Nat → Int32) : Eight :=
  ⟨f 0, f 1, f 2, f 3, f 4, f 5, f 6, f 7⟩
theorem Eight.get_ofFn (f) : ∀ l < 8, (Eight.ofFn f).get l = (f l).toInt64
  | 0, _ | 1, _ | 2, _ | 3, _ | 4, _ | 5, _ | 6, _ | 7, _ => rfl
theorem Eight.range (w : Eight) (l) : (w.get l).toInt.natAbs ≤ 2 ^ 31 := by
  have short (x : Int32) : x.toInt64.toInt.natAbs ≤ 2 ^ 31 := by
    have := x.le_toInt; have := x.toInt_lt; rw [Int32.toInt_toInt64]; omega
  unfold get; split <;> exact short _
/-- `Nat.fold` to 8, written out. -/
@[always_inline, inline] def foldEight {α} (step : Nat → α → α) (start : α) : α :=
  step 7 <| step 6 <| step 5 <| step 4 <| step 3 <| step 2 <| step 1 <| step 0 start
theorem foldEight_eq {α} (step : Nat → α → α) (start) :
    foldEight step start = (8 : Nat).fold (fun l _ => step l) start := by
  simp only [Nat.fold_succ, Nat.fold_zero, foldEight]

/-- `column` has an entry for each row of the site, which is its *channel*. -/
structure Link where (block : Nat) (column : Array Eight)
deriving Inhabited
def Link.dot (link : Link) (channel : Nat) (x : Nat → K) : K :=
  ∑ l < 8, ⟪((link.column.nth channel).get l).toInt⟫ * x (link.block * 8 + l)
/-- The links lie within the blocks from `first` to `last`. -/
structure Site where (links : Array Link) (first last : Nat)
deriving Inhabited
def Site.of (links : Array Link) : Site :=
  ⟨links, links.foldl (min · ·.block) 4000000000, links.foldl (max · ·.block) 0⟩

structure Columns where (sites : Array Site) (siteOf : Array Nat) (channelOf : Array UInt32)
/-- Row `i` times the values `x` of the slots. -/
def Columns.row (A : Columns) (x : Nat → K) (i : Nat) : K :=
  let links := (A.sites.nth (A.siteOf.nth i)).links
  ∑ p < links.size, (links.nth p).dot (A.channelOf.nth i).toNat x

theorem toNat_next {k stop : USize} (h : k.toNat < stop.toNat) : (k + 1).toNat = k.toNat + 1 := by
  rw [USize.toNat_add, USize.toNat_one]
  exact Nat.mod_eq_of_lt (Nat.lt_of_le_of_lt h stop.toNat_lt_size)

@[noinline] def addEight (base : Nat) (cells : Words) (a b c d e f g h : Int64) : Words :=
  ((((((((cells.add (base + 0) a).add (base + 1) b).add (base + 2) c).add (base + 3) d).add
    (base + 4) e).add (base + 5) f).add (base + 6) g).add (base + 7) h)

/-- Adds the terms from `k` to `stop` to the eight sums, and those to the cells from `base` on. With
these types the loop calls no function, so the sums stay in registers. -/
def addColumn (column : @& Array Eight) (channels : @& Array UInt32) (factors : @& Array Int32)
    (stop : USize) (fits : stop.toNat ≤ channels.size ∧ stop.toNat ≤ factors.size) (base : Nat)
    (cells : Words) (k : USize) (a b c d e f g h : Int64) : Words :=
  if below : k < stop then
    have below := USize.lt_iff_toNat_lt.1 below
    let channel := (channels.uget k (by omega)).toUSize
    if known : channel < column.usize then
      let x := (factors.uget k (by omega)).toInt64
      let w :=
        column.uget channel (Nat.lt_of_lt_of_le (USize.lt_iff_toNat_lt.1 known) (Nat.mod_le ..))
      addColumn column channels factors stop fits base cells (k + 1) (a + x * w.get 0)
        (b + x * w.get 1) (c + x * w.get 2) (d + x * w.get 3) (e + x * w.get 4) (f + x * w.get 5)
        (g + x * w.get 6) (h + x * w.get 7)
    else #[]
  else addEight base cells a b c d e f g h
termination_by stop.toNat - k.toNat
decreasing_by rw [toNat_next below]; omega

theorem addColumn_adds {column channels factors stop fits base cells} (left : Nat) (k : USize)
    (ends : k.toNat + left = stop.toNat) (sums : Nat → Int64)
    (room : ∀ l, (sums l).toInt.natAbs +
      2 ^ 31 * (∑ i < left, (factors.nth (k.toNat + i)).toInt.natAbs) < 2 ^ 63) :
    Adds x cells
      (addColumn column channels factors stop fits base cells k
        (sums 0) (sums 1) (sums 2) (sums 3) (sums 4) (sums 5) (sums 6) (sums 7))
      ((∑ l < 8, ⟪(sums l).toInt⟫ * x (base + l)) +
        ∑ i < left, ⟪(factors.nth (k.toNat + i)).toInt⟫ * ∑ l < 8,
          ⟪((column.nth (channels.nth (k.toNat + i)).toNat).get l).toInt⟫ * x (base + l)) := by
  have first {α} [Add α] [OfNat α 0] (assoc : ∀ a b c : α, a + b + c = a + (b + c))
      (zero : ∀ a : α, 0 + a = a + 0) (f : Nat → α) (k n) :
      (∑ i < n + 1, f (k + i)) = f k + ∑ i < n, f (k + 1 + i) := by
    induction n with
    | zero => exact zero _
    | succ n ih => rw [sum_succ, ih, sum_succ, assoc, Nat.add_assoc, Nat.add_comm 1]
  induction left generalizing k sums with
  | zero =>
    rw [addColumn, dif_neg (by rw [USize.lt_iff_toNat_lt]; omega), addEight]
    have := Adds.fold (x := x) (n := 8) (step := fun l cells => cells.add (base + l) (sums l)) cells
      fun l _ cells => Words.adds _ _ _
    simp only [Nat.fold_succ, Nat.fold_zero] at this
    exact this.of_eq (Lean.Grind.Semiring.add_zero _).symm
  | succ left ih =>
    have below : k.toNat < stop.toNat := by omega
    have next := toNat_next below
    have read {α} [Inhabited α] (a : Array α) (i h) : a.uget i h = a.nth i.toNat := by
      simp [nth_eq, h]
    rw [addColumn, dif_pos (USize.lt_iff_toNat_lt.2 below)]; dsimp only; split
    case isFalse => exact .failed _ _
    rw [read column _ _, read factors _ _, read channels _ _, UInt32.toNat_toUSize]; clear read
    simp only [first Nat.add_assoc (by omega) fun k => (factors.nth k).toInt.natAbs] at room
    rw [first Lean.Grind.Semiring.add_assoc (fun _ => Lean.Grind.Semiring.add_comm ..) fun k =>
      ⟪(factors.nth k).toInt⟫ * ∑ l < 8,
      ⟪((column.nth (channels.nth k).toNat).get l).toInt⟫ * x (base + l)]
    rw [← Int32.toInt_toInt64] at room ⊢
    generalize column.nth (channels.nth k.toNat).toNat = w,
      (factors.nth k.toNat).toInt64 = c at room ⊢
    have small (l) : (c.toInt * (w.get l).toInt).natAbs ≤ c.toInt.natAbs * 2 ^ 31 :=
      Int.natAbs_mul .. ▸ Nat.mul_le_mul_left _ (w.range l)
    have exact (l) : (sums l + c * w.get l).toInt = (sums l).toInt + c.toInt * (w.get l).toInt := by
      have := small l; have := room l; no_wrap
    refine (ih (k + 1) (by omega) (fun l => sums l + c * w.get l) fun l => by
      have := small l; have := room l; rw [exact, next]; omega).of_eq ?_
    simp only [next, exact, ofInt_add, ofInt_mul, Lean.Grind.Semiring.right_distrib, sum_add,
      Lean.Grind.Semiring.mul_assoc, ← mul_sum, Lean.Grind.Semiring.add_assoc]

namespace Columns
/-- Where the units from `k` on leave their site. -/
def runEnd (siteOf units : @& Array Nat) (site k : Nat) : Nat :=
  if h : k < units.size then
    if siteOf.nth units[k] = site then runEnd siteOf units site (k + 1) else k
  else k
theorem runEnd_spec (siteOf units site k) : ∀ i, k ≤ i → i < runEnd siteOf units site k →
    siteOf.nth (units.nth i) = site := by
  fun_induction runEnd siteOf units site k <;> intro i low high <;> try omega
  rename_i k h same ih
  rcases Nat.eq_or_lt_of_le low with rfl | low
  · simpa [nth_eq, h] using same
  · exact ih i low high

/-- Adds the products of the coefficients from `k` on. The cells start at block `first`. -/
def addRuns (A : @& Columns) (units : @& Array Nat) (channels : @& Array UInt32)
    (factors : @& Array Int32) (first : Nat) (k : Nat) (cells : Words) : Words :=
  if k = units.size then cells else
  let site := A.siteOf.nth (units.nth k)
  let stop := runEnd A.siteOf units site k
  if h : k < stop ∧ stop < 4294967295 ∧ stop ≤ channels.size ∧ stop ≤ factors.size then
    let links := (A.sites.nth site).links
    addRuns A units channels factors first stop <| links.size.fold (init := cells) fun p _ cells =>
      let link := links.nth p
      if first ≤ link.block then addColumn link.column channels factors (.ofNat32 stop (by omega))
        h.2.2 ((link.block - first) * 8) cells (.ofNat32 k (by omega)) 0 0 0 0 0 0 0 0 else #[]
  else #[]
termination_by channels.size - k
decreasing_by exact Nat.sub_lt_sub_left (by omega) h.1

theorem addRuns_adds (A : Columns) {c : Share} (small : c.norm < 2147483648) (first k cells) :
    Adds (fun s => x (first * 8 + s)) cells
      (A.addRuns c.units (c.units.map A.channelOf.nth) (c.words.map (·.get.toInt32)) first k cells)
      (∑ i < c.size - k, ⟪(c.words.at (k + i)).toInt⟫ * A.row x (c.units.nth (k + i))) := by
  fun_induction A.addRuns c.units (c.units.map A.channelOf.nth)
    (c.words.map (·.get.toInt32)) first k cells
  · simpa [Share.size] using Adds.refl _
  case case3 => exact .failed _ _
  rename_i k cells _ site stop h links ih
  have inside : stop ≤ c.size := by simpa [Share.size] using h.2.2.1
  have same := runEnd_spec A.siteOf c.units site k
  have factor {i} (hi : i < stop - k) :
      (Array.nth (c.words.map (·.get.toInt32)) (k + i)).toInt = (c.words.at (k + i)).toInt := by
    have short := c.le_norm (k := k + i) (by omega)
    have known : k + i < c.words.size := by rw [c.same]; exact show _ < c.size by omega
    rw [Words.at, dif_pos known] at short ⊢
    simp only [nth_eq, Array.getElem?_map, Array.getElem?_eq_getElem known, Option.map_some,
      Option.getD_some, Int64.toInt_toInt32]
    exact Int.bmod_eq_of_le (by omega) (by omega)
  have room : (∑ i < stop - k, (c.words.at (k + i)).toInt.natAbs) ≤ c.norm := by
    have parts (f : Nat → Nat) (a b) : sum (a + b) f = sum a f + ∑ i < b, f (a + i) := by
      induction b <;> simp_all [← Nat.add_assoc, sum_succ]
    rw [c.norm_eq, show c.size = k + (stop - k) + (c.size - stop) by omega, parts, parts]; omega
  refine ((Adds.fold (gain := fun p => ∑ i < stop - k, ⟪(c.words.at (k + i)).toInt⟫ *
      (links.nth p).dot (A.channelOf.nth (c.units.nth (k + i))).toNat x)
    (step := fun p cells => if first ≤ (links.nth p).block then addColumn (links.nth p).column _ _
      (.ofNat32 stop (by omega)) h.2.2 (((links.nth p).block - first) * 8) cells
      (.ofNat32 k (by omega)) 0 0 0 0 0 0 0 0 else #[])
    cells fun p _ cells => ?_).trans ih).of_eq ?_
  · split
    case isFalse => exact .failed _ _
    refine (addColumn_adds (stop - k) _ (show k + _ = stop by omega) (fun _ => 0) fun _ => by
      rw [Int64.toInt_zero, USize.toNat_ofNat32, sum_ext fun _ hi =>
        congrArg _ (factor hi)]; omega).of_eq ?_
    rw [sum_eq_zero (n := 8) fun _ _ => by simp [Lean.Grind.Semiring.zero_mul],
      Lean.Grind.AddCommMonoid.zero_add, USize.toNat_ofNat32]
    refine sum_ext fun i hi => factor hi ▸ congrArg _ (sum_ext fun l _ => ?_)
    rw [show (c.units.map A.channelOf.nth).nth (k + i) = A.channelOf.nth (c.units.nth (k + i)) by
      simp [nth_eq (c.units.map _), nth_eq c.units, show k + i < c.units.size by
        unfold Share.size at inside; omega]]
    congr 2; omega
  · rw [show c.size - k = stop - k + (c.size - stop) by omega, sum_append, sum_comm]; congr 1
    · exact sum_ext fun i hi => by rw [← mul_sum, row, same (k + i) (by omega) (by omega)]
    · exact sum_ext fun i _ => by rw [show k + (stop - k + i) = stop + i by omega]

/-- cᵀA, as a share of `node`, on the values that can be other than 0. -/
def product (A : @& Columns) (L : @& Layout n) (ends : @& Ends) (node : Nat) (exponent : Int)
    (c : @& Share) (small : c.norm < 2147483648) :
    Check { t : Share // t.node = node ∧ t.exponent = exponent ∧ ∀ (K : Type) [OrderedField K]
      (x : Nat → K), ends.Holds n x → t.dot x = c.dot (A.row (L.spread x)) } := do
  let site k := A.sites.nth (A.siteOf.nth (c.units.nth k))
  let count := if A.sites.size = 1 then min c.size 1 else c.size
  let first := count.fold (fun k _ least => min least (site k).first) L.units.size
  let last := count.fold (fun k _ most => max most (site k).last) 0
  let cells := A.addRuns c.units (c.units.map A.channelOf.nth) (c.words.map (·.get.toInt32)) first 0
    (.zeros ((last - first + 1) * 8))
  let ⟨whole⟩ ← need (0 < cells.size) tooLarge
  return ⟨L.share node exponent (first * 8) cells ends.isLive, Share.node_build ..,
    Share.exponent_build .., fun K _ x holds => by
      rw [L.dot_share _ _ _ _ holds.dead, (A.addRuns_adds small first 0 _ whole).2, Words.dot_zeros,
        Lean.Grind.AddCommMonoid.zero_add]
      simp only [Share.dot, Nat.zero_add, Nat.sub_zero]⟩

/-- The least of `sign` times row `i`, for bounds by slot. -/
@[specialize] def least (A : @& Columns) (sign : Int64 → Int64) (lower upper : @& Words) (i : Nat) :
    Wide :=
  let links := (A.sites.nth (A.siteOf.nth i)).links; let channel := (A.channelOf.nth i).toNat
  links.size.fold (init := {}) fun p _ sum =>
    let link := links.nth p; let w := link.column.nth channel; let base := link.block * 8
    foldEight (start := sum) fun l sum => if w.get l = 0 then sum
      else sum.addLeast (sign (w.get l)) (lower.at (base + l)) (upper.at (base + l))
theorem least_le (A : Columns) {sign : Int64 → Int64} {factor : Int} {lower upper : Words} (i)
    (signs : ∀ w : Int64, w.toInt.natAbs ≤ 2 ^ 31 → (sign w).toInt = factor * w.toInt)
    (h : ∀ s, ⟪(lower.at s).toInt⟫ ≤ x s ∧ x s ≤ ⟪(upper.at s).toInt⟫) :
    ⟪(A.least sign lower upper i).value⟫ ≤ ⟪factor⟫ * A.row x i := by
  simp only [row, Link.dot, mul_sum]
  refine Std.le_trans (Wide.value_fold {} fun p _ sum => ?_) (Std.le_of_eq (by
    rw [Wide.value_long, ofInt_zero, Lean.Grind.AddCommMonoid.zero_add]))
  dsimp only; rw [foldEight_eq]; refine Wide.value_fold sum fun l _ sum => ?_
  generalize (((A.sites.nth (A.siteOf.nth i)).links.nth p).column.nth (A.channelOf.nth i).toNat) = w
  split
  · simp [‹w.get l = 0›, Lean.Grind.Semiring.zero_mul, Lean.Grind.Semiring.mul_zero,
      Lean.Grind.Semiring.add_zero]
  · rw [← Lean.Grind.Semiring.mul_assoc, ← ofInt_mul, ← signs _ (w.range l)]
    exact sum.addLeast_le _ (h _)
end Columns

end Hullproof
