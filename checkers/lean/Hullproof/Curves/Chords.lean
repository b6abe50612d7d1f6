import Hullproof.Curves.Table
import Hullproof.Algebra.Quadratic
/-! The least and the greatest slope of a curve or of the rectifier on an interval. -/
open Lean.Grind
namespace Hullproof
variable {K : Type} [OrderedField K] {f f' f'' : K → K} {a b c least most : K}

theorem exists_share {m : K} (left : a ≤ m) (right : m ≤ b) :
    ∃ τ : K, 0 ≤ τ ∧ τ ≤ 1 ∧ m = a + τ * (b - a) := by
  by_cases pos : 0 < b - a
  · have one := mul_inv pos
    have same : (b - a) * ((m - a) * (b - a)⁻¹) = m - a := by
      rw [CommSemiring.mul_comm (m - a), ← Semiring.mul_assoc, one, Semiring.one_mul]
    generalize (m - a) * (b - a)⁻¹ = τ at same; clear one
    exact ⟨τ, le_of_mul_le pos (by grind), le_of_mul_le pos (by grind), by grind⟩
  · exact ⟨0, by grind, by grind, by grind⟩

/-- A number between `least` and `most` times `h` is such a multiple of `h`. -/
theorem exists_multiple {d h : K} (le : least ≤ most) (between : least * h ≤ d ∧ d ≤ most * h) :
    ∃ s, (least ≤ s ∧ s ≤ most) ∧ d = s * h := by
  obtain ⟨τ, pos, small, same⟩ := exists_share between.1 between.2
  have wide : 0 ≤ most - least := by clear same between; grind
  have := mul_nonneg wide pos; have := mul_le_mul wide small
  exact ⟨least + τ * (most - least), by clear same between; grind, by clear between; grind⟩

/-- Each chord between `a` and `b` has a slope from `least` to `most`. -/
def Chords (f : K → K) (a b least most : K) : Prop :=
  ∀ x y, a ≤ x → x ≤ y → y ≤ b → least * (y - x) ≤ f y - f x ∧ f y - f x ≤ most * (y - x)

namespace Chords
theorem widen {low high : K} (h : Chords f a b least most) (below : low ≤ least)
    (above : most ≤ high) : Chords f a b low high := fun x y p q r =>
  have pos : 0 ≤ y - x := by clear h; grind
  ⟨Std.le_trans (mul_le_mul_right pos below) (h x y p q r).1,
    Std.le_trans (h x y p q r).2 (mul_le_mul_right pos above)⟩

theorem append (left : Chords f a c least most) (right : Chords f c b least most) :
    Chords f a b least most := fun x y p q r => by
  rcases Std.le_total (a := y) (b := c) with early | after
  · exact left x y p q early
  rcases Std.le_total (a := c) (b := x) with late | before
  · exact right x y late q r
  have := left x c p before (Std.le_refl _); have := right c y (Std.le_refl _) after r
  clear left right; grind

theorem slope (h : Chords f a b least most) (le : least ≤ most) {x y : K} (hx : a ≤ x ∧ x ≤ b)
    (hy : a ≤ y ∧ y ≤ b) : ∃ s, (least ≤ s ∧ s ≤ most) ∧ f y - f x = s * (y - x) := by
  rcases Std.le_total (a := x) (b := y) with up | down
  · exact exists_multiple le (h x y hx.1 up hy.2)
  · obtain ⟨s, inside, same⟩ := exists_multiple le (h y x hy.1 down hx.2)
    exact ⟨s, inside, by clear h inside; grind⟩

theorem of_convex (h : Bends 1 f f' a b) : Chords f a b (f' a) (f' b) := fun x y p q r => by
  have rises (s t : K) (p : a ≤ s) (q : s ≤ t) (r : t ≤ b) : f' s ≤ f' t := by
    by_cases same : s = t
    · rw [same]; exact Std.le_refl _
    have one := h s t ⟨p, Std.le_trans q r⟩ ⟨Std.le_trans p q, r⟩
    have other := h t s ⟨Std.le_trans p q, r⟩ ⟨p, Std.le_trans q r⟩
    clear h; exact le_of_mul_le (c := t - s) (by clear one other; grind) (by grind)
  have pos : 0 ≤ y - x := by clear h rises; grind
  have := mul_le_mul pos (rises a x (Std.le_refl _) p (Std.le_trans q r))
  have := mul_le_mul pos (rises y b (Std.le_trans p q) r (Std.le_refl _))
  have := h x y ⟨p, Std.le_trans q r⟩ ⟨Std.le_trans p q, r⟩
  have := h y x ⟨Std.le_trans p q, r⟩ ⟨p, Std.le_trans q r⟩
  clear h rises; grind

theorem of_concave (h : Bends (-1) f f' a b) : Chords f a b (f' b) (f' a) := fun x y p q r => by
  have := of_convex (f := fun t => -f t) (f' := fun t => -f' t) (a := a) (b := b)
    (fun x y hx hy => by have := h x y hx hy; clear h; grind) x y p q r
  clear h; grind

theorem of_smooth [Lawful K] {M : K} (s : Smooth f f') (t : Smooth f' f'')
    (small : ∀ z, a ≤ z → z ≤ b → Near (f'' z) 0 M) :
    Chords f a b (f' a - M * (b - a)) (f' a + M * (b - a)) := fun x y p q r => by
  have near (z : K) (left : a ≤ z) (right : z ≤ b) : Near (f' z) (f' a) (M * (b - a)) := by
    have := mul_le_mul (small z left right).nonneg right
    have := t.mean 1 (-M) left fun u p q => by
      have := (small u p (Std.le_trans q right)).2; clear small; grind
    have := t.mean (-1) (-M) left fun u p q => by
      have := (small u p (Std.le_trans q right)).1; clear small; grind
    clear small; unfold Near; grind
  clear small
  have := s.mean 1 (f' a - M * (b - a)) q fun z left right => by
    have := (near z (Std.le_trans p left) (Std.le_trans right r)).2; clear near; grind
  have := s.mean (-1) (-(f' a + M * (b - a))) q fun z left right => by
    have := (near z (Std.le_trans p left) (Std.le_trans right r)).1; clear near; grind
  clear near; grind
end Chords

/-- The curves whose inflections are irrational bend gently near them. -/
abbrev BendsGently (f : Curve) (a b : Rat) : Prop :=
  f = .sin ∨ f = .cos ∨ (f = .silu ∨ f = .gelu) ∧ -3 ≤ a ∧ b ≤ 3
theorem BendsGently.chords [Lawful K] {f : Curve} {a b : Rat} (h : BendsGently f a b) :
    Chords (K := K) (curve f) ⟦a⟧ ⟦b⟧ (derivative f ⟦a⟧ - 8 * (⟦b⟧ - ⟦a⟧))
      (derivative f ⟦a⟧ + 8 * (⟦b⟧ - ⟦a⟧)) := by
  have wave {w w' : K → K} (h : Wave w w') :
      Chords w ⟦a⟧ ⟦b⟧ (w' ⟦a⟧ - 8 * (⟦b⟧ - ⟦a⟧)) (w' ⟦a⟧ + 8 * (⟦b⟧ - ⟦a⟧)) :=
    .of_smooth h.smooth h.next.smooth fun z _ _ => (h.next.next.small z).mono (by grind)
  rcases h with rfl | rfl | ⟨name, left, right⟩
  · exact wave wave_sin
  · exact wave wave_sin.next
  clear wave
  have short (z : K) (p : ⟦a⟧ ≤ z) (q : z ≤ ⟦b⟧) : Near z 0 3 := by
    have left := cast_le K left; have right := cast_le K right
    rw [ofRat_neg, ofRat_numeral 3] at left; rw [ofRat_numeral 3] at right
    clear name; unfold Near; grind
  rcases name with rfl | rfl
  · refine .of_smooth smooth_silu smooth_silu' fun z p q => ?_
    have := sigmoid_pos z; have := sigmoid_lt z
    have turn := (short z p q).mul (x := 2 * sigmoid z - 1) (r := 1) (by unfold Near; grind)
    have slope := Near.mul (a := sigmoid z) (b := 0) (c := 1) (x := 1 - sigmoid z) (r := 1)
      (by unfold Near; grind) (by unfold Near; grind)
    have := slope.mul (x := 2 - siluTurn z) (r := 5) (by
      clear slope short; unfold Near siluTurn at *; grind)
    clear turn slope short; unfold Near sigmoid' at *; grind
  · refine .of_smooth smooth_gelu smooth_gelu' fun z p q => ?_
    have := density_pos z; have := density_le_one z
    have square := (short z p q).square.2.2; have := sq_nonneg z
    have := Near.mul (a := density z) (b := 0) (c := 1) (x := 2 - z ^ 2) (r := 7)
      (by unfold Near; grind) (by clear short; unfold Near; grind)
    clear short square; unfold Near at *; grind

abbrev NeverFalls (f : Curve) : Prop :=
  f = .exp ∨ f = .sigmoid ∨ f = .tanh ∨ f = .erf ∨ f = .softplus ∨ f = .elu
theorem NeverFalls.slope [Lawful K] {f : Curve} (h : NeverFalls f) (t : K) :
    0 ≤ derivative f t := by
  rcases h with rfl | rfl | rfl | rfl | rfl | rfl <;> simp only [derivative]
  · exact Std.le_of_lt (exp_pos t)
  · exact Std.le_of_lt (sigmoid'_pos t)
  · have := sigmoid'_pos (2 * t); grind
  · exact mul_nonneg (by have := (root_two (K := K)).1; grind) (Std.le_of_lt (density_pos _))
  · exact Std.le_of_lt (sigmoid_pos t)
  · have := exp_pos t; unfold elu'; grind
def leastSlope (f : Curve) (least : Rat) : Rat := if NeverFalls f ∧ least < 0 then 0 else least
theorem leastSlope_le [Lawful K] {f : Curve} {least : Rat} {t : K} (h : ⟦least⟧ ≤ derivative f t) :
    ⟦leastSlope f least⟧ ≤ derivative f t := by
  unfold leastSlope; split
  next rises => rw [ofRat_zero]; exact rises.1.slope t
  · exact h

/-- Bounds on the slopes of a curve, or of the rectifier if there is none. -/
abbrev SlopeRange (f : Option Curve) (a b : Rat) :=
  { ends : Rat × Rat // ∀ (K : Type) [OrderedField K], (f.isSome → Lawful K) →
    Chords (K := K) (bend f) ⟦a⟧ ⟦b⟧ ⟦ends.1⟧ ⟦ends.2⟧ }

section
variable (k : Constants) (bits : Nat) (f : Curve) {l u : Rat} (domain : inDomain f l u)

def arcSlopes (a b : Rat) (after : l ≤ a) : Check (SlopeRange f a b) := do
  let jet := jetAt k bits f
  let ⟨le⟩ ← need (a ≤ b) "an interval is empty"
  have left (K : Type) [OrderedField K] [Lawful K] :
    (jet a).Has (curve f (⟦a⟧ : K)) (derivative f ⟦a⟧) := jetIn_has k _ bits domain after
  have right (K : Type) [OrderedField K] [Lawful K] :
    (jet b).Has (curve f (⟦b⟧ : K)) (derivative f ⟦b⟧) :=
      jetIn_has k _ bits domain (Rat.le_trans after le)
  if test : isConvex k jet f a b then
    return ⟨(leastSlope f (jet a).least, (jet b).most), fun K _ laws => have := laws rfl
      (Chords.of_convex (convex_of_test test (left K).1.2 (right K).1.2)).widen
        (leastSlope_le (left K).2.1) (right K).2.2⟩
  else if test : isConcave k jet f a b then
    return ⟨(leastSlope f (jet b).least, (jet a).most), fun K _ laws => have := laws rfl
      (Chords.of_concave (concave_of_test test (left K).1.1 (right K).1.1)).widen
        (leastSlope_le (right K).2.1) (left K).2.2⟩
  else
    let ⟨gentle⟩ ← need (BendsGently f a b) "a curve may have no slope"
    return ⟨((jet a).least - 8 * (b - a), (jet a).most + 8 * (b - a)), fun K _ laws => by
      have := laws rfl; have slope := (left K).2; clear left right
      refine gentle.chords.widen ?_ ?_ <;>
        simp only [ofRat_add, ofRat_sub, ofRat_mul, ofRat_numeral 8] <;>
        clear gentle laws <;> grind⟩

def arcsSlopes (a : Rat) (after : l ≤ a) : (cuts : List Rat) → Check (SlopeRange f a u)
  | [] => arcSlopes k bits f domain a u after
  | cut :: rest =>
    if between : a < cut ∧ cut < u then do
      let ⟨left, onLeft⟩ ← arcSlopes k bits f domain a cut after
      let ⟨right, onRight⟩ ← arcsSlopes cut (Rat.le_trans after (Rat.le_of_lt between.1)) rest
      return ⟨(min left.1 right.1, max left.2 right.2), fun K _ laws =>
        .append ((onLeft K laws).widen (cast_le K (by clear onLeft onRight; grind))
            (cast_le K (by clear onLeft onRight; grind)))
          ((onRight K laws).widen (cast_le K (by clear onLeft onRight; grind))
            (cast_le K (by clear onLeft onRight; grind)))⟩
    else arcsSlopes a after rest
end

def findSlopes (bits : Nat) (l u : Rat) : (f : Option Curve) → Check (SlopeRange f l u)
  | none => return ⟨(if 0 ≤ l ∧ 0 < u then 1 else 0, if 0 < u then 1 else 0),
    fun K _ _ x y p q r => by
      have := relu_cases x; have := relu_cases y
      simp only [bend, ofRat_ite, ofRat_one, ofRat_zero]
      by_cases on : 0 < u
      · by_cases all : 0 ≤ l
        · have := cast_nonneg K all; simp only [on, all, and_self, if_true]; grind
        · simp only [on, all, false_and, if_true, if_false]; grind
      · have := cast_nonpos K (Rat.not_lt.1 on); simp only [on, and_false, if_false]; grind⟩
  | some f => do
    let k ← constants.get
    let ⟨domain⟩ ← need (inDomain f l u) "an argument may leave the domain of its curve"
    if (f = .sin ∨ f = .cos) ∧ 100 / 7 < u - l then
      let some ⟨L, gentle⟩ := steepest k f | throw "a curve may have no slope"
      return ⟨(-L, L), fun K _ laws x y _ le _ => by
        have := laws rfl; have near := gentle K x y le
        simp only [bend, ofRat_neg, Near] at near ⊢; clear gentle laws; grind⟩
    arcsSlopes k bits f domain l Rat.le_refl (cuts bits f l u)

/-- Between any two arguments from `l` to `u`. The bounds are multiples of `step`. -/
def slopesBetween (bits : Nat) (step : Rat) (f : Option Curve) (l u : Rat) :
    Check { ends : Rat × Rat // ∀ (K : Type) [OrderedField K], (f.isSome → Lawful K) →
      ∀ x y : K, ⟦l⟧ ≤ x ∧ x ≤ ⟦u⟧ → ⟦l⟧ ≤ y ∧ y ≤ ⟦u⟧ →
        ∃ s, (⟦ends.1⟧ ≤ s ∧ s ≤ ⟦ends.2⟧) ∧ bend f y - bend f x = s * (y - x) } := do
  let ⟨(least, most), h⟩ ← findSlopes bits l u f
  let ⟨le⟩ ← need (down step least ≤ up step most) "the slopes are out of order"
  return ⟨(down step least, up step most), fun K _ laws _ _ =>
    ((h K laws).widen (down_le ..) (le_up ..)).slope (cast_le K le)⟩

end Hullproof
