import Hullproof.Operations.Laws
/-! The largest value in each of some windows on an earlier node, as in a max pool. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {g : Graph} {n v source : Nat} {windows : Array (Array Nat)}

theorem maxOf_succ {α} [LE α] [DecidableLE α] {f : Nat → α} :
    maxOf (n + 1) f = if maxOf n f ≤ f n then f n else maxOf n f := by
  simp only [maxOf, Nat.fold_succ]; rfl

section
variable [DecidableLE K] {f f' : Nat → K}
theorem le_maxOf (f : Nat → K) : ∀ k < n, f k ≤ maxOf n f := by
  induction n with
  | zero => nofun
  | succ n ih => rw [maxOf_succ]; grind
theorem maxOf_mem (f : Nat → K) (pos : 0 < n) : ∃ k < n, maxOf n f = f k := by
  have all (n) : ∃ k, (k < n ∨ k = 0) ∧ maxOf n f = f k := by
    induction n with
    | zero => exact ⟨0, .inr rfl, rfl⟩
    | succ n ih =>
      obtain ⟨k, hk, e⟩ := ih
      rw [maxOf_succ]; split
      · exact ⟨n, by omega, rfl⟩
      · exact ⟨k, by omega, e⟩
  obtain ⟨k, hk, e⟩ := all n; exact ⟨k, by omega, e⟩
theorem maxOf_le (pos : 0 < n) {e : K} (h : ∀ k < n, f k ≤ f' k + e) :
    maxOf n f ≤ maxOf n f' + e := by
  obtain ⟨k, hk, same⟩ := maxOf_mem f pos
  have := h k hk; have := le_maxOf f' k hk; clear h; grind
theorem maxOf_mono (pos : 0 < n) (h : ∀ k < n, f k ≤ f' k) : maxOf n f ≤ maxOf n f' := by
  simpa only [Lean.Grind.Semiring.add_zero] using maxOf_le (f := f) (f' := f') (e := 0) pos
    (by simpa only [Lean.Grind.Semiring.add_zero] using h)
theorem maxOf_ext (pos : 0 < n) (h : ∀ k < n, f k = f' k) : maxOf n f = maxOf n f' :=
  Std.le_antisymm (maxOf_mono pos fun k hk => Std.le_of_eq (h k hk))
    (maxOf_mono pos fun k hk => Std.le_of_eq (h k hk).symm)
theorem maxOf_const (pos : 0 < n) (a : K) : maxOf n (fun _ => a) = a :=
  (maxOf_mem _ pos).elim fun _ h => h.2
theorem Near.maxOf (pos : 0 < n) {e : K} (h : ∀ k < n, Near (f k) (f' k) e) :
    Near (maxOf n f) (maxOf n f') e := by
  have := maxOf_le (f := f) (f' := f') (e := e) pos fun k hk => by have := (h k hk).1; grind
  have := maxOf_le (f := f') (f' := f) (e := e) pos fun k hk => by have := (h k hk).2; grind
  clear h; unfold Near; grind
theorem ofRat_maxOf (q : Nat → Rat) : (⟦maxOf n q⟧ : K) = maxOf n fun k => ⟦q k⟧ := by
  induction n with
  | zero => rfl
  | succ n ih =>
    rw [maxOf_succ, maxOf_succ, ← ih]; split
    · rw [if_pos (cast_le K ‹_›)]
    · rw [if_neg fun h => ‹¬_› (le_of_cast h)]
/-- The largest value moves no further than one of the values. -/
theorem maxOf_contracts (pos : 0 < n) :
    (maxOf n f - maxOf n f') ^ 2 ≤ ∑ k < n, (f k - f' k) ^ 2 := by
  have side (f f' : Nat → K) (le : maxOf n f' ≤ maxOf n f) :
      (maxOf n f - maxOf n f') ^ 2 ≤ ∑ k < n, (f k - f' k) ^ 2 := by
    obtain ⟨k, hk, same⟩ := maxOf_mem f pos
    have := le_maxOf f' k hk
    exact Std.le_trans (sq_le_sq (by grind) (by grind))
      (le_sum (f := fun k => (f k - f' k) ^ 2) (fun _ _ => sq_nonneg _) hk)
  rcases Std.le_total (a := maxOf n f') (b := maxOf n f) with le | le
  · exact side f f' le
  · have := side f' f le
    rw [sum_ext (g := fun k => (f k - f' k) ^ 2) fun _ _ => by grind] at this; clear side; grind
end

namespace Largest
open Json

/-- The source, which is under `key`, and the windows. -/
def readWindows (key : String) (g : Graph) (json : Json) : Check (Nat × Array (Array Nat)) := do
  json.allow s!"{key} sizes members"
  let ⟨source, _⟩ ← json.field key (index g.size)
  let members := (← json.field "members" (list (g.width source))).toArray
  let sizes ← json.field "sizes" (list (members.size + 1))
  require (sizes.sum = members.size && 0 ∉ sizes) "the sizes do not fit the members"
  require (1 ≤ sizes.length && sizes.length ≤ widest) "there are no windows, or too many"
  let (windows, _) := sizes.foldl (init := (#[], 0)) fun (windows, start) size =>
    (windows.push (members.extract start (start + size)), start + size)
  return (source, windows)

def reader : Reader := ⟨"largest", 3, fun _ g json => do
  let (source, windows) ← readWindows "largest" g json
  return ⟨windows.size, .largest source windows⟩⟩

abbrev Fits (g : Graph) (v source : Nat) (windows : Array (Array Nat)) : Prop :=
  source < v ∧ ∀ i < g.width v, 0 < (windows.nth i).size ∧
    ∀ k < (windows.nth i).size, (windows.nth i).nth k < g.width source
structure At (g : Graph) (v source : Nat) (windows : Array (Array Nat)) : Prop where
  kind : (g.nth v).operation = .largest source windows
  inside : g.Inner v
  fits : Fits g v source windows

/-- The largest of `t` in window `i`. -/
@[inline] def over {α} [LE α] [DecidableLE α] (windows : Array (Array Nat)) (i : Nat)
    (t : Nat → α) : α :=
  let window := windows.nth i; maxOf window.size fun k => t (window.nth k)

section
open Classical
theorem ofRat_over (i) (t : Nat → Rat) : (⟦over windows i t⟧ : K) = over windows i (⟦t ·⟧) :=
  ofRat_maxOf _

namespace At
variable (site : At g v source windows) {i : Nat} {t t' : Nat → K}
include site
theorem pos (hi : i < g.width v) : 0 < (windows.nth i).size := (site.fits.2 i hi).1
theorem member (hi : i < g.width v) {k} (hk : k < (windows.nth i).size) :
    (windows.nth i).nth k < g.width source := (site.fits.2 i hi).2 k hk
theorem exact (z : Nat → Nat → K) (i) : g.exact (g.nth v) z i = over windows i (z source) := by
  simp only [Graph.exact, site.kind]; rfl
theorem unrounded : (g.nth v).affine? = none := by simp only [Node.affine?, site.kind]
theorem congr (hi : i < g.width v) (h : Same (g.width source) t t') :
    over windows i t = over windows i t' :=
  maxOf_ext (site.pos hi) fun _ hk => h _ (site.member hi hk)
theorem mono (hi : i < g.width v) (h : ∀ j < g.width source, t j ≤ t' j) :
    over windows i t ≤ over windows i t' :=
  maxOf_mono (site.pos hi) fun _ hk => h _ (site.member hi hk)
theorem near (hi : i < g.width v) {e : Nat → K}
    (h : ∀ j < g.width source, Near (t j) (t' j) (e j)) :
    Near (over windows i t) (over windows i t') (over windows i e) :=
  .maxOf (site.pos hi) fun k hk =>
    (h _ (site.member hi hk)).mono (le_maxOf (fun k => e ((windows.nth i).nth k)) k hk)
theorem const (hi : i < g.width v) (a : K) : over windows i (fun _ => a) = a :=
  maxOf_const (site.pos hi) a
theorem isLocal : g.Local v := fun K _ z z' h i hi => by
  rw [site.exact, site.exact, site.congr hi (h _ site.fits.1)]
theorem value (x : Nat → K) (i) (hi : i < g.width v) :
    g.value x v i = over windows i (g.value x source) :=
  (site.isLocal.value site.inside.2 x i hi).trans (site.exact ..)
theorem run {p} (w : Run g p) (hi : i < g.width v) : w.z v i = over windows i (w.z source) :=
  (w.exact site.inside site.unrounded hi).trans (site.exact ..)

theorem grows : g.Grows v 1 0 := by
  refine ⟨Rat.le_refl, Rat.le_refl, fun K _ z z' e i hi _ h => ?_, fun K _ i hi => ?_⟩
  · simpa only [site.exact, site.const hi, ofRat_one, Lean.Grind.Semiring.one_mul]
      using site.near hi (h _ site.fits.1)
  · rw [site.exact, site.const hi]; exact .refl (by simp)
end At
end

/-- For each value of the source, the sum of `d` over the members that it is. -/
def spread (windows : Array (Array Nat)) (m n : Nat) (d : Nat → Nat → Int) (scale : Rat) : Vec :=
  let terms := (List.range m).flatMap fun i =>
    (List.range (windows.nth i).size).map fun k => ((windows.nth i).nth k, d i k)
  ⟨Terms.dense terms n, scale⟩
theorem Fits.dot_spread (fits : Fits g v source windows) (d scale) (t : Nat → K) :
    dot (g.width source) (spread windows (g.width v) (g.width source) d scale).val t =
      ∑ i < g.width v, ∑ k < (windows.nth i).size, ⟦scale * d i k⟧ * t ((windows.nth i).nth k) := by
  have row (terms : Terms) (h : ∀ term ∈ terms, term.1 < g.width source) :
      dot (g.width source) (Vec.val ⟨terms.dense (g.width source), scale⟩) t =
        total terms fun term => ⟦scale * term.2⟧ * t term.1 := by
    have := Matrix.apply_terms ⟨#[terms], scale⟩ (g.width source) t 0
    rw [show Array.nth #[terms] 0 = terms from rfl,
      List.filter_eq_self.2 (by simpa using h)] at this
    rw [← this]; refine sum_ext fun j hj => ?_
    simp only [Vec.val, Vec.nth, Terms.nth_dense _ hj, Matrix.row, Matrix.entry_eq]; rfl
  rw [spread, row]
  · simp only [total_flatMap, total_map, total_range]
  · simp only [List.mem_flatMap, List.mem_map, List.mem_range]
    rintro _ ⟨i, hi, k, hk, rfl⟩; exact (fits.2 i hi).2 k hk

/-! ## Stretch -/
/-- The most times that one value is a member. -/
def repeats (windows : Array (Array Nat)) (m n : Nat) : Rat :=
  let counts := spread windows m n (fun _ _ => 1) 1; largest n counts.nth

open Classical in
theorem At.stretches (site : At g v source windows) :
    g.Stretches source v (repeats windows (g.width v) (g.width source)) := fun K _ x y => by
  have counted := Fits.dot_spread site.fits (fun _ _ => 1) 1 fun j => g.change x y source j ^ 2
  simp only [Rat.intCast_one, ofRat_one, Lean.Grind.Semiring.one_mul] at counted
  rw [dist2_congr (site.value x) (site.value y), dist2, dist2, mul_sum]
  refine Std.le_trans (sum_le fun i hi => maxOf_contracts (site.pos hi))
    (Std.le_trans (Std.le_of_eq counted.symm) (sum_le fun j hj => ?_))
  exact mul_le_mul_right (sq_nonneg _) (cast_le K ((largest_spec ..).2 j hj))

/-! ## Float runs -/
/-- A run may take another member than the exact function does, so all of the error arises here. -/
def unitOf (windows : Array (Array Nat)) (point : Bool) (old : Nat → Value) (i : Nat) : Value :=
  let error := over windows i fun j => (old j).error
  ⟨over windows i fun j => if point then (old j).value else (old j).value.abs, error, error⟩

open Classical in
theorem At.unit_holds (site : At g v source windows) {p point i} {w : FloatRun g p}
    {old : Nat → Value} (hi : i < g.width v)
    (h : ∀ j < g.width source, (old j).Holds w point source j) :
    (unitOf windows point old i).Holds w point v i := by
  have exact (yes : point) : g.value w.x v i = ⟦(unitOf windows point old i).value⟧ := by
    simp only [site.value w.x i hi, unitOf, yes, if_true, ofRat_over]
    exact site.congr hi fun j hj => (h j hj).exact yes
  refine ⟨?_, ?_, exact⟩
  · by_cases yes : point
    · rw [exact yes]; exact Near.abs _
    · refine Near.mono ?_ (cast_le _ (le_abs _))
      simpa only [site.value w.x i hi, unitOf, yes, Bool.false_eq_true, if_false, ofRat_over,
        site.const hi] using site.near hi fun j hj => (h j hj).size
  · have near := site.near (t := w.z source) (t' := g.value w.x source)
      (e := fun j => ⟦(old j).error⟧) hi fun j hj => by
        have := (h j hj).error; clear h exact; unfold FloatRun.error Near at *; grind
    simp only [FloatRun.error, w.exact site.inside site.unrounded hi, site.exact,
      site.value w.x i hi, unitOf, ofRat_over]
    clear h exact; unfold Near at *; grind

/-! ## Regions -/
variable {p : Option Precision} {S : Run g p → Prop}

def bounds (site : At g v source windows) (b : Branch S) : Check (FirstBounds S v) := do
  let ⟨r, h⟩ ← b.range source
  return .exact site.inside site.unrounded
    (table (g.width v) fun i => (over windows i r.lower.nth, over windows i r.upper.nth))
    fun w hw i hi => by
      simp only [nth_table _ hi, ofRat_over, site.run w hi]
      exact ⟨site.mono hi fun j hj => ((h w hw).inside j hj).1,
        site.mono hi fun j hj => ((h w hw).inside j hj).2⟩

/-- The members of window `i` that the branch has kept, counted within the window. -/
def kept (site : At g v source windows) (b : Branch S) (i : Nat) :
    { kept : List Nat // i < g.width v → ∀ w, S w →
      Winners.Holds ⟨v, i, source, windows.nth i, kept⟩ w.z } :=
  match found : b.winners.find? fun o =>
      o.node = v ∧ o.unit = i ∧ o.source = source ∧ o.members = windows.nth i with
  | some o => ⟨o.kept, fun _ w hw => by
    obtain ⟨first, second, third, fourth⟩ := of_decide_eq_true (List.find?_some found :)
    have := b.wins w hw o (List.mem_of_find?_eq_some found)
    simpa only [Winners.Holds, first, second, third, fourth] using this⟩
  | none => ⟨List.range (windows.nth i).size, fun hi w _ => open Classical in
    let ⟨k, hk, same⟩ := maxOf_mem (fun k => w.z source ((windows.nth i).nth k)) (site.pos hi)
    ⟨k, List.mem_range.2 hk, hk, (site.run w hi).trans same⟩⟩

/-- For each member, its window and its place there. -/
def places (windows : Array (Array Nat)) : Array (Nat × Nat) :=
  (Array.range windows.size).flatMap fun i => table (windows.nth i).size (i, ·)

/-- The first place of each window, and then their number. -/
def starts (windows : Array (Array Nat)) : Array Nat :=
  windows.foldl (fun all window => all.push (all.back! + window.size)) #[0]

/-- The token `m`: the branch in which a member wins, and that in which it is dropped. -/
def split (b : Branch S) (v member : Nat) : Check ((found : Nat × Nat × Nat) ×
    Branch (fun w => S w ∧ w.z v found.1 = w.z found.2.1 found.2.2) ×
    Branch (fun w => S w ∧ ¬ w.z v found.1 = w.z found.2.1 found.2.2)) :=
  match kind : (g.nth v).operation with
  | .largest source windows => do
    let (i, k) := (places windows).nth member
    let ⟨⟨inside, fits, hi, hk⟩⟩ ← need (g.Inner v ∧ Fits g v source windows ∧ i < g.width v ∧
      k < (windows.nth i).size) s!"node {v} has no member {member}"
    let ⟨before, h⟩ := kept ⟨kind, inside, fits⟩ b i
    require (k ∈ before && before.length > 1) "the member is dropped, or no other one is kept"
    let keep {T : Run g p → Prop} (kept : List Nat) (b : Branch T)
        (h : ∀ w, T w → Winners.Holds ⟨v, i, source, windows.nth i, kept⟩ w.z) : Branch T :=
      { b with winners := ⟨v, i, source, windows.nth i, kept⟩ :: b.winners
               wins w hw := List.forall_mem_cons.2 ⟨h w hw, b.wins w hw⟩ }
    return ⟨(i, source, (windows.nth i).nth k),
      keep [k] (b.restrict fun _ => And.left) fun _ hw => ⟨k, by simp, hk, hw.2⟩,
      keep (before.erase k) (b.restrict fun _ => And.left) fun w hw =>
        let ⟨j, member, hj, same⟩ := h hi w hw.1
        ⟨j, (List.mem_erase_of_ne fun (e : j = k) => hw.2 (e ▸ same)).2 member, hj, same⟩⟩
  | _ => throw s!"node {v} has no windows"

/-- Of member `k`, in a window of `n` whose coefficient is `c`. -/
def slopeAt (n : Nat) (lower upper : Nat → Rat) (kept : List Nat) (c : Int) (k : Nat)
    (given : Option Rat) : Rat :=
  if c = 0 ∨ k ∉ kept then 0 else if kept.length = 1 then 1 else given.getD <|
  let floor := maxOf n lower
  let uppers := (kept.map upper).mergeSort (· ≥ ·)
  if c < 0 then
    let threshold := max floor (uppers.getD 1 floor)
    if threshold < upper k then (upper k - threshold) / (upper k - lower k) else 0
  else
    let middle := -(least kept fun j => -(lower j + upper j)).1
    let weight j := max 0 (8 * (lower j + upper j - middle) + (uppers.headD 0 - floor))
    if weight k = 0 then 0 else weight k / (kept.map weight).sum

/-- A lower bound of c · z − Σ d · t, where z is the largest t, and a kept one is z. -/
def leastRest (n : Nat) (lower upper d : Nat → Rat) (kept : List Nat) (c : Rat) : Rat :=
  let floor := maxOf n lower
  let onValue := c - ∑ j < n, max (d j) 0
  let atLowers := ∑ j < n, min (d j) 0 * lower j
  (least kept fun k =>
    let factor := onValue - min (d k) 0
    factor * (if factor < 0 then max (upper k) floor else floor) + min (d k) 0 * lower k).1 -
    atLowers

/-- A positive d is bounded by the largest value, and a negative one by its member's lower bound. -/
theorem rest_le {lower t plus minus : Nat → K} {k} (c : K) (hk : k < n) (wins : ∀ j < n, t j ≤ t k)
    (inside : ∀ j < n, lower j ≤ t j) (signs : ∀ j, 0 ≤ plus j ∧ minus j ≤ 0) :
    (c - sum n plus - minus k) * t k + minus k * lower k - (∑ j < n, minus j * lower j) ≤
      c * t k - ∑ j < n, (plus j + minus j) * t j := by
  have others := le_sum (n := n)
    (f := fun j => plus j * t k + minus j * lower j - (plus j + minus j) * t j) (fun j hj => by
      have := mul_le_mul (signs j).1 (wins j hj)
      have := mul_le_mul (show 0 ≤ -minus j by have := (signs j).2; grind) (inside j hj)
      clear wins inside signs; grind) hk
  rw [sum_sub, sum_add, ← sum_mul] at others; clear wins inside signs; grind

theorem leastRest_le {lower upper d : Nat → Rat} {kept : List Nat} {c : Rat} {t : Nat → K} {k}
    (member : k ∈ kept) (hk : k < n) (wins : ∀ j < n, t j ≤ t k)
    (inside : ∀ j < n, ⟦lower j⟧ ≤ t j ∧ t j ≤ ⟦upper j⟧) :
    ⟦leastRest n lower upper d kept c⟧ ≤ ⟦c⟧ * t k - ∑ j < n, ⟦d j⟧ * t j := by
  have parts (j) : (⟦max (d j) 0⟧ + ⟦min (d j) 0⟧ : K) = ⟦d j⟧ := by
    rw [← ofRat_add]; exact cast_eq K (by grind)
  have others := rest_le (plus := fun j => ⟦max (d j) 0⟧) (minus := fun j => ⟦min (d j) 0⟧) ⟦c⟧ hk
    wins (fun j hj => (inside j hj).1) fun j => ⟨cast_nonneg K (by grind), cast_nonpos K (by grind)⟩
  simp only [parts] at others
  have atEnd (factor : Rat) :
      ⟦factor * if factor < 0 then max (upper k) (maxOf n lower) else maxOf n lower⟧ ≤
        ⟦factor⟧ * t k := by
    rw [ofRat_mul]; split
    · have high := Std.le_trans (inside k hk).2
        (cast_le K (show upper k ≤ max (upper k) (maxOf n lower) by grind))
      have := mul_le_mul (cast_nonneg K (show 0 ≤ -factor by grind)) high
      rw [ofRat_neg] at this; clear parts wins inside others high
      generalize (⟦max (upper k) (maxOf n lower)⟧ : K) = a at *; grind
    · obtain ⟨j, hj, same⟩ := maxOf_mem lower (show 0 < n by omega)
      exact mul_le_mul (cast_nonneg K (Rat.not_lt.1 ‹_›))
        (same ▸ Std.le_trans (inside j hj).1 (wins j hj))
  have own := atEnd (c - (∑ j < n, max (d j) 0) - min (d k) 0)
  simp only [leastRest]
  generalize least kept _ = found
  have low := cast_le K (found.2 k member)
  rw [ofRat_add] at low
  generalize (if c - (∑ j < n, max (d j) 0) - min (d k) 0 < 0 then max (upper k) (maxOf n lower)
    else maxOf n lower) = s at own low
  simp only [ofRat_sub, ofRat_sum, ofRat_mul] at own low ⊢
  clear parts wins inside atEnd
  generalize (⟦max (d k) 0⟧ : K) = plus, (⟦min (d k) 0⟧ : K) = minus at *; grind

def pull (site : At g v source windows) (places : Array (Nat × Nat))
    (starts : Array Nat) (b : Branch S) (choices : Choices) (c : Vec) : Check (Pulled S v c) := do
  let ⟨r, holds⟩ ← b.range source
  let size i := (windows.nth i).size
  let lower i k := r.lower.nth ((windows.nth i).nth k)
  let upper i k := r.upper.nth ((windows.nth i).nth k)
  let keeps := table (g.width v) fun i => (kept site b i).1
  let passed := choices.passed places.size v ⟨places.map (c.integers.nth ·.1), c.scale⟩
    fun place given => let (i, k) := places.nth place
      slopeAt (size i) (lower i) (upper i) (keeps.nth i) (c.integers.nth i) k given
  let d i k := passed.integers.nth (starts.nth i + k)
  let rest := ∑ i < g.width v,
    leastRest (size i) (lower i) (upper i) (fun k => passed.scale * d i k) (keeps.nth i) (c.nth i)
  return ⟨(rest, [(source, spread windows (g.width v) (g.width source) d passed.scale)]),
    fun w hw => by
      have : ⟦rest⟧ ≤ dot (g.width v) c.val (w.z v) - ∑ i < g.width v, ∑ k < (windows.nth i).size,
          ⟦passed.scale * d i k⟧ * w.z source ((windows.nth i).nth k) := by
        simp only [rest, ofRat_sum, dot, ← sum_sub]; refine sum_le fun i hi => ?_
        obtain ⟨k, member, hk, (same : w.z v i = _)⟩ := (kept site b i).2 hi w hw
        simp only [keeps, nth_table _ hi, same]
        refine leastRest_le (t := fun k => w.z source ((windows.nth i).nth k)) member hk
          (fun j hj => ?_) fun j hj => (holds w hw).inside _ (site.member hi hj)
        exact open Classical in Std.le_trans
          (le_maxOf (fun k => w.z source ((windows.nth i).nth k)) j hj)
          (Std.le_of_eq ((site.run w hi).symm.trans same))
      simp only [Shares.value_cons, Shares.value_nil, Fits.dot_spread site.fits]
      clear_value rest d passed; clear holds; grind⟩

def kind (h : (g.nth v).operation = .largest source windows) : Kind g v where
  step z := .table (g.width v) fun i => over windows i (z.nth source).nth
  follows := none
  places _ := windows.foldl (· + ·.size) 0
  Fits := Fits g v source windows
  test _ := inferInstance
  laws inside fits :=
    have site : At g v source windows := ⟨h, inside, fits⟩
    { isLocal := site.isLocal
      step_spec := fun _ K _ z i hi => by rw [Vec.val_table _ hi, ofRat_over, site.exact]; rfl
      growth := fun _ => ⟨(1, 0), site.grows⟩
      keepsStretch := fun _ =>
        if once : repeats windows (g.width v) (g.width source) = 1
        then some ⟨source, fits.1, once ▸ site.stretches⟩ else none
      stretch := fun stretchOf _ => do
        let ⟨bound, _, before⟩ ← stretchOf source
        return ⟨_, before.trans site.stretches (largest_spec ..).1 Rat.le_refl⟩
      errors := fun {_ _ point} known => pure
        ⟨⟨table (g.width v) (unitOf windows point (known.unit source)), fun _ => []⟩, fun w start =>
          .of_own (by simp [Node.affine?, h]) fun i hi => by
            rw [nth_table _ hi]; exact ⟨site.unit_holds hi (known.holds w start _ fits.1), rfl⟩⟩
      region := fun _ =>
        let (members, starts) := (places windows, starts windows)
        { bounds := bounds site, pull := pull site members starts } }

end Largest
end Hullproof
