import Hullproof.Pairs.Leaves
/-! In a convex set, a bound on how fast a node changes can be pieced together. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {g : Graph} {S : Run g none → Prop} {r : Ratio}

def segment (x y : Nat → K) (τ : K) (j : Nat) : K := x j + τ * (y j - x j)
def Convex (S : Run g none → Prop) : Prop := ∀ (K : Type) [FieldFor g K] (x y : Nat → K) (τ : K),
  0 ≤ τ → τ ≤ 1 → Inside S x → Inside S y → Inside S (segment x y τ)

theorem mean_le {a b c d τ : K} (pos : 0 ≤ τ) (small : τ ≤ 1) (left : a ≤ c) (right : b ≤ d) :
    a + τ * (b - a) ≤ c + τ * (d - c) := by
  have := mul_le_mul pos right; have := mul_le_mul (show 0 ≤ 1 - τ by grind) left; grind
theorem mean_same (a τ : K) : a + τ * (a - a) = a := by grind

theorem Convex.below (h : Convex S) (j : Nat) (level : Rat) :
    Convex fun w => S w ∧ w.z 0 j ≤ ⟦level⟧ := fun K _ x y τ pos small ⟨p, hx⟩ ⟨q, hy⟩ =>
  (h K x y τ pos small ⟨p, hx.1⟩ ⟨q, hy.1⟩).imp fun _ inside => ⟨inside, by
    have := mean_le (K := K) pos small hx.2 hy.2
    simpa only [Graph.value_zero, mean_same, segment] using this⟩
theorem Convex.above (h : Convex S) (j : Nat) (level : Rat) :
    Convex fun w => S w ∧ ⟦level⟧ ≤ w.z 0 j := fun K _ x y τ pos small ⟨p, hx⟩ ⟨q, hy⟩ =>
  (h K x y τ pos small ⟨p, hx.1⟩ ⟨q, hy.1⟩).imp fun _ inside => ⟨inside, by
    have := mean_le (K := K) pos small hx.2 hy.2
    simpa only [Graph.value_zero, mean_same, segment] using this⟩

/-- A distance can shrink across two pieces, although it does in neither. -/
abbrev Ratio.MaySplit (r : Ratio) : Prop := r.isMost ∨ r.measure matches .slope ..

theorem Ratio.compares_parts {x y : Nat → K} {τ : K} (pos : 0 ≤ τ) (small : τ ≤ 1)
    (h : r.Compares g x y) : r.Compares g x (segment x y τ) ∧ r.Compares g (segment x y τ) y := by
  unfold Compares at *; split
  next i _ measure =>
    rw [measure] at h
    have := mean_le pos small (Std.le_refl (x i)) h.2
    have := mean_le pos small h.2 (Std.le_refl (y i))
    simp only [segment]; grind
  · exact ⟨trivial, trivial⟩

theorem Ratio.holds_through {x y : Nat → K} {τ : K} (fits : r.Fits g) (may : r.MaySplit)
    (pos : 0 ≤ τ) (small : τ ≤ 1) (first : r.Holds g x (segment x y τ))
    (second : r.Holds g (segment x y τ) y) : r.Holds g x y := by
  have rest : 0 ≤ 1 - τ := by clear fits may first second; grind
  have bound := fits.2.2; clear fits
  unfold Holds at *; unfold MaySplit at may
  generalize g.value x r.node = a, g.value (segment x y τ) r.node = m, g.value y r.node = b at *
  cases measure : r.measure <;> cases most : r.isMost <;>
    simp only [measure, most, Bool.false_eq_true, or_self] at may first second bound ⊢
  · have left : dist2 (g.width 0) x (segment x y τ) = τ ^ 2 * dist2 (g.width 0) x y := by
      simp only [dist2, mul_sum, segment]; exact sum_ext fun _ _ => by clear first second; grind
    have right : dist2 (g.width 0) (segment x y τ) y = (1 - τ) ^ 2 * dist2 (g.width 0) x y := by
      simp only [dist2, mul_sum, segment]
      exact sum_ext fun _ _ => by clear first second left; grind
    rw [left, dist2_eq] at first; rw [right, dist2_eq] at second
    have := norm_add (n := g.width r.node) (x := fun i => a i - m i)
      (y := fun i => m i - b i) pos rest
      (mul_nonneg (cast_nonneg K bound) (dist2_nonneg (n := g.width 0) (x := x) (y := y)))
      (by clear second left right; grind) (by clear first left right; grind)
    rw [sum_ext (g := fun i => (a i - b i) ^ 2)
      fun _ _ => by clear first second left right; grind] at this
    clear first second left right; rw [dist2]; grind
  · intro e near i hi
    have part (s : K) (pos : 0 ≤ s) (j) (hj : j < g.width 0) :=
      (near j hj).imp (mul_le_mul pos) (mul_le_mul pos)
    have left := first (τ * e) (fun j hj => by
      have := part τ pos j hj; clear first second near part; unfold Near segment; grind) i hi
    have right := second ((1 - τ) * e) (fun j hj => by
      have := part _ rest j hj; clear first second near part left; unfold Near segment; grind) i hi
    clear first second near part; unfold Near at *; grind
  all_goals grind

theorem Ratio.HoldsOn.join {j : Nat} {level : Rat} (fits : r.Fits g) (may : r.MaySplit)
    (convex : Convex S) (low : r.HoldsOn fun w => S w ∧ w.z 0 j ≤ ⟦level⟧)
    (high : r.HoldsOn fun w => S w ∧ ⟦level⟧ ≤ w.z 0 j) :
    r.HoldsOn S := fun K _ x y hx hy compares => by
  have below {x y : Nat → K} (hx : Inside S x) (hy : Inside S y)
      (p : x j ≤ ⟦level⟧) (q : y j ≤ ⟦level⟧) :=
    low K x y (hx.imp fun _ h => ⟨h, by simpa using p⟩) (hy.imp fun _ h => ⟨h, by simpa using q⟩)
  have above {x y : Nat → K} (hx : Inside S x) (hy : Inside S y)
      (p : ⟦level⟧ ≤ x j) (q : ⟦level⟧ ≤ y j) :=
    high K x y (hx.imp fun _ h => ⟨h, by simpa using p⟩) (hy.imp fun _ h => ⟨h, by simpa using q⟩)
  clear low high
  rcases Std.le_total (a := x j) (b := ⟦level⟧) with p | p <;>
    rcases Std.le_total (a := y j) (b := ⟦level⟧) with q | q
  · exact below hx hy p q compares
  · obtain ⟨τ, pos, small, (same : _ = segment x y τ j)⟩ := exists_share p q
    have middle := convex K x y τ pos small hx hy; have parts := compares_parts pos small compares
    exact holds_through fits may pos small (below hx middle p (Std.le_of_eq same.symm) parts.1)
      (above middle hy (Std.le_of_eq same) q parts.2)
  · obtain ⟨τ, pos, small, same⟩ := exists_share (a := -x j) (m := -⟦level⟧) (b := -y j)
      (by clear below above; grind) (by clear below above; grind)
    have same : segment x y τ j = ⟦level⟧ := by clear below above; unfold segment; grind
    have middle := convex K x y τ pos small hx hy; have parts := compares_parts pos small compares
    exact holds_through fits may pos small (above hx middle p (Std.le_of_eq same.symm) parts.1)
      (below middle hy (Std.le_of_eq same) q parts.2)
  · exact above hx hy p q compares

/-! ## The regions of claims are convex -/
variable {n : Nat} {x y : Nat → K} {τ : K}
theorem InBox.segment {lower upper} (pos : 0 ≤ τ) (small : τ ≤ 1) (hx : InBox n lower upper x)
    (hy : InBox n lower upper y) : InBox n lower upper (segment x y τ) := fun j hj =>
  ⟨Std.le_trans (Std.le_of_eq (mean_same _ τ).symm) (mean_le pos small (hx j hj).1 (hy j hj).1),
    Std.le_trans (mean_le pos small (hx j hj).2 (hy j hj).2) (Std.le_of_eq (mean_same _ τ))⟩

theorem InHull.segment {p : Nat → Nat → K} {T} (pos : 0 ≤ τ) (small : τ ≤ 1) (hx : InHull n p T x)
    (hy : InHull n p T y) : InHull n p T (segment x y τ) := by
  obtain ⟨m, index, weight, ok, one, same⟩ := hx
  obtain ⟨m', index', weight', ok', one', same'⟩ := hy
  have past (k) : ¬ m + k < m := by omega
  refine ⟨m + m', fun k => if k < m then index k else index' (k - m),
    fun k => if k < m then (1 - τ) * weight k else τ * weight' (k - m),
    fun k hk => ?_, ?_, fun j hj => ?_⟩
  · by_cases early : k < m <;> simp only [early, if_true, if_false]
    · exact (ok k early).imp id (mul_nonneg (by clear ok ok' same same' past; grind))
    · exact (ok' _ (by omega)).imp id (mul_nonneg pos)
  all_goals simp +contextual only [sum_append, past, if_true, if_false, Nat.add_sub_cancel_left,
    Lean.Grind.Semiring.mul_assoc, ← mul_sum]
  · clear ok ok' same same' past; grind
  · rw [Hullproof.segment, ← same j hj, ← same' j hj]; clear ok ok' same same' past; grind

theorem Domain.Has.segment {c : Subject} {d : Domain} (pos : 0 ≤ τ) (small : τ ≤ 1) (hx : d.Has c x)
    (hy : d.Has c y) : d.Has c (segment x y τ) := by
  cases d with
  | box lower upper => exact InBox.segment pos small hx hy
  | around b =>
    obtain ⟨range, p, hull, near, ball⟩ := hx; obtain ⟨range', q, hull', near', ball'⟩ := hy
    refine ⟨fun ends h => .segment pos small (range ends h) (range' ends h), _,
      .segment pos small hull hull', fun j hj => ?_, fun euclidean => ?_⟩
    · have := mean_le pos small (near j hj).1 (near' j hj).1
      have := mean_le pos small (near j hj).2 (near' j hj).2
      clear range range' near near' ball ball'; unfold Near Hullproof.segment; grind
    · refine Std.le_trans ?_ (mean_same _ τ ▸ mean_le pos small (ball euclidean) (ball' euclidean))
      rw [← sum_sub, mul_sum, ← sum_add]; refine sum_le fun j _ => ?_
      clear range range' near near' ball ball'
      have := mul_nonneg (mul_nonneg pos (show 0 ≤ 1 - τ by grind))
        (sq_nonneg (⟦(b.scales.nth j)⁻¹⟧ * ((x j - p j) - (y j - q j))))
      unfold Hullproof.segment; generalize (⟦(b.scales.nth j)⁻¹⟧ : K) = s at *; grind

end Hullproof
