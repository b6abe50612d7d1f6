import Hullproof.Check
import Hullproof.Words.Share
/-! The order in which a node's values are added up. An image goes by position and then by channel,
so the window of a convolution lies within a short range of *slots*. -/
namespace Hullproof
set_option compiler.extract_closed false
variable {K : Type} [OrderedField K] {n : Nat} {x : Nat → K}

/-- Each of `area` positions has `blocks` times eight slots, one for each channel and some spare. -/
structure Layout (n : Nat) where
  (area blocks : Nat) (slots units : Array Nat)
  slot_eq : ∀ j < n, slots.nth j = j % area * blocks * 8 + j / area
  unit_slot : ∀ j < n, units.getD (slots.nth j) n = j
  slot_unit : ∀ s, units.getD s n < n → slots.nth (units.getD s n) = s

namespace Layout
/-- The value in a slot, or `n` if it is spare. -/
@[always_inline, inline] def unit (L : Layout n) (s : Nat) : Nat := L.units.getD s n
/-- A node's values by slot. -/
def spread (L : Layout n) (x : Nat → K) (s : Nat) : K := if L.unit s < n then x (L.unit s) else 0
theorem spread_slot (L : Layout n) {j} (hj : j < n) : L.spread x (L.slots.nth j) = x j := by
  simp only [spread, unit, L.unit_slot j hj, hj, if_true]

def of (n area : Nat) : Check (Layout n) := do
  let blocks := (n / area + 7) / 8
  let slots := table n fun j => j % area * blocks * 8 + j / area
  let units := table (area * blocks * 8) fun s => min (s % (blocks * 8) * area + s / (blocks * 8)) n
  let ⟨h⟩ ← need (allBelow (fun j => units.getD (slots.nth j) n = j) n ∧ allBelow (fun s =>
    n ≤ units.getD s n || slots.nth (units.getD s n) = s) units.size) "a layout is faulty"
  return ⟨area, blocks, slots, units, fun j hj => nth_table _ hj,
    fun j hj => of_decide_eq_true (allBelow_iff.1 h.1 j hj), fun s inside => by
      have below : s < units.size := Nat.not_le.1 fun le => by simp [le] at inside
      have := allBelow_iff.1 h.2 s below
      simp only [Bool.or_eq_true, decide_eq_true_eq] at this; omega⟩
end Layout

/-! ## Cells: sums for a range of slots. A sum that has no room empties them for good. -/
def Words.dot (cells : Words) (x : Nat → K) : K := ∑ k < cells.size, ⟪(cells.at k).toInt⟫ * x k
/-- Unless they have been emptied, the cells have grown by this. -/
def Adds (x : Nat → K) (before after : Words) (gain : K) : Prop :=
  0 < after.size → 0 < before.size ∧ after.dot x = before.dot x + gain
theorem Adds.refl (cells : Words) : Adds x cells cells 0 :=
  fun h => ⟨h, (Lean.Grind.Semiring.add_zero _).symm⟩
theorem Adds.failed (cells : Words) (gain : K) : Adds x cells #[] gain := nofun
theorem Adds.trans {a b c : Words} {s t : K} (h : Adds x a b s) (h' : Adds x b c t) :
    Adds x a c (s + t) := by unfold Adds at *; grind
theorem Adds.of_eq {a b : Words} {s t : K} (h : Adds x a b s) (e : s = t) : Adds x a b t := e ▸ h
theorem Adds.fold {step : Nat → Words → Words} {gain : Nat → K} (start : Words)
    (h : ∀ k < n, ∀ cells, Adds x cells (step k cells) (gain k)) :
    Adds x start (n.fold (fun k _ cells => step k cells) start) (sum n gain) := by
  induction n with
  | zero => exact .refl _
  | succ n ih =>
    rw [Nat.fold_succ, sum_succ]; exact (ih fun k hk => h k (by omega)).trans (h n (by omega) _)

@[inline] def Words.zeros (n : Nat) : Words := .replicate n (.of 0)
theorem Words.dot_zeros (n) : (Words.zeros n).dot x = 0 := sum_eq_zero fun k _ => by
  simp [Words.at, zeros, Lean.Grind.Semiring.zero_mul]

@[always_inline, inline] def Words.add (cells : Words) (k : Nat) (more : Int64) : Words :=
  if h : k < cells.size then
    let own := cells[k].get
    if isWithin own 4611686018427387903 && isWithin more 4611686018427387903
    then cells.set k (.of (own + more)) else #[]
  else #[]
theorem Words.adds (cells : Words) (k more) :
    Adds x cells (cells.add k more) (⟪more.toInt⟫ * x k) := by
  unfold add; split
  case isFalse => exact .failed _ _
  rename_i hk; dsimp only; split
  case isFalse => exact .failed _ _
  rename_i h; refine fun _ => ⟨by omega, ?_⟩
  simp only [Bool.and_eq_true, isWithin_iff, Int64.reduceToInt] at h
  have exact : (cells[k].get + more).toInt = cells[k].get.toInt + more.toInt := by no_wrap
  have one := sum_single (n := cells.size) k fun k => ⟪more.toInt⟫ * x k
  rw [if_pos hk] at one; rw [← one, dot, dot, Array.size_set, ← sum_add]
  refine sum_ext fun i hi => ?_
  simp only [Words.at, Array.size_set, hi, dite_true, Array.getElem_set]; split
  · subst i; rw [Word.get_of, exact, ofInt_add, Lean.Grind.Semiring.right_distrib]
  · rw [Lean.Grind.Semiring.add_zero]

/-- The cells, from slot `first` on, as a share on the values to `keep`. -/
@[inline] def Layout.share (L : Layout n) (node : Nat) (exponent : Int) (first : Nat)
    (cells : Words) (keep : Nat → Bool) : Share :=
  .build node exponent cells.size (fun k => L.unit (first + k))
    (room := min cells.size 400) fun k =>
    let own := cells.at k
    if own != 0 && L.unit (first + k) < n && keep (L.unit (first + k)) then own else 0
theorem Layout.dot_share (L : Layout n) (node exponent first cells) {keep : Nat → Bool}
    (h : ∀ j < n, keep j = false → x j = 0) :
    (L.share node exponent first cells keep).dot x = cells.dot fun k => L.spread x (first + k) := by
  rw [share, Share.dot_build]; refine sum_ext fun k _ => ?_
  have := h (L.unit (first + k)); simp only [spread]; clear h
  generalize L.unit (first + k) = j at *
  by_cases zero : cells.at k = 0 <;> by_cases inside : j < n <;> cases kept : keep j <;>
    simp [zero, inside, kept, Lean.Grind.Semiring.zero_mul, Lean.Grind.Semiring.mul_zero] at this ⊢
  rw [this, Lean.Grind.Semiring.mul_zero]

/-- The units are values of the node, in the order of their slots, and so none comes twice. -/
def Share.isTidy (s : @& Share) (L : @& Layout n) : Bool := go s.units L.slots s.size L.units.size
where go (units slots : @& Array Nat) : Nat → Nat → Bool
  | 0, _ => true
  | k + 1, later => let j := units.nth k; j < n && slots.nth j < later &&
    go units slots k (slots.nth j)
structure Share.Tidy (s : Share) (n : Nat) : Prop where
  inside : s.Inside n
  distinct : ∀ i < s.size, ∀ k < s.size, s.units.nth i = s.units.nth k → i = k
theorem Share.tidy_of {s : Share} {L : Layout n} (h : s.isTidy L) : s.Tidy n := by
  have all (size later) (h : isTidy.go (n := n) s.units L.slots size later) : ∀ k < size,
      s.units.nth k < n ∧ L.slots.nth (s.units.nth k) < later ∧
      ∀ i < k, L.slots.nth (s.units.nth i) < L.slots.nth (s.units.nth k) := by
    induction size generalizing later with
    | zero => nofun
    | succ size ih =>
      simp only [isTidy.go, Bool.and_eq_true, decide_eq_true_eq] at h
      have := ih _ h.2; clear ih; grind
  have each := all _ _ h; clear all
  exact ⟨fun k hk => (each k hk).1, fun i hi k hk e => by
    have := (each k hk).2.2 i; have := (each i hi).2.2 k; clear each; rw [e] at *; omega⟩

/-- What is to be kept of a share when it is rearranged. -/
structure Share.Equals (t s : Share) : Prop where
  node : t.node = s.node
  exponent : t.exponent = s.exponent
  dot : ∀ (K : Type) [OrderedField K] (x : Nat → K), t.dot x = s.dot x
theorem Share.Equals.value {t s : Share} (h : t.Equals s) (z : Nat → Nat → K) :
    t.value z = s.value z := by rw [Share.value, h.node, h.exponent, h.dot]; rfl

/-- Adds up the coefficients of each unit. -/
def Share.summed (s : Share) (L : Layout n) : Check { t : Share // t.Equals s ∧ t.Tidy n } := do
  let slot k := L.slots.nth (s.units.nth k)
  let first := s.size.fold (fun k _ least => min least (slot k)) L.units.size
  let last := s.size.fold (fun k _ most => max most (slot k)) 0
  let step k (cells : Words) :=
    if s.units.nth k < n ∧ first ≤ slot k then cells.add (slot k - first) (s.words.at k) else #[]
  let cells := s.size.fold (fun k _ => step k) (.zeros (last - first + 1))
  let t := L.share s.node s.exponent first cells fun _ => true
  let ⟨h⟩ ← need (0 < cells.size ∧ t.isTidy L) tooLarge
  return ⟨t, ⟨Share.node_build .., Share.exponent_build .., fun K _ x => by
    rw [L.dot_share _ _ _ _ (keep := fun _ => true) (by simp),
      (Adds.fold (step := step) _ (fun k _ cells => ?_) h.1).2,
      Words.dot_zeros, Lean.Grind.AddCommMonoid.zero_add]; rfl
    simp only [step]; split
    · rename_i ok
      exact (Words.adds _ _ _).of_eq (by rw [Nat.add_sub_cancel' ok.2, L.spread_slot ok.1])
    · exact .failed _ _⟩, tidy_of h.2⟩

@[inline] def Share.tidy (s : Share) (L : Layout n) :
    Check { t : Share // t.Equals s ∧ t.Tidy n } :=
  if h : s.isTidy L then .ok ⟨s, ⟨rfl, rfl, fun _ _ _ => rfl⟩, tidy_of h⟩ else s.summed L

end Hullproof
