import Hullproof.Enclosures
/-! Between two inputs of a branch, each node changes by a linear function of the earlier changes,
whose slopes are known within bounds. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {g : Graph} {v source : Nat} {S : Run g none → Prop}

/-- The real function's run at `x` is in the set. -/
def Inside (S : Run g none → Prop) {K : Type} [FieldFor g K] (x : Nat → K) : Prop :=
  ∃ isRun, S ⟨K, g.value x, isRun⟩
def Branch.valuesIn (b : Branch S) (v : Nat) :
    Check { r : Range // ∀ (K : Type) [FieldFor g K] (x : Nat → K), Inside S x →
      InBox (g.width v) r.lower r.upper (g.value x v) } := do
  let ⟨r, holds⟩ ← b.range v
  return ⟨r, fun _ _ _ ⟨_, h⟩ => (holds _ h).inside⟩

/-- A slope within `ends`, times the change of value `plus` less that of `minus`. -/
structure Term where (place plus : Nat) (minus : Option Nat) (ends : Rat × Rat)
deriving Inhabited
def Term.moved (t : Term) (Δ : Nat → K) : K := Δ t.plus - t.minus.elim 0 Δ
def Term.AddUp (terms : Array Term) (Δ : Nat → K) (σ : Nat → K) (change : K) : Prop :=
  (∀ k < terms.size, ⟦(terms.nth k).ends.1⟧ ≤ σ k ∧ σ k ≤ ⟦(terms.nth k).ends.2⟧) ∧
    change = ∑ k < terms.size, σ k * (terms.nth k).moved Δ
theorem Term.addUp_single {place j ends} {Δ : Nat → K} {s change : K}
    (inside : ⟦ends.1⟧ ≤ s ∧ s ≤ ⟦ends.2⟧) (same : change = s * Δ j) :
    AddUp #[⟨place, j, none, ends⟩] Δ (fun _ => s) change := by
  refine ⟨fun k hk => ?_, ?_⟩
  · obtain rfl : k = 0 := by simpa using hk
    exact inside
  · simp [sum_succ, nth_eq, moved]; grind

inductive Step | sums (node : Affine) | slopes (source : Nat) (terms : Array (Array Term))
deriving Inhabited
/-- `σ` has the slope of each term of each value. -/
def Step.Explains (g : Graph) (v : Nat) (Δ σ : Nat → Nat → K) : Step → Prop
  | sums node => ∀ i < g.width v, Δ v i = linearPart g node Δ i
  | slopes source terms => ∀ i < g.width v, Term.AddUp (terms.nth i) (Δ source) (σ i) (Δ v i)

abbrev StepOf (S : Run g none → Prop) (v : Nat) :=
  { step : Step // ∀ (K : Type) [FieldFor g K] (x y : Nat → K), Inside S x → Inside S y →
    ∃ σ, step.Explains g v (g.change y x) σ }

def StepOf.byValue (source : Nat) (find : ∀ i, i < g.width v → Check { terms : Array Term //
    ∀ (K : Type) [FieldFor g K] (x y : Nat → K), Inside S x → Inside S y →
      ∃ σ, Term.AddUp terms (g.change y x source) σ (g.change y x v i) }) : Check (StepOf S v) := do
  let ⟨all, _, h⟩ ← collect (g.width v) (P := fun i (terms : Array Term) =>
    ∀ (K : Type) [FieldFor g K] (x y : Nat → K), Inside S x → Inside S y →
      ∃ σ, Term.AddUp terms (g.change y x source) σ (g.change y x v i)) find
  return ⟨.slopes source all, fun K _ x y hx hy => open Classical in
    ⟨fun i => if hi : i < g.width v then (h i hi K x y hx hy).choose else x, fun i hi => by
      simp only [dif_pos hi]; exact (h i hi K x y hx hy).choose_spec⟩⟩

/-- A rectifier that is listed has all slopes from 0 to 1. -/
def bendSlopes (b : Branch S) (step : Rat) (isLoose : Nat → Bool) (f : Option Curve)
    (same : g.width source = g.width v) (laws : ∀ (K : Type) [FieldFor g K], f.isSome → Lawful K)
    (value : ∀ (K : Type) [OrderedField K] (x : Nat → K), ∀ i < g.width v,
      g.value x v i = bend f (g.value x source i)) : Check (StepOf S v) := do
  let ⟨r, inside⟩ ← b.valuesIn source
  StepOf.byValue source fun i hi => do
    let (l, u) := if f.isNone && isLoose i then (min (r.lower.nth i) (-1), max (r.upper.nth i) 1)
      else (r.lower.nth i, r.upper.nth i)
    let ⟨wide⟩ ← need (l ≤ r.lower.nth i ∧ r.upper.nth i ≤ u) "an interval is too narrow"
    let ⟨ends, h⟩ ← slopesBetween 64 step f l u
    return ⟨#[⟨i, i, none, ends⟩], fun K _ x y hx hy => by
      have within (x : Nat → K) (hx : Inside S x) :=
        (inside K x hx i (same ▸ hi)).imp (Std.le_trans (cast_le K wide.1))
          (Std.le_trans · (cast_le K wide.2))
      obtain ⟨s, between, e⟩ := h K (laws K) _ _ (within x hx) (within y hy)
      exact ⟨_, Term.addUp_single between (by simp only [Graph.change, value K _ i hi, e])⟩⟩

def staircaseSlopes {f} (site : Unary.At g v source (.staircase f)) (b : Branch S) :
    Check (StepOf S v) := do
  let ⟨r, inside⟩ ← b.valuesIn source
  StepOf.byValue source fun i hi => do
    let ⟨flat⟩ ← need (levelAt f (r.lower.nth i) = levelAt f (r.upper.nth i)) s!"value {i} may jump"
    return ⟨#[⟨i, i, none, (0, 0)⟩], fun K _ x y hx hy => by
      have := site.lawful K
      have level (x : Nat → K) (hx : Inside S x) : g.value x v i = ⟦levelAt f (r.lower.nth i)⟧ := by
        have := staircase_between (f := f) (inside K x hx i (site.same ▸ hi))
        rw [site.value x i hi, Unary.apply, show staircase f (g.value x source i) =
          levelAt f (r.lower.nth i) by omega]
      refine ⟨_, Term.addUp_single (s := 0) (by simp) ?_⟩
      rw [Graph.change, level x hx, level y hy]; clear level inside; grind⟩

theorem sum_pairs {n : Nat} (even : n % 2 = 0) (f : Nat → K) :
    sum n f = ∑ k < n / 2, (f (2 * k) + f (2 * k + 1)) := by
  conv => lhs; rw [show n = n / 2 * 2 by omega, sum_blocks]
  exact sum_ext fun k _ => by simp [sum_succ, Nat.mul_comm, Lean.Grind.AddCommMonoid.zero_add]

def productSlopes {windows} (site : Product.At g v source windows) (b : Branch S) :
    Check (StepOf S v) := do
  let ⟨r, inside⟩ ← b.valuesIn source
  let starts := Largest.starts windows
  StepOf.byValue source fun i hi =>
    let window := windows.nth i
    let partner k := window.nth (if k % 2 = 0 then k + 1 else k - 1)
    return ⟨table window.size fun k => ⟨starts.nth i + k, window.nth k, none,
        (r.lower.nth (partner k), r.upper.nth (partner k))⟩, fun K _ x y hx hy => by
      have even : window.size % 2 = 0 := site.fits.2 i hi
      refine ⟨fun k => g.value (if k % 2 = 0 then x else y) source (partner k), fun k hk => ?_, ?_⟩
      · rw [size_table] at hk; rw [nth_table _ hk]
        exact inside K _ (by split <;> assumption) _
          ((site.fits.1.2 i hi).2 _ (show _ < window.size by split <;> omega))
      · simp only [Graph.change, site.isLocal.value site.inside.2 _ i hi, site.exact, size_table]
        rw [sum_pairs even, ← sum_sub]
        refine sum_ext fun k (hk : k < window.size / 2) => ?_
        simp only [nth_table _ (show 2 * k < window.size by omega),
          nth_table _ (show 2 * k + 1 < window.size by omega), Term.moved, Option.elim, partner,
          show 2 * k % 2 = 0 by omega, show ¬(2 * k + 1) % 2 = 0 by omega, if_true, if_false,
          Nat.add_sub_cancel, window, Graph.change]
        clear inside; grind⟩

open Classical in
/-- The change of the largest value is a mean of the changes of two members that can win. -/
theorem maxOf_change {n base : Nat} {f f' : Nat → K} {live : Nat → Bool} (hb : base < n)
    (dead : ∀ k < n, live k = false → f k ≤ f base ∧ f' k ≤ f' base) :
    ∃ σ : Nat → K, (∀ k < n, 0 ≤ σ k ∧ σ k ≤ if live k then 1 else 0) ∧
      maxOf n f' - maxOf n f = (f' base - f base) +
        ∑ k < n, σ k * ((f' k - f k) - (f' base - f base)) := by
  have winner (f : Nat → K) (dead : ∀ k < n, live k = false → f k ≤ f base) :
      ∃ k < n, maxOf n f = f k ∧ (live k ∨ k = base) := by
    obtain ⟨k, hk, same⟩ := maxOf_mem f (Nat.zero_lt_of_lt hb)
    cases alive : live k
    · exact ⟨base, hb, Std.le_antisymm (same ▸ dead k hk alive) (le_maxOf f _ hb), .inr rfl⟩
    · exact ⟨k, hk, same, .inl alive⟩
  obtain ⟨q, hq, before, canQ⟩ := winner f fun k hk h => (dead k hk h).1
  obtain ⟨p, hp, after, canP⟩ := winner f' fun k hk h => (dead k hk h).2
  clear winner dead
  obtain ⟨τ, pos, small, same⟩ := exists_share (a := f' q - f q) (m := maxOf n f' - maxOf n f)
    (b := f' p - f p) (by have := le_maxOf f' q hq; grind) (by have := le_maxOf f p hp; grind)
  refine ⟨fun k => if k = base then 0 else (if p = k then τ else 0) + if q = k then 1 - τ else 0,
    fun k _ => by clear same before after; grind, ?_⟩
  rw [sum_ext (g := fun k => (if p = k then τ * ((f' k - f k) - (f' base - f base)) else 0) +
      if q = k then (1 - τ) * ((f' k - f k) - (f' base - f base)) else 0)
    fun k _ => by clear same before after canP canQ; grind, sum_add, sum_single, sum_single,
    if_pos hp, if_pos hq, same]
  clear same before after canP canQ; grind

def largestSlopes {windows} (site : Largest.At g v source windows) (b : Branch S)
    (isLoose : Nat → Bool) : Check (StepOf S v) := do
  let ⟨r, inside⟩ ← b.valuesIn source
  let starts := Largest.starts windows
  StepOf.byValue source fun i hi => do
    let window := windows.nth i
    let first :: others := (List.range window.size).filter fun k => !isLoose (starts.nth i + k)
      | throw s!"all members of window {i} are listed"
    let low k := r.lower.nth (window.nth k)
    let base := others.foldl (fun best k => if low best < low k then k else best) first
    let ⟨hb⟩ ← need (base < window.size) "a window has no base"
    let live k : Bool := isLoose (starts.nth i + k) || low base < r.upper.nth (window.nth k)
    return ⟨table window.size fun k =>
        if base = k then ⟨starts.nth i + k, window.nth k, none, (1, 1)⟩
        else ⟨starts.nth i + k, window.nth k, window.nth base, (0, if live k then 1 else 0)⟩,
      fun K _ x y hx hy => by
      have dead (x : Nat → K) (hx : Inside S x) (k) (hk : k < window.size) (h : live k = false) :
          g.value x source (window.nth k) ≤ g.value x source (window.nth base) :=
        Std.le_trans (inside K x hx _ (site.member hi hk)).2 <| Std.le_trans
          (cast_le K (Rat.not_lt.1 (of_decide_eq_false (Bool.or_eq_false_iff.1 h).2)))
          (inside K x hx _ (site.member hi hb)).1
      obtain ⟨σ, between, same⟩ := maxOf_change (live := live) hb
        (f := fun k => g.value x source (window.nth k))
        (f' := fun k => g.value y source (window.nth k))
        fun k hk h => ⟨dead x hx k hk h, dead y hy k hk h⟩
      clear dead inside; clear_value live base
      refine ⟨fun k => if base = k then 1 else σ k, fun k hk => ?_, ?_⟩
      · rw [size_table] at hk; rw [nth_table _ hk]
        by_cases e : base = k <;> simp [e, between k hk]
      · rw [Graph.change, site.value x i hi, site.value y i hi, size_table]
        refine same.trans (.symm ?_)
        rw [sum_ext (g := fun k => (if base = k then g.change y x source (window.nth k) else 0) +
            σ k * (g.change y x source (window.nth k) - g.change y x source (window.nth base)))
          fun k hk => by
            rw [nth_table _ hk]; clear same between
            by_cases e : base = k <;> simp [e, Term.moved] <;> grind,
          sum_add, sum_single, if_pos hb]
        rfl⟩

def Branch.stepAt (b : Branch S) (stages : Stages g) (isLoose : Nat → Bool) (v : Nat) :
    Check (StepOf S v) := do
  let ⟨inner⟩ ← need (g.Inner v) s!"there is no node {v}"
  have fits {own} := stages.ordered.fits (own := own) inner
  match kind : (g.nth v).operation with
  | .input => (fits kind).elim
  | .difference .. => throw "a difference has no slopes"
  | .affine node =>
    return ⟨.sums node, fun _ _ x y _ _ => ⟨fun _ => x, fun _ hi =>
      Affine.change_eq kind (stages.ordered.laws inner).isLocal inner.2 hi y x⟩⟩
  | .rectifier source =>
    have site : Rectifier.At g v source := ⟨kind, inner, (fits kind).1, (fits kind).2⟩
    bendSlopes b stages.step isLoose none site.same nofun fun _ _ => site.value
  | .curve source f =>
    have site : Unary.At g v source (.curve f) := ⟨kind, inner, (fits kind).1, (fits kind).2⟩
    bendSlopes b stages.step isLoose f site.same (fun K _ _ => site.lawful K) fun _ _ => site.value
  | .staircase _ f => staircaseSlopes (f := f) ⟨kind, inner, (fits kind).1, (fits kind).2⟩ b
  | .largest .. => largestSlopes ⟨kind, inner, fits kind⟩ b isLoose
  | .product .. => productSlopes ⟨kind, inner, fits kind⟩ b

/-- The changes `Δ` of the nodes up to `last` keep to the steps. Step `u` is that of node u + 1. -/
def Explain (steps : Array Step) (g : Graph) (last : Nat) (Δ : Nat → Nat → K)
    (σ : Nat → Nat → Nat → K) : Prop := ∀ u < last, (steps.nth u).Explains g (u + 1) Δ (σ u)

/-- Each place whose slope is not one number must be in `loose`. -/
def Branch.steps (b : Branch S) (stages : Stages g) (loose : List (Nat × Nat)) (last : Nat) :
    Check { steps : Array Step // ∀ (K : Type) [FieldFor g K] (x y : Nat → K), Inside S x →
      Inside S y → ∃ σ, Explain steps g last (g.change y x) σ } := do
  let ⟨steps, _, h⟩ ← collect last (P := fun u (own : Step) =>
      ∀ (K : Type) [FieldFor g K] (x y : Nat → K), Inside S x → Inside S y →
        ∃ σ, own.Explains g (u + 1) (g.change y x) σ) fun u _ => within s!"node {u + 1}" do
    let marks := loose.foldl
      (fun marks (v, place) => if v = u + 1 then marks.set! place true else marks)
      (Array.replicate ((g.kind (u + 1)).places false) false)
    let found ← b.stepAt stages marks.nth (u + 1)
    if let .slopes _ terms := found.1 then
      require (terms.all (·.all fun t => t.ends.1 = t.ends.2 || marks.nth t.place))
        "a place has more than one slope, and is not listed"
    return found
  return ⟨steps, fun K _ x y hx hy => open Classical in
    ⟨fun u => if hu : u < last then (h u hu K x y hx hy).choose else fun _ => x, fun u hu => by
      simp only [dif_pos hu]; exact (h u hu K x y hx hy).choose_spec⟩⟩

end Hullproof
