import Hullproof.Operations.Laws
/-! max(0, t) for each value t of an earlier node. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {g : Graph} {v source : Nat}

theorem Near.relu_sub {a b e : K} (h : Near (a - b) 0 e) : Near (relu a - relu b) 0 e := by
  have := relu_cases a; have := relu_cases b; unfold Near at *; grind
theorem Near.relu_zero {a e : K} (h : Near a 0 e) : Near (relu a) 0 e := by
  have := relu_cases a; unfold Near at *; grind
/-- A rectifier passes an error on, or drops it, but for what of it reaches beyond 0. -/
theorem Near.relu_excess {a : K} {s e : Rat} (h : Near (a - ⟦s⟧) 0 ⟦e⟧) :
    Near (relu a - relu ⟦s⟧) (if 0 < s then a - ⟦s⟧ else 0) ⟦max (e - s.abs) 0⟧ := by
  have most := cast_le K (show e - s.abs ≤ max (e - s.abs) 0 by grind)
  have := cast_nonneg K (show 0 ≤ max (e - s.abs) 0 by grind)
  have := relu_cases a; have := relu_cases (⟦s⟧ : K)
  generalize (⟦max (e - s.abs) 0⟧ : K) = excess at *
  split <;> rename_i sign
  · have := cast_pos K sign
    rw [Rat.abs_of_nonneg (Rat.le_of_lt sign), ofRat_sub] at most; unfold Near at *; grind
  · have := cast_nonpos K (Rat.not_lt.1 sign)
    rw [Rat.abs_of_nonpos (Rat.not_lt.1 sign), ofRat_sub, ofRat_neg] at most
    unfold Near at *; grind

namespace Rectifier

def reader : Reader := ⟨"rectifies", 2, fun _ g json => do
  json.allow "rectifies"
  let ⟨source, _⟩ ← json.field "rectifies" (Json.index g.size)
  return ⟨g.width source, .rectifier source⟩⟩

structure At (g : Graph) (v source : Nat) : Prop where
  kind : (g.nth v).operation = .rectifier source
  inside : g.Inner v
  before : source < v
  same : g.width source = g.width v

/-- For the parts of the format that speak of rectifiers alone. -/
def find (g : Graph) (v : Nat) : Check { source // At g v source } :=
  match kind : (g.nth v).operation with
  | .rectifier source => do
    let ⟨h⟩ ← need (g.Inner v ∧ source < v ∧ g.width source = g.width v) s!"there is no node {v}"
    return ⟨source, kind, h.1, h.2.1, h.2.2⟩
  | _ => throw s!"node {v} is no rectifier"

theorem At.exact (site : At g v source) (z : Nat → Nat → K) (i) :
    g.exact (g.nth v) z i = relu (z source i) := by simp only [Graph.exact, site.kind]
theorem At.unrounded (site : At g v source) : (g.nth v).affine? = none := by
  simp only [Node.affine?, site.kind]
theorem At.isLocal (site : At g v source) : g.Local v := fun K _ z z' h i hi => by
  rw [site.exact, site.exact, h _ site.before i (site.same ▸ hi)]
theorem At.value (site : At g v source) (x : Nat → K) (i) (hi : i < g.width v) :
    g.value x v i = relu (g.value x source i) :=
  (site.isLocal.value site.inside.2 x i hi).trans (site.exact ..)

theorem At.grows (site : At g v source) : g.Grows v 1 0 := by
  refine ⟨Rat.le_refl, Rat.le_refl, fun K _ z z' e i hi _ h => ?_, fun K _ i _ => ?_⟩
  · have near := h _ site.before i (site.same ▸ hi)
    have := relu_cases (z source i); have := relu_cases (z' source i)
    rw [site.exact, site.exact, ofRat_one]; unfold Near at *; clear h; grind
  · rw [site.exact, show relu (0 : K) = 0 by simp [relu]]; exact .refl (by simp)

theorem At.stretches (site : At g v source) : g.Stretches source v 1 := fun K _ x y => by
  rw [dist2_congr (site.value x) (site.value y), site.same, ofRat_one, Lean.Grind.Semiring.one_mul]
  exact sum_le fun _ _ => relu_contracts ..

/-! ## Float runs -/
def unitOf (point : Bool) (s : Value) : Value :=
  let excess := max (s.error - s.value.abs) 0
  if point then ⟨max s.value 0, if 0 < s.value then s.error else excess, excess⟩ else s

theorem At.unit_holds (site : At g v source) {p point i} {w : FloatRun g p} {s : Value}
    (hi : i < g.width v) (old : s.Holds w point source i) :
    (unitOf point s).Holds w point v i ∧ (point →
      Near (w.error v i) (if 0 < s.value then w.error source i else 0) ⟦(unitOf point s).own⟧) := by
  have run := (w.exact site.inside site.unrounded hi).trans (site.exact ..)
  have value := site.value w.x i hi
  have size := old.size; have error := old.error
  cases point with
  | false =>
    refine ⟨⟨value ▸ size.relu_zero, ?_, nofun⟩, nofun⟩
    rw [FloatRun.error, run, value]; exact error.relu_sub
  | true =>
    have exact := old.exact rfl
    rw [FloatRun.error, exact] at error
    refine ⟨⟨by rw [value, exact, ← ofRat_relu]; exact Near.abs _, ?_,
      fun _ => by simp [unitOf, value, exact]⟩, fun _ => ?_⟩
    · by_cases pos : 0 < s.value
      · simpa only [unitOf, if_true, pos, FloatRun.error, run, value, exact] using error.relu_sub
      · simpa only [unitOf, if_true, pos, if_false, FloatRun.error, run, value, exact]
          using error.relu_excess
    · simpa only [unitOf, if_true, FloatRun.error, run, value, exact] using error.relu_excess

def errors (site : At g v source) {p x point} (known : Known g p x point v) :
    KnownNode g p x point v :=
  let passed (c : Vec) : Vec := ⟨table (g.width v) fun j =>
    if 0 < (known.unit source j).value then c.integers.nth j else 0, c.scale⟩
  ⟨⟨table (g.width v) fun i => unitOf point (known.unit source i), fun c => [(source, passed c)]⟩,
    fun w h => by
      have each i (hi : i < g.width v) :=
        site.unit_holds hi (known.holds w h source site.before i (site.same ▸ hi))
      refine ⟨fun i hi => by simpa only [nth_table _ hi] using (each i hi).1, fun yes =>
        ⟨fun i => if 0 < (known.unit source i).value then w.error source i else 0, fun c => ?_,
          fun i hi => by simpa only [nth_table _ hi] using (each i hi).2 yes⟩,
        by simp [Graph.AllowsAt, Node.affine?, site.kind]⟩
      simp only [Shares.value_cons, Shares.value_nil, Lean.Grind.Semiring.add_zero, site.same]
      refine sum_ext fun j hj => ?_
      simp only [passed, Vec.val, Vec.nth, nth_table _ hj]
      split <;> simp [Lean.Grind.Semiring.mul_zero, Lean.Grind.Semiring.zero_mul]⟩

/-! ## Regions -/
variable {p : Option Precision} {S : Run g p → Prop}

theorem At.run (site : At g v source) (w : Run g p) (i) (hi : i < g.width v) :
    w.z v i = relu (w.z source i) := (w.exact site.inside site.unrounded hi).trans (site.exact ..)

def bounds (site : At g v source) (b : Branch S) : Check (FirstBounds S v) := do
  let ⟨r, h⟩ ← b.range source
  return .exact site.inside site.unrounded
    (table (g.width v) fun j => (max (r.lower.nth j) 0, max (r.upper.nth j) 0)) fun w hw j hj => by
    have := (h w hw).inside j (site.same ▸ hj); have := relu_cases (w.z source j)
    have := relu_cases (⟦r.lower.nth j⟧ : w.K); have := relu_cases (⟦r.upper.nth j⟧ : w.K)
    simp only [nth_table _ hj, ofRat_relu, site.run w j hj]; clear h; grind

def slopeAt (lower upper : Rat) (c : Int) (given : Option Rat) : Rat :=
  if upper ≤ 0 then 0 else if 0 ≤ lower then 1 else
  if let some slope := given.filter fun _ => 0 ≤ c then slope else
  let chord := upper / (upper - lower)
  if c < 0 then chord else clamp (16 * chord - 15 / 2) 0 1

/-- The least of c · max(0, t) − d · t from `lower` to `upper`. -/
def leastRest (c d lower upper : Rat) : Rat :=
  let rest t := if 0 ≤ t then (c - d) * t else -(d * t)
  let ends := min (rest lower) (rest upper)
  if lower ≤ 0 ∧ 0 ≤ upper then min ends 0 else ends
/-- It is enough to look at the ends and at 0. -/
theorem le_rest {c d l u least : Rat} {t : K} (h : ⟦l⟧ ≤ t ∧ t ≤ ⟦u⟧)
    (below : ∀ a, a = l ∨ a = u ∨ a = 0 ∧ l ≤ 0 ∧ 0 ≤ u →
      least ≤ if 0 ≤ a then (c - d) * a else -(d * a)) :
    ⟦least⟧ ≤ ⟦c⟧ * relu t - ⟦d⟧ * t := by
  /- On one side of 0 the rest is s · t, between two points at which the bound holds. -/
  have linear {s a b m : K} (h : a ≤ t ∧ t ≤ b) (ha : m ≤ s * a) (hb : m ≤ s * b) : m ≤ s * t := by
    by_cases pos : 0 ≤ s
    · exact Std.le_trans ha (mul_le_mul pos h.1)
    · have := mul_le_mul (show 0 ≤ -s by grind) h.2; clear below; grind
  have right (a : Rat) (ha : a = l ∨ a = u ∨ a = 0 ∧ l ≤ 0 ∧ 0 ≤ u) (pos : 0 ≤ a) :
    (⟦least⟧ : K) ≤ (⟦c⟧ - ⟦d⟧) * ⟦a⟧ := by simpa [pos] using cast_le K (below a ha)
  have left (a : Rat) (ha : a = l ∨ a = u ∨ a = 0 ∧ l ≤ 0 ∧ 0 ≤ u) (neg : a ≤ 0) :
      (⟦least⟧ : K) ≤ -⟦d⟧ * ⟦a⟧ := by
    rw [← ofRat_neg, ← ofRat_mul]; refine cast_le K (Rat.le_trans (below a ha) ?_); split
    · rw [Rat.le_antisymm neg ‹_›]; simp
    · rw [Rat.neg_mul]; exact Rat.le_refl
  clear below
  rcases relu_cases t with ⟨sign, e⟩ | ⟨sign, e⟩ <;> rw [e]
  · have hu : 0 ≤ u := le_of_cast (K := K) (by rw [ofRat_zero]; exact Std.le_trans sign h.2)
    rw [show ⟦c⟧ * t - ⟦d⟧ * t = (⟦c⟧ - ⟦d⟧) * t by clear left right linear; grind]
    rcases Rat.le_total (a := 0) (b := l) with hl | hl
    · exact linear h (right l (by simp) hl) (right u (by simp) hu)
    · exact linear ⟨ofRat_zero (K := K) ▸ sign, h.2⟩ (right 0 (by simp [hl, hu]) Rat.le_refl)
        (right u (by simp) hu)
  · have hl : l ≤ 0 := le_of_cast (K := K) (by rw [ofRat_zero]; exact Std.le_trans h.1 sign)
    rw [show ⟦c⟧ * 0 - ⟦d⟧ * t = -⟦d⟧ * t by clear left right linear; grind]
    rcases Rat.le_total (a := u) (b := 0) with hu | hu
    · exact linear h (left l (by simp) hl) (left u (by simp) hu)
    · exact linear ⟨h.1, ofRat_zero (K := K) ▸ sign⟩ (left l (by simp) hl)
        (left 0 (by simp [hl, hu]) Rat.le_refl)
theorem leastRest_le (c d : Rat) {l u : Rat} {t : K} (h : ⟦l⟧ ≤ t ∧ t ≤ ⟦u⟧) :
    ⟦leastRest c d l u⟧ ≤ ⟦c⟧ * relu t - ⟦d⟧ * t := le_rest h fun a ha => by
  simp only [leastRest]; clear h
  rcases ha with rfl | rfl | ⟨rfl, h⟩
  · generalize (if 0 ≤ a then (c - d) * a else -(d * a)) = x,
      (if 0 ≤ u then (c - d) * u else -(d * u)) = y; grind
  · generalize (if 0 ≤ a then (c - d) * a else -(d * a)) = x,
      (if 0 ≤ l then (c - d) * l else -(d * l)) = y; grind
  · rw [if_pos h, if_pos (Rat.le_refl (a := 0)), Rat.mul_zero]; exact Std.min_le_right

def pull (site : At g v source) (b : Branch S) (choices : Choices) (c : Vec) :
    Check (Pulled S v c) := do
  have same := site.same; have value := site.run (p := p)
  let ⟨r, holds⟩ ← b.range source
  let d := choices.passed (g.width v) v c fun i =>
    slopeAt (r.lower.nth i) (r.upper.nth i) (c.integers.nth i)
  let oneScale := decide (c.scale = d.scale)
  let rest := ∑ i < g.width v,
    if (d.integers.nth i = 0 ∧ r.upper.nth i ≤ 0) ∨
      (oneScale ∧ c.integers.nth i = d.integers.nth i ∧ 0 ≤ r.lower.nth i) then 0
    else leastRest (c.nth i) (d.nth i) (r.lower.nth i) (r.upper.nth i)
  return ⟨(rest, [(source, d)]), fun w hw => by
    have : ⟦rest⟧ ≤ dot (g.width v) c.val (w.z v) - dot (g.width v) d.val (w.z source) := by
      simp only [rest, ofRat_sum, dot, ← sum_sub]; refine sum_le fun i hi => ?_
      have inside := (holds w hw).inside i (same ▸ hi)
      rw [value w i hi]; split
      · have := relu_cases (w.z source i)
        rcases ‹_ ∨ (_ ∧ _ = d.integers.nth i ∧ _)› with ⟨zero, neg⟩ | ⟨scale, e, pos⟩
        · have := cast_nonpos w.K neg
          rw [show d.val (K := w.K) i = 0 by simp [Vec.val, Vec.nth, zero],
            show relu (w.z source i) = 0 by clear holds value; grind, ofRat_zero]
          clear holds value; grind
        · have := cast_nonneg w.K pos
          rw [show c.val (K := w.K) i = d.val i by
            simp only [Vec.val, Vec.nth, e, of_decide_eq_true scale],
            show relu (w.z source i) = w.z source i by clear holds value; grind, ofRat_zero]
          clear holds value; grind
      · exact leastRest_le _ _ inside
    simp only [Shares.value_cons, Shares.value_nil, same]
    clear_value rest d; clear holds value; grind⟩

def kind (h : (g.nth v).operation = .rectifier source) : Kind g v where
  step z := (z.nth source).relu (g.width v)
  follows := source
  places _ := g.width v
  Fits := source < v ∧ g.width source = g.width v
  test _ := inferInstance
  laws inside fits :=
    have site : At g v source := ⟨h, inside, fits.1, fits.2⟩
    { isLocal := site.isLocal
      step_spec := fun _ K _ z i hi => by simp [site.exact, hi]
      growth := fun _ => ⟨(1, 0), site.grows⟩
      keepsStretch := fun _ => some ⟨source, site.before, site.stretches⟩
      stretch := fun stretchOf _ => do
        let ⟨bound, _, before⟩ ← stretchOf source
        return ⟨1 * bound ^ 2, before.trans site.stretches (by decide) Rat.le_refl⟩
      errors := fun known => pure (errors site known)
      region := fun _ => { bounds := bounds site, pull := pull site } }

end Rectifier
end Hullproof
