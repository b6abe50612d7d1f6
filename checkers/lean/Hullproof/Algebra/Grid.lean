import Hullproof.Algebra.Lists
/-! Rounding to multiples of a step, and linear forms whose coefficients are rounded on the way back
through a graph. -/
namespace Hullproof
variable {K : Type} [OrderedField K]

theorem num_eq (q : Rat) : (q.num : Rat) = (q.den : Int) * q := by
  conv => rhs; rhs; rw [← Rat.mkRat_self q, Rat.mkRat_eq_div]
  rw [Rat.mul_comm]; exact (Rat.div_mul_cancel (Rat.ne_of_gt (Rat.natCast_pos.2 q.den_pos))).symm
/-- ⌊x / step⌋, with no common divisor to find. -/
def steps (step x : Rat) : Int := x.num * step.den / (x.den * step.num)
theorem steps_le {step : Rat} (pos : 0 < step) (x) : steps step x * step ≤ x := by
  have bottom : 0 < (x.den : Int) * step.num :=
    Int.mul_pos (Int.natCast_pos.2 x.den_pos) (by simpa [Rat.lt_iff] using pos)
  have low := Rat.intCast_le_intCast.2 (Int.ediv_mul_le (x.num * step.den) (Int.ne_of_gt bottom))
  rw [← steps] at low; simp only [Rat.intCast_mul, num_eq, Rat.intCast_natCast] at low
  refine le_of_mul_le (mul_pos (Rat.natCast_pos.2 x.den_pos) (Rat.natCast_pos.2 step.den_pos)) ?_
  clear bottom; generalize (x.den : Rat) = a, (step.den : Rat) = b, (steps step x : Rat) = n at *
  grind

/-- The step 0 stands for no rounding. -/
def down (step x : Rat) : Rat :=
  if 0 < step then mkRat (steps step x * step.num) step.den else x
def up (step x : Rat) : Rat := -down step (-x)
theorem down_le (K : Type) [OrderedField K] (step x) : (⟦down step x⟧ : K) ≤ ⟦x⟧ := cast_le K <| by
  unfold down; split
  · rw [Rat.mkRat_eq_div, Rat.intCast_mul, Rat.div_def, Rat.mul_assoc, ← Rat.div_def,
      ← Rat.mkRat_eq_div, Rat.mkRat_self]
    exact steps_le ‹_› x
  · exact Rat.le_refl
theorem le_up (K : Type) [OrderedField K] (step x) : (⟦x⟧ : K) ≤ ⟦up step x⟧ := by
  have := down_le K step (-x); simp only [up, ofRat_neg] at *; grind
def clamp (x least most : Rat) : Rat := min (max x least) most
theorem clamp_le {x : K} {a l : Rat} (u) (ha : ⟦a⟧ ≤ x) (hl : ⟦l⟧ ≤ x) : ⟦clamp a l u⟧ ≤ x := by
  have := min_cases K (max a l) u; have := max_cases K a l; unfold clamp; grind
theorem le_clamp {x : K} {a u : Rat} (l) (ha : x ≤ ⟦a⟧) (hu : x ≤ ⟦u⟧) : x ≤ ⟦clamp a l u⟧ := by
  have := min_cases K (max a l) u; have := max_cases K a l; unfold clamp; grind

def bitLength (n : Nat) : Nat := if n = 0 then 0 else n.log2 + 1
/-- The least integer whose square is at least `n`. -/
def rootAbove (n : Nat) : Nat := if n = 0 then 0 else (n - 1).sqrt + 1

/-- The integer nearest to q · x, halves upwards. -/
@[inline] def nearest (q : Rat) (x : Int) : Int :=
  if q.den = 1 then x * q.num else (2 * (x * q.num) + q.den) / (2 * q.den)
def doubtOf (q : Rat) : Rat := if q.den = 1 then 0 else 1 / 2
theorem near_nearest (q : Rat) (x : Int) : Near (⟦q * x⟧ : K) ⟦nearest q x⟧ ⟦doubtOf q⟧ := by
  have pos : (0 : Rat) < q.den := Rat.natCast_pos.2 q.den_pos
  have num : (q.num : Rat) = q * q.den := (num_eq q).trans (Rat.mul_comm ..)
  refine Near.of_abs ?_
  unfold nearest doubtOf; split
  · rename_i one; rw [Rat.intCast_mul, num, one]; simp [Rat.mul_comm, Rat.sub_self]
  · have den : (0 : Int) < 2 * q.den := by have := q.den_pos; omega
    have low := Rat.intCast_le_intCast.2 (Int.mul_ediv_self_le (x := 2 * (x * q.num) + q.den)
      (Int.ne_of_gt den))
    have high :=
      Rat.intCast_lt_intCast.2 (Int.lt_mul_ediv_self_add (x := 2 * (x * q.num) + q.den) den)
    generalize (2 * (x * q.num) + q.den) / (2 * q.den) = y at *
    simp only [Rat.intCast_add, Rat.intCast_mul, Rat.intCast_natCast, num,
      Rat.intCast_ofNat] at low high
    clear num den; generalize (q.den : Rat) = d, (x : Rat) = x, (y : Rat) = y at *
    have : 2 * y ≤ 2 * (q * x) + 1 := le_of_mul_le pos (by grind)
    have : 2 * (q * x) ≤ 2 * y + 1 := le_of_mul_le pos (by grind)
    rw [abs_def]; clear low high; generalize q * x = t at *; split <;> grind

def Vec.isZero (n : Nat) (v : Vec) : Bool := ∀ i < n, v.integers.nth i = 0
/-- The sum of some vectors in multiples of `unit`, and the most that rounding has changed an
entry. -/
def gather (n : Nat) (unit : Rat) (pos : 0 < unit) : (shares : List Vec) →
    { found : Array Int × Rat //
    ∀ (K : Type) [OrderedField K], ∀ i < n, Near (K := K) (total shares (·.val i))
      (Vec.val ⟨found.1, unit⟩ i) ⟦found.2⟧ }
  | [] => ⟨(#[], 0), fun K _ i _ => by simp [Vec.val, Vec.nth, nth_eq, Near]; grind⟩
  | share :: rest =>
    let ⟨(sum, loss), h⟩ := gather n unit pos rest
    if zero : share.isZero n then ⟨(sum, loss), fun K _ i hi => by
      have : share.val (K := K) i = 0 := by simp [Vec.val, Vec.nth, of_decide_eq_true zero i hi]
      rw [total_cons, this, Lean.Grind.AddCommMonoid.zero_add]; exact h K i hi⟩ else
    let q := share.scale / unit
    ⟨(table n fun i => nearest q (share.integers.nth i) + sum.nth i, unit * doubtOf q + loss),
        fun K _ i hi => by
      have := ((near_nearest (K := K) q (share.integers.nth i)).scale unit).add (h K i hi)
      rw [Rat.abs_of_nonneg (Rat.le_of_lt pos), ← ofRat_mul, ← Rat.mul_assoc, Rat.mul_comm unit,
        Rat.div_mul_cancel (Rat.ne_of_gt pos)] at this
      simpa only [total_cons, Vec.val, Vec.nth, nth_table _ hi, Rat.intCast_add, Rat.mul_add,
        ofRat_add, ofRat_mul] using this⟩

/-- A linear form in the values of a graph's nodes: coefficients for some nodes, which may come
twice. -/
abbrev Shares := List (Nat × Vec)
def Shares.value (shares : Shares) (g : Graph) (z : Nat → Nat → K) : K :=
  total shares fun s => dot (g.width s.1) s.2.val (z s.1)
@[simp] theorem Shares.value_nil (g) (z : Nat → Nat → K) : Shares.value [] g z = 0 := rfl
@[simp] theorem Shares.value_cons (v c rest g) (z : Nat → Nat → K) :
    Shares.value ((v, c) :: rest) g z = dot (g.width v) c.val (z v) + Shares.value rest g z := rfl
@[simp] theorem Shares.value_append (a b : Shares) (g) (z : Nat → Nat → K) :
    (a ++ b).value g z = a.value g z + b.value g z := total_append ..
def Shares.of (shares : Shares) (v : Nat) : List Vec := (shares.filter (·.1 == v)).map (·.2)
def Shares.without (shares : Shares) (v : Nat) : Shares := shares.filter (!·.1 == v)

/-- Node `v`'s coefficients as one vector. -/
def Shares.take (shares : Shares) (g : Graph) (v : Nat) (unit : Rat) (pos : 0 < unit) :
    { found : Vec × Rat //
    ∀ (K : Type) [OrderedField K] (z : Nat → Nat → K) (reach : Nat → K),
      (∀ j < g.width v, Near (z v j) 0 (reach j)) →
      Near (shares.value g z) (dot (g.width v) found.1.val (z v) + (shares.without v).value g z)
          (⟦found.2⟧ * sum (g.width v) reach) } :=
  let ⟨(c, loss), h⟩ := gather (g.width v) unit pos (shares.of v)
  ⟨(⟨c, unit⟩, loss), fun K _ z reach small => by
    have near := Near.dot small (h K)
    rw [dot_total, Shares.of, total_map, dot_comm (y := Vec.val _),
      show dot _ reach (fun _ => ⟦loss⟧) = _ from (sum_mul _).symm,
      total_ext (g := fun s => dot (g.width s.1) s.2.val (z s.1)) fun s hs => by
        rw [eq_of_beq (List.mem_filter.1 hs).2, dot_comm]] at near
    rw [value, total_split (·.1 == v)]; unfold Near at *
    simp only [value, without]; clear h small; grind⟩

end Hullproof
