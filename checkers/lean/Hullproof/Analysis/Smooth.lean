import Hullproof.Algebra.Field
/-! Derivatives without limits. A function is *smooth* if its tangents miss it by at most a multiple
of the squared distance, on each bounded interval. -/
open Lean.Grind
namespace Hullproof
variable {K : Type} [OrderedField K] {a b c d : K}

theorem inv_pos (h : 0 < a) : 0 < a⁻¹ := Field.IsOrdered.inv_pos_iff.2 h
theorem mul_inv (h : 0 < a) : a * a⁻¹ = 1 := Field.mul_inv_cancel (by grind)
theorem mul_le_mul_both (ha : 0 ≤ a) (hc : 0 ≤ c) (h : a ≤ b) (h' : c ≤ d) : a * c ≤ b * d :=
  Std.le_trans (mul_le_mul ha h') (mul_le_mul_right (Std.le_trans hc h') h)
theorem pow_nonneg (h : 0 ≤ a) : ∀ n : Nat, 0 ≤ a ^ n
  | 0 => by grind
  | n + 1 => Semiring.pow_succ a n ▸ mul_nonneg (pow_nonneg h n) h

open Classical in noncomputable def mag (a : K) : K := if 0 ≤ a then a else -a
theorem mag_cases (a : K) : 0 ≤ a ∧ mag a = a ∨ a ≤ 0 ∧ mag a = -a := by unfold mag; grind
theorem mag_nonneg (a : K) : 0 ≤ mag a := by have := mag_cases a; grind
theorem mag_le : mag a ≤ b ↔ Near a 0 b := by have := mag_cases a; unfold Near; grind
theorem mag_of_nonneg (h : 0 ≤ a) : mag a = a := if_pos h
theorem mag_neg (a : K) : mag (-a) = mag a := by unfold mag; grind
theorem mag_add (a b : K) : mag (a + b) ≤ mag a + mag b := by unfold mag; grind
theorem mag_mul (a b : K) : mag (a * b) = mag a * mag b := by
  have : mag (a * b) = mag (mag a * mag b) := by
    rcases mag_cases a with ⟨_, h⟩ | ⟨_, h⟩ <;> rcases mag_cases b with ⟨_, h'⟩ | ⟨_, h'⟩ <;>
      simp only [h, h', Ring.neg_mul, Ring.mul_neg, mag_neg]
  rw [this, mag_of_nonneg (mul_nonneg (mag_nonneg a) (mag_nonneg b))]
theorem mag_sq (a : K) : mag a ^ 2 = a ^ 2 := by
  rcases mag_cases a with ⟨_, h⟩ | ⟨_, h⟩ <;> rw [h]; grind

/-- `h x y` is of the order of (y − x)ⁿ, on each bounded interval. -/
def Small (n : Nat) (h : K → K → K) : Prop :=
  ∀ M : K, ∃ C, 0 ≤ C ∧ ∀ x y, mag x ≤ M → mag y ≤ M → mag (h x y) ≤ C * mag (y - x) ^ n

namespace Small
variable {n m : Nat} {h k : K → K → K}
theorem of_le (s : Small n h) (le : ∀ x y, mag (k x y) ≤ mag (h x y)) : Small n k := fun M =>
  let ⟨C, pos, s⟩ := s M; ⟨C, pos, fun x y hx hy => Std.le_trans (le x y) (s x y hx hy)⟩
theorem congr (s : Small n h) (e : ∀ x y, k x y = h x y) : Small n k :=
  s.of_le fun x y => e x y ▸ Std.le_refl _
theorem bounded (C : K) (le : ∀ x y, mag (h x y) ≤ C) : Small 0 h := fun _ =>
  ⟨C, Std.le_trans (mag_nonneg _) (le 0 0), fun x y _ _ => by
    rw [Semiring.pow_zero, Semiring.mul_one]; exact le x y⟩
theorem const (c : K) : Small 0 fun _ _ => c := bounded (mag c) fun _ _ => Std.le_refl _
theorem first : Small 0 fun x _ : K => x := fun M =>
  ⟨mag M, mag_nonneg M, fun x y hx _ => by have := mag_cases M; grind⟩
theorem gap : Small 1 fun x y : K => y - x := fun _ => ⟨1, by grind, fun _ _ _ _ => by grind⟩
theorem add (s : Small n h) (t : Small n k) : Small n fun x y => h x y + k x y := fun M => by
  obtain ⟨C, _, s⟩ := s M; obtain ⟨D, _, t⟩ := t M
  refine ⟨C + D, by clear s t; grind, fun x y hx hy => ?_⟩
  have := s x y hx hy; have := t x y hx hy; have := mag_add (h x y) (k x y)
  clear s t; generalize mag (y - x) ^ n = e at *; grind
theorem mul (s : Small n h) (t : Small m k) : Small (n + m) fun x y => h x y * k x y := fun M => by
  obtain ⟨C, hC, s⟩ := s M; obtain ⟨D, hD, t⟩ := t M
  refine ⟨C * D, mul_nonneg hC hD, fun x y hx hy => ?_⟩
  have := mul_le_mul_both (mag_nonneg _) (mag_nonneg _) (s x y hx hy) (t x y hx hy)
  rw [mag_mul, Semiring.pow_add]; clear s t
  generalize mag (y - x) ^ n = e, mag (y - x) ^ m = e' at *; grind
theorem swap (s : Small 0 h) : Small 0 fun x y => h y x := fun M =>
  let ⟨C, pos, s⟩ := s M
  ⟨C, pos, fun x y hx hy => by simpa only [Semiring.pow_zero] using s y x hy hx⟩
theorem weaken (s : Small (n + 1) h) : Small n h := fun M => by
  obtain ⟨C, hC, s⟩ := s M
  refine ⟨C * (2 * mag M), mul_nonneg hC (by have := mag_nonneg M; clear s; grind),
    fun x y hx hy => Std.le_trans (s x y hx hy) ?_⟩
  clear s
  have := mul_le_mul (mul_nonneg hC (pow_nonneg (mag_nonneg (y - x)) n))
    (show mag (y - x) ≤ 2 * mag M by unfold mag at *; grind)
  rw [Semiring.pow_succ]; generalize mag (y - x) ^ n = e at *; grind
theorem comp {f : K → K} (s : Small n h) (size : Small 0 fun x _ => f x)
    (change : Small 1 fun x y => f y - f x) : Small n fun x y => h (f x) (f y) := fun M => by
  have power : ∀ n, Small n fun x y => mag (f y - f x) ^ n := fun n => by
    induction n with
    | zero => exact (const 1).congr fun _ _ => Semiring.pow_zero _
    | succ n ih =>
      exact (ih.mul (change.of_le (k := fun x y => mag (f y - f x)) fun _ _ =>
        Std.le_of_eq (mag_of_nonneg (mag_nonneg _)))).congr fun _ _ => Semiring.pow_succ ..
  obtain ⟨B, _, size⟩ := size M; obtain ⟨C, hC, s⟩ := s B; obtain ⟨D, hD, power⟩ := power n M
  simp only [Semiring.pow_zero, Semiring.mul_one] at size
  refine ⟨C * D, mul_nonneg hC hD, fun x y hx hy =>
    Std.le_trans (s _ _ (size x x hx hx) (size y y hy hy)) ?_⟩
  rw [Semiring.mul_assoc]
  exact mul_le_mul hC (mag_of_nonneg (pow_nonneg (mag_nonneg (f y - f x)) n) ▸ power x y hx hy)
end Small

structure Smooth (f f' : K → K) : Prop where
  rest : Small 2 fun x y => f y - f x - f' x * (y - x)
  value : Small 0 fun x _ => f x
  slope : Small 0 fun x _ => f' x

namespace Smooth
variable {f f' g g' : K → K}
theorem change (s : Smooth f f') : Small 1 fun x y => f y - f x :=
  (s.rest.weaken.add (s.slope.mul .gap)).congr (by grind)
theorem congr (s : Smooth f f') (e : ∀ x, g x = f x) (e' : ∀ x, g' x = f' x) : Smooth g g' :=
  funext e ▸ funext e' ▸ s
theorem const (c : K) : Smooth (fun _ => c) fun _ => 0 :=
  ⟨((Small.const 0).mul (Small.gap.mul .gap)).congr (by grind), .const c, .const 0⟩
theorem self : Smooth (fun x : K => x) fun _ => 1 :=
  ⟨(const 0).rest.congr (by grind), .first, .const 1⟩
theorem add (s : Smooth f f') (t : Smooth g g') :
    Smooth (fun x => f x + g x) fun x => f' x + g' x :=
  ⟨(s.rest.add t.rest).congr (by grind), s.value.add t.value, s.slope.add t.slope⟩
theorem mul (s : Smooth f f') (t : Smooth g g') :
    Smooth (fun x => f x * g x) fun x => f' x * g x + f x * g' x :=
  ⟨(((s.rest.mul t.value).add (s.value.mul t.rest)).add (s.change.mul t.change)).congr (by grind),
    s.value.mul t.value, (s.slope.mul t.value).add (s.value.mul t.slope)⟩
theorem scale (s : Smooth f f') (c : K) : Smooth (fun x => c * f x) fun x => c * f' x :=
  ((const c).mul s).congr (fun _ => rfl) (by grind)
theorem comp (t : Smooth g g') (s : Smooth f f') :
    Smooth (fun x => g (f x)) fun x => g' (f x) * f' x :=
  have outer := t.slope.comp s.value s.change
  ⟨((t.rest.comp s.value s.change).add (outer.mul s.rest)).congr (by grind),
    t.value.comp s.value s.change, outer.mul s.slope⟩
theorem inverse (s : Smooth f f') (one : ∀ x, g x * f x = 1) (size : Small 0 fun x _ => g x) :
    Smooth g fun x => -(f' x * g x ^ 2) := by
  have both := ((Small.const (-1)).mul size).mul size.swap
  have change : Small 1 fun x y => g y - g x :=
    (both.mul s.change).congr fun x y => by have := one x; have := one y; clear one; grind
  have outer := ((Small.const (-1)).mul s.slope).mul size
  exact ⟨((both.mul s.rest).add ((outer.mul .gap).mul change)).congr fun x y => by
    have := one x; have := one y; clear one; grind, size, (outer.mul size).congr (by grind)⟩
end Smooth

/-- Between `a` and `b`, `f` lies above its tangents if `sign` is 1, and below them if it is −1. -/
def Bends (sign : K) (f f' : K → K) (a b : K) : Prop :=
  ∀ x y, a ≤ x ∧ x ≤ b → a ≤ y ∧ y ≤ b → 0 ≤ sign * (f y - f x - f' x * (y - x))

variable [Lawful K] {f f' f'' : K → K}

/-- Halving the interval halves the most that `f` can fall on it. -/
theorem Smooth.rises (s : Smooth f f') (le : a ≤ b) (up : ∀ x, a ≤ x → x ≤ b → 0 ≤ f' x) :
    f a ≤ f b := by
  obtain ⟨C, _, rest⟩ := s.rest (mag a + mag b)
  have halved (n : Nat) : ∃ q : K, ⟦n⟧ + 1 ≤ q ∧ 1 ≤ q ∧
      ∀ x y, a ≤ x → x ≤ y → y ≤ b → q * (f x - f y) ≤ C * (y - x) ^ 2 := by
    induction n with
    | zero =>
      refine ⟨1, by simp; grind, Std.le_refl _, fun x y hx le hy => ?_⟩
      have inside (t : K) (_ : a ≤ t) (_ : t ≤ b) : mag t ≤ mag a + mag b := by
        clear rest up; unfold mag; grind
      have near := (mag_le.1 (rest x y (inside x hx (Std.le_trans le hy))
        (inside y (Std.le_trans hx le) hy))).2
      have := mul_nonneg (up x hx (Std.le_trans le hy)) (show 0 ≤ y - x by clear rest up; grind)
      rw [mag_sq] at near; clear rest up inside; grind
    | succ n ih =>
      obtain ⟨q, _, _, ih⟩ := ih; clear rest up
      refine ⟨2 * q, by simp; clear ih; grind, by clear ih; grind, fun x y _ _ _ => ?_⟩
      obtain ⟨e, rfl⟩ : ∃ e, y = x + e + e := ⟨(y - x) / 2, by clear ih; grind⟩
      have left := ih x (x + e); have right := ih (x + e) (x + e + e); clear ih
      have := left (by grind) (by grind) (by grind); have := right (by grind) (by grind) (by grind)
      clear left right; grind
  refine Classical.byContradiction fun falls => ?_
  clear rest up
  have pos : 0 < f a - f b := by clear halved; grind
  obtain ⟨t, e⟩ : ∃ t, t * (f a - f b) = C * (b - a) ^ 2 :=
    ⟨C * (b - a) ^ 2 * (f a - f b)⁻¹, by have := mul_inv pos; clear halved; grind⟩
  obtain ⟨q, large, _, h⟩ := halved (floor t).toNat
  have := h a b (Std.le_refl _) le (Std.le_refl _); clear h halved
  have whole := cast_le K (Rat.intCast_le_intCast.2 (Int.self_le_toNat (floor t)))
  rw [Rat.intCast_natCast] at whole
  have := mul_lt_mul pos (show t < q by have := (Lawful.floor_spec t).2; grind)
  grind

/-- The mean value inequality. -/
theorem Smooth.mean (s : Smooth f f') (sign m : K) (le : a ≤ b)
    (h : ∀ x, a ≤ x → x ≤ b → m ≤ sign * f' x) : m * (b - a) ≤ sign * (f b - f a) := by
  have := ((s.scale sign).add (Smooth.self.scale (-m))).rises le fun x p q => by
    have := h x p q; clear h; grind
  clear h; grind

theorem Smooth.bends {sign : K} (s : Smooth f f') (t : Smooth f' f'')
    (h : ∀ x, a ≤ x → x ≤ b → 0 ≤ sign * f'' x) : Bends sign f f' a b := fun x y hx hy => by
  have turns (p q : K) (hp : a ≤ p) (le : p ≤ q) (hq : q ≤ b) := t.mean sign 0 le fun z l r =>
    h z (Std.le_trans hp l) (Std.le_trans r hq)
  clear h
  rcases Std.le_total (a := x) (b := y) with le | le
  · have := s.mean sign (sign * f' x) le fun z l r => by
      have := turns x z hx.1 l (Std.le_trans r hy.2); clear turns; grind
    clear turns; grind
  · have := s.mean (-sign) (-sign * f' x) le fun z l r => by
      have := turns z x (Std.le_trans hy.1 l) r hx.2; clear turns; grind
    clear turns; grind

/-- No chord of `f` is steeper than `L`. -/
def Gentle (f : K → K) (L : K) : Prop := ∀ x y, x ≤ y → Near (f y) (f x) (L * (y - x))
theorem Smooth.gentle {L : K} (s : Smooth f f') (h : ∀ x, Near (f' x) 0 L) : Gentle f L :=
    fun x y le => by
  have := s.mean 1 (-L) le fun z _ _ => by have := (h z).2; clear h; grind
  have := s.mean (-1) (-L) le fun z _ _ => by have := (h z).1; clear h; grind
  clear h; unfold Near; grind
theorem Gentle.of_bends {L : K} (s : ∀ a b, Bends 1 f f' a b) (h : ∀ x, Near (f' x) 0 L) :
    Gentle f L := fun x y le => by
  have := s x y x y ⟨Std.le_refl _, le⟩ ⟨le, Std.le_refl _⟩
  have := s x y y x ⟨le, Std.le_refl _⟩ ⟨Std.le_refl _, le⟩
  have gap : 0 ≤ y - x := by clear s h; grind
  have := mul_le_mul gap (h x).2; have := mul_le_mul gap (h y).1
  clear s h; unfold Near; grind
theorem Gentle.square {L : K} (h : Gentle f L) (x y : K) :
    (f x - f y) ^ 2 ≤ L ^ 2 * (x - y) ^ 2 := by
  have side (x y : K) (le : y ≤ x) : (f x - f y) ^ 2 ≤ L ^ 2 * (x - y) ^ 2 := by
    have ⟨_, _⟩ := h y x le; clear h
    have := mul_nonneg (a := L * (x - y) - (f x - f y)) (b := L * (x - y) + (f x - f y))
      (by grind) (by grind)
    grind
  rcases Std.le_total (a := y) (b := x) with le | le
  · exact side x y le
  · have := side y x le; clear side h; grind

end Hullproof
